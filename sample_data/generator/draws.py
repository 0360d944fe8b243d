"""Random draws that come out the same in every version of Python."""

from collections.abc import Sequence
from random import Random
from statistics import NormalDist
from typing import TypeVar

T = TypeVar("T")

NORMAL = NormalDist()


class Draws:
    """Python promises a stable sequence for `Random.random` alone, so every draw here is made from it."""

    def __init__(self, seed: int | str) -> None:
        self.uniform = Random(seed).random

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self.uniform() * (high - low + 1))

    def magnitude(self, low: float, high: float) -> float:
        """Log-uniform, as sizes and populations roughly are."""
        return float(low * (high / low) ** self.uniform())

    def normal(self) -> float:
        return NORMAL.inv_cdf(self.uniform())

    def any_of(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def favourite(self, options: Sequence[T]) -> T:
        """Earlier options come up more often, in a long tail: the first quarter takes half of the draws."""
        return options[int(self.uniform() ** 2 * len(options))]
