"""Unpacks gzip, bzip2 and zstd as a stream of chunks, and tells a whole file from a cut-off one."""

import bz2
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Protocol

CHUNK_BYTES = 1 << 18
_MAGIC = {b"\x1f\x8b": "gzip", b"BZh": "bzip2", b"\x28\xb5\x2f\xfd": "zstd", b"P*M\x18": "zstd"}


class DamagedError(Exception):
    """Compressed data ends early or is corrupt. The message completes "the file …"."""


class Decompressor(Protocol):
    @property
    def eof(self) -> bool: ...
    @property
    def needs_input(self) -> bool: ...
    @property
    def unused_data(self) -> bytes: ...
    def decompress(self, data: bytes, max_length: int, /) -> bytes: ...


def compression_of(start: bytes) -> str | None:
    return next((name for magic, name in _MAGIC.items() if start.startswith(magic)), None)


def unpack(chunks: Iterator[bytes], compression: str) -> Iterator[bytes]:
    """Every member of the file in turn.

    The libraries' file objects will not do: they drop what precedes a cut, or stop at damage in silence.
    """
    new_member, failure = _codec(compression)
    member: Decompressor | None = None
    for data in chunks:
        while data or (member and not member.needs_input):
            if member is None:
                data = data.lstrip(b"\0")  # Tapes and some uploaders pad with zeros.
                if not data:
                    break
                member = new_member()
            try:
                unpacked = member.decompress(data, CHUNK_BYTES)
            except failure as error:
                raise DamagedError(f"is damaged ({compression}: {error})") from error
            data = b""
            if member.eof:
                data, member = member.unused_data, None
            if unpacked:
                yield unpacked
    if member is not None:
        raise DamagedError("is cut off")


def unpack_bzip2_file(path: Path, threads: int, report: Callable[[int], None]) -> Iterator[bytes]:
    """A seekable file on several threads. `report` is told how many packed bytes are done."""
    import indexed_bzip2

    # The library opens a name by its bytes, which on Windows are not UTF-8. Python opens any name.
    with (
        nullcontext(str(path)) if str(path).isascii() else path.open("rb") as source,
        indexed_bzip2.open(source, parallelization=threads) as file,
    ):
        try:
            while chunk := file.read(CHUNK_BYTES):
                report(file.tell_compressed() // 8)
                yield chunk
        except (RuntimeError, ValueError) as error:
            cut = "End of file" in str(error)
            raise DamagedError("is cut off" if cut else f"is damaged (bzip2: {error})") from error
        end = file.tell_compressed() // 8
    # The library takes a later stream with a damaged header for the end of the file.
    with path.open("rb") as packed:
        packed.seek(end)
        if packed.read(CHUNK_BYTES).strip(b"\0"):
            raise DamagedError("is damaged (bzip2: a later stream has no header)")


def _codec(compression: str) -> tuple[Callable[[], Decompressor], type[Exception]]:
    if compression == "gzip":
        from isal import igzip_lib

        failure: Any = igzip_lib.IsalError  # Its stub calls the class an instance.
        return lambda: igzip_lib.IgzipDecompressor(flag=igzip_lib.DECOMP_GZIP), failure
    if compression == "zstd":
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd

        return zstd.ZstdDecompressor, zstd.ZstdError
    return bz2.BZ2Decompressor, OSError
