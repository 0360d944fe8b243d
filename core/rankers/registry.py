"""The list of rankers. It holds import strings, so naming a ranker costs nothing until it is used."""

from dataclasses import dataclass, field
from functools import cache

ENTRY_POINT_GROUP = "propsuggest.rankers"
DEFAULT_RANKER = "WD_context"
"""The best that needs no training and works on every store."""

Value = bool | int | float | str


@dataclass(frozen=True)
class Entry:
    name: str
    target: str
    """`module:Class`."""
    description: str
    """What it does, in an editor's words."""
    fixed: dict[str, Value] = field(default_factory=dict)
    """Constructor arguments that are part of the name's meaning."""


def _own(name: str, target: str, description: str, **fixed: Value) -> Entry:
    return Entry(name, f"propsuggest.core.rankers.{target}", description, fixed)


def _rules(name: str, origin: str, *, confidence: bool, classified: bool, context: bool) -> Entry:
    voters = "property and class" if classified else "property"
    vote = "share" if confidence else "number"
    description = (
        f"{origin} Each {voters} of the item votes, by the {vote} of its items that have the candidate."
    )
    if context:
        description += " Candidates with the most voters come first."
    return _own(
        name, "rules:RuleRanker", description, confidence=confidence, classified=classified, context=context
    )


_PAPER = (
    _rules("SN", "Snoopy.", confidence=False, classified=False, context=False),
    _rules("SN_context", "Snoopy with context.", confidence=False, classified=False, context=True),
    _rules("SN_classified", "Snoopy with classes.", confidence=False, classified=True, context=False),
    _rules("SN_context_classified", "Snoopy with both.", confidence=False, classified=True, context=True),
    _rules("AN", "Abedjan and Naumann.", confidence=True, classified=False, context=False),
    _rules(
        "AN_context", "Abedjan and Naumann with context.", confidence=True, classified=False, context=True
    ),
    _rules("WD", "Wikidata's own suggester.", confidence=True, classified=True, context=False),
    _rules("WD_context", "The best of the 2016 paper.", confidence=True, classified=True, context=True),
)
PAPER_RANKERS = tuple(entry.name for entry in _PAPER)

_STAND_INS = "Items with no order of editing get stand-in histories."

_BUILT_IN = (
    _own("popularity", "popularity:Popularity", "The commonest properties, whatever the item. The floor."),
    *_PAPER,
    _own(
        "Recoin",
        "recoin:Recoin",
        "What other items of the same class have; for a person, others with the same occupation.",
    ),
    _own(
        "SchemaTree",
        "schematree:SchemaTree",
        "What the items that have all of this item's properties and classes have besides.",
    ),
    _own(
        "WD_discovered",
        "discovered:DiscoveredRules",
        "WD_context, where telling values such as an occupation, a country or a genre vote as classes do.",
    ),
    _own(
        "factorization",
        "factorization:Factorization",
        "Sums up all items as a few patterns, and suggests what this item's mix of patterns lacks.",
    ),
    _own(
        "neural",
        "neural.ranker:Neural",
        f"The probability that the item goes on to get the property. Best for finding gaps. {_STAND_INS}",
    ),
    _own(
        "next",
        "neural.ranker:Next",
        f"The probability that the property is added next. Recommended for filling in an item. {_STAND_INS}",
    ),
)


@cache
def _installed() -> tuple[Entry, ...]:
    from importlib.metadata import entry_points

    taken = {entry.name.lower() for entry in _BUILT_IN}
    return tuple(
        Entry(point.name, point.value, f"A ranker from {point.module}.")
        for point in entry_points(group=ENTRY_POINT_GROUP)
        if point.name.lower() not in taken
    )


def built_in() -> list[str]:
    return [entry.name for entry in _BUILT_IN]


def entries() -> list[Entry]:
    """The built-in rankers, quickest to fit first, then those that other packages add."""
    return [*_BUILT_IN, *_installed()]


def find(name: str) -> Entry | None:
    """The ranker of this name, in any letter case, or the one at `module:Class`."""
    if ":" in name:
        return Entry(name, name, f"A ranker from {name.rpartition(':')[0]}.")
    wanted = name.lower().replace("-", "_")

    def among(listed: tuple[Entry, ...]) -> Entry | None:
        return next((entry for entry in listed if entry.name.lower().replace("-", "_") == wanted), None)

    return among(_BUILT_IN) or among(_installed())
