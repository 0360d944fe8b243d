"""All that a build put in a store, opened for reading."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path

from propsuggest.core.editing.holding_back import Ground, HoldingBack
from propsuggest.core.errors import InputError
from propsuggest.core.rankers.discovery import Classifier, discover
from propsuggest.core.terms import Item, parse_id, value_of
from propsuggest.store.lookup.items import StoredItem, StoredItems
from propsuggest.store.lookup.names import Names
from propsuggest.store.lookup.wiki import WIKIDATA, Wiki
from propsuggest.store.sqlite.connection import Built
from propsuggest.store.sqlite.constraints import stored_constraints
from propsuggest.store.sqlite.corpus import StoredCorpus
from propsuggest.store.sqlite.labels import Entity, Labels


class Contents:
    def __init__(self, path: str | os.PathLike[str], wiki: str | None = None) -> None:
        self.built = Built(Path(path).expanduser())
        labels = Labels(self.built)
        self.path, self.summary = self.built.path, self.built.summary
        self.corpus = StoredCorpus(self.built)
        self.names = Names(labels)
        self.items = StoredItems(self.corpus, labels, self.built)
        self.constraints = stored_constraints(self.built)
        self.wiki = Wiki(wiki) if wiki else None
        """Where items that the store does not hold are fetched from."""
        self._holding_back = lru_cache(32)(self._make_holding_back)

    def item(self, wanted: int | str) -> StoredItem:
        """A stored item, by number, id, URL or label; or else the wiki's."""
        number = parse_id(wanted, "Q") if isinstance(wanted, str) else int(wanted)
        if self.wiki and number and (self.summary.numbered or not self.items.many([number])):
            item = self.wiki.item(number, self.summary.language)
            # The item is of use without them.
            with suppress(InputError):
                self._fetch_labels(self.wiki, item.terms)
            return item
        return self.items.get(wanted)

    def _fetch_labels(self, wiki: Wiki, item: Item) -> None:
        """Of the values that have none here, the classes first."""
        values = dict.fromkeys(filter(None, map(value_of, (*self.corpus.classes(item), *item))))
        nameless = [value for value in values if self.names.entity(f"Q{value}").label == f"Q{value}"]
        for value, label in wiki.labels(nameless, self.summary.language).items():
            self.names.fetched[f"Q{value}"] = Entity(f"Q{value}", label)

    @cached_property
    def site(self) -> Wiki | None:
        """The wiki that has pages for these ids, if it is known."""
        return self.wiki or (Wiki(WIKIDATA) if self.summary.wikidata and not self.summary.synthetic else None)

    def holding_back(self, hide: str | Iterable[str | int] = (), all: bool = False) -> HoldingBack:
        """With `all`, only what `hide` names is held back."""
        return self._holding_back((hide,) if isinstance(hide, str) else tuple(hide), all)

    def _deleted(self) -> set[int]:
        """Items keep what was later deleted, such as P7, brother. Ids are given in turn, so a build that saw
        n properties' entities would have seen one with a lower number, or have a bundled label for it."""
        used, known = self.corpus.properties.column, self.names.properties
        return {prop for prop in used if prop < self.summary.constrained and prop not in known}

    def _make_holding_back(self, hide: tuple[str | int, ...], all: bool) -> HoldingBack:
        if hide:
            return self._holding_back((), all).hiding(self.names.hidden(hide))
        if all:
            return HoldingBack()
        if self.summary.wikidata:
            return HoldingBack.on_wikidata(self.constraints, self.names.retired | self._deleted())
        return HoldingBack(dict.fromkeys(self.names.retired, Ground.RETIRED))

    @cached_property
    def discovered(self) -> list[Classifier]:
        """The properties whose values predict other properties, found in the sample."""
        return discover(self.corpus) if self.summary.sample else []
