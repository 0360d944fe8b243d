"""From a corpus to a model, stage by stage."""

from dataclasses import replace

import numpy as np

from propsuggest.core.arrays import Array, Bools, Floats
from propsuggest.core.corpus import Corpus
from propsuggest.core.items import ItemTable
from propsuggest.core.progress import Progress, Update
from propsuggest.core.rankers.discovery import discover
from propsuggest.core.rankers.neural import network, second_stage
from propsuggest.core.rankers.neural.entries import Entries
from propsuggest.core.rankers.neural.examples import Examples
from propsuggest.core.rankers.neural.histories import Histories
from propsuggest.core.rankers.neural.losses import later_loss, next_loss
from propsuggest.core.rankers.neural.model import LaterModel, Model, NextModel
from propsuggest.core.rankers.neural.neighbours import build_index
from propsuggest.core.rankers.neural.plan import Plan
from propsuggest.core.rankers.neural.precedents import index_histories
from propsuggest.core.rankers.neural.strongest import count_rules
from propsuggest.core.rankers.neural.training import Trainer
from propsuggest.core.rankers.vocabulary import Vocabulary
from propsuggest.core.terms import MAX_PROPERTY, property_of

_MOST_TERMS = 65_535
_FEWEST_WITH_VALUE = 3
_REPORT_STEPS = 10
_MOSTLY = 0.5
"""With fewer real histories than this share, `neural` is as without any."""


def fit_model(
    kind: type[Model], corpus: Corpus, discovered: bool, effort: float, seed: int, progress: Progress
) -> tuple[Vocabulary, Model]:
    predicts_next = kind is NextModel
    name = "next" if predicts_next else "neural"
    progress(Update(f"Preparing to train {name}"))
    sample, rng = corpus.sample, np.random.default_rng(seed)
    plan = (Plan.for_next if predicts_next else Plan.for_later)(sample, effort)
    vocabularies = _vocabularies(corpus, predicts_next, discovered)
    model = _fit(kind, corpus, plan, vocabularies, rng, progress, name)
    if isinstance(model, LaterModel):
        model.index |= count_rules(sample, vocabularies[0])
        if sample.ordered.mean() > _MOSTLY:
            model.index["larger"] = len(sample) - np.bincount(sample.property_counts()).cumsum()
            if guide := Plan.for_guide(sample, effort):
                model.guide = _fit(NextModel, corpus, guide, vocabularies, rng, progress, f"{name}'s guide")
    return vocabularies[1], model


def _fit(
    kind: type[Model],
    corpus: Corpus,
    plan: Plan,
    vocabularies: tuple[Vocabulary, Vocabulary],
    rng: np.random.Generator,
    progress: Progress,
    name: str,
) -> Model:
    sample, counts, predicts_next = corpus.sample, corpus.properties.counts, kind is NextModel
    embedded, vocabulary = vocabularies
    shares = counts / corpus.size
    outcomes = np.append(shares, 1) if predicts_next else shares
    weights = network.initial_weights(len(embedded), outcomes, plan.width, plan.units, rng)
    trainer = Trainer(weights, plan, next_loss if predicts_next else later_loss, rng)

    def train(items: ItemTable, start: int, stop: int, peak: float) -> dict[str, Array]:
        """Returns the index of the items."""
        entries = Entries(items, embedded, corpus.classifiers)
        examples = Examples(entries, counts, plan.games, rng, plan.horizon)
        for step in trainer.train(examples, stop - start, peak):
            if step % _REPORT_STEPS == 0:
                progress(Update(f"Training {name}", start + step, plan.steps, "steps"))
        return (
            index_histories(items, vocabulary, counts, rng)
            if predicts_next
            else build_index(items, vocabulary)
        )

    kept_back = _evenly_by_size(sample, plan.kept_back, rng)
    first_steps = round(plan.steps * (1 - plan.second_share))
    index = train(sample.select(~kept_back), 0, first_steps, 1)
    model = kind(weights | _fallback_arrays([], [], []), np.log(shares, dtype=np.float32), index, [])
    if kept_back.any():
        unseen = sample.select(kept_back)
        entries = Entries(unseen, embedded, corpus.classifiers)
        items = [_parts(item, vocabulary) for item in unseen]
        histories = Histories(entries, counts, 0, rng, plan.horizon)
        queries = second_stage.stages(entries, items, histories, plan.stages)
        if plan.games:
            queries += second_stage.games(model, items, {*entries.columns[entries.classifying].tolist()}, rng)
        second_stage.train_rerankers(model, queries, rng, progress, f"Teaching {name} to use similar items")
        model = replace(model, index=train(sample, first_steps, plan.steps, plan.second_pace))
    model.network |= _fall_back(corpus, weights["inputs"])
    progress(Update(f"Training {name}", plan.steps, plan.steps, "steps"))
    return model


def _evenly_by_size(sample: ItemTable, count: int, rng: np.random.Generator) -> Bools:
    """A plain draw with a few large items too many or too few would shift every probability."""
    rows, drawn = np.argsort(sample.property_counts() + rng.random(len(sample))), np.zeros(len(sample), bool)
    drawn[rows[((np.arange(count) + 0.5) * len(sample) / max(1, count)).astype(int)]] = True
    return drawn


def _vocabularies(corpus: Corpus, every_value: bool, discovered: bool) -> tuple[Vocabulary, Vocabulary]:
    """The terms with embeddings, and those followed by rarer values, which only serve to find neighbours."""
    sample = corpus.sample
    support = np.bincount(sample.members)[sample.plain :]
    values = sample.terms[sample.plain :][np.argsort(-support, kind="stable")]
    if every_value:
        embedded = Vocabulary.of(corpus, values[: (support >= _FEWEST_WITH_VALUE).sum()].tolist())
    else:
        found = discover(corpus) if discovered else []
        embedded = Vocabulary.of(corpus, [value for classifier in found for value in classifier.values])
        values = values[np.isin(values & MAX_PROPERTY, [*corpus.classifiers, *(c.property for c in found)])]
    values = values[~np.isin(values, embedded.terms)]
    return embedded, Vocabulary(np.append(embedded.terms, values[: max(0, _MOST_TERMS - len(embedded))]))


def _parts(item: tuple[int, ...], vocabulary: Vocabulary) -> second_stage.Parts:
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
