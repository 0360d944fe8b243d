"""What was held back and why, in words."""

from collections.abc import Iterable

from propsuggest.core.editing.births import DATE_OF_BIRTH, birth_year
from propsuggest.core.editing.holding_back import DEATHS, SIGNS_OF_DEATH, Ground, Held
from propsuggest.core.terms import Item, format_term
from propsuggest.core.text import some_of
from propsuggest.store.lookup.contents import Contents
from propsuggest.store.lookup.names import Names

_NAMED = 4
_GROUNDS = {
    Ground.RETIRED: "retired",
    Ground.NOT_FOR_STATEMENTS: "not for main statements",
    Ground.MAY_BE_LIVING: "may be living",
    Ground.HIDDEN: "hidden by you",
}


def ground_text(held: Held, names: Names) -> str:
    if held.ground is Ground.CONFLICTS:
        return f"conflicts with “{names.describe(held.term)}”"
    return _GROUNDS.get(held.ground, held.ground) + (f" of “{names.label(held.term)}”" if held.term else "")


def unchecked_note(store: Contents, item: Item, offered: Iterable[int]) -> str:
    """Why a death is offered to someone who may be living, where the store's format is the cause."""
    summary, undated = store.summary, DATE_OF_BIRTH in item and birth_year(item) is None
    unchecked = summary.format < 2 and summary.wikidata and undated and SIGNS_OF_DEATH.isdisjoint(item)
    if unchecked and not DEATHS.isdisjoint(offered):
        return "A store of format 1 has no years of birth, so it offers deaths to the living. Rebuild it."
    return ""


def held_text(held: Iterable[Held], names: Names, named: int = _NAMED) -> str:
    """Such as "may be living: date of death, place of death; retired: Freebase ID"."""
    groups: dict[str, dict[int, None]] = {}
    for each in held:
        groups.setdefault(ground_text(each, names), {})[each.property] = None

    def name(prop: int) -> str:
        label, number = names.label(prop), format_term(prop).rpartition("=")[2]
        return label if label == number else f"{label} ({number})"

    def listed(properties: list[int]) -> str:
        return some_of(list(map(name, properties)), named)

    texts = [f"{ground}: {listed(list(properties))}" for ground, properties in groups.items()]
    return "; ".join(texts[:named]) + (f"; and on {len(texts) - named:,} more grounds" * (len(texts) > named))
