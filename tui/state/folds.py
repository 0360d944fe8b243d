"""Rankers for an item of a worklist: as in the review, no trained model has learned from it."""

import asyncio
from collections.abc import Sequence
from functools import partial

import numpy as np
from textual.dom import DOMNode

from propsuggest.core.errors import PropsuggestError
from propsuggest.core.progress import Progress, Update, silent
from propsuggest.core.rankers.base import Ranker
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.rankers.fitted import Fitted
from propsuggest.store.api import Store
from propsuggest.store.jobs.folds import train_fold
from propsuggest.store.jobs.runner import run_job
from propsuggest.tui.state.loading import Loader


class FoldLoader(Loader[tuple[Choice, int], Fitted]):
    def __init__(self, owner: DOMNode, store: Store) -> None:
        super().__init__(owner)
        self._store = store
        self.fold: int | None = None
        """That of the item on the screen, if it is to be treated so."""

    async def follow(self, number: int, choices: Sequence[Choice]) -> None:
        """`number` is a stored item's, or 0 to go back to the whole store's models."""
        self.fold = int(self._store.reviewer.folds.of(np.array([number]))[0]) if number else None
        self.keep_only(wanted := self._wanted(choices))
        for listener in self.listeners:
            listener()
        await self.load(wanted)

    def instead(self, choices: Sequence[Choice]) -> dict[Choice, Fitted | Update | PropsuggestError | None]:
        """The states that stand in for those of the whole store's models."""
        return {wanted[0]: self.states.get(wanted) for wanted in self._wanted(choices)}

    def _wanted(self, choices: Sequence[Choice]) -> list[tuple[Choice, int]]:
        trained = (choice for choice in choices if choice.factory.state is not Ranker.state)
        return [] if self.fold is None else [(choice, self.fold) for choice in trained]

    def is_slow(self, wanted: tuple[Choice, int]) -> bool:
        return self._store.reviewer.folds.needs_training(*wanted)

    def fit(self, wanted: tuple[Choice, int]) -> Fitted:
        return self._store.reviewer.folds.ranker(*wanted, silent)

    async def train(self, wanted: tuple[Choice, int], progress: Progress) -> Fitted:
        await run_job(partial(train_fold, self._store.path, *wanted), progress, self.owner.app.notify)
        return await asyncio.to_thread(self.fit, wanted)
