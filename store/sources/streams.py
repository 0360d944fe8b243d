"""Opens a path, standard input (`-`) or a URL as unpacked bytes or as lines of text."""

import io
import os
import re
import stat
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from propsuggest.core.errors import InputError
from propsuggest.store.sources.compression import (
    CHUNK_BYTES,
    DamagedError,
    compression_of,
    unpack,
    unpack_bzip2_file,
)
from propsuggest.store.sources.urls import without_secrets

Source = str | os.PathLike[str]
STDIN = "-"
MAX_LINE_BYTES = 128 << 20
HEAD_BYTES = 1 << 16
_CLOSED_JSON = re.compile(rb"\s*[\[{].*\n[\]}]\s*\Z", re.DOTALL)
_ONE_LINE_JSON = re.compile(rb'\s*(\[\s*\{|\{\s*"entities").*[\]}]\s*\Z', re.DOTALL)


class CutOffError(InputError):
    """The source ends early or is damaged; what was read before is sound."""


def is_url(source: Source) -> bool:
    return os.fspath(source).lower().startswith(("http://", "https://"))


def name_of(source: Source) -> str:
    """What messages call the source."""
    name = "standard input" if source == STDIN else os.fsencode(source).decode("utf-8", "replace")
    return without_secrets(name) if "://" in name else name


def short_name(source: Source) -> str:
    """What a store calls the source. Stores are passed around, so it has no folder, password or query."""
    name = name_of(source)
    if is_url(source):
        return name
    return "a pipe" if name.startswith(("/dev/fd/", "/dev/stdin")) else Path(name).name


class Stream:
    """The unpacked bytes of a source, read once, from the start."""

    def __init__(self, source: Source, cleanup: ExitStack, threads: int) -> None:
        self.name = name_of(source)
        self.short_name = short_name(source)
        self.remote = is_url(source)
        self.path: Path | None = None
        """Set for a regular file."""
        self.size: int | None = None
        self.version: str | None = None
        """Changes when the content does. None where that cannot be told, as on a pipe."""
        self.consumed = 0
        """Packed bytes read so far, out of `size`."""
        self.on_skip: Callable[[], None] = lambda: None
        """Called now and then during a long `skip`."""
        self._failure: CutOffError | None = None
        self._ahead = io.BytesIO()
        self._marks_end: Callable[[], bool] = lambda: True

        packed = self._counted(self._open(source, cleanup))
        start = b""
        while len(start) < 4 and b"\n" not in start and (chunk := next(packed, b"")):
            start += chunk
        self.compression = compression_of(start)
        self._chunks: Iterator[bytes] = chain([start], packed)
        if self.compression == "bzip2" and self.path and (self.size or 0) > CHUNK_BYTES:
            self._chunks = unpack_bzip2_file(self.path, threads, lambda done: setattr(self, "consumed", done))
        elif self.compression:
            self._chunks = unpack(self._chunks, self.compression)
        elif self.remote:
            self._chunks = self._shown_whole(self._chunks)
        if isinstance(self._chunks, Generator):
            cleanup.callback(self._chunks.close)

    def head(self) -> bytes:
        """The first bytes, which `read` will still give."""
        start = bytearray()
        try:
            while len(start) < HEAD_BYTES and (chunk := self.read()):
                start += chunk
        except CutOffError:
            if not start:
                raise
        self._ahead = io.BytesIO(start)
        return bytes(start[:HEAD_BYTES])

    def read(self, most: int = -1) -> bytes:
        """The next bytes that are to hand; none at the end."""
        if chunk := self._ahead.read(most):
            return chunk
        self._ahead = io.BytesIO(self._next())
        return self._ahead.read(most)

    def check(self) -> None:
        """Raise the damage that `head` met, if any."""
        if self._failure:
            raise self._failure

    def skip(self, count: int) -> None:
        while count and (chunk := self.read(count)):
            count -= len(chunk)
            if count:
                self.on_skip()

    def _next(self) -> bytes:
        if self._failure is None:
            try:
                return next(self._chunks, b"")
            except DamagedError as error:
                self._failure = CutOffError(f"{self.name} {error} after {self.consumed:,} bytes.")
        raise self._failure

    def _shown_whole(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """Where the server marks no end, the content must: as compressed data does, or one JSON document."""
        start, end, one_line = b"", b"", True
        for chunk in chunks:
            start, end = (start + chunk[:64])[:64], (end + chunk[-64:])[-64:]
            one_line = one_line and b"\n" not in end[:-1] and b"\n" not in chunk[:-1]
            yield chunk
        if not self._marks_end() and not (_ONE_LINE_JSON if one_line else _CLOSED_JSON).match(start + end):
            self._failure = CutOffError(
                f"{self.name} may be cut off after {self.consumed:,} bytes: its server gives no length and "
                "marks no end. A compressed copy, or a file on disk that you have checked, would do."
            )
            raise self._failure

    def _open(self, source: Source, cleanup: ExitStack) -> Iterator[bytes]:
        if self.remote:
            from propsuggest.store.sources.download import Download

            download = cleanup.enter_context(closing(Download(os.fspath(source))))
            self.size = download.size
            self.version = download.version and f"{download.version} {download.size}"
            self._marks_end = lambda: download.marks_end
            return download.chunks()
        file: Any = sys.stdin.buffer if source == STDIN else self._open_path(Path(source), cleanup)
        return iter(lambda: file.read1(CHUNK_BYTES), b"")

    def _open_path(self, path: Path, cleanup: ExitStack) -> io.BufferedReader:
        try:
            file = cleanup.enter_context(path.open("rb"))
        except OSError as error:
            raise InputError(f"Cannot open {self.name}: {error.strerror}. Check the path.") from error
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode):
            self.path, self.size = path, status.st_size
            self.version = f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"
        return file

    def _counted(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        try:
            for chunk in chunks:
                self.consumed += len(chunk)
                yield chunk
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror}.") from error


@contextmanager
def open_source(source: Source, threads: int = 0) -> Iterator[Stream]:
    """Compression is told from the content, not the name. `threads` unpack bzip2; 0 is one a core."""
    with ExitStack() as cleanup:
        yield Stream(source, cleanup, threads)


def read_lines(source: Source) -> Iterator[str]:
    """The lines of UTF-8 text, each with its newline, as they arrive."""
    with open_source(source) as stream:
        text = io.TextIOWrapper(io.BufferedReader(_File(stream)), encoding="utf-8-sig")
        try:
            while line := text.readline(MAX_LINE_BYTES + 1):
                if len(line) > MAX_LINE_BYTES:
                    raise line_too_long(stream.name)
                yield line
        except UnicodeDecodeError as error:
            raise not_utf8(stream.name) from error


def line_too_long(name: str) -> InputError:
    return InputError(
        f"{name} has a line of more than {MAX_LINE_BYTES >> 20} MB. Save it with one record a line."
    )


def not_utf8(name: str) -> InputError:
    return InputError(f"{name} is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, as 'CSV UTF-8').")


class _File(io.RawIOBase):
    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self._stream.read(len(buffer))
        buffer[: len(chunk)] = chunk
        return len(chunk)
