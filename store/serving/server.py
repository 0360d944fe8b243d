"""Uvicorn in a worker process, on the socket that all workers share."""

import asyncio
import gc
import socket
import sys
from contextlib import suppress
from enum import Enum, auto
from multiprocessing.connection import Connection
from time import monotonic, process_time

import uvicorn

from propsuggest.store.serving.routes import Application

STALLED_SECONDS = 30
"""For a request's headers, or for its body and the reading of its answer."""
_IDLE_SECONDS = 5
_SECONDS_TO_FINISH = 2


class WorkerOrder(Enum):
    SERVE = auto()
    HAND_OVER = auto()
    """Other workers have taken over, and no client must notice."""
    STOP = auto()


def run(application: Application, listener: socket.socket, supervisor: Connection) -> None:
    _allow_many_connections()
    # A full collection would walk all that was loaded, and hold up requests for tens of milliseconds.
    gc.freeze()
    # Beside a busy thread, each of a quick request's NumPy calls may wait this long; by default 5 ms.
    sys.setswitchinterval(0.0002)
    _Server(application, supervisor).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, application: Application, supervisor: Connection) -> None:
        config = uvicorn.Config(
            application,
            interface="asgi3",
            lifespan="off",
            ws="none",
            # Above one, it chooses an event loop that can share a socket on Windows.
            workers=2,
            access_log=False,
            log_level="critical",
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=1,
        )
        super().__init__(config)
        self._application, self._supervisor = application, supervisor
        self._requests: dict[tuple[object, object], float] = {}
        """When each connection's latest request was first seen."""
        self._clocks = monotonic(), process_time()

    async def on_tick(self, counter: int) -> bool:
        """Ten times a second. Whether to exit."""
        try:
            order = self._supervisor.recv() if self._supervisor.poll() else None
        except (EOFError, ConnectionError):
            order = WorkerOrder.STOP
        if order is WorkerOrder.HAND_OVER:
            self._application.closing = True
            for server in self.servers:
                server.close()
            # Connections that were accepted just now are not listed yet.
            return False
        self._drop_stalled()
        self._shed_if_busy()
        drained = self._application.closing and not self.server_state.connections
        return order is WorkerOrder.STOP or drained or await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Requests that have begun are given a moment, and then dropped without a traceback."""
        self._application.closing = True
        deadline = monotonic() + _SECONDS_TO_FINISH
        while self.server_state.tasks and monotonic() < deadline:
            await asyncio.sleep(0.01)
        if self.server_state.tasks:
            for connection in list(self.server_state.connections):
                connection.transport.abort()
        await super().shutdown(sockets)

    def _drop_stalled(self) -> None:
        now = monotonic()
        latest = {(each, getattr(each, "cycle", None)): each for each in self.server_state.connections}
        self._requests = {request: self._requests.get(request, now) for request in latest}
        for request, connection in latest.items():
            if now - self._requests[request] > STALLED_SECONDS:
                connection.transport.abort()

    def _shed_if_busy(self) -> None:
        """One worker may have accepted every lasting connection. A new one goes to an idler worker."""
        (wall, cpu), self._clocks = self._clocks, (monotonic(), process_time())
        busy = self._clocks[1] - cpu > (self._clocks[0] - wall) / 2
        self._application.shedding = busy and len(self.server_state.connections) > 1


def _allow_many_connections() -> None:
    """Under the usual limit, a thousand idle clients would shut out the rest."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 65_536 if most == resource.RLIM_INFINITY else min(most, 65_536)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), most))
