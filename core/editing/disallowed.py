"""What an editor must not be offered as a statement's value, unit, qualifier or reference."""

from collections.abc import Callable, Container, Mapping

from propsuggest.core.editing.constraints import Constraints, Kind, Scope
from propsuggest.core.editing.holding_back import Ground, Held
from propsuggest.core.statements.questions import Question, Target
from propsuggest.core.terms import make_term

_SCOPES = {
    Target.QUALIFIER: (Scope.QUALIFIER, Ground.NOT_FOR_QUALIFIERS),
    Target.REFERENCE: (Scope.REFERENCE, Ground.NOT_FOR_REFERENCES),
}
_ALLOWED = {
    Target.QUALIFIER: (Kind.ALLOWED_QUALIFIERS, "P2306", Ground.QUALIFIER_NOT_ALLOWED),
    Target.UNIT: (Kind.ALLOWED_UNITS, "P2305", Ground.UNIT_NOT_ALLOWED),
}


def disallowed(
    question: Question, always: Mapping[int, Ground], hidden: Container[int], constraints: Constraints
) -> Callable[[int], Held | None] | None:
    """Says of a candidate why it is held back. Values are held back all together, or this is None.

    Of the grounds on which a property is `always` held back, only being retired holds within a statement.
    """
    target, prop = question.target, question.property
    if target is Target.VALUE:
        # Separators spare nothing: "sex or gender" has them, and a value is suggested without any.
        single = question.taken() and any(
            each.on_main_values and question.subject not in each.exceptions
            for each in constraints.of_kind(Kind.SINGLE_VALUE).get(prop, ())
        )
        return (lambda value: Held(make_term(prop, value), Ground.SECOND_VALUE, prop)) if single else None
    lists = []
    if target in _ALLOWED:
        kind, parameter, _ = _ALLOWED[target]
        # A list that holds only "no value" allows none; one that is absent says nothing.
        lists = [
            set(constraint.numbers(parameter, target.letter))
            for constraint in constraints.of_kind(kind).get(prop, ())
            if parameter in constraint.parameters and question.subject not in constraint.exceptions
        ]
    out_of_scope = constraints.out_of(_SCOPES[target][0]) if target in _SCOPES else None

    def why(candidate: int) -> Held | None:
        if out_of_scope is not None and always.get(candidate) is Ground.RETIRED:
            return Held(candidate, Ground.RETIRED)
        if out_of_scope and candidate in out_of_scope:
            return Held(candidate, _SCOPES[target][1])
        if lists and not all(candidate in allowed for allowed in lists):
            return Held(
                make_term(prop, candidate) if target is Target.UNIT else candidate, _ALLOWED[target][2], prop
            )
        return Held(candidate, Ground.HIDDEN) if target is not Target.UNIT and candidate in hidden else None

    return why
