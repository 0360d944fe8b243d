"""How complete an item is beside its peers: Recoin's figure, over what an editor may be offered."""

from collections.abc import Sequence
from typing import NamedTuple

from propsuggest.core.editing.holding_back import HoldingBack
from propsuggest.core.rankers.recoin import Recoin
from propsuggest.core.terms import Item, Term


class Completeness(NamedTuple):
    share: float | None
    """None for an item with no class, which has no peers to be measured by."""
    peers: list[Term]
    """The classes or occupations that make its peers. With none, every item is a peer."""


def completeness(
    recoin: Recoin, holding_back: HoldingBack, items: Sequence[Item], stored: Sequence[Item]
) -> list[Completeness]:
    """`stored` has each item as the corpus counted it, or is empty there: no item is its own peer."""
    corpus = recoin.corpus
    groups = list(map(recoin.groups, items, stored))
    shares = recoin.filled(items, groups, holding_back.barred(items, corpus.properties))
    return [
        Completeness(share, [group.terms[-1] for group in peers if group.terms])
        if corpus.classes(item)
        else Completeness(None, [])
        for item, peers, share in zip(items, groups, shares, strict=True)
    ]
