"""The lists that a system outside propsuggest gave, asked as a ranker's are."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.evaluation.cases import Case
from propsuggest.core.rebuilding import Suggest
from propsuggest.core.terms import Item


@dataclass(frozen=True)
class Answers:
    name: str
    lists: Mapping[tuple[int, int], Sequence[int]]
    """Properties, best first, by a test item's id and the step."""
    details: dict[str, Any]

    def lists_of(self, cases: Sequence[Case], depth: int, barred: Collection[int]) -> Suggest:
        """Each call is the next step. As for any ranker, what the item has takes no place in its list."""
        going, step = np.array([case.id for case in cases]), -1

        def suggest(items: Sequence[Item], rows: Ints, added: Sequence[Item]) -> tuple[Ints, Floats]:
            nonlocal going, step
            going, step = going[rows], step + 1
            suggested = np.zeros((len(items), depth), np.int64)
            for row, item_id, item in zip(suggested, going.tolist(), map(set, items), strict=True):
                given = self.lists.get((item_id, step), ())
                offered = [prop for prop in given if prop not in item and prop not in barred][:depth]
                row[: len(offered)] = offered
            return suggested, np.zeros(suggested.shape)

        return suggest
