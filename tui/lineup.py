"""Getting rankers ready without holding up the screen."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from textual.dom import DOMNode
from textual.worker import Worker

from propsuggest.core.corpus import Part
from propsuggest.core.errors import PropsuggestError
from propsuggest.core.evaluation.loop import Settings
from propsuggest.core.progress import Update
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.rankers.fitted import Fitted
from propsuggest.store.api import Store
from propsuggest.store.jobs import run_job

TRAINING = "training"
"""The group of the workers that wait for a model."""


class Lineup:
    """The chosen rankers, fitted on the whole store or without the items that `held_out` draws."""

    def __init__(self, owner: DOMNode, store: Store, held_out: Settings | None = None) -> None:
        self._owner, self._store, self.held_out = owner, store, held_out
        self.states: dict[str, Fitted | Update | PropsuggestError] = {}
        self.listeners: list[Callable[[], object]] = []
        """Called whenever a state changes."""
        self._training: dict[str, Worker[None]] = {}
        self._loading, self._one_model = asyncio.Lock(), asyncio.Lock()

    def ready(self, choices: Sequence[Choice]) -> dict[str, Fitted]:
        states = {choice.name: self.states.get(choice.name) for choice in choices}
        return {name: state for name, state in states.items() if isinstance(state, Fitted)}

    async def load(self, choices: Sequence[Choice]) -> None:
        """Return once each is ready, has failed, or is training in a child process."""
        async with self._loading:
            for choice in sorted(choices, key=lambda choice: not is_quick(choice)):
                if choice.name in self.states:
                    continue
                if await asyncio.to_thread(self._needs_training, choice):
                    self._set(choice, Update("Waiting to train"))
                    work = partial(self._train, choice)
                    self._training[choice.name] = self._owner.run_worker(work, group=TRAINING)
                else:
                    self._set(choice, await asyncio.to_thread(self._fit, choice))

    def keep_only(self, choices: Sequence[Choice]) -> None:
        """Stop training the others, and give those that failed another chance."""
        for name in self._training.keys() - {choice.name for choice in choices}:
            self._training.pop(name).cancel()
            del self.states[name]
        self.states = {name: s for name, s in self.states.items() if not isinstance(s, PropsuggestError)}

    async def _train(self, choice: Choice) -> None:
        state: Fitted | PropsuggestError
        try:
            async with self._one_model:
                self._set(choice, Update("Training"))
                call = "propsuggest.store.tasks:train", self._store.path, choice, self.held_out
                await run_job(*call, progress=partial(self._set, choice), notice=self._owner.app.notify)
            state = await asyncio.to_thread(self._fit, choice)
        except PropsuggestError as error:
            state = error
        del self._training[choice.name]
        self._set(choice, state)

    def _needs_training(self, choice: Choice) -> bool:
        store, held_out = self._store, self.held_out
        if held_out is None:
            return store.models.needs_training(choice, store.corpus, 0)
        return store.models.needs_training(choice, store.experiments.prepare(held_out).corpus, held_out.seed)

    def _fit(self, choice: Choice) -> Fitted | PropsuggestError:
        store, held_out = self._store, self.held_out
        try:
            if held_out is None:
                fitted = store.ranker(choice)
            else:
                fitted = store.models.fit(choice, store.experiments.prepare(held_out).corpus, held_out.seed)
            # Whatever a ranker puts off until its first query is done here, not at the user's first key.
            fitted.suggest([tuple(fitted.corpus.properties.ids[:2].tolist())], 1)
        except PropsuggestError as error:
            return error
        return fitted

    def _set(self, choice: Choice, state: Fitted | Update | PropsuggestError) -> None:
        self.states[choice.name] = state
        for listener in self.listeners:
            listener()


def is_quick(choice: Choice) -> bool:
    """It reads rules alone, a few at a time."""
    return choice.factory.needs == {Part.RULES}
