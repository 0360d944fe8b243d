"""Who rated what. Users and items are positions here; their ids stay with the task and the catalogue."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from propsuggest.core.arrays import Array, Bools, Floats, Ints
from propsuggest.core.challenge import matrices as mx
from propsuggest.core.challenge.matrices import Sparse


@dataclass(frozen=True)
class Pairs:
    user: Ints
    item: Ints

    def __len__(self) -> int:
        return len(self.user)

    def keys(self, items: int) -> Ints:
        """One number for each pair."""
        return self.user.astype(np.int64) * items + self.item

    def places(self, scores: Floats) -> Ints:
        """Each pair's place among its user's, from 0 for the highest score. Ties keep their order."""
        order = np.lexsort((-scores, self.user))
        users = self.user[order]
        places = np.empty(len(self), np.int64)
        places[order] = np.arange(len(self)) - np.searchsorted(users, users)
        return places


@dataclass(frozen=True)
class Feedback:
    """Ratings, in order of user."""

    user: Ints
    item: Ints
    value: Floats
    users: int
    items: int
    liked_from: float
    """The lowest value that counts as liking."""
    first_user: int = 0
    """In a run of users: where its user 0 stands among all."""

    @classmethod
    def of(cls, user: Ints, item: Ints, value: Floats, users: int, items: int) -> Self:
        """Binary feedback likes with 1; graded feedback likes from its mean up."""
        order = np.lexsort((item, user))
        liked_from = 1.0 if np.isin(value, (0, 1)).all() else float(value.mean())
        return cls(user[order], item[order], value[order].astype(np.float64), users, items, liked_from)

    def __len__(self) -> int:
        return len(self.user)

    @property
    def pairs(self) -> Pairs:
        return Pairs(self.user, self.item)

    @property
    def likes(self) -> Bools:
        return self.value >= self.liked_from

    def where(self, kept: Bools) -> Self:
        return replace(self, user=self.user[kept], item=self.item[kept], value=self.value[kept])

    def of_users(self, users: slice) -> Self:
        """A run of users, numbered from 0."""
        rows = slice(*np.searchsorted(self.user, [users.start, users.stop]))
        user, count = self.user[rows] - users.start, users.stop - users.start
        item, value, first = self.item[rows], self.value[rows], self.first_user + users.start
        return replace(self, user=user, item=item, value=value, users=count, first_user=first)

    def matrix(self, values: Array) -> Sparse:
        """Users × items, given a value for each rating."""
        return mx.matrix(self.user, self.item, (self.users, self.items), values)

    def weighted(self, liked: float, disliked: float) -> Sparse:
        cells = self.matrix(np.where(self.likes, liked, disliked))
        cells.eliminate_zeros()
        return cells

    @cached_property
    def rated(self) -> Sparse:
        return self.weighted(1, 1)

    @cached_property
    def liked(self) -> Sparse:
        return self.weighted(1, 0)

    def by_user(self, values: Array | None = None) -> Floats:
        """Each user's sum of the values, or number of ratings."""
        return np.bincount(self.user, values, self.users).astype(np.float64)

    def by_item(self, values: Array | None = None) -> Floats:
        return np.bincount(self.item, values, self.items).astype(np.float64)

    def folds(self, count: int, seed: int) -> Ints:
        """A fold for each rating. Each user's ratings are dealt evenly over the folds."""
        random = np.random.default_rng(seed)
        places = self.pairs.places(random.random(len(self)))
        return (places + random.integers(count, size=self.users)[self.user]) % count
