"""The worker processes that serve one build of a store."""

import asyncio
import multiprocessing
import socket
from contextlib import suppress
from time import monotonic

from propsuggest.core.errors import PropsuggestError
from propsuggest.store.serving.plan import ServingPlan
from propsuggest.store.serving.server import STALLED_SECONDS, WorkerOrder
from propsuggest.store.serving.worker import work

_POLL_SECONDS = 0.02
_SECONDS_TO_STOP = 4


class _Worker:
    def __init__(self, plan: ServingPlan, listener: socket.socket) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self.process = context.Process(target=work, args=(plan, listener, theirs))
        self.process.start()
        theirs.close()
        self._serving = False

    async def loaded(self) -> None:
        try:
            while not self._pipe.poll():
                await asyncio.sleep(_POLL_SECONDS)
            error = self._pipe.recv()
        except (EOFError, ConnectionError):
            error = PropsuggestError("A worker ended as it loaded. If memory ran out, give fewer --workers.")
        if error is not None:
            raise error

    def tell(self, order: WorkerOrder) -> None:
        self._serving |= order is WorkerOrder.SERVE
        if not self._serving:
            self.process.kill()
        with suppress(OSError):
            self._pipe.send(order)

    async def ended(self, deadline: float) -> None:
        while self.process.is_alive() and monotonic() < deadline:
            await asyncio.sleep(_POLL_SECONDS)
        self.process.kill()
        self.process.join()
        self._pipe.close()


class WorkerPool:
    def __init__(self, plan: ServingPlan, listener: socket.socket) -> None:
        self.plan, self._listener = plan, listener
        self._workers: list[_Worker] = []

    async def load(self, size: int) -> int:
        """Start the workers that are lacking, and wait until they are ready. How many those were."""
        self._workers = [worker for worker in self._workers if worker.process.is_alive()]
        present = len(self._workers)
        for _ in range(size - present):
            self._workers.append(_Worker(self.plan, self._listener))
        try:
            for worker in self._workers[present:]:
                await worker.loaded()
        except BaseException:
            for worker in self._workers[present:]:
                worker.tell(WorkerOrder.STOP)
            raise
        return size - present

    def serve(self) -> None:
        for worker in self._workers:
            worker.tell(WorkerOrder.SERVE)

    async def end(self, order: WorkerOrder) -> None:
        deadline = monotonic() + _SECONDS_TO_STOP + STALLED_SECONDS * (order is WorkerOrder.HAND_OVER)
        for worker in self._workers:
            worker.tell(order)
        for worker in self._workers:
            await worker.ended(deadline)
        self.plan.snapshot.unlink(missing_ok=True)
