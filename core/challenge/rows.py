"""A table of users, items and values, with the ids and line numbers of its file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from propsuggest.core.arrays import Bools, Floats, Ints
from propsuggest.core.challenge.feedback import Feedback, Pairs
from propsuggest.core.errors import InputError


def in_order(ids: Iterable[str]) -> list[str]:
    """Distinct ids, with numbers in numeric order. Results so never depend on the order of a file's rows."""
    return sorted(set(ids), key=lambda name: (len(name), name))


def positions(ids: Sequence[str], among: Sequence[str]) -> Ints:
    """Where each id stands among others, or -1."""
    index = {name: at for at, name in enumerate(among)}
    return np.array([index.get(name, -1) for name in ids], np.int64)


@dataclass(frozen=True)
class Rows:
    name: str
    users: list[str]
    items: list[str]
    user: Ints
    item: Ints
    value: Floats
    line: Ints

    @classmethod
    def of(
        cls, name: str, users: list[str], items: list[str], user: Ints, item: Ints, value: Floats, line: Ints
    ) -> "Rows":
        """From ids in any order, even repeated."""
        rows = cls(name, users, items, user, item, value, line)
        return rows.renumbered(in_order(users), in_order(items))

    def __len__(self) -> int:
        return len(self.user)

    @property
    def pairs(self) -> Pairs:
        return Pairs(self.user, self.item)

    @property
    def keys(self) -> Ints:
        return self.pairs.keys(len(self.items))

    def feedback(self) -> Feedback:
        return Feedback.of(self.user, self.item, self.value, len(self.users), len(self.items))

    def where(self, kept: Bools | Ints) -> "Rows":
        return replace(
            self, user=self.user[kept], item=self.item[kept], value=self.value[kept], line=self.line[kept]
        )

    def renumbered(self, users: list[str], items: list[str]) -> "Rows":
        """By these ids, without the rows of any others."""
        user, item = positions(self.users, users)[self.user], positions(self.items, items)[self.item]
        return replace(self, users=users, items=items, user=user, item=item).where((user >= 0) & (item >= 0))

    def used_users(self) -> list[str]:
        return [self.users[at] for at in np.unique(self.user)]

    def used_items(self) -> list[str]:
        return [self.items[at] for at in np.unique(self.item)]

    def describe(self, row: int) -> str:
        return f"user {self.users[self.user[row]]} with item {self.items[self.item[row]]}"

    def repeats(self) -> Bools:
        """The rows whose pair an earlier row has."""
        return np.asarray(self._first() != np.arange(len(self)))

    def refuse_conflicts(self) -> None:
        first = self._first()
        if (clashes := np.flatnonzero(self.value != self.value[first])).size:
            later, earlier = clashes[0], first[clashes[0]]
            raise InputError(
                f"{self.name} repeats {self.describe(later)}: {self.value[earlier]:g} on line "
                f"{self.line[earlier]:,}, and {self.value[later]:g} on line {self.line[later]:,}. Keep one."
            )

    def _first(self) -> Ints:
        _, first, which = np.unique(self.keys, return_index=True, return_inverse=True)
        return first[which]
