"""What a ranker's scores count."""

from typing import NamedTuple

from propsuggest.core.rankers.choice import Choice
from propsuggest.core.rankers.rules import RuleRanker


class Scale(NamedTuple):
    percent: bool
    """The score is a share or a probability, so it runs from 0 to 1."""
    brief: str
    meaning: str


COMMONEST = Scale(True, "% of all", "The share of all items that have the property.")
"""Of `popularity`, which also answers for every ranker when the item is empty."""
_PROBABILITIES = {
    "next": Scale(True, "chance next", "The chance that this is the next property that the item gets."),
    "later": Scale(True, "chance to get", "The chance that the item goes on to get the property."),
}
_BY_NAME = {
    "popularity": COMMONEST,
    "Recoin": Scale(True, "% of peers", "The share of the item's peers that have the property."),
    "SchemaTree": Scale(True, "% matches", "The share of the matching items that have the property."),
}
_SHARES = Scale(
    False, "sum of shares", "For each term, the share of its items that have the property, summed."
)
_COUNTS = Scale(False, "sum of counts", "For each term, how many of its items have the property, summed.")
_UNKNOWN = Scale(False, "score, no unit", "A score with no unit: only its order counts.")


def scale_of(choice: Choice) -> Scale:
    if choice.factory.calibrated:
        return _PROBABILITIES.get(choice.factory.predicts, _UNKNOWN)
    if choice.built_in and issubclass(choice.factory, RuleRanker):
        return _SHARES if (choice.entry.fixed | choice.changed).get("confidence", True) else _COUNTS
    return _BY_NAME.get(choice.entry.name, _UNKNOWN) if choice.built_in else _UNKNOWN
