"""How long work reports on itself, to a progress bar or across a pipe."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Update:
    """Where one stage of the work stands."""

    stage: str
    done: float = 0
    total: float | None = None
    unit: str = ""
    """What `done` counts, such as "bytes" or "items"."""
    figures: dict[str, dict[str, float]] | None = None
    """The running measures of an evaluation: system, then measure."""


Progress = Callable[[Update], None]


def silent(update: Update) -> None:
    """Report nothing."""
