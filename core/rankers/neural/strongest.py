"""Each term's strongest rules. They hold for the rare terms, of which the network has learned little."""

from bisect import bisect_left

import numpy as np

from propsuggest.core.arrays import Array, Floats
from propsuggest.core.items import ItemTable
from propsuggest.core.rankers.neural.neighbours import MOST_ROWS
from propsuggest.core.rankers.vocabulary import Vocabulary

_RULES_KEPT = 48
_WEAKEST = -3.0
"""The logit of a confidence of 5%."""
_PRIOR_ITEMS = 2
_TERMS_AT_ONCE = 512
_SAY = 0.5
_SMALL_SAMPLE = 5000
"""Rules help with items unlike the sample's. A larger one leaves fewer such items, so rules say less."""


def count_rules(sample: ItemTable, vocabulary: Vocabulary) -> dict[str, Array]:
    """A rule's strength is the logit of its confidence, above the weakest that counts, times its say."""
    positions = vocabulary.positions(sample.terms)
    items = sample.matrix[:: len(sample) // MOST_ROWS + 1].astype(np.float32)
    having, properties, kept = items.T.tocsr(), items[:, : sample.plain], min(_RULES_KEPT, sample.plain)
    consequents = np.zeros((len(vocabulary), kept), np.min_scalar_type(vocabulary.properties))
    strengths = np.zeros(consequents.shape, np.float32)
    known = np.flatnonzero(positions >= 0)
    for terms in np.array_split(known, len(known) // _TERMS_AT_ONCE + 1):
        counts, support = (having[terms] @ properties).toarray(), np.diff(having.indptr)[terms, None]
        best = counts.argpartition(-kept, axis=1)[:, -kept:]
        counts = np.take_along_axis(counts, best, axis=1)
        consequents[positions[terms]] = positions[best]
        strengths[positions[terms]] = np.log((counts + 1e-3) / (support + _PRIOR_ITEMS - counts)) - _WEAKEST
    say = _SAY * min(1, _SMALL_SAMPLE / len(sample))
    return {"consequents": consequents, "strengths": strengths.clip(min=0) * say}


def strongest(rules: dict[str, Array], bag: list[int], properties: int) -> Floats:
    """For each property, the strength of the best rule that leads to it from the bag, or 0."""
    row, terms = np.zeros(properties, np.float32), bag[: bisect_left(bag, len(rules["strengths"]))]
    np.maximum.at(row, *(rules[name].take(terms, axis=0).ravel() for name in ("consequents", "strengths")))
    return row
