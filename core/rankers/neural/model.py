"""The trained models: the network, its neighbours and the reranker, as one function."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, takewhile
from typing import Self

import numpy as np

from propsuggest.core.arrays import Array, Floats, Ints
from propsuggest.core.items import positions
from propsuggest.core.rankers.neural.games import FIRST_SHOWN
from propsuggest.core.rankers.neural.neighbours import Neighbours
from propsuggest.core.rankers.neural.network import Weights, forward, pool, sigmoid, softmax
from propsuggest.core.rankers.neural.plan import MOST_GUIDED
from propsuggest.core.rankers.neural.precedents import Precedents
from propsuggest.core.rankers.neural.reranker import Evidence, Reranking
from propsuggest.core.rankers.neural.strongest import strongest

Bag = list[int]
"""An item as ascending positions in the vocabulary."""

_SHOWN = -50.0
_LATER_CANDIDATES = 32
_NEXT_CANDIDATES = 24
_LISTED = 24
"""So many properties get a probability of their own."""
_LEEWAY = 0.05
"""How far a probability may be moved for the sake of the order."""
_GUIDED_LEEWAY = 0.3
"""So much of the outcome's variance is added, or half of the guide's gain is lost. Sure answers stay sure."""
_GUIDE_SAY = 2.0
"""From 1.5 to 3, the list found as many of the properties that items really gained."""
_UNLIKELY = 1e-4
"""Below this, the guide's order is noise."""
_DOUBT = 1.5
"""The few largest items are learned by heart, so this many more are imagined that got nothing further."""
_APART = 1e-5
"""Keeps pooled probabilities in their order, in single precision."""


@dataclass
class Model(ABC):
    network: dict[str, Array]
    log_shares: Floats
    """Of the items that have each property."""
    index: dict[str, Array]
    """What is kept of the sample."""
    rerankers: list[Weights]
    """One for each of the network's answers, or none if there were too few items to fit them on."""
    guide: "Model | None" = None
    """A model of what comes next, over the same vocabulary, which has a say in the order of the list."""

    @cached_property
    @abstractmethod
    def neighbours(self) -> Neighbours | Precedents: ...

    @abstractmethod
    def probabilities(self, bags: Sequence[Bag]) -> Floats: ...

    @abstractmethod
    def evidence(self, bags: Sequence[Bag]) -> tuple[Floats, Ints, list[Evidence]]:
        """The network's answers (× bags × columns), its best candidates, and each answer's evidence."""

    def network_logits(self, bags: Sequence[Bag], games: bool) -> Floats:
        """For the bags as stages of histories and, with `games`, as games. Very low for what is shown."""
        network, sizes = self.network, self.sizes(bags)
        hidden = pool(network, bags, sizes, games)
        forward(network, hidden)
        logits: Floats = hidden @ network["outputs"].T
        logits += network["outputs_bias"]
        logits = logits.reshape(1 + games, len(bags), -1)
        shown = [row * logits.shape[2] + term for row, bag in enumerate(bags) for term in bag[: sizes[row]]]
        for answer in logits:
            if len(network["unsampled"]):
                answer.put(shown, 0)
                followed = np.minimum(answer[:, network["fallbacks"]], 0)
                answer[:, network["unsampled"]] = followed + network["log_confidences"]
            answer.put(shown, _SHOWN)
        return logits

    def changes(self, candidates: Ints, evidence: list[Evidence]) -> Floats:
        """To each answer. The rerankers have never met an unsampled property, and leave those alone."""
        changes = np.zeros((len(evidence), *candidates.shape), np.float32)
        for answer, weights in enumerate(self.rerankers):
            changes[answer] = Reranking(weights, evidence[answer]).changes
        if len(self.network["unsampled"]):
            changes[:, positions(self.network["unsampled"], candidates) >= 0] = 0
        return changes

    def sizes(self, bags: Sequence[Bag]) -> list[int]:
        return [bisect_left(bag, len(self.log_shares)) for bag in bags]

    def arrays(self) -> dict[str, Array]:
        parts = {"network": self.network, "index": self.index}
        parts["guide"] = self.guide.arrays() if self.guide else {}
        parts |= {f"reranker{answer}": weights for answer, weights in enumerate(self.rerankers)}
        named = {f"{part}.{name}": array for part, arrays in parts.items() for name, array in arrays.items()}
        return named | {"log_shares": self.log_shares}

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> Self:
        def part(prefix: str) -> dict[str, Array]:
            return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}

        rerankers = list(takewhile(bool, (part(f"reranker{answer}.") for answer in count())))
        guide = NextModel.from_arrays(kept) if (kept := part("guide.")) else None
        return cls(part("network."), arrays["log_shares"], part("index."), rerankers, guide)


