"""All that a build put in a store, opened for reading."""

import os
from functools import cached_property
from pathlib import Path

from propsuggest.core.rankers.discovery import Classifier, discover
from propsuggest.store.lookup.items import StoredItems
from propsuggest.store.lookup.names import Names
from propsuggest.store.sqlite.connection import Built
from propsuggest.store.sqlite.corpus import StoredCorpus
from propsuggest.store.sqlite.labels import Labels


class Contents:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.built = Built(Path(path).expanduser())
        labels = Labels(self.built)
        self.path, self.summary = self.built.path, self.built.summary
        self.corpus = StoredCorpus(self.built)
        self.names = Names(labels)
        self.items = StoredItems(self.corpus, labels, self.summary)

    @cached_property
    def discovered(self) -> list[Classifier]:
        """The properties whose values predict other properties, found in the sample."""
        return discover(self.corpus) if self.summary.sample else []
