"""What an evaluation is asked to do, and what its run records besides."""

from dataclasses import dataclass, field
from functools import partial
from numbers import Real

from propsuggest.core.errors import UsageError, whole_number
from propsuggest.core.runs import Origin

SPLITS = ("test", "validation")
SEEDS = 2**30
LEFT_OUT = ("identifiers", "twins", "test-half")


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

    only_from: str = ""
    """The file that listed `only`, from the store's folder."""
    shown: int | None = None
    """How many properties are shown at first. 0 is the classes alone."""
    without: tuple[str, ...] = ()
    """Of `LEFT_OUT`."""
    train_fraction: float | None = None
    """Learn from this share of the sample's other items, and from none outside the sample."""
    model_seeds: tuple[int, ...] = ()
    """Where they are not just `seed`, which draws the cases."""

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
        seeds = tuple(dict.fromkeys(whole_number(seed, "The seed") for seed in self.model_seeds))
        settle("model_seeds", () if seeds == (self.seed,) else seeds)
        for seed in (self.seed, *seeds):
            if not 0 <= seed < SEEDS:
                raise UsageError(f"The seed must be from 0 to {SEEDS - 1}, not {seed}.")
        self._settle_controls()

    def _settle_controls(self) -> None:
        settle = partial(object.__setattr__, self)
        without = {name.strip().lower().replace("_", "-") for name in self.without}
        if unknown := sorted(without - set(LEFT_OUT)):
            raise UsageError(f"Cannot go without {unknown[0]!r}. Choose from: {', '.join(LEFT_OUT)}.")
        settle("without", tuple(name for name in LEFT_OUT if name in without))
        if "test-half" in without and self.split != "validation":
            raise UsageError("Only a validation run can go without the test half. Add --split validation.")
        if self.shown is not None:
            settle("shown", whole_number(self.shown, "The number of properties shown"))
            if self.shown < 0:
                raise UsageError(
                    f"Cannot show {self.shown} properties. Give 0, for the classes alone, or more."
                )
        if (fraction := self.train_fraction) is not None:
            if not isinstance(fraction, float | Real) or not 0 < float(fraction) <= 1:
                raise UsageError(f"The training fraction must be above 0 and at most 1, not {fraction!r}.")
            settle("train_fraction", float(fraction))

    @property
    def training_seeds(self) -> tuple[int, ...]:
        return self.model_seeds or (self.seed,)

    @property
    def narrowed(self) -> bool:
        """Whether the cases are other than a uniform draw of whole items."""
        return bool(self.only or self.shown is not None or {"identifiers", "twins"} & set(self.without))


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