class NextModel(Model):
    """A distribution over the properties and one more column, which says that nothing more is added."""

    @cached_property
    def neighbours(self) -> Precedents:
        return Precedents(self.index, len(self.log_shares))

    def probabilities(self, bags: Sequence[Bag]) -> Floats:
        (shares,), candidates, evidence = self.evidence(bags)
        changes = np.minimum(self.changes(candidates, evidence)[0], 20)
        shares[np.arange(len(bags))[:, None], candidates] *= np.exp(changes)
        # Rounding must not take the sum above 1.
        shares /= shares.sum(axis=1, keepdims=True) * (1 + _APART)
        return np.asarray(shares[:, :-1])

    def evidence(self, bags: Sequence[Bag]) -> tuple[Floats, Ints, list[Evidence]]:
        answers, end = self.network_logits(bags, games=False), len(self.log_shares)
        shares, candidates = softmax(answers[0]), np.full((len(bags), min(_NEXT_CANDIDATES, end) + 1), end)
        candidates[:, :-1] = _best(shares[:, :-1], _NEXT_CANDIDATES)
        best = shares[np.arange(len(bags))[:, None], candidates][..., None]
        log_shares = self.log_shares.take(candidates, mode="clip")
        # No share is above 1, so this tells the end from the properties.
        log_shares[:, -1] = 3
        found = list(map(self.neighbours.compare, bags, candidates))
        logits = np.log(best / (1 + _APART - best))
        return answers, candidates, [Evidence.of(logits, log_shares, self.sizes(bags), found)]


class LaterModel(Model):
    """Two answers for each property: its probability by the histories, and its place in the list.

    An item that was not edited in the usual order, or has lost a statement, stands where no history does,
    so the order of the list is learned from the games too.
    """

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self.index, len(self.log_shares))

    def probabilities(self, bags: Sequence[Bag]) -> Floats:
        """Where the order contradicts the probabilities they are averaged, which keeps them calibrated."""
        (later, order), candidates = self.logits(bags)
        rows = np.arange(len(bags))[:, None]
        listed = candidates[rows, np.argsort(-order[rows, candidates], axis=1)]
        own = sigmoid(later[rows, listed])
        sizes, leeway = np.array(self.sizes(bags), np.intp)[:, None], np.full_like(own, _LEEWAY)
        if self.guide:
            # The first stages rest on so many items that their probabilities are not to be moved further.
            leeway += _GUIDED_LEEWAY * own * (1 - own) * (sizes >= FIRST_SHOWN)
        best = np.array(list(map(_falling, own.tolist())), np.float32).clip(own - leeway, own + leeway)
        best *= 1 - _APART * np.arange(1, best.shape[1] + 1, dtype=np.float32)
        # The other properties follow the last candidate, at the distance that the order gives them.
        last = best.min(axis=1, keepdims=True) * (1 - _APART)
        order += np.log(last / (1 - last)) - order[rows, listed[:, -1:]]
        shares: Floats = np.minimum(sigmoid(order), last)
        shares[rows, listed] = best
        if "larger" in self.index:
            larger = self.index["larger"].take(sizes, mode="clip") + 1
            shares *= larger / (larger + _DOUBT)
        return shares

    def logits(self, bags: Sequence[Bag]) -> tuple[Floats, Ints]:
        """Both answers, and the columns that come first in the second."""
        answers, candidates, evidence = self.evidence(bags)
        sizes, changes = self.sizes(bags), self.changes(candidates, evidence)
        for row, size in enumerate(sizes):
            if size < FIRST_SHOWN:
                # So early, the network's level rests on all items and the reranker's on a few.
                changes[:, row] = changes[0, row] / 2, changes[0, row]
        answers[:, np.arange(len(bags))[:, None], candidates] += changes
        if self.guide and (guided := [row for row, size in enumerate(sizes) if size <= MOST_GUIDED]):
            soon = self.guide.probabilities([bags[row] for row in guided])
            answers[1, guided] += _GUIDE_SAY * np.log(soon + _UNLIKELY)
        for bag, size, order in zip(bags, sizes, answers[1], strict=True):
            order += strongest(self.index, bag, len(order))
            order[bag[:size]] = _SHOWN
        return answers, _best(answers[1], _LISTED)

    def evidence(self, bags: Sequence[Bag]) -> tuple[Floats, Ints, list[Evidence]]:
        answers, sizes = self.network_logits(bags, games=True), self.sizes(bags)
        for size, later, order in zip(sizes, *answers, strict=True):
            if size < FIRST_SHOWN:
                order[:] = later
        candidates = _best(np.maximum(*answers), _LATER_CANDIDATES)
        found = list(map(self.neighbours.compare, bags, candidates))
        best = answers[:, np.arange(len(bags))[:, None], candidates].transpose(1, 2, 0)
        evidence = Evidence.of(best, self.log_shares[candidates], sizes, found)
        # The games' answer moves on after the rerankers are fitted, and must not drag probabilities along.
        return answers, candidates, [evidence.first_answer(), evidence]


def _best(scores: Floats, most: int) -> Ints:
    most = min(most, scores.shape[1])
    return scores.argpartition(-most, axis=1)[:, -most:]


def _falling(values: list[float]) -> list[float]:
    """The closest sequence that never rises, by pooling adjacent violators."""
    pools: list[tuple[float, int]] = []
    for mean in values:
        length = 1
        while pools and pools[-1][0] < mean:
            earlier, more = pools.pop()
            mean, length = (mean * length + earlier * more) / (length + more), length + more
        pools.append((mean, length))
    return [mean for mean, length in pools for _ in range(length)]
