"""Choosing test items, and what is shown and hidden of each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Bools
from propsuggest.core.errors import UsageError
from propsuggest.core.items import ItemTable, scramble
from propsuggest.core.terms import MAX_PROPERTY, Item, properties_of

SPLITS = ("test", "validation")
FEWEST_PROPERTIES = 4
DEFAULT_ITEMS = 10_000
_SPLIT_SALT = 2016


@dataclass(frozen=True)
class Case:
    id: int
    shown: Item
    hidden: dict[int, Item]
    """Each hidden property, with the terms that come back with it."""

    @classmethod
    def hiding(cls, item_id: int, item: Item, properties: list[int]) -> "Case":
        """A value is visible only while its property is."""
        hidden: dict[int, Item] = dict.fromkeys(properties, ())
        shown = []
        for term in item:
            if term & MAX_PROPERTY in hidden:
                hidden[term & MAX_PROPERTY] += (term,)
            else:
                shown.append(term)
        return cls(item_id, tuple(shown), hidden)


def shuffled_properties(item_id: int, item: Item, seed: int) -> list[int]:
    """An order that depends on the item and the seed alone, so one case can be made again without its run."""
    properties = np.array(properties_of(item))
    order: list[int] = properties[np.argsort(scramble(properties, item_id + (seed << 34)))].tolist()
    return order


def eligible(sample: ItemTable) -> Bools:
    return sample.property_counts() >= FEWEST_PROPERTIES


def in_split(sample: ItemTable, split: str) -> Bools:
    if split not in SPLITS:
        raise UsageError(f"There is no split {split!r}. Choose {' or '.join(SPLITS)}.")
    half: Bools = scramble(sample.ids, _SPLIT_SALT) % 2 == SPLITS.index(split)
    return half & eligible(sample)


def sizes(sample: ItemTable, split: str) -> tuple[int, int]:
    """The default number of test items, and the most that the split holds."""
    most = int(in_split(sample, split).sum())
    return min(DEFAULT_ITEMS, max(1, int(eligible(sample).sum()) // 5), most), most


def draw(sample: ItemTable, split: str, count: int | None, seed: int) -> ItemTable:
    default, most = sizes(sample, split)
    if not most or len(sample) < 2:
        raise UsageError(
            f"The {split} split has no item with {FEWEST_PROPERTIES} properties or more to hold out. "
            "Build a store from more items."
        )
    count = default if count is None else count
    if not 1 <= count <= most:
        raise UsageError(
            f"Cannot draw {count:,} items: the {split} split holds {most:,}. Ask for 1 to {most}."
        )
    rows = np.flatnonzero(in_split(sample, split))
    keep = np.zeros(len(sample), bool)
    keep[rows[np.argsort(scramble(scramble(sample.ids[rows]), seed))[:count]]] = True
    return sample.select(keep)


def pick(sample: ItemTable, ids: Sequence[int]) -> ItemTable:
    keep = np.isin(sample.ids, ids) & eligible(sample)
    if keep.sum() < len(set(ids)) or keep.all():
        raise UsageError(
            f"Only a stored item with {FEWEST_PROPERTIES} properties or more can be held out, "
            "from a store that has other items. Choose another."
        )
    return sample.select(keep)
