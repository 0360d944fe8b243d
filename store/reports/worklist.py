"""What a review finds."""

import builtins
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from propsuggest.core.editing.holding_back import Held
from propsuggest.core.terms import Item
from propsuggest.store.lookup.wiki import Wiki

WORTH_A_LOOK = 0.05
"""A list that is read by people leaves out what is less likely than this. So does Wikidata's suggester."""
LEGEND = (
    "Need is the sum of the scores of the seven likeliest missing properties. Complete is beside the item's "
    "peers. What is odd is worth a look, and may well be right."
)


def percent(share: float | None) -> str:
    """Rounding never promises a certainty."""
    if share is None:
        return "–"
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def _named(label: str, entity: str) -> str:
    return entity if label == entity else f"{label} ({entity})"


class Finding(NamedTuple):
    property: str
    label: str
    score: float
    """The ranker's if the property is missing. If it is odd, its lift: the nearer to 0, the odder."""
    reason: str = ""
    """Why it is odd, or which constraint requires it."""

    @builtins.property
    def name(self) -> str:
        return _named(self.label, self.property)


class Reviewed(NamedTuple):
    item: str
    label: str
    completeness: float | None
    need: float
    missing: list[Finding]
    odd: list[Finding]
    terms: Item

    @property
    def name(self) -> str:
        return _named(self.label, self.item)

    @property
    def likely(self) -> list[Finding]:
        """The missing properties that are worth an editor's time."""
        return [each for each in self.missing if each.score >= WORTH_A_LOOK or each.reason]

    def record(self) -> dict[str, Any]:
        """As `--format json` writes it."""

        def listed(findings: list[Finding]) -> list[dict[str, Any]]:
            return [{key: value for key, value in each._asdict().items() if value != ""} for each in findings]

        facts = {name: getattr(self, name) for name in ("item", "label", "completeness", "need")}
        return facts | {"missing": listed(self.missing), "odd": listed(self.odd)}


@dataclass(frozen=True)
class Worklist:
    """It iterates and indexes as its items do."""

    items: list[Reviewed]
    reviewed: int
    """How many items were looked at."""
    title: str = "Worklist"
    notes: list[str] = field(default_factory=list)
    """What the user should know of the sources."""
    held: list[Held] = field(default_factory=list)
    site: Wiki | None = None
    """Where the items' pages are, if they have any."""
    shares: bool = True
    """The scores of what is missing are shares or probabilities."""

    def figure(self, missing: Finding) -> str:
        score = percent(missing.score) if self.shares else f"{missing.score:.2f}"
        return f"{score} ({missing.reason})" if missing.reason else score

    def __iter__(self) -> Iterator[Reviewed]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, place: int) -> Reviewed:
        return self.items[place]
