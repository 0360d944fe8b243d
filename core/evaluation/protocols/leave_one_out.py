"""The protocol of Gleim et al., ESWC 2020: hide one property and see where it is ranked."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from propsuggest.core.arrays import Array, Floats, Ints
from propsuggest.core.evaluation.answers import Answers
from propsuggest.core.evaluation.cases import Case, shuffled_properties
from propsuggest.core.evaluation.protocols.base import (
    DEPTH,
    KS,
    Asked,
    Outcome,
    Protocol,
    barring,
    hit_measures,
    ndcg_measure,
    outcome_of,
)
from propsuggest.core.ranking import rank_of, top_k
from propsuggest.core.rebuilding import Round
from propsuggest.core.runs import Measure
from propsuggest.core.terms import Item

WORST_RANK = 500
KEPT_DEPTH = 50
"""How much of each ranking a run keeps, for export."""


class LeaveOneOut(Protocol):
    name = "leave-one-out"
    measures = [
        *hit_measures("the hidden property", range(1, DEPTH + 1)),
        Measure(
            "mrr@10", ("mrr@10",), description="1 / rank of the hidden property, or 0 beyond the top 10."
        ),
        Measure(
            "mean_rank",
            ("rank",),
            lower_is_better=True,
            description=f"Where the hidden property stood, on average. A miss counts as {WORST_RANK}.",
        ),
        ndcg_measure("the hidden property"),
    ]
    headline = ["hit@1", "hit@5", "hit@10", "mrr@10", "mean_rank"]
    curves = {"The hidden property": "hit"}
    may_show_classes = True

    def case(self, item_id: int, item: Item) -> Case:
        order = shuffled_properties(item_id, item, self.settings.seed)
        return Case.hiding(item_id, item, [min(order, key=lambda prop: prop in self.corpus.classifiers)])

    def describe(self, cases: Sequence[Case]) -> dict[str, Array]:
        return {"property": np.array([next(iter(case.hidden)) for case in cases])}

    def queries(self, case: Case) -> list[Item]:
        return [case.shown]

    def run(self, ranker: Asked, cases: Sequence[Case]) -> Outcome:
        items, hidden = [case.shown for case in cases], self.describe(cases)["property"]
        place, suggested, values = self._ranked(ranker, cases, hidden)
        rank = np.where(place == 0, WORST_RANK, place.clip(max=WORST_RANK))
        parts: dict[str, Array] = {f"hit@{k}": (rank <= k).astype(float) for k in KS}
        parts |= {
            "mrr@10": (rank <= DEPTH) / rank,
            "ndcg@10": (rank <= DEPTH) / np.log2(rank + 1),
            "rank": rank.astype(float),
            "unranked": (place == 0).astype(float),
            "ranking": suggested.astype(np.int32),
        }
        hits = suggested == hidden[:, None]
        step = Round(np.arange(len(cases)), items, suggested, values, hits, np.ones_like(hidden), hidden)
        return outcome_of(parts, cases, step, hits)

    def _ranked(self, ranker: Asked, cases: Sequence[Case], hidden: Ints) -> tuple[Ints, Ints, Floats]:
        """Each hidden property's place, or 0 if it is no candidate; and the lists with their scores."""
        items = [case.shown for case in cases]
        if isinstance(ranker, Answers):
            depth = max(KEPT_DEPTH, *(len(ranker.lists.get((case.id, 0), ())) for case in cases))
            (step,) = islice(self.steps(ranker, cases, depth), 1)
            place = (step.hits.argmax(axis=1) + 1) * step.hits.any(axis=1)
            return place, step.suggested[:, :KEPT_DEPTH], step.scores[:, :KEPT_DEPTH]
        properties = ranker.corpus.properties
        scores = barring(ranker.score(items), properties, self.barred)
        top = top_k(scores, items, properties, KEPT_DEPTH)
        place = rank_of(scores, items, properties, properties.columns(hidden))
        return place, np.append(properties.ids, 0)[top], np.take_along_axis(scores.value, top, axis=1)
