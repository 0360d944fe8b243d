"""Giving items their hidden properties back, a hit at a time. Evaluations and training share this loop."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Bools, Floats, Ints
from propsuggest.core.terms import Item

Suggest = Callable[[Sequence[Item], Ints, Sequence[Item]], tuple[Ints, Floats]]
"""Lists, best first, and their scores: given the items, their rows in the last call, and what they gained."""


@dataclass(frozen=True)
class Round:
    """One round of suggestions, with a row for each case that is still going."""

    cases: Ints
    items: Sequence[Item]
    suggested: Ints
    scores: Floats
    hits: Bools
    hidden: Ints
    """How many properties were still hidden."""
    added: Ints
    """The property that each item gets after this round, or 0."""


def rebuild(
    items: Sequence[Item], missing: Sequence[Mapping[int, Item]], suggest: Suggest
) -> Iterator[Round]:
    """Accept each list's best hit, until a list has no hit or nothing is hidden."""
    going = rows = np.arange(len(items))
    hidden, added = [dict(each) for each in missing], items
    while len(rows):
        suggested, scores = suggest(items, rows, added)
        hits = np.array(
            [[p in left for p in row] for row, left in zip(suggested.tolist(), hidden, strict=True)]
        )
        counts = np.fromiter(map(len, hidden), np.int64)
        best = suggested[np.arange(len(hits)), hits.argmax(axis=1)] * hits.any(axis=1)
        yield Round(going, items, suggested, scores, hits, counts, best)
        rows = np.flatnonzero(hits.any(axis=1) & (counts > 1))
        accepted = best[rows].tolist()
        going, hidden = going[rows], [hidden[row] for row in rows]
        added = [left.pop(prop) for left, prop in zip(hidden, accepted, strict=True)]
        items = [items[row] + terms for row, terms in zip(rows.tolist(), added, strict=True)]
