"""The sample's item values as a graph that can be walked in both directions."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from propsuggest.core.arrays import Ints
from propsuggest.core.items import positions, scramble, spans
from propsuggest.core.terms import MAX_PROPERTY, PROPERTY_BITS, Item

_MOST_OF_A_KIND = 250
_MOST_EDGES = 500
"""Of one item's. These bound the cost of a question about a country, or a paper with thousands of authors."""
_NARROW_FAN = 12
"""A path goes on through a fan of at most this size: to a city's country, not to all who were born in it."""
_MOST_ONWARD = 48


class Surroundings(NamedTuple):
    """An item's edges, those of which it has few first: one spouse tells more than any of many citizens."""

    node: int
    kinds: Ints
    ends: Ints
    fans: Ints
    """For each edge, the fan of the items that have the same edge, or -1."""
    has: Ints
    """Its kinds of edge, with the properties that have no item as their value."""


@dataclass(frozen=True, eq=False)
class Graph:
    """An edge's kind is twice its property's position, and one more against the statement's direction.

    A fan is the edges of one kind from one node: a person's occupations, or all who have one occupation.
    """

    nodes: Ints
    properties: Ints
    fans: Ints
    """node × `width` + kind, ascending."""
    starts: Ints
    """Of each fan in `ends`, where its edges are shuffled, so that the first few are a sample."""
    ends: Ints
    node_fans: Ints
    """Each node's first fan."""
    onward_starts: Ints
    onward_kinds: Ints
    onward_ends: Ints
    """Each node's edges that a path may go on by."""

    @classmethod
    def of(cls, nodes: Ints, properties: Ints, subjects: Ints, kinds: Ints, values: Ints) -> Self:
        """From statements whose three parts are positions and kinds already."""
        width = 2 * len(properties)
        keys = np.concatenate([subjects * width + kinds, values * width + kinds + 1])
        ends = np.concatenate([values, subjects]).astype(np.int32)
        order = np.lexsort((scramble(ends + keys).astype(np.uint16), keys))
        keys, ends = keys[order], ends[order]
        first = np.flatnonzero(np.diff(keys, prepend=-1))
        fans, starts = keys[first], np.append(first, len(keys)).astype(np.int32)
        sizes = np.diff(starts).repeat(np.diff(starts))
        (narrow,) = (sizes <= _NARROW_FAN).nonzero()
        narrow = narrow[np.argsort(keys[narrow] // width * (_NARROW_FAN + 1) + sizes[narrow], kind="stable")]
        owners = keys[narrow] // width
        narrow = narrow[np.arange(len(owners)) - owners.searchsorted(owners) < _MOST_ONWARD]
        every = np.arange(len(nodes) + 1)
        node_fans, onward = fans.searchsorted(every * width), (keys[narrow] // width).searchsorted(every)
        indexes = node_fans, onward, keys[narrow] % width, ends[narrow]
        return cls(nodes, properties, fans, starts, ends, *(array.astype(np.int32) for array in indexes))

    @property
    def width(self) -> int:
        return 2 * len(self.properties)

    def sizes(self, fans: Ints) -> Ints:
        return self.starts[fans + 1] - self.starts[fans]

    def members(self, fans: Ints, most: int) -> tuple[Ints, Ints]:
        """Up to `most` ends of each fan, and for each the position of its fan among those given."""
        sizes = np.minimum(self.sizes(fans), most)
        return self.ends[spans(self.starts[fans], sizes)], np.arange(len(fans)).repeat(sizes)

    def onward(self, nodes: Ints) -> tuple[Ints, Ints, Ints]:
        """The kinds and ends of the nodes' onward edges, and for each the position of its node."""
        first = self.onward_starts[nodes]
        sizes = self.onward_starts[nodes + 1] - first
        edges = spans(first, sizes)
        return self.onward_kinds[edges], self.onward_ends[edges], np.arange(len(nodes)).repeat(sizes)

    def around(self, item: Item, subject: int) -> Surroundings:
        """The item's own edges are those of its terms. The graph adds the statements that point at it."""
        terms = np.array(item, np.int64)
        kinds = 2 * positions(self.properties, terms & MAX_PROPERTY)
        ends = positions(self.nodes, np.append(terms >> PROPERTY_BITS, subject))
        node, has = int(ends[-1]), kinds[(terms <= MAX_PROPERTY) & (kinds >= 0)]
        (known,) = ((kinds >= 0) & (ends[:-1] >= 0)).nonzero()
        kinds, ends = kinds[known], ends[known]
        if node >= 0:
            fans = np.arange(self.node_fans[node], self.node_fans[node + 1])
            fans = fans[self.fans[fans] & 1 == 1]
            inward = self.fans[fans] % self.width
            sources, which = self.members(fans, _MOST_OF_A_KIND)
            kinds, ends = np.concatenate([kinds, inward[which]]), np.concatenate([ends, sources])
            has = np.concatenate([has, inward])
        order = np.bincount(kinds)[kinds].argsort(kind="stable")[:_MOST_EDGES]
        kinds, ends = kinds[order], ends[order]
        return Surroundings(node, kinds, ends, positions(self.fans, ends * self.width + (kinds ^ 1)), has)
