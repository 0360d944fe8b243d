"""Choosing test items among the eligible ones of a sample."""

import numpy as np

from propsuggest.core.arrays import Bools, Ints
from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.protocols.base import Protocol
from propsuggest.core.evaluation.settings import SPLITS
from propsuggest.core.items import ItemTable, scramble
from propsuggest.core.text import some_of

DEFAULT_ITEMS = 10_000
_SPLIT_SALT = 2016


def in_split(protocol: Protocol) -> Bools:
    return in_half(protocol.corpus.sample, protocol.settings.split) & protocol.eligible


def in_half(items: ItemTable, split: str) -> Bools:
    half: Bools = scramble(items.ids, _SPLIT_SALT) % 2 == SPLITS.index(split)
    return half


def _priorities(ids: Ints, seed: int) -> Ints:
    return scramble(scramble(ids), seed)


def sizes(protocol: Protocol) -> tuple[int, int]:
    """The default number of test items, and the most that the split holds."""
    most = int(in_split(protocol).sum())
    return min(DEFAULT_ITEMS, max(1, int(protocol.eligible.sum()) // 5), most), most


def draw(protocol: Protocol) -> ItemTable:
    sample, settings = protocol.corpus.sample, protocol.settings
    if settings.only:
        return _pick(protocol)
    default, most = sizes(protocol)
    if not most or len(sample) < 2:
        raise UsageError(
            f"The {settings.split} split has no item {protocol.requirements} to hold out. "
            "Build a store from more items."
        )
    count = default if settings.items is None else settings.items
    if not 1 <= count <= most:
        raise UsageError(
            f"Cannot draw {count:,} items: the {settings.split} split holds {most:,}. Ask for 1 to {most}."
        )
    rows = np.flatnonzero(in_split(protocol))
    keep = np.zeros(len(sample), bool)
    keep[rows[np.argsort(_priorities(sample.ids[rows], settings.seed))[:count]]] = True
    return sample.select(keep)


def draw_small(protocol: Protocol, drawn: ItemTable) -> ItemTable:
    """The ordered items that the same draw would have taken if they were large enough to be eligible."""
    sample, seed = protocol.corpus.sample, protocol.settings.seed
    reached = _priorities(sample.ids, seed) <= _priorities(drawn.ids, seed).max()
    small = (
        sample.ordered & ~protocol.eligible & (protocol.follows_editors and not protocol.settings.narrowed)
    )
    return sample.select(small & reached & in_half(sample, protocol.settings.split))


def _pick(protocol: Protocol) -> ItemTable:
    sample, ids = protocol.corpus.sample, protocol.settings.only
    keep = np.isin(sample.ids, ids) & protocol.eligible
    if (unfit := np.setdiff1d(ids, sample.ids[keep]).tolist()) or keep.all():
        named = f" That rules out {some_of([f'Q{number}' for number in unfit])}." if unfit else ""
        raise UsageError(
            f"Only a stored item {protocol.requirements} can be held out, "
            f"from a store that has other items.{named} Choose another."
        )
    return sample.select(keep)
