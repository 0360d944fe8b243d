"""What an evaluation is asked to do, and what its run records besides."""

from dataclasses import dataclass, field
from functools import partial

from propsuggest.core.errors import UsageError, whole_number
from propsuggest.core.runs import Origin

SPLITS = ("test", "validation")
SEEDS = 2**30


@dataclass(frozen=True)
class Settings:
    protocol: str = "reconstruction"
    items: int | None = None
    seed: int = 0
    split: str = "test"
    show_classes: bool = False
    only: tuple[int, ...] = ()
    """Test exactly the items with these ids, and draw none."""

    later: str = ""
    """For the protocol of that name: the later store's path, from the earlier one's folder."""

    def __post_init__(self) -> None:
        settle = partial(object.__setattr__, self)
        settle("protocol", self.protocol.lower().replace("_", "-"))
        settle("split", self.split.lower())
        settle("seed", whole_number(self.seed, "The seed"))
        settle("items", None if self.items is None else whole_number(self.items, "The number of items"))
        if self.later and self.protocol != "later":
            raise UsageError(
                f"--later is for the protocol later, not {self.protocol}. Leave one of them out."
            )
        if self.split not in SPLITS:
            raise UsageError(f"There is no split {self.split!r}. Choose {' or '.join(SPLITS)}.")
        if not 0 <= self.seed < SEEDS:
            raise UsageError(f"The seed must be from 0 to {SEEDS - 1}, not {self.seed}.")


@dataclass(frozen=True)
class CorpusOrigin(Origin):
    """All that an evaluation's reports say of its corpus."""

    sources: tuple[str, ...] = ()
    corpus_items: int = 0
    sample_items: int = 0
    numbered: bool = False
    classes: dict[str, str] = field(default_factory=dict)
    """Names, by term."""
    failed: tuple[str, ...] = ()
    """The rankers that crashed, and so have no results."""
