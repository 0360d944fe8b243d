"""The three tasks. A task holds what an approach may see, so it has no place for the gold."""

from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Bools, Floats
from propsuggest.core.challenge.catalogue import Catalogue
from propsuggest.core.challenge.feedback import Feedback, Pairs
from propsuggest.core.errors import InputError, UsageError
from propsuggest.core.runs import Origin

TITLES = {1: "Ratings in cold start", 2: "Top N", 3: "Diversity"}

MAX_SEED = 2**32 - 1

HELD_OUT = {1: 0.2, 2: 0.5, 3: 0.2}
"""Task 2 holds out more: a user with five pairs or fewer gets the same F@5 from every approach."""


@dataclass(frozen=True)
class Task:
    number: int
    train: Feedback
    catalogue: Catalogue
    pairs: Pairs | None = None
    """What to score, in Tasks 1 and 2."""

    def __post_init__(self) -> None:
        check_request(self.number, self.pairs is not None)


@dataclass(frozen=True)
class Submission:
    pairs: Pairs
    score: Floats


def check_number(number: int) -> None:
    if number not in TITLES:
        raise UsageError(f"There is no task {number}. Choose 1, 2 or 3.")


def check_request(number: int, has_pairs: bool) -> None:
    check_number(number)
    if number == 3 and has_pairs:
        raise UsageError("Task 3 takes no pairs: they would give its answers away. Leave out --pairs.")
    if number != 3 and not has_pairs:
        raise UsageError(f"Task {number} scores given pairs. Name a file of users and items with --pairs.")


def held_out(number: int, ratings: int, seed: int) -> Bools:
    """Which ratings a random split makes the gold."""
    held = np.random.default_rng(seed).permutation(ratings) < round(HELD_OUT[number] * ratings)
    if held.all() or not held.any():
        raise InputError(f"{ratings} ratings are too few to split. Give more, or a gold file.")
    return held


@dataclass(frozen=True)
class TaskOrigin(Origin):
    """What a task's run records of its data."""

    task: int = 3
    train: str = ""
    gold: str = ""
    failed: tuple[str, ...] = ()
    """The outside approaches that crashed, and so have no results."""
