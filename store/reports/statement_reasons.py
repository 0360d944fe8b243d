"""Why a value, unit, qualifier or reference is suggested, in words. The same in the app and the commands."""

from propsuggest.core.statements.base import Tally
from propsuggest.core.statements.questions import Question, Target
from propsuggest.core.terms import make_term, property_of
from propsuggest.store.lookup.names import Names


def label_of(question: Question, answer: int, names: Names) -> str:
    return names.label(answer if question.target.letter == "P" else make_term(question.property, answer))


def reason_line(tally: Tally, question: Question, names: Names) -> str:
    share = f"({tally.count / tally.support:.0%})"
    of = f"{tally.count:,} of the {tally.support:,}"
    if tally.kind == "path":
        return f"{_path(tally, names)}: {of} such paths lead to a value {share}"
    terms = ", ".join(f"“{names.describe(term)}”" for term in tally.terms)
    statements = f"“{names.describe(tally.statement)}” statements" if tally.statement else "statements"
    target = question.target
    if tally.kind == "items":
        return f"{of} items with {terms} and “{names.label(tally.statement)}” have it {share}"
    if tally.kind == "statements":
        having = "" if target is Target.VALUE else f" with a {target}"
        return f"{of} {statements}{having} have it {share}"
    given = ", ".join(f"“{names.label(prop)}”" for prop in tally.given or ())
    place = "in a reference" if target is Target.REFERENCE else "as a qualifier"
    beside = "" if tally.given is None else f", {f'beside {given}' if given else 'alone'} {place}"
    on = f", on items with {terms}" if terms else ""
    return f"in {statements}{on}{beside}: {tally.count:,} of {tally.support:,} sampled cases {share}"


def _path(tally: Tally, names: Names) -> str:
    """Such as "this item → place of birth → Ulm → country → Germany"."""
    text = "this item"
    for step in tally.path:
        arrow, term = "→" if step > 0 else "←", abs(step)
        text += f" {arrow} {names.label(property_of(term))} {arrow} {names.label(term)}"
    return text
