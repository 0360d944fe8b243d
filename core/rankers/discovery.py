"""Finding the properties whose values predict an item's other properties, as classes do."""

from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.corpus import Corpus, Part
from propsuggest.core.terms import MAX_PROPERTY, Term

FEWEST_ITEMS = 5
"""A value on fewer sampled items is not looked at."""
_MOST_VALUES = 30_000
_MOST_PREDICTED = 384
_PRIOR_ITEMS = 10.0
_LEAST_GAIN = 0.02
_LEAST_BITS = 20.0


@dataclass(frozen=True)
class Classifier:
    property: int
    gain: float
    """What its values tell about an item's other properties, in bits, averaged over all sampled items."""
    share: float
    """How much of the uncertainty about those properties a value removes, for an item that has one."""
    items: int
    """Sampled items with one of `values`."""
    values: tuple[Term, ...]
    """The valued terms that predict, the commonest first."""


def discover(corpus: Corpus) -> list[Classifier]:
    """The classifiers of the corpus's sample, by falling gain.

    Each item's properties are predicted twice from the other items: from those with the same property,
    and from those with the same value. The gain is the fall in log loss. No item helps to predict
    itself, so a value gains nothing from being rare.
    """
    if Part.SAMPLE not in corpus.parts or corpus.sample.plain == len(corpus.sample.terms):
        return []
    sample = corpus.sample
    support = np.diff(sample.postings.indptr)
    predicted = np.argsort(-support[: sample.plain], kind="stable")[:_MOST_PREDICTED]
    values = sample.plain + np.argsort(-support[sample.plain :], kind="stable")[:_MOST_VALUES]
    values = values[support[values] >= FEWEST_ITEMS]
    owners = sample.terms.searchsorted(sample.terms & MAX_PROPERTY)
    statements = np.bincount(owners[sample.plain :], support[sample.plain :])
    has = sample.postings[:, predicted].tocsr().astype(np.int32)

    found = []
    for owner in np.unique(owners[values]).tolist():
        own = values[owners[values] == owner]
        counts = (sample.postings[:, np.append(owner, own)].T @ has).toarray()
        varied = (counts[0] > 0) & (counts[0] < support[owner])
        saved, uncertainty = _bits_saved(counts[:, varied], support[np.append(owner, own)])
        # Values that lose count against the property, or chance alone would make it a classifier.
        if saved.sum() < max(_LEAST_BITS, _LEAST_GAIN * uncertainty * statements[owner]):
            continue
        kept = own[saved > 0]
        share = float(saved.sum() / (uncertainty * statements[owner]))
        gain = float(share * uncertainty * support[owner] / len(sample))
        items = len(np.unique(sample.postings[:, kept].indices))
        found.append(
            Classifier(int(sample.terms[owner]), gain, share, items, tuple(sample.terms[kept].tolist()))
        )
    return sorted(found, key=lambda classifier: -classifier.gain)


def _bits_saved(counts: Ints, support: Ints) -> tuple[Floats, float]:
    """What each value saves over all its items, and an item's bits without one. Row 0 is the property's."""
    saved, uncertainty = np.zeros(len(support) - 1), 0.0
    for outcome in (counts, support[:, None] - counts):
        prior = (outcome[0] - 0.5) / support[0]
        share = ((outcome[1:] - 1).clip(min=0) + _PRIOR_ITEMS * prior) / (
            support[1:, None] - 1 + _PRIOR_ITEMS
        )
        saved += (outcome[1:] * np.log2(share / prior)).sum(axis=1)
        uncertainty -= float(outcome[0] @ np.log2(prior)) / support[0]
    return saved, uncertainty
