"""From a corpus to a model, stage by stage."""

import numpy as np

from propsuggest.core.arrays import Array, Floats
from propsuggest.core.corpus import Corpus
from propsuggest.core.items import ItemTable
from propsuggest.core.progress import Progress, Update
from propsuggest.core.rankers.discovery import discover
from propsuggest.core.rankers.neural import network, reranker
from propsuggest.core.rankers.neural.entries import Entries
from propsuggest.core.rankers.neural.examples import Examples
from propsuggest.core.rankers.neural.games import FIRST_SHOWN
from propsuggest.core.rankers.neural.losses import later_loss, next_loss
from propsuggest.core.rankers.neural.model import Model
from propsuggest.core.rankers.neural.neighbours import Neighbours, build_index
from propsuggest.core.rankers.neural.plan import Plan
from propsuggest.core.rankers.neural.second_stage import Parts, calibrate, train_reranker
from propsuggest.core.rankers.neural.training import Trainer
from propsuggest.core.rankers.vocabulary import Vocabulary
from propsuggest.core.terms import MAX_PROPERTY, property_of

_FEWEST_KEPT_BACK = 10
_MOST_CALIBRATED = 1200
_MOST_TERMS = 65_535
_FEWEST = 5
_SECOND_PACE = 0.3
_REPORT_STEPS = 10


def fit_model(
    corpus: Corpus, discovered: bool, effort: float, seed: int, progress: Progress
) -> tuple[Vocabulary, Model]:
    progress(Update("Preparing to train neural"))
    sample, rng = corpus.sample, np.random.default_rng(seed)
    plan = Plan.for_sample(sample, effort)
    embedded, vocabulary = _vocabularies(corpus, discovered)
    classifying = {
        column for prop in corpus.classifiers if (column := corpus.properties.column.get(prop)) is not None
    }
    shares = corpus.properties.counts / corpus.size
    weights = network.initial_weights(len(embedded), shares, plan.width, plan.units, rng)
    trainer = Trainer(weights, plan, later_loss, rng)

    def train(items: ItemTable, start: int, stop: int, peak: float) -> Neighbours:
        examples = Examples(Entries(items, embedded, corpus.classifiers), corpus.properties.counts, 0.9, rng)
        for step in trainer.train(examples, stop - start, peak):
            if step % _REPORT_STEPS == 0:
                progress(Update("Training neural", start + step, plan.steps, "steps"))
        return Neighbours(build_index(items, vocabulary), vocabulary.properties)

    rows = rng.permutation(np.flatnonzero(sample.property_counts() > FIRST_SHOWN))[: plan.kept_back]
    rows = rows if len(rows) >= _FEWEST_KEPT_BACK else rows[:0]
    first_steps = round(plan.steps * (1 - 2 * len(rows) / len(sample)))
    neighbours = train(sample.select(~np.isin(np.arange(len(sample)), rows)), 0, first_steps, 1)
    unchanged = np.array([1, 0, 0], np.float32)
    model = Model(
        weights | _fallback_arrays([], [], []),
        np.log(shares, dtype=np.float32),
        neighbours,
        reranker.initial_weights(rng),
        unchanged,
    )
    if len(rows):
        items = [_parts(sample[row], vocabulary) for row in rows]
        train_reranker(model, items, classifying, rng, progress)
        progress(Update("Calibrating neural"))
        calibrate(model, items[:_MOST_CALIBRATED], rng)
        model.neighbours = train(sample, first_steps, plan.steps, _SECOND_PACE)
    model.network |= _fall_back(corpus, weights["inputs"])
    progress(Update("Training neural", plan.steps, plan.steps, "steps"))
    return vocabulary, model


def fit_next(
    corpus: Corpus, effort: float, seed: int, progress: Progress
) -> tuple[Vocabulary, network.Weights]:
    sample, rng = corpus.sample, np.random.default_rng(seed)
    plan = Plan.for_histories(sample, effort)
    frequent = sample.terms[sample.plain :][np.bincount(sample.members)[sample.plain :] >= _FEWEST]
    vocabulary = Vocabulary.of(corpus, frequent.tolist())
    shares = np.append(corpus.properties.counts / corpus.size, 1)
    weights = network.initial_weights(len(vocabulary), shares, plan.width, plan.units, rng)
    examples = Examples(Entries(sample, vocabulary, corpus.classifiers), corpus.properties.counts, 0, rng)
    for step in Trainer(weights, plan, next_loss, rng).train(examples, plan.steps, 1):
        if step % _REPORT_STEPS == 0:
            progress(Update("Training next", step, plan.steps, "steps"))
    progress(Update("Training next", plan.steps, plan.steps, "steps"))
    return vocabulary, weights


def _vocabularies(corpus: Corpus, discovered: bool) -> tuple[Vocabulary, Vocabulary]:
    """The terms with embeddings, and those followed by rarer values, which only serve to find neighbours."""
    found = discover(corpus) if discovered else []
    embedded = Vocabulary.of(corpus, [value for classifier in found for value in classifier.values])
    sample, owners = corpus.sample, [*corpus.classifiers, *(classifier.property for classifier in found)]
    values = sample.terms[sample.plain :][
        np.argsort(-np.bincount(sample.members)[sample.plain :], kind="stable")
    ]
    values = values[np.isin(values & MAX_PROPERTY, owners) & ~np.isin(values, embedded.terms)]
    return embedded, Vocabulary(np.append(embedded.terms, values[: max(0, _MOST_TERMS - len(embedded))]))


def _parts(item: tuple[int, ...], vocabulary: Vocabulary) -> Parts:
    groups: dict[int, list[int]] = {}
    for term in item:
        groups.setdefault(property_of(term), []).append(term)
    return {bag[0]: bag for bag in map(vocabulary.known, groups.values())}


def _fall_back(corpus: Corpus, inputs: Floats) -> dict[str, Array]:
    """A property that no sampled item has follows the sampled one that its rules tie it to most closely.

    It takes that one's embedding, and its probability times the confidence of the rule between them.
    """
    properties, sample = corpus.properties, corpus.sample
    sampled = np.isin(properties.ids, sample.terms[: sample.plain])
    unsampled, fallbacks, confidences = [], [], []
    for column in np.flatnonzero(~sampled).tolist():
        rules = corpus.rules(int(properties.ids[column]))
        if rules and (together := properties.spread(rules.consequents, rules.counts) * sampled).any():
            unsampled.append(column)
            fallbacks.append(int((together**2 / properties.counts).argmax()))
            confidences.append(together[fallbacks[-1]] / properties.counts[fallbacks[-1]])
    inputs[unsampled] = inputs[fallbacks]
    return _fallback_arrays(unsampled, fallbacks, confidences)


def _fallback_arrays(
    unsampled: list[int], fallbacks: list[int], confidences: list[float]
) -> dict[str, Array]:
    return {
        "unsampled": np.array(unsampled, np.int64),
        "fallbacks": np.array(fallbacks, np.int64),
        "log_confidences": np.log(np.array(confidences, np.float32)),
    }
