"""The server's first process. It holds the socket, and starts a pool of workers for each build of the store.

New processes take over from the old, so a rebuild neither slows requests nor leaves memory behind.
"""

import asyncio
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from time import monotonic

from propsuggest.core.errors import PropsuggestError
from propsuggest.core.progress import Progress, silent
from propsuggest.store.api import Store
from propsuggest.store.jobs.runner import run_job
from propsuggest.store.serving.plan import Options, choose_rankers, prepare
from propsuggest.store.serving.pool import WorkerPool
from propsuggest.store.serving.server import WorkerOrder
from propsuggest.store.serving.snapshots import own_folder
from propsuggest.store.sqlite.connection import read_summary

_LOOK_SECONDS = 0.25
_RETRY_SECONDS = 60
_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]


class Supervisor:
    def __init__(self, store: Store, options: Options, workers: int, say: Callable[[str], None]) -> None:
        choose_rankers(store, options)
        self._path, self._options, self._workers, self._say = store.path, options, workers, say
        self._pools: list[WorkerPool] = []
        """The first is the one that serves."""
        self._leaving: dict[WorkerPool, asyncio.Task[None]] = {}
        self._numbers = count(1)

    def run(self, host: str, port: int, progress_bar: Callable[[], AbstractContextManager[Progress]]) -> None:
        """Until a signal comes."""
        with (
            _bound(host, port) as self._listener,
            own_folder(self._path) as self._folder,
            suppress(asyncio.CancelledError),
        ):
            asyncio.run(self._run(progress_bar))
        self._say("Stopped.")

    async def _run(self, progress_bar: Callable[[], AbstractContextManager[Progress]]) -> None:
        _cancel_on_signal()
        try:
            seen = self._stamp()
            with progress_bar() as progress:
                pool = await self._load(progress)
            _listen(self._listener)
            pool.serve()
            host, port = self._listener.getsockname()[:2]
            address = f"http://{f'[{host}]' if ':' in host else host}:{port}"
            self._say(
                f"Serving {self._path} by {pool.plan.ranker.name} at {address}/recommender. Ctrl+C stops it."
            )
            await self._watch(seen)
        finally:
            for task in self._leaving.values():
                task.cancel()
            await asyncio.gather(*(pool.end(WorkerOrder.STOP) for pool in [*self._pools, *self._leaving]))

    async def _watch(self, seen: object) -> None:
        retry = None
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            self._leaving = {pool: task for pool, task in self._leaving.items() if not task.done()}
            if await self._pools[0].load(self._workers):
                self._pools[0].serve()
                self._say("Note: A worker ended, and another has taken its place.")
            # The store is opened only when it has changed, since Windows renames over no open file.
            if (stamp := self._stamp()) != seen or (retry and monotonic() > retry):
                seen, retry = stamp, None
                try:
                    await self._follow()
                except (PropsuggestError, OSError, MemoryError) as error:
                    retry = monotonic() + _RETRY_SECONDS
                    self._say(f"Note: Still serving the build from before. {error or 'Out of memory.'}")

    async def _follow(self) -> None:
        if read_summary(self._path).build_id == self._pools[0].plan.build_id:
            return
        self._say(f"{self._path} was rebuilt. Preparing the new build, and serving the old one meanwhile.")
        pool = await self._load(silent)
        pool.serve()
        old = self._pools.pop(0)
        self._leaving[old] = asyncio.create_task(old.end(WorkerOrder.HAND_OVER))
        self._say(f"Now serving the new build, by {pool.plan.ranker.name}.")

    async def _load(self, progress: Progress) -> WorkerPool:
        snapshot, pool = self._folder / f"{next(self._numbers)}.db", None
        try:
            job = partial(prepare, self._path, snapshot, self._options)
            pool = WorkerPool(
                await run_job(job, progress, lambda note: self._say(f"Note: {note}")), self._listener
            )
            await pool.load(self._workers)
        except BaseException as error:
            if pool is not None:
                await pool.end(WorkerOrder.STOP)
            snapshot.unlink(missing_ok=True)
            if isinstance(error, PropsuggestError):
                raise type(error)(str(error).replace(str(snapshot), str(self._path))) from error
            raise
        self._pools.append(pool)
        return pool

    def _stamp(self) -> object:
        stamps = []
        for path in (self._path, Path(f"{self._path.resolve()}-wal")):
            with suppress(OSError):
                status = path.stat()
                stamps += [(status.st_ino, status.st_size, status.st_mtime_ns)] * bool(status.st_size)
        return stamps


def _cancel_on_signal() -> None:
    """Only the first counts, so that another cannot cut the cleaning up short."""
    task, loop = asyncio.current_task(), asyncio.get_running_loop()
    assert task is not None

    def stop(*_: object) -> None:
        for number in _SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        loop.call_soon_threadsafe(task.cancel)

    for number in _SIGNALS:
        # `nohup` has asked for a hang-up to be ignored.
        if number.name != "SIGHUP" or signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, stop)


def _bound(host: str, port: int) -> socket.socket:
    """Bound at once, so that a taken port is told before any training. Clients are refused meanwhile."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, kind, protocol, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        listener = socket.socket(family, kind, protocol)
        # On Windows this would let two servers have one port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")
        listener.bind(address)
    except (OSError, UnicodeError) as error:
        raise _cannot_listen(host, port, error) from error
    return listener


def _listen(listener: socket.socket) -> None:
    try:
        listener.listen(socket.SOMAXCONN)
    except OSError as error:
        host, port = listener.getsockname()[:2]
        raise _cannot_listen(host, port, error) from error


def _cannot_listen(host: str, port: int, error: Exception) -> PropsuggestError:
    cause = getattr(error, "strerror", None) or error
    return PropsuggestError(
        f"Cannot listen on port {port} of {host!r}: {cause}. Give another --port or --host."
    )
