"""A request's body, which is JSON whatever its Content-Type says: the extension calls it a form."""

from typing import TypeVar

import msgspec

from propsuggest.core.errors import UsageError

Shape = TypeVar("Shape")


def decoded(body: bytes, decoder: "msgspec.json.Decoder[Shape]", example: str) -> Shape:
    try:
        return decoder.decode(body)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        cause = error if body else "It is empty"
        raise UsageError(f"The body must be a JSON object such as {example}. {cause}.") from None
