"""What a review is asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from propsuggest.core.errors import UsageError, whole_number
from propsuggest.core.rankers.base import Ranker
from propsuggest.core.rankers.registry import Value

MOST_LISTED = 1_000_000


@dataclass(frozen=True)
class ReviewOptions:
    classes: str | Sequence[str] = ()
    """Only items with one of these: a class such as "Q5" or "human", or any term with a value."""
    limit: int = 1000
    """How many of the neediest are listed."""
    odd: bool = False
    """Only items with something odd, the oddest first."""
    top: int = 7
    """How many missing properties each item gets, beside those that a constraint requires."""
    all: bool = False
    hide: str | Sequence[str] = ()
    ranker: str | type[Ranker] = "neural"
    params: Mapping[str, Value] | None = None
    skip_broken: bool = False
    allow_partial: bool = False

    def __post_init__(self) -> None:
        if not 0 < whole_number(self.limit, "The limit") <= MOST_LISTED:
            raise UsageError(f"A worklist has from 1 to {MOST_LISTED:,} items, not {self.limit:,}.")
        if whole_number(self.top, "top") < 1:
            raise UsageError(f"Ask for one suggestion or more, not {self.top}.")
