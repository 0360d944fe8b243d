"""A store's rankers, chosen by name and fitted once."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING

from propsuggest.core.corpus import Corpus
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.progress import Progress, silent
from propsuggest.core.rankers.base import Ranker
from propsuggest.core.rankers.choice import Choice, choose
from propsuggest.core.rankers.fitted import Fitted
from propsuggest.core.rankers.registry import Value
from propsuggest.store.experiments.models import Models
from propsuggest.store.lookup.contents import Contents
from propsuggest.store.lookup.naming import StoredNaming

if TYPE_CHECKING:
    from propsuggest.store.experiments.evaluations import Experiments

RankerName = str | type[Ranker] | Ranker
Rankers = RankerName | Iterable[RankerName]


def listed(rankers: Rankers) -> tuple[RankerName, ...]:
    return tuple(rankers) if isinstance(rankers, Iterable) and not isinstance(rankers, str) else (rankers,)


class Fitting(Contents):
    def __init__(self, path: str | os.PathLike[str], wiki: str | None = None) -> None:
        super().__init__(path, wiki)
        self.corpus.names = StoredNaming(self.names)
        self.models = Models(self.built)
        self._chosen: dict[object, list[Choice]] = {}
        self._fitted: dict[Choice, Fitted] = {}
        self._fitting: dict[Choice, Lock] = {}

    @cached_property
    def experiments(self) -> Experiments:
        from propsuggest.store.experiments.evaluations import Experiments

        return Experiments(self, self.models)

    def choose(self, rankers: Rankers, params: Mapping[str, Value] | None = None) -> list[Choice]:
        names = listed(rankers)
        if any(isinstance(name, Ranker) for name in names):
            return choose(names, params)  # An instance may have been changed since the last call.
        key = names, repr(params)
        if key not in self._chosen:
            self._chosen[key] = choose(names, params)
        return self._chosen[key]

    def ranker(self, choice: Choice, progress: Progress = silent, held_out: Settings | None = None) -> Fitted:
        """Restored or trained: on the whole store, or without the items that some settings draw."""
        if held_out:
            return self.models.fit(choice, *self._training(choice, held_out), progress)
        with self._fitting.setdefault(choice, Lock()):
            if choice not in self._fitted:
                self._fitted[choice] = self.models.fit(choice, *self._training(choice, None), progress)
        return self._fitted[choice]

    def needs_training(self, choice: Choice, held_out: Settings | None = None) -> bool:
        return self.models.needs_training(choice, *self._training(choice, held_out))

    def _training(self, choice: Choice, held_out: Settings | None) -> tuple[Corpus, int]:
        return (
            (self.experiments.prepare(held_out).corpus_for(choice), held_out.training_seeds[0])
            if held_out
            else (self.corpus, 0)
        )
