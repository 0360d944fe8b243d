"""What a review finds."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from propsuggest.core.editing.holding_back import Held
from propsuggest.core.terms import Item
from propsuggest.store.lookup.wiki import Wiki

WORTH_A_LOOK = 0.05
"""A list that is read by people leaves out what is less likely than this. So does Wikidata's suggester."""


class Finding(NamedTuple):
    property: str
    label: str
    score: float
    """The ranker's if the property is missing. If it is odd, its lift: the nearer to 0, the odder."""
    reason: str = ""
    """Why it is odd, or which constraint requires it."""


class Reviewed(NamedTuple):
    item: str
    label: str
    completeness: float | None
    need: float
    missing: list[Finding]
    odd: list[Finding]
    terms: Item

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
    percent: bool = True
    """The scores of what is missing are shares or probabilities."""

    def __iter__(self) -> Iterator[Reviewed]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, place: int) -> Reviewed:
        return self.items[place]
