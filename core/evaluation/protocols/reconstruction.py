"""The protocol of Zangerle et al., section 4.2: rebuild an item from three of its properties."""

from collections.abc import Sequence

import numpy as np

from propsuggest.core.arrays import Array, Bools, Floats
from propsuggest.core.evaluation.cases import Case, shuffled_properties
from propsuggest.core.evaluation.protocols.base import (
    DEPTH,
    KS,
    SHOWN,
    Asked,
    Outcome,
    Protocol,
    joined,
    ndcg,
    outcome_of,
)
from propsuggest.core.rebuilding import Round
from propsuggest.core.runs import Measure
from propsuggest.core.terms import Item

_AVERAGED_OVER_STEPS = ("precision", "recall", "mrr", "first_hit_mrr", "ndcg")
DESCRIPTIONS = {
    "recall": "How many of the missing properties the list held, out of as many as it could have held.",
    "precision": "The share of the list that the item really has.",
    "f1": "Precision and recall in one figure: their harmonic mean.",
    "mrr": "The sum of 1 / rank over all hits in the list, as in the paper. It can exceed 1.",
    "reconstruction": "The share of the hidden properties that came back before a list had no hit.",
    "first_hit_mrr": "1 / rank of the first hit: the usual mean reciprocal rank.",
    "ndcg": "1 / log2(1 + rank) of all hits, as a share of the most that the list could get.",
}


def _measure(name: str, k: int) -> Measure:
    if name == "f1":
        return Measure(
            f"f1@{k}", (f"precision@{k}", f"recall@{k}"), "harmonic", description=DESCRIPTIONS[name]
        )
    return Measure(f"{name}@{k}", (f"{name}@{k}",), description=DESCRIPTIONS[name])


class Reconstruction(Protocol):
    """The run for a smaller k is a prefix of the run for a larger one, so one pass gives k = 1…10."""

    name = "reconstruction"
    measures = [_measure(name, k) for name in DESCRIPTIONS for k in range(1, DEPTH + 1)]
    headline = [f"{name}@{SHOWN}" for name in ("recall", "precision", "f1", "mrr", "reconstruction")]
    curves = {
        "Figure 2a": "recall",
        "Figure 2b": "precision",
        "Figure 3a": "mrr",
        "Figure 3b": "reconstruction",
    }
    shown_at_first = 3
    may_show_classes = True

    def case(self, item_id: int, item: Item) -> Case:
        order = shuffled_properties(item_id, item, self.settings.seed)
        if self.settings.show_classes:
            order.sort(key=lambda prop: prop not in self.corpus.classifiers)
        return Case.hiding(item_id, item, self.hidden_at_first(order))

    def run(self, ranker: Asked, cases: Sequence[Case]) -> Outcome:
        rounds = list(self.steps(ranker, cases, DEPTH))
        step = joined(rounds)
        case, suggested, hits, hidden = step.cases, step.suggested, step.hits, step.hidden
        so_far = hits.cumsum(axis=1)
        reached = _reached(rounds, len(cases))
        reciprocals = hits / KS
        at_each_step = (
            so_far / (suggested > 0).cumsum(axis=1).clip(min=1),
            so_far / np.minimum(hidden[:, None], KS),
            reciprocals.cumsum(axis=1),
            np.maximum.accumulate(reciprocals, axis=1),
            ndcg(hits, hidden),
        )

        def total(values: Array) -> Floats:
            counted = np.where(reached, values, 0.0)
            return np.column_stack([np.bincount(case, column, len(cases)) for column in counted.T])

        taken = total(reached)
        tables = {name: total(v) / taken for name, v in zip(_AVERAGED_OVER_STEPS, at_each_step, strict=True)}
        tables["reconstruction"] = total(so_far > 0) / rounds[0].hidden[:, None]
        parts = {f"{name}@{k}": table[:, k - 1] for name, table in tables.items() for k in KS}
        return outcome_of(parts, cases, step, hits & (so_far == 1), reached[:, SHOWN - 1])


def _reached(rounds: Sequence[Round], cases: int) -> Bools:
    """For each step of each case, the lengths of list with which the run would have come that far."""
    alive = np.ones((cases, DEPTH), bool)
    reached = []
    for step in rounds:
        reached.append(alive[step.cases])
        alive[step.cases] &= np.logical_or.accumulate(step.hits, axis=1)
    return np.concatenate(reached)
