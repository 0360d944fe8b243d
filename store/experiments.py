"""Evaluations on a store, and keeping their runs."""

import warnings
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from propsuggest.core.corpus import Corpus
from propsuggest.core.errors import Notice, StoreError
from propsuggest.core.evaluation.loop import Experiment, Settings
from propsuggest.core.progress import Progress
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.runs import Run
from propsuggest.core.terms import format_term
from propsuggest.store.home import product_version, sample_path, sample_store
from propsuggest.store.models import Models
from propsuggest.store.names import Names
from propsuggest.store.sqlite.connection import Built
from propsuggest.store.sqlite.runs import Runs


class Experiments:
    def __init__(self, built: Built, corpus: Corpus, names: Names, models: Models) -> None:
        self._built, self._corpus, self._names, self._models = built, corpus, names, models
        self.prepare = lru_cache(2)(self._prepare)
        """The test items, cases and held-out corpus that these settings give."""

    def _prepare(self, settings: Settings) -> Experiment:
        return Experiment(self._corpus, settings, self._names.identifiers)

    def run(self, choices: Sequence[Choice], settings: Settings, progress: Progress) -> Run:
        run = self.prepare(settings).run(choices, self._models.fit, progress)
        summary = self._built.summary
        classes = sorted(set(run.cases["class"].tolist()) - {0})
        # A run outlives rebuilds, so it takes along all that its reports say of the corpus.
        run.settings |= {
            "version": product_version(),
            "fingerprint": summary.fingerprint,
            "sources": summary.sources,
            "corpus_items": summary.items,
            "sample_items": summary.sample,
            "caveats": summary.caveats,
            "numbered": summary.numbered,
            "classes": {format_term(term): self._names.describe(term) for term in classes},
        }
        return run

    def settings_of(self, run: Run) -> Settings:
        """The settings that give a run's cases again."""
        if run.settings.get("fingerprint") != self._built.summary.fingerprint:
            raise StoreError(
                f"Run {run.id} was made on other data than this store now holds. Evaluate again."
            )
        return Settings.of(run)


def keep_run(run: Run, store: Path) -> None:
    """Keep a run in its store, or else in the user's sample store.

    A finished run is too costly to lose to a lock or a full disk, so a failure is only a notice.
    """
    try:
        Runs(store).save(run)
    except StoreError as error:
        try:
            Runs(sample_store()).save(run)
        except StoreError:
            warnings.warn(f"The run was not kept: {error}", Notice, stacklevel=2)
        else:
            warnings.warn(f"{error} The run was kept in {sample_path()} instead.", Notice, stacklevel=2)
