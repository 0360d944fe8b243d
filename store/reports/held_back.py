"""What was held back and why, in words."""

from collections.abc import Iterable

from propsuggest.core.editing.holding_back import Ground, Held
from propsuggest.core.terms import format_term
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


def held_text(held: Iterable[Held], names: Names, named: int = _NAMED) -> str:
    """Such as "may be living: date of death, place of death; retired: Freebase ID"."""
    groups: dict[str, dict[int, None]] = {}
    for each in held:
        groups.setdefault(ground_text(each, names), {})[each.property] = None

    def listed(properties: list[int]) -> str:
        more = f" and {len(properties) - named:,} more" if len(properties) > named else ""
        return (
            ", ".join(
                f"{names.label(prop)} ({format_term(prop).rpartition('=')[2]})" for prop in properties[:named]
            )
            + more
        )

    texts = [f"{ground}: {listed(list(properties))}" for ground, properties in groups.items()]
    return "; ".join(texts[:named]) + (f"; and on {len(texts) - named:,} more grounds" * (len(texts) > named))
