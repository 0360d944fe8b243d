"""The sample's qualifiers, references or units as precedents, and what those like a question say of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from propsuggest.core.arrays import Bools, Floats, Ints
from propsuggest.core.claims import Parts
from propsuggest.core.items import ItemTable, positions, scramble
from propsuggest.core.terms import MAX_PROPERTY, PROPERTY_BITS, Item, Term

SHORTLIST = 16
FEATURES = 40
_MOST_ALIKE = 2
"""Of one item's precedents with the same property, others and answer. A thousand citations are one habit."""
_MOST_OF_A_PROPERTY = 4000
_MOST = 400_000
_CONSULTED = {"both": 500, "property": 400, "term": 100, "others": 250, "value": 50, "all": 50}
"""How many precedents a question consults among those that share this with it."""
_TRAITS = 16
_WORDS = 4
"""Of 64 bits, in an item's signature of its properties, and again in that of its values."""
_TRUST = 1.5
"""How many precedents the estimate from a wider group counts for in a narrower one."""
_MERIT = np.array([0.01, 0.1, 0.3, 0.3, 0.5, 1, 0.1, 0.3, 1, 0.2, 0.2, 1, 0.3, 0.3], np.float32)
"""What each group of `evidence` counts for in the shortlist. The narrower count for more."""


class Asked(NamedTuple):
    """A question in the form of a precedent."""

    term: Ints
    others: Ints
    """A hash of the set of the given properties."""
    among: Ints
    """The same set as 64 bits, to find the sets that hold it."""
    traits: Ints
    signature: Ints


def _hashed(members: Ints) -> tuple[Ints, Ints]:
    hashes = scramble(members)
    return hashes, np.uint64(1) << (hashes >> np.uint64(58))


def _signatures(rows: Ints, terms: Ints, count: int) -> Ints:
    bits = (scramble(terms) % np.uint64(64 * _WORDS)).astype(np.int64) + 64 * _WORDS * (terms > MAX_PROPERTY)
    marked = np.zeros((count, 128 * _WORDS), bool)
    marked[rows, bits] = True
    return np.packbits(marked, axis=1).view(np.uint64)


def _first(keys: Ints, most: int) -> Bools:
    """Marks the first few of each key."""
    order = keys.argsort(kind="stable")
    marks = np.empty(len(keys), bool)
    marks[order] = np.arange(len(keys)) - keys[order].searchsorted(keys[order]) < most
    return marks


def _keys(terms: Ints, others: Ints) -> list[Ints]:
    """In the order of `_CONSULTED`."""
    terms = terms.astype(np.uint64)
    props = terms & np.uint64(MAX_PROPERTY)
    return [props + others, props, terms, others, terms >> np.uint64(PROPERTY_BITS), props * np.uint64(0)]


