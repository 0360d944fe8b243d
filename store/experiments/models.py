"""Fitting a ranker, or restoring the model that was kept for exactly this purpose."""

import json
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from propsuggest.core.corpus import Corpus
from propsuggest.core.errors import StoreError
from propsuggest.core.progress import Progress, silent
from propsuggest.core.rankers.base import Ranker
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.rankers.fitted import Fitted, fit, restore
from propsuggest.store.home import sample_path
from propsuggest.store.ingest.sample import sample_store
from propsuggest.store.sqlite.connection import Built
from propsuggest.store.sqlite.models import has_model, load_model, save_model


class Models:
    """Models live in their store or, if that cannot be written, in the user's sample store."""

    def __init__(self, built: Built) -> None:
        self._built = built

    def needs_training(self, choice: Choice, corpus: Corpus, seed: int) -> bool:
        return _trains(choice) and self._holder(self._key(choice, corpus, seed)) is None

    def fit(
        self, choice: Choice, corpus: Corpus, seed: int, progress: Progress = silent, *, lasting: bool = False
    ) -> Fitted:
        """A `lasting` model is kept as the whole store's is: no evaluation's pushes it out."""
        if not _trains(choice):
            return fit(choice, corpus, seed, progress)
        key = self._key(choice, corpus, seed)
        if (holder := self._holder(key)) and (kept := load_model(holder, key)):
            return restore(choice, corpus, *kept)
        fitted = fit(choice, corpus, seed, progress)
        if (state := fitted.state()) is not None:
            model = key, choice.entry.name, 0 if lasting else len(corpus.held_out), fitted.fit_seconds, state
            try:
                save_model(self._built.path, *model)
            except StoreError:
                # A model is only a cache: with nowhere to keep it, it still serves this process.
                with suppress(StoreError):
                    save_model(sample_store(progress), *model)
        return fitted

    def _holder(self, key: str) -> Path | None:
        if has_model(self._built.path, key):
            return self._built.path
        with suppress(StoreError):
            if has_model(sample_path(), key):
                return sample_path()
        return None

    def _key(self, choice: Choice, corpus: Corpus, seed: int) -> str:
        """All that a model depends on. With the hold-out in it, no test item leaks through the cache."""
        ranker = choice.entry.target, choice.entry.fixed, choice.factory.version, choice.parameters
        code = _own_code(choice.factory)
        summary = self._built.summary
        described = json.dumps(
            [summary.fingerprint + summary.details, summary.classifiers, ranker, code, seed],
            sort_keys=True,
            default=repr,
        )
        return sha256(described.encode() + corpus.held_out.astype("<i8").tobytes()).hexdigest()


def _trains(choice: Choice) -> bool:
    """Whether it has a model to keep. Code in no file, as in a notebook, cannot be told from its edits."""
    if choice.instance is not None:
        return False  # Its parameters need not tell all that it holds.
    return choice.factory.state is not Ranker.state and _own_code(choice.factory) is not None


@cache
def _own_code(factory: type[Ranker]) -> str | None:
    """A digest of a plug-in's modules, so that an edited ranker never gets its old model back."""
    modules = [base.__module__ for base in factory.__mro__ if issubclass(base, Ranker)]
    files = [
        getattr(sys.modules.get(name), "__file__", "")
        for name in modules
        if not name.startswith("propsuggest.")
    ]
    try:
        return sha256(b"".join(Path(file or "").read_bytes() for file in files)).hexdigest()
    except OSError:
        return None
