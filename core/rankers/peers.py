"""Groups of similar items, on which Recoin and SchemaTree both rest."""

from collections.abc import Sequence
from dataclasses import dataclass

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.corpus import Corpus, Part
from propsuggest.core.items import ItemTable
from propsuggest.core.rankers.base import Explanation, Reason
from propsuggest.core.terms import Term, property_of

_EXAMPLES = 5


@dataclass(frozen=True, eq=False)
class Peers:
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
    """Counts groups among the rows of a table."""

    def __init__(self, corpus: Corpus, table: ItemTable) -> None:
        self.table = table
        self._order = corpus.properties.columns(table.terms[: table.plain])
        self._zeros = corpus.properties.counts * 0.0

    def peers(self, terms: tuple[Term, ...], rows: Ints) -> Peers:
        counts = self._zeros.copy()
        if len(rows):
            counts[self._order] = self.table.tally(rows)
        return Peers(terms, int(self.table.counts[rows].sum()), counts)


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
