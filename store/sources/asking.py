"""Asks a server for a URL as Wikimedia's policy wants, and says why a request failed."""

import os
import ssl
import time
import warnings
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, suppress
from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, InvalidURL
from string import punctuation
from urllib.error import HTTPError
from urllib.parse import quote, unquote_to_bytes, urlsplit
from urllib.request import BaseHandler, Request, build_opener

from propsuggest.core.errors import InputError, Notice
from propsuggest.store.home import product_version
from propsuggest.store.sources.broken import QUERY_FAILURES
from propsuggest.store.sources.urls import without_secrets

TIMEOUT = 60
CONTACT = "PROPSUGGEST_CONTACT"
_NOTICEABLE_SECONDS = 5
_PASSING = {408, 425, 429, 500, 502, 503, 504}


def user_agent() -> str:
    contact = quote(os.fsencode(" ".join(os.environ.get(CONTACT, "").split())), safe=f"{punctuation} ")
    return f"propsuggest/{product_version()}" + (f" ({contact})" if contact else "")


def seconds_at(date: str | None) -> float | None:
    """An HTTP date, as seconds since 1970."""
    parsed = parsedate_tz(date)
    return mktime_tz(parsed) if parsed and parsed[0] <= 9999 else None


class Address:
    def __init__(self, url: str, longest_wait: float) -> None:
        """`longest_wait` is the most that a server may ask for with Retry-After."""
        self.name = without_secrets(url)
        self._url, self._longest_wait = url, longest_wait

    def ask(self, headers: dict[str, str], pauses: Iterator[float]) -> HTTPResponse:
        """A failure that may pass is tried again after each of the pauses."""
        while True:
            try:
                return self._open(headers | {"User-Agent": user_agent()})
            except (ValueError, InvalidURL) as error:
                # The library's message would quote a piece of the password.
                cause = "write / ? and # in a password as %2F, %3F and %23" if "@" in self._url else error
                raise InputError(f"{self.name} is not a valid URL: {cause}.") from None
            except HTTPError as error:
                if _is_failed_query(error):
                    raise InputError(
                        f"{self.name} answered {error.code}: the query timed out, or has a mistake. "
                        "Try it on the query service's page, with fewer items if need be."
                    ) from error
                if error.code not in _PASSING:
                    raise InputError(
                        f"{self.name} answered {error.code} {error.reason}. {_advice(error.code)}"
                    ) from error
                self.pause(pauses, error)
            except (OSError, HTTPException) as error:
                if isinstance(reason := getattr(error, "reason", None), ssl.SSLCertVerificationError):
                    raise InputError(
                        f"The certificate of {self.name} is not trusted ({reason.verify_message}). "
                        "Check this computer's clock. If you trust its issuer, such as your proxy, "
                        "set SSL_CERT_FILE to a file with the issuer's certificate."
                    ) from error
                self.pause(pauses, error)

    def pause(self, pauses: Iterator[float], error: Exception) -> None:
        seconds, asked = next(pauses, None), _retry_after(error) if isinstance(error, HTTPError) else 0
        if asked > self._longest_wait:
            raise InputError(f"{self.name} is busy, and asks to wait {asked:,.0f} s. Try again then.")
        if seconds is None:
            answered = isinstance(error, HTTPError)
            advice = "The server is busy or down, so wait" if answered else "Check the URL and the connection"
            raise InputError(
                f"Cannot fetch {self.name}: {getattr(error, 'reason', error)}. {advice}, then try again."
            ) from error
        if asked >= _NOTICEABLE_SECONDS:
            warnings.warn(f"Waiting {asked:,.0f} s, as {self.name} asks.", Notice, stacklevel=2)
        time.sleep(max(seconds, asked))

    def _open(self, headers: dict[str, str]) -> HTTPResponse:
        parts = urlsplit(self._url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("it needs http:// or https://, and a host")
        login, _, host = parts.netloc.rpartition("@")
        url = quote(parts._replace(netloc=host).geturl(), safe="%/:=&?~#+!$,;'@()*[]")
        opener = build_opener(*([_Login(url, login)] if login else []))
        response: HTTPResponse = opener.open(Request(url, headers=headers), timeout=TIMEOUT)
        return response


class _Login(BaseHandler):
    """Sends a URL's user and password to its own server, and to no other that it redirects to."""

    def __init__(self, url: str, login: str) -> None:
        self._server = urlsplit(url)[:2]
        self._header = "Basic " + b64encode(unquote_to_bytes(login if ":" in login else f"{login}:")).decode()

    def http_request(self, request: Request) -> Request:
        if urlsplit(request.full_url)[:2] == self._server:
            request.add_unredirected_header("Authorization", self._header)
        return request

    https_request = http_request


def _is_failed_query(error: HTTPError) -> bool:
    """Closes the reply. Such a query would only fail again, after another minute of the service's time."""
    with closing(error), suppress(OSError, HTTPException):
        if error.code in (HTTPStatus.BAD_REQUEST, HTTPStatus.INTERNAL_SERVER_ERROR):
            return error.read(256).startswith(QUERY_FAILURES)
    return False


def _advice(status: int) -> str:
    if status == HTTPStatus.UNAUTHORIZED:
        return "Check the user and password, which go in the URL: https://USER:PASSWORD@HOST/."
    if status != HTTPStatus.FORBIDDEN:
        return "Check the URL."
    if os.environ.get(CONTACT, "").strip():
        return f"Check your right to it, and that {CONTACT} holds an e-mail address or a web page."
    return (
        f"Wikimedia's servers want to know whom to contact: set {CONTACT} to your e-mail address or "
        "web page, and try again. On another server, check your right to the file."
    )


def _retry_after(error: HTTPError) -> float:
    asked = error.headers.get("Retry-After", "").strip()
    if asked.isdecimal():
        return float(asked)
    # By the server's own clock, which ours may not agree with.
    return (seconds_at(asked) or 0) - (seconds_at(error.headers["Date"]) or time.time())
