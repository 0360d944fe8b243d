"""The rankers of each target other than the property."""

from collections.abc import Iterable
from functools import lru_cache

from propsuggest.core.rankers.base import Ranker
from propsuggest.core.rankers.choice import Choice, choose
from propsuggest.core.rankers.registry import Entry
from propsuggest.core.statements.questions import Target

FREQUENCY, CONTEXT = "frequency", "context"


def choices_of_target(
    target: Target, names: Iterable[str | type[Ranker] | Ranker] | None = None
) -> list[Choice]:
    """By default, both."""
    return list(_chosen(target, tuple(names or (FREQUENCY, CONTEXT))))


@lru_cache(64)
def _chosen(target: Target, names: tuple[str | type[Ranker] | Ranker, ...]) -> list[Choice]:
    """Checking a ranker's class takes half as long as a suggestion."""
    return choose(names, among=_entries(target))


def _entries(target: Target) -> tuple[Entry, ...]:
    def entry(name: str, place: str, description: str) -> Entry:
        return Entry(name, f"propsuggest.core.statements.{place}", description, {"target": target.value})

    origin = "Wikidata's own method. " * (target.letter == "P")
    usual = f"{origin}The {target}s that statements of this property have most often."
    if target is Target.VALUE:
        place, by = "values.ranker:ValueContext", "the item's other values and the graph around it"
    else:
        place, by = "context:Context", "the statements that are most like this one, on items like this one"
    return (
        entry(FREQUENCY, f"frequency:{'Sampled' * (target.letter == 'Q')}Frequency", usual),
        entry(CONTEXT, place, f"The chance that this is the {target} that is lacking, from {by}."),
    )
