"""Writing a file so that a failure leaves what was there before."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from propsuggest.core.errors import PropsuggestError, UsageError
from propsuggest.store.sqlite.rights import is_read_only, take_rights

_SQLITE = b"SQLite format 3\0"


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A UTF-8 text file that takes the path's place and rights once it is whole.

    It never replaces a store or a read-only file.
    """
    with _explained(path, PropsuggestError):
        if _is_device(path):
            with path.open("w", encoding="utf-8", newline="") as device:
                yield device
            return
        with _draft(path) as (draft, file):
            yield file
            file.close()
            draft.replace(os.path.realpath(path))


def check_output(output: Path, *inputs: object) -> None:
    """Refuse what `replacing` would, before the work, which is too long to lose to a slip."""
    with _explained(output, UsageError):
        paths = [Path(source) for source in inputs if isinstance(source, str | Path)]
        if output.is_file() and any(path.is_file() and output.samefile(path) for path in paths):
            raise UsageError(f"{output} is one of the inputs, and would be lost. Choose another --output.")
        if not _is_device(output):
            with _draft(output):
                pass


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PropsuggestError(f"Cannot make the folder {path}: {error.strerror}. Choose another.") from error


def _is_device(path: Path) -> bool:
    return path.exists() and not path.is_file() and not path.is_dir()


@contextmanager
def _draft(path: Path) -> Iterator[tuple[Path, TextIO]]:
    """An empty file beside the target, which no more people can read than can read the target."""
    old = _replaceable(path)
    draft = Path(os.path.realpath(path)).with_name(f".propsuggest-{os.urandom(6).hex()}.part")

    def create(name: str, flags: int) -> int:
        return os.open(name, flags, 0o600 if old else 0o666)

    with open(draft, "x", encoding="utf-8", newline="", opener=create) as file:
        try:
            if old:
                take_rights(draft, old)
            yield draft, file
        finally:
            with suppress(OSError):
                file.close()
            draft.unlink(missing_ok=True)


def _replaceable(path: Path) -> os.stat_result | None:
    try:
        old = path.stat()
    except FileNotFoundError:
        return None
    with path.open("rb") as file:
        if file.read(len(_SQLITE)) == _SQLITE:
            raise UsageError(f"{path} is a database, and an export would destroy it. Choose another name.")
    if is_read_only(path):
        raise UsageError(f"{path} is read-only. Make it writable, or choose another name.")
    return old


@contextmanager
def _explained(path: Path, kind: type[PropsuggestError]) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        advice = "Name a file in a folder that exists, has space and lets you write."
        raise kind(f"Cannot write {path}: {error.strerror}. {advice}") from error
