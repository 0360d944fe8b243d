"""Streams a URL, and carries on by range when the connection drops."""

import time
from collections.abc import Iterator
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, IncompleteRead, InvalidURL
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

from propsuggest.core.errors import InputError
from propsuggest.store.sources.compression import CHUNK_BYTES

PAUSES = (0.2, 1.0, 5.0, 15.0, 30.0, 60.0, 120.0)
"""Seconds before each new attempt. Any new data starts the series again."""
FIRST_ATTEMPTS = 3
"""A server that has never answered is more likely a typing error than an outage."""
TIMEOUT = 60
_PASSING = {408, 425, 429, 500, 502, 503, 504}


class Download:
    def __init__(self, url: str) -> None:
        self._url = url
        self._received = 0
        self._response = self._connect(iter(PAUSES[: FIRST_ATTEMPTS - 1]))
        self.size = _size(self._response)
        self.version = _version(self._response)
        """The server's mark of the file's content; without one, nothing can be resumed safely."""

    def chunks(self) -> Iterator[bytes]:
        pauses = iter(PAUSES)
        position = 0
        while True:
            try:
                chunk = self._response.read1(CHUNK_BYTES)
                if not chunk and position < (self.size or 0):
                    raise IncompleteRead(b"")
            except (OSError, HTTPException) as error:
                position = self._reconnect(pauses, error)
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

    def _reconnect(self, pauses: Iterator[float], error: Exception) -> int:
        """Returns where in the file the new response starts: a server may ignore the range."""
        self.close()
        if self.version is None:
            raise InputError(
                f"The connection to {self._url} dropped, and the server gives no ETag or date to resume by. "
                "Run the command again, or download the file first."
            )
        self._pause(pauses, error)
        self._response = self._connect(pauses)
        if (_version(self._response), _size(self._response)) != (self.version, self.size):
            raise InputError(
                f"{self._url} changed during the download. Run the command again to start afresh."
            )
        start = _range(self._response)[0]
        if start > self._received:
            raise InputError(f"{self._url} was resumed at the wrong place. Download the file first.")
        return start

    def _connect(self, pauses: Iterator[float]) -> HTTPResponse:
        headers = {"User-Agent": "propsuggest (offline property suggestions for Wikidata)"}
        if self._received:
            headers["Range"] = f"bytes={self._received}-"
        while True:
            try:
                request = Request(quote(self._url, safe="%/:=&?~#+!$,;'@()*[]"), headers=headers)
                response: HTTPResponse = urlopen(request, timeout=TIMEOUT)
                return response
            except (ValueError, InvalidURL) as error:
                raise InputError(f"{self._url} is not a valid URL: {error}.") from error
            except HTTPError as error:
                error.close()
                if error.code not in _PASSING:
                    raise InputError(
                        f"{self._url} answered {error.code} {error.reason}. Check the URL."
                    ) from error
                self._pause(pauses, error)
            except (OSError, HTTPException) as error:
                self._pause(pauses, error)

    def _pause(self, pauses: Iterator[float], error: Exception) -> None:
        seconds = next(pauses, None)
        if seconds is None:
            raise InputError(
                f"Cannot fetch {self._url}: {getattr(error, 'reason', error)}. "
                "Check the URL and the connection, then run the command again."
            ) from error
        time.sleep(seconds)


def _version(response: HTTPResponse) -> str | None:
    return response.headers["ETag"] or response.headers["Last-Modified"]


def _size(response: HTTPResponse) -> int | None:
    total = _range(response)[1]
    return int(total) if total.isdecimal() else None


def _range(response: HTTPResponse) -> tuple[int, str]:
    if response.status != HTTPStatus.PARTIAL_CONTENT:
        return 0, response.headers.get("Content-Length", "")
    span, _, total = response.headers.get("Content-Range", "").removeprefix("bytes ").partition("/")
    start = span.partition("-")[0]
    return int(start) if start.isdecimal() else 0, total
