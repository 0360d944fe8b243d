"""Groups of similar items, on which Recoin and SchemaTree both rest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from propsuggest.core.arrays import Array, Floats, Ints
from propsuggest.core.corpus import Corpus, Part
from propsuggest.core.items import ItemTable
from propsuggest.core.rankers.base import Explanation, Reason
from propsuggest.core.terms import Term, property_of

_EXAMPLES = 5
_BLOCK = 8
"""Half of a usual item's properties: longer blocks are mostly spare places."""
_ROWS_AT_ONCE = 1000
"""So that their cells stay in the processor's cache."""


class Peers(NamedTuple):
    """The items that have all of some terms."""

    terms: tuple[Term, ...]
    size: int
    counts: Floats
    """How many of them have each of `corpus.properties`."""


def everyone(corpus: Corpus) -> Peers:
    return Peers((), corpus.size, corpus.properties.counts.astype(float))


def peers_by_rules(corpus: Corpus, term: Term) -> Peers | None:
    rules = corpus.rules(term)
    if rules is None:
        return None
    counts = corpus.properties.spread(rules.consequents, rules.counts)
    counts[corpus.properties.column[property_of(term)]] = rules.support
    return Peers((term,), rules.support, counts)


class PeerCounter:
    """Counts groups among the rows of a table.

    It keeps each row's columns in whole blocks, which NumPy gathers far faster than single numbers. Values,
    and the spare places of a row's last block, count in one more column.
    """

    def __init__(self, corpus: Corpus, table: ItemTable) -> None:
        self._width, self._weights = len(corpus.properties), table.counts.astype(float)
        columns = np.full(len(table.terms), self._width, np.min_scalar_type(self._width))
        columns[: table.plain] = corpus.properties.columns(table.terms[: table.plain]) % (self._width + 1)
        sizes = np.diff(table.starts)
        self._lengths = -(-sizes // _BLOCK)
        self._ends = self._lengths.cumsum()
        filled = np.full(self._lengths.sum(), _BLOCK, np.uint8)
        filled[self._ends - 1] = (sizes - 1) % _BLOCK + 1
        self._blocks = np.full((len(filled), _BLOCK), self._width, columns.dtype)
        self._blocks[np.arange(_BLOCK, dtype=np.uint8) < filled[:, None]] = columns[table.members]

    def peers(self, terms: tuple[Term, ...], rows: Ints) -> Peers:
        if not len(rows):
            return Peers(terms, 0, np.zeros(self._width))
        weights = self._weights.take(rows)
        counts = self._tally(rows[:_ROWS_AT_ONCE], weights[:_ROWS_AT_ONCE])
        for start in range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE):
            counts += self._tally(rows[start : start + _ROWS_AT_ONCE], weights[start : start + _ROWS_AT_ONCE])
        return Peers(terms, int(np.add.reduce(weights)), counts[:-1])

    def _tally(self, rows: Ints, weights: Floats) -> Array:
        lengths = self._lengths.take(rows)
        blocks = (self._ends.take(rows) - lengths.cumsum()).repeat(lengths)
        blocks += np.arange(len(blocks))
        columns = self._blocks.take(blocks, axis=0).ravel()
        return np.bincount(columns, weights.repeat(lengths * _BLOCK), self._width + 1)


def explain_peers(corpus: Corpus, groups: Sequence[Peers], divisors: Sequence[int], prop: int) -> Explanation:
    """Each group adds its count of `prop`, over its divisor, to the score."""
    column = corpus.properties.column[prop]
    reasons = [
        Reason(group.terms, count / divisor, count, group.size if group.terms else corpus.known_size)
        for group, divisor in zip(groups, divisors, strict=True)
        if (count := int(group.counts[column]))
    ]
    reasons.sort(key=lambda reason: -reason.weight)
    if not reasons or Part.SAMPLE not in corpus.parts:
        return Explanation("peers", reasons)
    rows = corpus.sample.rows_with_all((*reasons[0].terms, prop))
    return Explanation("peers", reasons, corpus.sample.ids[rows[:_EXAMPLES]].tolist())
