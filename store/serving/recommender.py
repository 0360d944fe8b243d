"""`POST /recommender`: the protocol of Wikibase's PropertySuggester and of SchemaTree's own server."""

from collections.abc import Iterator, Sequence

import msgspec
import numpy as np

from propsuggest.core.editing.holding_back import HoldingBack
from propsuggest.core.errors import UsageError
from propsuggest.core.rankers.fitted import Fitted
from propsuggest.core.rankers.probabilities import Probabilities
from propsuggest.core.ranking import best_of_one
from propsuggest.core.terms import PROPERTY_BITS, Item, Term, make_item, make_term, parse_id, value_of
from propsuggest.store.api import Store
from propsuggest.store.serving.bodies import decoded

RECOMMENDATIONS = 500
_LONGEST_ID = 200
"""With its URL."""
_EXAMPLE = '{"Properties": ["P31", "P21"], "Types": ["Q5"]}'
_OBJECT, _IDS = msgspec.json.Decoder(dict[str, msgspec.Raw]), msgspec.json.Decoder(list[str] | None)
_CLASSES = f"SELECT value << {PROPERTY_BITS} | property, support FROM antecedents WHERE value"


class _Recommendation(msgspec.Struct, gc=False):
    property: msgspec.Raw
    probability: float


class Recommender:
    def __init__(self, store: Store, ranker: Fitted, holding_back: HoldingBack) -> None:
        self._properties, self._classifiers = store.corpus.properties, store.corpus.classifiers
        self._holding_back = holding_back
        # As in `suggest`, an empty item gets the commonest properties.
        popularity = store.ranker(store.choose("popularity")[0])
        self._for_filled, self._for_empty = ((each, Probabilities(each)) for each in (ranker, popularity))
        self._numbers = {f"P{prop}": prop for prop in self._properties.column}
        self._names = np.fromiter((msgspec.Raw(f'"{name}"'.encode()) for name in self._numbers), object)
        with store.built.reading() as connection:
            self._supports: dict[Term, int] = dict(connection.execute(_CLASSES))

    def answer(self, body: bytes) -> bytes:
        lists = {key.lower(): value for key, value in decoded(body, _OBJECT, _EXAMPLE).items()}
        known = self._numbers.get
        properties = [known(text) or _number(text, "P") for text in _texts(lists, "properties")]
        types = [_number(text.removeprefix("t#"), "Q") for text in _texts(lists, "types")]
        return self.recommend(properties, types)

    def recommend(self, properties: Sequence[int], types: Sequence[int]) -> bytes:
        """0 stands for what is no id."""
        classes = self._classes(properties, types) if types else []
        known = self._properties.column.keys() & properties
        item = make_item([*known, *filter(self._supports.get, classes)]) if classes else tuple(sorted(known))
        # A term that no stored item has tells a ranker nothing, but a constraint may still name it.
        barred = self._holding_back.barred([(*{*item, *properties, *classes},)], self._properties)
        ranker, probabilities = self._for_filled if item else self._for_empty
        scores = ranker.score([item])
        best = best_of_one(scores, item, self._properties, RECOMMENDATIONS, barred)
        chances = probabilities.of(item, best, scores.value[0].take(best))
        records = list(map(_Recommendation, self._names.take(best).tolist(), chances.tolist()))
        return msgspec.json.encode({"recommendations": records})

    def common_requests(self) -> Iterator[tuple[list[int], list[int]]]:
        """One for each term, which makes the ranker read what it will need. The commonest come first."""
        counts = dict(zip(self._properties.column, self._properties.counts.tolist(), strict=True))
        commonest = list(counts)[:1]
        counts |= self._supports
        for term in sorted(counts, key=counts.__getitem__, reverse=True):
            yield (commonest, [value_of(term)]) if value_of(term) else ([*commonest, term], [])

    def _classes(self, properties: Sequence[int], types: Sequence[int]) -> Item:
        """A type does not say which classifying property it is a value of.

        The extension lists both by statement, so they pair off in order. Where they do not, a type goes with
        the item's classifier that has it most often or, if the item has none, with any that does.
        """
        stated = [prop for prop in properties if prop in self._classifiers]
        if len(stated) == len(types):
            paired = tuple(map(make_term, stated, types))
            if any(map(self._supports.get, paired)):
                return paired
        classes = []
        owners = [prop for prop in self._classifiers if prop in stated] or self._classifiers
        for value in set(types) if owners else ():
            term = max((make_term(prop, value) for prop in owners), key=lambda t: self._supports.get(t, 0))
            if stated or term in self._supports:
                classes.append(term)
        return tuple(classes)


def _texts(lists: dict[str, msgspec.Raw], key: str) -> list[str]:
    try:
        texts: list[str] = _IDS.decode(lists.get(key, b"null")) or []
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UsageError(f"`{key}` must be a list of ids: {error}. Write it as {_EXAMPLE}.") from None
    return texts


def _number(text: str, letter: str) -> int:
    return (len(text) <= _LONGEST_ID and parse_id(text, letter)) or 0
