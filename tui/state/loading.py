"""Getting models ready without holding up the screen."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from functools import partial
from threading import Thread
from typing import Generic, TypeVar

from textual.dom import DOMNode
from textual.worker import Worker

from propsuggest.core.corpus import Part
from propsuggest.core.errors import PropsuggestError
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.progress import Progress, Update
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.rankers.fitted import Fitted
from propsuggest.store.api import Store
from propsuggest.store.jobs.calls import train
from propsuggest.store.jobs.runner import run_job

Wanted = TypeVar("Wanted", bound=Hashable)
Model = TypeVar("Model")


class Loader(ABC, Generic[Wanted, Model]):
    """Quick models are fitted in a thread, and slow ones in a child process, one at a time."""

    def __init__(self, owner: DOMNode) -> None:
        self.owner = owner
        self.states: dict[Wanted, Model | Update | PropsuggestError] = {}
        self.listeners: list[Callable[[], object]] = []
        """Called whenever a state changes."""
        self._training: dict[Wanted, Worker[None]] = {}
        self._loading, self._one_child = asyncio.Lock(), asyncio.Lock()

    @abstractmethod
    def is_slow(self, wanted: Wanted) -> bool: ...

    @abstractmethod
    def fit(self, wanted: Wanted) -> Model: ...

    @abstractmethod
    async def train(self, wanted: Wanted, progress: Progress) -> Model: ...

    def loaded(self, wanted: Sequence[Wanted]) -> dict[Wanted, Model]:
        states = ((each, self.states[each]) for each in wanted if each in self.states)
        return {each: state for each, state in states if not isinstance(state, Update | PropsuggestError)}

    async def load(self, wanted: Sequence[Wanted]) -> None:
        """Return once each is ready, has failed, or is training in a child process."""
        async with self._loading:
            for each in (each for each in wanted if each not in self.states):
                try:
                    if await asyncio.to_thread(self.is_slow, each):
                        self._set(each, Update("Waiting to train"))
                        self._training[each] = self.owner.run_worker(
                            partial(self._train, each), group="training"
                        )
                    else:
                        self._set(each, await asyncio.to_thread(self.fit, each))
                except PropsuggestError as error:
                    self._set(each, error)

    def keep_only(self, wanted: Sequence[Wanted]) -> None:
        """Stop training the others, and give those that failed another chance."""
        for each in self._training.keys() - set(wanted):
            self._training.pop(each).cancel()
            del self.states[each]
        self.states = {each: s for each, s in self.states.items() if not isinstance(s, PropsuggestError)}

    async def _train(self, wanted: Wanted) -> None:
        try:
            async with self._one_child:
                self._set(wanted, Update("Training"))
                state: Model | PropsuggestError = await self.train(wanted, partial(self._set, wanted))
        except PropsuggestError as error:
            state = error
        del self._training[wanted]
        self._set(wanted, state)

    def _set(self, wanted: Wanted, state: Model | Update | PropsuggestError) -> None:
        self.states[wanted] = state
        for listener in self.listeners:
            listener()


class RankerLoader(Loader[Choice, Fitted]):
    """Rankers, fitted on the whole store or without the items that `held_out` draws."""

    def __init__(self, owner: DOMNode, store: Store, held_out: Settings | None = None) -> None:
        super().__init__(owner)
        self._store, self.held_out = store, held_out

    def ready(self, choices: Sequence[Choice]) -> dict[str, Fitted]:
        return {choice.name: fitted for choice, fitted in self.loaded(choices).items()}

    async def load(self, wanted: Sequence[Choice]) -> None:
        await super().load(sorted(wanted, key=is_quick, reverse=True))

    def is_slow(self, wanted: Choice) -> bool:
        return self._store.needs_training(wanted, self.held_out)

    def fit(self, wanted: Choice) -> Fitted:
        fitted = self._store.ranker(wanted, held_out=self.held_out)
        # Whatever a ranker puts off until its first query is done here, not at the user's first key.
        fitted.suggest([tuple(fitted.corpus.properties.ids[:2].tolist())], 1)
        return fitted

    async def train(self, wanted: Choice, progress: Progress) -> Fitted:
        await run_job(
            partial(train, self._store.path, wanted, self.held_out), progress, self.owner.app.notify
        )
        return await asyncio.to_thread(self.fit, wanted)


async def detached(call: Callable[[], Model]) -> Model:
    """In a thread that quitting does not wait for, since a wiki may take a minute to answer."""
    future: Future[Model] = Future()

    def work() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(call())
            except Exception as error:
                future.set_exception(error)

    Thread(target=work, daemon=True).start()
    return await asyncio.wrap_future(future)


def is_quick(choice: Choice) -> bool:
    """It reads rules alone, a few at a time."""
    return choice.factory.needs == {Part.RULES}
