"""Two dates: given an item as one store has it, which properties has it gained in a later store?"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from propsuggest.core.arrays import Array, Bools
from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.cases import Case
from propsuggest.core.evaluation.protocols.base import (
    DEPTH,
    KS,
    SHOWN,
    Asked,
    Outcome,
    Protocol,
    hit_measures,
    ndcg,
    ndcg_measure,
    outcome_of,
)
from propsuggest.core.items import ItemTable, positions
from propsuggest.core.rebuilding import Round
from propsuggest.core.runs import Measure
from propsuggest.core.terms import Item, properties_of


class Later(Protocol):
    name = "later"
    measures = [
        *hit_measures("a property that the item gained", range(1, DEPTH + 1)),
        Measure(
            "recall@7",
            ("recall@7",),
            description="How many of the gains a list of seven held, out of as many as it could have held.",
        ),
        Measure("mrr@10", ("mrr@10",), description="1 / rank of the first gain, or 0 beyond the top 10."),
        ndcg_measure("the gains"),
    ]
    headline = ["hit@1", "recall@7", "mrr@10"]
    curves = {"The first gain": "hit"}
    eligibility = "that has gained a property in the later store"

    @cached_property
    def _after(self) -> ItemTable:
        if self.later is None:
            raise UsageError("The protocol later compares two stores. Name the later one with --later.")
        return self.later.sample

    def testable(self) -> Bools:
        before, after = self.corpus.sample, self._after
        rows = positions(after.ids, before.ids).tolist()
        gained = [
            row >= 0 and bool({*properties_of(after[row])} - {*before[n]} - self.barred)
            for n, row in enumerate(rows)
        ]
        if not any(gained):
            raise UsageError(
                f"Of the {sum(row >= 0 for row in rows):,} items in both stores' samples, none has gained a "
                "property. Give the earlier store as --store and the later as --later."
            )
        return np.asarray((self.sizes() > 0) & gained)

    def case(self, item_id: int, item: Item) -> Case:
        after = self._after[int(self._after.ids.searchsorted(item_id))]
        gained = [prop for prop in properties_of(self.visible(after)) if prop not in item]
        return Case(item_id, item, Case.hiding(item_id, after, gained).hidden)

    def queries(self, case: Case) -> list[Item]:
        return [case.shown]

    def describe(self, cases: Sequence[Case]) -> dict[str, Array]:
        seen = self.corpus.properties.column
        return {"unseen": np.array([sum(prop not in seen for prop in case.hidden) for case in cases])}

    def steps(self, ranker: Asked, cases: Sequence[Case], depth: int) -> Iterator[Round]:
        return islice(super().steps(ranker, cases, depth), 1)

    def run(self, ranker: Asked, cases: Sequence[Case]) -> Outcome:
        (step,) = self.steps(ranker, cases, DEPTH)
        parts: dict[str, Array] = {f"hit@{k}": step.hits[:, :k].any(axis=1).astype(float) for k in KS}
        parts["recall@7"] = step.hits[:, :SHOWN].sum(axis=1) / step.hidden.clip(max=SHOWN)
        parts["mrr@10"] = (step.hits / KS).max(axis=1)
        parts["ndcg@10"] = ndcg(step.hits, step.hidden)[:, -1]
        return outcome_of(parts, cases, step, step.hits)
