"""Writing a file so that a failure leaves what was there before."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from propsuggest.core.errors import PropsuggestError, UsageError

_SQLITE = b"SQLite format 3\0"


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A UTF-8 text file that takes the path's place once it is whole. It never replaces a store."""
    try:
        if path.exists() and not path.is_file():
            with path.open("w", encoding="utf-8", newline="") as device:
                yield device
            return
        if path.exists():
            with path.open("rb") as old:
                if old.read(len(_SQLITE)) == _SQLITE:
                    raise UsageError(
                        f"{path} is a database, and an export would destroy it. Choose another name."
                    )
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            with draft.open("w", encoding="utf-8", newline="") as file:
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise PropsuggestError(
            f"Cannot write {path}: {error.strerror}. Choose a file in a folder that exists and has space."
        ) from error


def check_output(output: Path, *inputs: object) -> None:
    """Before the work, which is too long to lose to a slip."""
    if output.is_dir() or not output.parent.is_dir():
        raise UsageError(f"Cannot write {output}. Name a file in a folder that exists.")
    paths = [Path(source) for source in inputs if isinstance(source, str | Path)]
    if output.is_file() and any(path.is_file() and output.samefile(path) for path in paths):
        raise UsageError(f"{output} is one of the inputs, and would be lost. Choose another --output.")
