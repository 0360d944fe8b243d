"""The ASGI application: three routes, and JSON for every error."""

import asyncio
import logging
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import NamedTuple

import msgspec
from uvicorn._types import ASGIReceiveCallable, ASGISendCallable, HTTPScope

from propsuggest.core.errors import UsageError

LARGEST_BODY = 256 * 1024
"""The extension sends about eight bytes for each of an item's statements, so this allows 30,000."""
_SHORT_BODY = 2048
_THREADS = 2
"""One long request then delays no other, and more would only compete for the interpreter."""
HELD_BACK = b"held-back"

Headers = list[tuple[bytes, bytes]]


class Route(NamedTuple):
    methods: tuple[str, ...]
    answer: Callable[[bytes, Headers], bytes]
    """From the request's body to the reply's. It may add to the reply's headers."""
    quick: bool = True
    """A short request takes less time than handing it to a thread would."""


class _Refused(Exception):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class Application:
    def __init__(self, routes: dict[str, Route], origins: Collection[str] = ()) -> None:
        """`origins` are the sites whose pages may read the answers."""
        self._routes, self._origins = routes, {origin.encode() for origin in origins}
        # Each route has its own, so that no script's work stands in a queue before the wiki's.
        self._threads = {path: ThreadPoolExecutor(_THREADS) for path in routes}
        self.closing = False
        """Once set, each answer tells its client to connect anew."""
        self.shedding = False
        """Only the next one does."""

    async def __call__(self, scope: HTTPScope, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
        headers, status = [(b"content-type", b"application/json")], HTTPStatus.OK
        try:
            reply = await self._answer(scope, receive, headers)
        except _Refused as refusal:
            status, reply = refusal.status, _error(str(refusal))
        except UsageError as error:
            status, reply = HTTPStatus.BAD_REQUEST, _error(str(error))
        except asyncio.CancelledError:
            status, reply = HTTPStatus.SERVICE_UNAVAILABLE, _error("The server is stopping.")
        except Exception as error:
            # The cause may name files, which are no business of a client's.
            logging.getLogger(__name__).error("Error: %s failed: %s", scope["path"], error)
            status, reply = HTTPStatus.INTERNAL_SERVER_ERROR, _error("The server failed. Its log says why.")
        headers.append((b"content-length", b"%d" % len(reply)))
        if self.closing or self.shedding:
            self.shedding = False
            headers.append((b"connection", b"close"))
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": reply})

    async def _answer(self, scope: HTTPScope, receive: ASGIReceiveCallable, headers: Headers) -> bytes:
        given, route = dict(scope["headers"]), self._routes.get(scope["path"])
        if self._origins:
            headers += self._sharing(given.get(b"origin", b""))
        if route is None:
            listed = ", ".join(f"{route.methods[0]} {path}" for path, route in self._routes.items())
            raise _Refused(HTTPStatus.NOT_FOUND, f"There is no such route. The routes are: {listed}.")
        if scope["method"] not in route.methods:
            headers.append((b"allow", ", ".join(route.methods).encode()))
            if scope["method"] == "OPTIONS":
                return b"{}"
            raise _Refused(HTTPStatus.METHOD_NOT_ALLOWED, f"{scope['path']} takes {route.methods[0]}.")
        _check_size(int(given.get(b"content-length", 0)))
        body = await _read(receive)
        if route.quick and len(body) <= _SHORT_BODY:
            return route.answer(body, headers)
        threads = self._threads[scope["path"]]
        return await asyncio.get_running_loop().run_in_executor(threads, route.answer, body, headers)

    def _sharing(self, origin: bytes) -> Headers:
        if not origin or self._origins.isdisjoint((origin, b"*")):
            return [(b"vary", b"origin")]
        return [
            (b"vary", b"origin"),
            (b"access-control-allow-origin", origin if origin in self._origins else b"*"),
            (b"access-control-allow-headers", b"content-type"),
            (b"access-control-expose-headers", HELD_BACK),
        ]


async def _read(receive: ASGIReceiveCallable) -> bytes:
    body = b""
    while (event := await receive())["type"] == "http.request":
        body += event["body"]
        _check_size(len(body))
        if not event["more_body"]:
            return body
    raise _Refused(HTTPStatus.BAD_REQUEST, "The client left before its body ended.")


def _check_size(size: int) -> None:
    if size > LARGEST_BODY:
        message = f"A body can have {LARGEST_BODY:,} bytes. Ask about one item at a time, by its ids."
        raise _Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)


def _error(message: str) -> bytes:
    return msgspec.json.encode({"error": message})
