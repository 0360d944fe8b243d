"""The errors that a user is meant to read."""

from operator import index
from typing import SupportsIndex


class PropsuggestError(Exception):
    """A failure whose message names the cause and the next step.

    A dialog and standard error show it alike, without a traceback.
    """

    title = "That did not work"


class UsageError(PropsuggestError):
    """The call itself is wrong: an unknown name, or an option out of range."""

    title = "Check the request"


class InputError(PropsuggestError):
    """A source file cannot be read as what it should be."""

    title = "Cannot read the input"


class StoreError(PropsuggestError):
    """A store cannot be opened or written, or lacks what was asked of it."""

    title = "Cannot use the store"


class RankerError(PropsuggestError):
    """A ranker crashed, or broke the interface."""


class Notice(UserWarning):
    """The work went on, but the user should know something about its result."""


def whole_number(value: SupportsIndex, what: str) -> int:
    """A plain int, also for one of NumPy's."""
    try:
        return index(value)
    except TypeError:
        raise UsageError(f"{what} must be a whole number, not {value!r}.") from None
