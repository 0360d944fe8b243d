"""The protocol of Gleim et al., ESWC 2020: hide one property and see where it is ranked."""

from collections.abc import Sequence

import numpy as np

from propsuggest.core.arrays import Array
from propsuggest.core.evaluation.cases import Case, shuffled_properties
from propsuggest.core.evaluation.protocols.base import Outcome, Protocol, hit_measures, outcome_of
from propsuggest.core.rankers.fitted import Fitted
from propsuggest.core.ranking import rank_of, top_k
from propsuggest.core.rebuilding import Step
from propsuggest.core.runs import Measure
from propsuggest.core.terms import Item

WORST_RANK = 500
KEPT_DEPTH = 50
"""How much of each ranking a run keeps, for export."""
_CUTS = (1, 5, 10)


class LeaveOneOut(Protocol):
    name = "leave-one-out"
    measures = [
        *hit_measures("the hidden property", _CUTS),
        Measure(
            "mrr@10", ("mrr@10",), description="1 / rank of the hidden property, or 0 beyond the top 10."
        ),
        Measure(
            "mean_rank",
            ("rank",),
            lower_is_better=True,
            description=f"Where the hidden property stood, on average. A miss counts as {WORST_RANK}.",
        ),
    ]
    headline = [measure.name for measure in measures]

    def case(self, item_id: int, item: Item) -> Case:
        order = shuffled_properties(item_id, item, self.settings.seed)
        return Case.hiding(item_id, item, [min(order, key=lambda prop: prop in self.corpus.classifiers)])

    def describe(self, cases: Sequence[Case]) -> dict[str, Array]:
        return {"property": np.array([next(iter(case.hidden)) for case in cases])}

    def run(self, ranker: Fitted, cases: Sequence[Case]) -> Outcome:
        properties, items = ranker.corpus.properties, [case.shown for case in cases]
        hidden = self.describe(cases)["property"]
        scores = ranker.score(items)
        rank = rank_of(scores, items, properties, properties.columns(hidden))
        rank = np.where(rank == 0, WORST_RANK, rank.clip(max=WORST_RANK))
        top = top_k(scores, items, properties, KEPT_DEPTH)
        suggested = np.append(properties.ids, 0)[top]
        parts: dict[str, Array] = {f"hit@{k}": (rank <= k).astype(float) for k in _CUTS}
        parts |= {
            "mrr@10": (rank <= 10) / rank,
            "rank": rank.astype(float),
            "ranking": suggested.astype(np.int32),
        }
        hits, values = suggested == hidden[:, None], np.take_along_axis(scores.value, top, axis=1)
        step = Step(np.arange(len(cases)), items, suggested, values, hits, np.ones_like(hidden), hidden)
        return outcome_of(parts, cases, step, hits)
