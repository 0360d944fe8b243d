"""The values that were typed for a new item. They are exported once it has a completed statement."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from propsuggest.core.editing.births import DATE_OF_BIRTH
from propsuggest.core.editing.writing import Snak, Written
from propsuggest.core.terms import Term, property_of, value_of
from propsuggest.tui.state.preferences import Draft


def with_typed(draft: Draft, subject: int, terms: Iterable[Term], birth: str = "") -> Draft:
    """On an item that exists, a typed term only asks "what if". `birth` takes the place of an earlier one."""
    if subject > 0:
        return draft
    snaks = [Snak(property_of(term), f"Q{value_of(term)}") for term in terms if value_of(term)]
    snaks += [Snak(DATE_OF_BIRTH, birth)] if birth else []
    kept = (s for s in draft.statements if not (birth and s.typed and _place(s) == (subject, DATE_OF_BIRTH)))
    added = (Written(subject, snak, typed=True) for snak in snaks)
    return replace(draft, statements=tuple(dict.fromkeys([*kept, *added])))


def to_export(statements: Sequence[Written]) -> tuple[Written, ...]:
    """An item that was only tried out is not created, and a completed statement stands for its typed term."""
    completed = {_place(each) for each in statements if not each.typed}
    subjects = {subject for subject, _ in completed}
    return tuple(
        s for s in statements if not s.typed or (s.subject in subjects and _place(s) not in completed)
    )


def pruned(draft: Draft, subject: int) -> Draft:
    """Without the typed values that can no longer be exported. `subject` is the shown item's."""
    exported, item = set(to_export(draft.statements)), set(draft.item)
    kept = (
        each
        for each in draft.statements
        if (each.term in item if each.subject == subject < 0 else each in exported)
    )
    return replace(draft, statements=tuple(kept))


def _place(statement: Written) -> tuple[int, Term]:
    return statement.subject, statement.term
