"""A request as one JSON object: a line of `suggest --target … --batch`, or a call to the server."""

from typing import Any, NamedTuple

import msgspec

from propsuggest.core.editing.holding_back import Held
from propsuggest.core.errors import UsageError

_EXAMPLE = '{"terms": ["P31=Q5"], "statement": "P39=Q30185", "with": ["P580"]}'


class Request(msgspec.Struct, forbid_unknown_fields=True, rename={"given": "with"}):
    terms: list[str] | None = None
    item: str | None = None
    statement: str | None = None
    given: list[str] | None = None


class Answer(NamedTuple):
    json: dict[str, list[dict[str, Any]]]
    """Each ranker's list."""
    held: list[Held]


def read_request(text: str | bytes) -> Request:
    try:
        return msgspec.json.decode(text, type=Request)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise UsageError(f'{error}. Write it as {_EXAMPLE}, or with "item": "Q42" for the terms.') from None