@dataclass(frozen=True, eq=False)
class StatementIndex:
    """A row for each, in random order, so that the first few of any kind are a sample."""

    items: Ints
    """A row of `traits` and `signatures`."""
    terms: Ints
    others: Ints
    among: Ints
    answers: Ints
    """A position in `vocabulary`."""
    weights: Floats
    vocabulary: Ints
    values: Ints
    """The valued terms that are some item's trait, ascending."""
    traits: Ints
    """Each item's commonest valued terms, as positions in `values`, padded with their number."""
    signatures: Ints

    @classmethod
    def of(cls, parts: Parts, sample: ItemTable, rng: np.random.Generator) -> tuple[Self, Ints]:
        """With the row of `parts` that each came from."""
        starts = np.flatnonzero(np.diff(parts.groups, prepend=-1))
        sizes, (hashes, bits) = np.diff(starts, append=len(parts.groups)), _hashed(parts.members)
        others = np.add.reduceat(hashes, starts).repeat(sizes) - hashes
        among = np.bitwise_or.reduceat(bits, starts).repeat(sizes) ^ bits
        props = parts.terms & MAX_PROPERTY
        habit = scramble(parts.owners << PROPERTY_BITS | props)
        kept = rng.permutation(len(props))
        kept = kept[_first((habit + others + hashes * np.uint64(3))[kept], _MOST_ALIKE)]
        most = _MOST_OF_A_PROPERTY
        while np.unique(props[kept], return_counts=True)[1].clip(max=most).sum() > _MOST:
            most = most * 3 // 4
        kept = kept[_first(props[kept], max(1, most))]
        _, which, repeats = np.unique((habit + others)[kept], return_inverse=True, return_counts=True)

        ids, items = np.unique(parts.owners[kept], return_inverse=True)
        table = sample.select(np.isin(sample.ids, ids))
        rows, support = np.arange(len(table)).repeat(np.diff(table.starts)), np.bincount(table.members)
        (cells,) = ((table.members >= table.plain) & (support[table.members] > 1)).nonzero()
        cells = cells[np.lexsort((-support[table.members[cells]], rows[cells]))]
        places = np.arange(len(cells)) - rows[cells].searchsorted(rows[cells])
        cells, places = cells[places < _TRAITS], places[places < _TRAITS]
        values, numbers = np.unique(table.terms[table.members[cells]], return_inverse=True)
        traits = np.full((len(table), _TRAITS), len(values), np.int32)
        traits[rows[cells], places] = numbers
        vocabulary, answers = np.unique(parts.members[kept], return_inverse=True)
        signatures = _signatures(rows, table.terms[table.members], len(table))
        columns = items, parts.terms[kept], others[kept], among[kept], answers, repeats[which] ** -0.75
        return cls(*columns, vocabulary, values, traits, signatures), kept

    @cached_property
    def _indexes(self) -> list[tuple[Ints, Ints]]:
        orders = [(keys, keys.argsort(kind="stable")) for keys in _keys(self.terms, self.others)]
        return [(keys[order], order) for keys, order in orders]

    def asked(self, item: Item, statement: Term, given: tuple[int, ...]) -> Asked:
        terms, (hashes, bits) = np.array(item, np.int64), _hashed(np.array(given, np.int64))
        traits = positions(self.values, terms)
        return Asked(
            np.array([statement]),
            hashes.sum(keepdims=True),
            np.bitwise_or.reduce(bits, keepdims=True),
            traits[traits >= 0],
            _signatures(terms * 0, terms, 1),
        )

    def consulted(self, asked: Asked, without: int = -1) -> Ints:
        """The precedents most like the question, other than those of one item."""
        found = []
        for key, (keys, order), most in zip(
            _keys(*asked[:2]), self._indexes, _CONSULTED.values(), strict=True
        ):
            first = int(keys.searchsorted(key[0]))
            found.append(order[first : min(first + most, int(keys.searchsorted(key[0], "right")))])
        rows: Ints = np.concatenate(found)
        rows.sort()
        kept: Bools = (np.diff(rows, prepend=-1) > 0) & (self.items[rows] != without)
        return rows[kept]

    def likenesses(self, asked: Asked, rows: Ints) -> dict[str, Bools]:
        terms, term = self.terms[rows], int(asked.term[0])
        return {
            "property": terms & MAX_PROPERTY == term & MAX_PROPERTY,
            "value": terms >> PROPERTY_BITS == (term >> PROPERTY_BITS or -1),
            "others": self.others[rows] == asked.others,
            "within": self.among[rows] & asked.among == asked.among,
        }

    def evidence(self, asked: Asked, given: tuple[int, ...], without: int = -1) -> tuple[Ints, Floats]:
        """The shortlisted answers and their features: how often each was right in ever narrower groups."""
        rows = self.consulted(asked, without)
        answers = self.answers[rows]
        rows = rows[~(self.vocabulary[answers][:, None] == np.array(given, np.int64)).any(axis=1)]
        if not len(rows):
            return rows, np.zeros((0, FEATURES), np.float32)
        answers, weights = self.answers[rows], self.weights[rows].astype(np.float32)
        prop, value, others, within = self.likenesses(asked, rows).values()
        both = prop & others
        signatures = self.signatures[self.items[rows]]
        common, either = (
            np.bitwise_count(bits).reshape(-1, 2, _WORDS) @ np.ones(_WORDS, np.float32)
            for bits in (signatures & asked.signature, signatures | asked.signature)
        )
        shape, content = (common / (either + 1)).T
        near = np.exp(6 * (shape + content - 1))
        near /= near.mean()
        overlap = np.bitwise_count(self.among[rows] & asked.among) / (
            np.bitwise_count(self.among[rows] | asked.among) + np.float32(0.5)
        )
        groups = np.array(
            [
                np.ones(len(rows)),
                overlap**2,
                others,
                prop,
                prop & within,
                both,
                value,
                value & prop,
                value & both,
                near * prop,
                near * others,
                near * both,
                both * np.exp(14 * (shape - shape.max())),
                both * np.exp(14 * (content - content.max())),
            ],
            np.float32,
        )
        groups *= weights
        merit = np.bincount(answers, _MERIT @ (groups / (groups.sum(axis=1, keepdims=True) + 1)))
        best = (-merit).argsort(kind="stable")[: min(SHORTLIST, np.count_nonzero(merit))]
        right = (answers[:, None] == best).astype(np.float32)
        hits, tries = groups @ right, groups.sum(axis=1, keepdims=True)

        def narrowed(estimate: Floats, *by: int) -> Floats:
            for group in by:
                estimate = (hits[group] + _TRUST * estimate) / (tries[group] + _TRUST)
            return estimate

        usual = narrowed((hits[0] + 0.01) / (tries[0] + 1), 1, 2, 4, 5)
        slots = np.zeros(len(self.values) + 1, np.int64)
        slots[asked.traits] = np.arange(1, len(asked.traits) + 1)
        (alike,) = both.nonzero()
        has = np.zeros((len(asked.traits) + 1, len(alike)), np.float32)
        has[slots[self.traits[self.items[rows[alike]]]], np.arange(len(alike))[:, None]] = weights[
            alike, None
        ]
        has[0] = 0
        by_trait = (has @ right[alike] + 2 * _TRUST * usual) / (has.sum(axis=1, keepdims=True) + 2 * _TRUST)
        lift = np.log(by_trait / usual)

        features = np.empty((FEATURES, len(best)), np.float32)
        features[0] = np.log(narrowed(usual, 11, 8) + 1e-4)
        features[1:15] = 2 * np.sqrt(hits / (tries + 0.5))
        features[15:29] = np.log1p(tries) / 3
        features[29:33] = lift.max(axis=0), lift.min(axis=0), lift.sum(axis=0) / 4, np.log(usual) / 3
        features[33] = 2 * by_trait.max(axis=0)
        features[34:36] = [2 * (right * (each * both)[:, None]).max(axis=0) for each in (shape, content)]
        features[36:38] = np.log1p(hits[[3, 5]]) / 2
        features[38] = np.log1p(len(given))
        features[39] = self.vocabulary[best] == asked.term & MAX_PROPERTY
        return self.vocabulary[best], np.ascontiguousarray(features.T)
