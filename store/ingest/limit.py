"""`--limit`: the first N items, however many rows each is spread over."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from propsuggest.core.arrays import Ints


class Limit:
    def __init__(self, most: int) -> None:
        self._most = most
        self._seen: list[Ints] = [np.empty(0, np.int64)]
        self._at_most = 0

    def rows_within(self, items: pa.Table, nodes: pa.Table | None) -> int:
        """How many of these rows come before the first item too many."""
        stated = pc.binary_length(items["members"]).to_numpy() > 0
        if nodes:
            stated |= np.isin(items["item"].to_numpy(), nodes["item"].to_numpy())
        rows = np.flatnonzero(stated)
        ids = items["item"].to_numpy()[rows]
        self._at_most += len(ids)
        if self._at_most <= self._most:
            self._seen.append(ids)
            return len(items)
        known = np.unique(np.concatenate(self._seen))
        distinct, firsts = np.unique(ids, return_index=True)
        is_new = ~np.isin(distinct, known, assume_unique=True)
        self._seen, self._at_most = [known, distinct[is_new]], len(known) + int(is_new.sum())
        if self._at_most <= self._most:
            return len(items)
        return int(rows[np.sort(firsts[is_new])[self._most - len(known)]])
