"""What links a recommended item to the items that a user liked. Ids and numbers, never prose."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from propsuggest.core.arrays import Ints
from propsuggest.core.challenge import matrices as mx
from propsuggest.core.challenge.catalogue import Catalogue
from propsuggest.core.challenge.feedback import Feedback

Role = Literal["series", "author", "subject", "genre"]
ROLES: tuple[Role, ...] = ("series", "author", "subject", "genre")


@dataclass(frozen=True)
class BookReason:
    kind: Role | Literal["users", "popularity"]
    liked: int | None = None
    """The user's item that it leads from."""
    node: int | None = None
    """The value that the two items share."""
    users: int = 0
    """How many liked both items or, for popularity, this one."""


class Reasons:
    def __init__(self, catalogue: Catalogue, train: Feedback) -> None:
        self._values = {role: catalogue.values(role) for role in ROLES}
        self._spread = {role: mx.column_counts(values) for role, values in self._values.items()}
        self._fans = mx.transposed(train.liked)

    def of(self, item: int, liked: Ints, evidence: tuple[str, ...]) -> list[BookReason]:
        """One of each kind that holds, the most telling first."""
        shared = [self._shared(role, item, liked) for role in ROLES if "content" in evidence]
        users = self._together(item, liked) if "users" in evidence else None
        fans = int(np.diff(self._fans.indptr[item : item + 2])[0])
        popularity = BookReason("popularity", users=fans) if fans and "popularity" in evidence else None
        return [reason for reason in (*shared[:2], users, *shared[2:], popularity) if reason]

    def _shared(self, role: Role, item: int, liked: Ints) -> BookReason | None:
        """The rarest value in common."""
        values = self._values[role]
        theirs = values[liked]
        common = np.flatnonzero(np.isin(theirs.indices, values[[item]].indices))
        if not len(common):
            return None
        rarest = common[self._spread[role][theirs.indices[common]].argmin()]
        return BookReason(role, int(liked[mx.row_of(theirs)[rarest]]), int(theirs.indices[rarest]))

    def _together(self, item: int, liked: Ints) -> BookReason | None:
        """The liked item whose fans most often like this one too. One fan in common is chance."""
        fans = self._fans[liked]
        both = (fans @ mx.transposed(self._fans[[item]])).toarray()[:, 0]
        if not (both > 1).any():
            return None
        best = int(np.argmax(both * (both > 1) / np.sqrt(mx.row_sums(fans) + 1)))
        return BookReason("users", int(liked[best]), users=int(both[best]))
