"""Streams a URL, and carries on by range when the connection drops."""

from collections.abc import Iterator
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, IncompleteRead

import msgspec

from propsuggest.core.errors import InputError
from propsuggest.store.sources.asking import Address, seconds_at
from propsuggest.store.sources.compression import CHUNK_BYTES

PAUSES = (0.2, 1.0, 5.0, 15.0, 30.0, 60.0, 120.0)
"""Seconds before each new attempt. Any new data starts the series again."""
FIRST_ATTEMPTS = 3
"""A server that has never answered is more likely a typing error than an outage."""
LONGEST_WAIT = 900
"""A build of hours is worth this many seconds, if the server asks for them."""
LONGEST_FETCH_WAIT = 60
MAX_FETCH_BYTES = 64 << 20


def fetch(url: str, most: int = MAX_FETCH_BYTES) -> bytes:
    """A whole small reply, such as an API's. Any failure is an `InputError`."""
    body = bytearray()
    with closing(Download(url, LONGEST_FETCH_WAIT)) as download:
        for chunk in download.chunks():
            body += chunk
            if max(len(body), download.size or 0) > most:
                raise InputError(f"{download.name} sends more than {most:,} bytes. Ask for less at once.")
    if not download.marks_end:
        try:
            msgspec.json.decode(body, type=dict[str, msgspec.Raw] | list[msgspec.Raw])
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{download.name} may be cut off: it has no length, and is not whole JSON. "
                "Check the URL, and try again."
            ) from error
    return bytes(body)


class Download:
    def __init__(self, url: str, longest_wait: float = LONGEST_WAIT) -> None:
        self._address = Address(url, longest_wait)
        self.name = self._address.name
        self._received = 0
        self._response = self._address.ask({}, iter(PAUSES[: FIRST_ATTEMPTS - 1]))
        self.size = _size(self._response)
        self.version = _version(self._response)
        """The server's mark of the file's exact bytes; without one, nothing can be resumed safely."""

    @property
    def marks_end(self) -> bool:
        """If not, a dropped connection looks just like the end of the file."""
        return self.size is not None or bool(self._response.chunked)

    def chunks(self) -> Iterator[bytes]:
        pauses = iter(PAUSES)
        position = self._start()
        while True:
            try:
                chunk = self._response.read1(CHUNK_BYTES)
                if not chunk and position < max(self.size or 0, self._received):
                    raise IncompleteRead(b"")
            except (OSError, HTTPException) as error:
                self._reconnect(pauses, error)
                position = self._start()
                continue
            if not chunk:
                return
            position += len(chunk)
            if position > self._received:
                new, self._received = position - self._received, position
                pauses = iter(PAUSES)
                yield chunk[-new:]

    def close(self) -> None:
        self._response.close()

    def _reconnect(self, pauses: Iterator[float], error: Exception) -> None:
        self.close()
        if self.version is None:
            raise InputError(
                f"The connection to {self.name} dropped, and the server gives no ETag or date that is exact "
                "enough to resume by. Try again, or download the file first."
            )
        self._address.pause(pauses, error)
        # One byte early, since a range that starts at the very end would be refused.
        first = self._received - (self.size is None and self._received > 0)
        rest = {"Range": f"bytes={first}-", "If-Range": self.version} if first else {}
        self._response = self._address.ask(rest, pauses)
        sizes = {size for size in (self.size, _size(self._response)) if size is not None}
        if _version(self._response) != self.version or len(sizes) > 1:
            raise InputError(
                f"{self.name} changed during the download. Run the command again to start afresh."
            )
        self.size = next(iter(sizes), None)

    def _start(self) -> int:
        """Where in the file the response starts: a server may ignore the range."""
        start = _range(self._response)[0]
        if start is None or start > self._received:
            raise InputError(f"{self.name} was resumed at the wrong place. Download the file first.")
        return start


def _version(response: HTTPResponse) -> str | None:
    """A strong validator (RFC 9110, 8.8). Other bytes may come under a weak ETag, or within one second."""
    if tag := response.headers["ETag"]:
        return None if tag.upper().startswith("W/") else str(tag)
    changed, now = (seconds_at(response.headers[name]) for name in ("Last-Modified", "Date"))
    return None if changed is None or (now and now <= changed) else str(response.headers["Last-Modified"])


def _size(response: HTTPResponse) -> int | None:
    return _range(response)[1]


def _range(response: HTTPResponse) -> tuple[int | None, int | None]:
    """Its first byte, and the size of the whole file."""
    if response.status != HTTPStatus.PARTIAL_CONTENT:
        return 0, None if response.chunked else _number(response.headers.get("Content-Length", ""))
    span, _, total = response.headers.get("Content-Range", "").removeprefix("bytes ").partition("/")
    return _number(span.partition("-")[0]), _number(total)


def _number(text: str) -> int | None:
    return int(text) if text.strip().isdecimal() and len(text) < 20 else None
