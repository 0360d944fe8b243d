"""Evaluations on a store, and keeping their runs."""

import json
import os
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from threading import Lock

from propsuggest.core.corpus import Corpus, Part
from propsuggest.core.errors import Notice, StoreError
from propsuggest.core.evaluation.experiment import Experiment
from propsuggest.core.evaluation.protocols.base import Protocol
from propsuggest.core.evaluation.protocols.registry import protocol_named
from propsuggest.core.evaluation.settings import CorpusOrigin, Settings
from propsuggest.core.progress import Progress
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.runs import Run, digest_of
from propsuggest.core.terms import format_term, property_of
from propsuggest.store.experiments.models import Models
from propsuggest.store.experiments.predictions import Files, read_predictions
from propsuggest.store.home import product_version, sample_path
from propsuggest.store.ingest.sample import sample_store
from propsuggest.store.lookup.contents import Contents
from propsuggest.store.sqlite.runs import Runs

_FEWEST_HISTORIES = 10


class Experiments:
    def __init__(self, store: Contents, models: Models) -> None:
        self.store, self._models = store, models
        self._prepared = lru_cache(2)(lambda settings: Experiment(self.protocol(settings)))
        self._preparing, self._folder = Lock(), store.path.resolve().parent

    @property
    def usual(self) -> Settings:
        """What the app offers first: real histories, where the store has enough of them to hold some out."""
        return Settings("history") if self.store.summary.ordered >= _FEWEST_HISTORIES else Settings()

    def protocol(self, settings: Settings) -> Protocol:
        later = self._later(settings.later) if settings.later else None
        return protocol_named(settings.protocol)(
            self.store.corpus, settings, later, self.store.names.identifiers
        )

    def path_to(self, later: str | os.PathLike[str]) -> str:
        """As `Settings.later` holds it. Stores are passed around, so a run names few folders."""
        path = Path(later).expanduser().resolve()
        return os.path.relpath(path, self._folder) if path.anchor == self._folder.anchor else str(path)

    def _later(self, path: str) -> Corpus:
        later = Contents(os.path.normpath(self._folder / path))
        later.corpus.require({Part.SAMPLE}, "--later")
        for store in (self.store, later):
            if store.summary.numbered:
                raise StoreError(
                    f"The items of {store.path} have no ids, so they cannot be found in another store. "
                    "Build both from dumps or statement tables."
                )
        return later.corpus

    def prepare(self, settings: Settings) -> Experiment:
        """The test items, cases and held-out corpus that these settings give."""
        with self._preparing:
            return self._prepared(settings)

    def run(
        self,
        choices: Sequence[Choice],
        settings: Settings,
        progress: Progress,
        predictions: Files | None = None,
    ) -> Run:
        """`predictions` are TREC runs by outside systems. They are checked before any ranker is trained."""
        experiment = self.prepare(settings)
        outside = read_predictions(experiment, predictions, self.path_to) if predictions else []
        run = experiment.run(choices, self._models.fit, progress, outside)
        summary, names = self.store.summary, self.store.names
        classes = sorted(set(run.cases["class"].tolist()) - {0})
        origin = CorpusOrigin(
            version=product_version(),
            fingerprint=summary.fingerprint,
            sources=tuple(summary.sources),
            corpus_items=summary.items or 0,
            sample_items=summary.sample,
            caveats=tuple(summary.caveats),
            numbered=summary.numbered,
            classes={
                format_term(t): names.label(t) if property_of(t) == 31 else names.describe(t) for t in classes
            },
        )
        run.settings = json.loads(json.dumps(asdict(origin) | run.settings))
        return run

    def run_and_keep(
        self,
        choices: Sequence[Choice],
        settings: Settings,
        progress: Progress,
        predictions: Files | None = None,
    ) -> Run:
        run = self.run(choices, settings, progress, predictions)
        keep_run(run, self.store.path)
        return run

    def settings_of(self, run: Run) -> Settings:
        """The settings that give a run's cases again."""
        origin, settings = run.typed(CorpusOrigin), run.typed(Settings)
        same = origin.fingerprint == self.store.summary.fingerprint
        if not same or origin.digest not in ("", digest_of(self.prepare(settings).cases)):
            raise StoreError(
                f"Run {run.id} was made on other data than this store now holds. Evaluate again."
            )
        return settings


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
