"""Replaying an item's real history: given its first k properties, which did an editor add next?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from propsuggest.core.arrays import Bools
from propsuggest.core.errors import StoreError
from propsuggest.core.evaluation.cases import Case
from propsuggest.core.evaluation.protocols.base import (
    DEPTH,
    DISCOUNTS,
    KS,
    SHOWN,
    Asked,
    Outcome,
    Protocol,
    hit_measures,
    joined,
    ndcg_measure,
    outcome_of,
)
from propsuggest.core.rankers.base import Ranker
from propsuggest.core.rankers.fitted import Fitted
from propsuggest.core.rebuilding import Round
from propsuggest.core.runs import Measure
from propsuggest.core.terms import Item


class History(Protocol):
    name = "history"
    measures = [
        *hit_measures("the property that an editor added next", range(1, DEPTH + 1)),
        Measure("mrr@10", ("mrr@10",), description="1 / rank of the next property, or 0 beyond the top 10."),
        Measure(
            "precision@7",
            ("precision@7",),
            description="The share of seven places held by a property that editors added at any later step.",
        ),
        ndcg_measure("the next property"),
    ]
    headline = ["hit@1", "hit@7", "mrr@10", "precision@7"]
    curves = {"The next property": "hit"}
    eligibility = "with an order and 4 properties or more"
    follows_editors = True
    shown_at_first = 1

    def testable(self) -> Bools:
        if not (ordered := self.corpus.sample.ordered).any():
            raise StoreError(
                "The protocol history needs the order in which editors added properties. "
                + self.corpus.why_unordered
            )
        return ordered & super().testable()

    def case(self, item_id: int, item: Item) -> Case:
        sample = self.corpus.sample
        order = [prop for prop in sample.history(int(sample.ids.searchsorted(item_id))) if prop in item]
        return Case.hiding(item_id, item, self.hidden_at_first(order))

    def queries(self, case: Case) -> list[Item]:
        return list(accumulate(case.hidden.values(), initial=case.shown))[:-1]

    def steps(self, ranker: Asked, cases: Sequence[Case], depth: int, whole: bool = False) -> Iterator[Round]:
        """Each item gets its real next property, whatever was suggested. The `whole` item is a last step."""
        suggest, going = self.lists(ranker, cases, depth), np.arange(len(cases))
        rows, hidden = going, [dict(case.hidden) for case in cases]
        added = items = [case.shown for case in cases]
        while len(rows):
            suggested, scores = suggest(items, rows, added)
            hits = np.array(
                [[p in left for p in row] for row, left in zip(suggested.tolist(), hidden, strict=True)]
            )
            counts, following = np.array(list(map(len, hidden))), [next(iter(left), 0) for left in hidden]
            yield Round(going, items, suggested, scores, hits, counts, np.array(following))
            rows = np.flatnonzero(counts > (0 if whole else 1))
            added = [hidden[row].pop(following[row]) for row in rows.tolist()]
            items = [items[row] + terms for row, terms in zip(rows.tolist(), added, strict=True)]
            going, hidden = going[rows], [hidden[row] for row in rows]

    def run(self, ranker: Asked, cases: Sequence[Case]) -> Outcome:
        factory = ranker.choice.factory if isinstance(ranker, Fitted) else Ranker
        step = joined(list(self.steps(ranker, cases, DEPTH, whole=factory.calibrated)))
        is_next, asked = (step.suggested == step.added[:, None]) & step.hits, step.hidden > 0
        at_each_step = {f"hit@{k}": is_next[:, :k].any(axis=1) for k in KS} | {
            "mrr@10": (is_next / KS).sum(axis=1),
            "precision@7": step.hits[:, :SHOWN].sum(axis=1) / SHOWN,
            "ndcg@10": (is_next * DISCOUNTS).sum(axis=1),
        }
        taken = np.bincount(step.cases, asked).clip(min=1)
        parts = {name: np.bincount(step.cases, values) / taken for name, values in at_each_step.items()}
        promised = replace(step, hits=is_next) if factory.predicts == "next" else step
        # The step on the whole item checks probabilities alone, and is no part of coverage.
        checked = outcome_of(parts, cases, promised, is_next).reliability
        return replace(outcome_of(parts, cases, step, is_next, asked), reliability=checked)
