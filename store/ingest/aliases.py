"""English names in a store of another language: they become aliases."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from propsuggest.core.arrays import Ints
from propsuggest.core.terms import MAX_PROPERTY, make_term
from propsuggest.core.text import fold

Texts = list[str | None]
"""A label, a description, aliases and a datatype."""


class Named(NamedTuple):
    id: str
    texts: Texts
    english: Texts
    """What an English store would hold."""


class EnglishNames:
    """A name that two entities share goes to an English label, then an own alias, then an English alias.

    Otherwise a name that is clear in English, where labels go before aliases, would become ambiguous.
    """

    def __init__(self, entities: Iterable[Named], valued_terms: Ints) -> None:
        self._terms = np.unique(valued_terms)
        # Hashes, since a large store has millions of names.
        self._best: dict[int, int] = {}
        for entity in entities:
            for rank, _, keys in self._claims(entity):
                for key in keys if rank < 2 else ():
                    self._best[key] = min(rank, self._best.get(key, rank))

    def texts(self, entity: Named) -> Texts:
        label, description, _, datatype = entity.texts
        kept = (
            name
            for rank, name, keys in self._claims(entity)
            if name != label and all(self._best.get(key, rank) >= rank for key in keys)
        )
        return [label, description, "|".join(dict.fromkeys(kept)) or None, datatype]

    def _claims(self, entity: Named) -> Iterator[tuple[int, str, list[int]]]:
        """Each name's rank, and a key for each place where it is typed: as a property, or as one's value."""
        scopes, number = [0], int(entity.id[1:])
        if entity.id[0] == "Q":
            start, end = self._terms.searchsorted([make_term(0, number), make_term(0, number + 1)])
            scopes = (self._terms[start:end] & MAX_PROPERTY).tolist()
        own, english = entity.texts[2], entity.english[2]
        for rank, names in enumerate((entity.english[0], None if own == english else own, english)):
            for name in names.split("|") if names else ():
                folded = fold(name)
                yield rank, name, [hash((scope, folded)) for scope in scopes]
