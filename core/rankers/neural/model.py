"""The trained model: the network, its neighbours, the reranker and the calibration, as one function."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from math import log1p
from typing import Self

import numpy as np

from propsuggest.core.arrays import Array, Floats, Ints
from propsuggest.core.rankers.neural.games import FIRST_SHOWN
from propsuggest.core.rankers.neural.neighbours import Neighbours
from propsuggest.core.rankers.neural.network import Weights, forward, pool, sigmoid
from propsuggest.core.rankers.neural.reranker import Evidence, Reranking

Bag = list[int]
"""An item as ascending positions in the vocabulary."""

CANDIDATES = 32
_SHOWN = -50.0
_PRIOR_ITEMS = 4


@dataclass
class Model:
    network: dict[str, Array]
    log_shares: Floats
    """Of the items that have each property."""
    neighbours: Neighbours
    reranker: Weights
    calibration: Floats
    """A scale and a shift for the logits, and a shift by the log of the number of shown properties."""

    def logits(self, bags: Sequence[Bag]) -> Floats:
        """One or two properties are best answered by counting; the network stands in for a few more items."""
        logits, sizes = self.network_logits(bags), self.sizes(bags)
        rows = []
        for row, size in enumerate(sizes):
            if size >= FIRST_SHOWN:
                rows.append(row)
                continue
            having, total = self.neighbours.tally(tuple(bags[row]))
            yes, no = _PRIOR_ITEMS * sigmoid(np.array([logits[row], -logits[row]]))
            logits[row] = np.log((having + yes) / (total - having + no))
        if rows:
            candidates, evidence = self.evidence([bags[row] for row in rows], logits[rows])
            changes = Reranking(self.reranker, evidence).logits - evidence.logits
            scale, shift, by_size = self.calibration.tolist()
            for row, columns, change in zip(rows, candidates, changes, strict=True):
                line = logits[row]
                line[columns] += change
                line *= scale
                line += shift + by_size * log1p(sizes[row])
        return logits

    def network_logits(self, bags: Sequence[Bag]) -> Floats:
        """Very low for the properties that are shown."""
        network, sizes = self.network, self.sizes(bags)
        hidden = pool(network, bags, sizes, games=True)
        short = np.array(sizes)[:, None] < FIRST_SHOWN
        hidden = np.where(short, hidden[: len(bags)], hidden[len(bags) :])
        forward(network, hidden)
        logits: Floats = hidden @ network["outputs"].T
        logits += network["outputs_bias"]
        for row, bag, size in zip(logits, bags, sizes, strict=True):
            if len(network["unsampled"]):
                row[bag[:size]] = 0
                row[network["unsampled"]] = (
                    np.minimum(row[network["fallbacks"]], 0) + network["log_confidences"]
                )
            row[bag[:size]] = _SHOWN
        return logits

    def evidence(self, bags: Sequence[Bag], logits: Floats) -> tuple[Ints, Evidence]:
        """The network's best candidates, and what the neighbours say of them."""
        count = min(CANDIDATES, logits.shape[1])
        candidates = logits.argpartition(-count, axis=1)[:, -count:]
        found = list(map(self.neighbours.compare, bags, candidates))
        best = logits[np.arange(len(bags))[:, None], candidates]
        return candidates, Evidence.of(best, self.log_shares[candidates], self.sizes(bags), found)

    def sizes(self, bags: Sequence[Bag]) -> list[int]:
        return [bisect_left(bag, len(self.log_shares)) for bag in bags]

    def arrays(self) -> dict[str, Array]:
        parts = {"network": self.network, "index": self.neighbours.index, "reranker": self.reranker}
        named = {f"{part}.{name}": array for part, arrays in parts.items() for name, array in arrays.items()}
        return named | {"log_shares": self.log_shares, "calibration": self.calibration}

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> Self:
        def part(prefix: str) -> dict[str, Array]:
            return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}

        shares = arrays["log_shares"]
        neighbours = Neighbours(part("index."), len(shares))
        return cls(part("network."), shares, neighbours, part("reranker."), arrays["calibration"])
