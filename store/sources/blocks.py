"""Cuts a source into blocks that can be parsed apart. Where a block ends, a build can resume."""

from collections.abc import Iterator
from typing import NamedTuple

from propsuggest.core.errors import InputError
from propsuggest.store.sources.streams import MAX_LINE_BYTES, CutOffError, Stream, line_too_long

BLOCK_BYTES = 8 << 20
MAX_RECORD_LINES = 1000


class Block(NamedTuple):
    data: bytes
    end: int
    """The position in the source after this block."""


def line_blocks(stream: Stream, start: int, quoted: bool = False) -> Iterator[Block]:
    """Whole lines, from this unpacked byte on. `quoted` keeps a quoted cell that spans lines in one block."""
    stream.skip(start)
    held: list[bytes] = []
    size = unbroken = 0
    failure = None
    while True:
        try:
            chunk = stream.read(BLOCK_BYTES)
        except CutOffError as error:
            chunk, failure = b"", error
        end = _last_line_end(chunk)
        unbroken = len(chunk) - end if end else unbroken + len(chunk)
        if unbroken > MAX_LINE_BYTES:
            raise line_too_long(stream.name)
        size += len(chunk)
        if not chunk:
            break
        if size < BLOCK_BYTES or not end:
            held.append(chunk)
            continue
        data = b"".join([*held, memoryview(chunk)[:end]])
        cut = _outside_quotes(data) if quoted else len(data)
        held = [data[cut:], chunk[end:]]
        start, size = start + cut, size - cut
        yield Block(data[:cut], start)

    rest = b"".join(held)
    end = len(rest) if quoted and not failure else _last_line_end(rest)
    if end:
        yield Block(rest[:end], start + end)
    if failure:
        raise failure
    if rest[end:]:
        yield Block(rest[end:], start + len(rest))


def whole_block(stream: Stream, start: int) -> Iterator[Block]:
    """The source in one piece, for JSON that has no line structure."""
    stream.skip(start)
    data = bytearray()
    while chunk := stream.read():
        data += chunk
        if len(data) > MAX_LINE_BYTES:
            raise InputError(
                f"{stream.name} is more than {MAX_LINE_BYTES >> 20} MB of pretty-printed JSON. "
                "Put one entity on each line, for example with `jq -c`."
            )
    if data:
        yield Block(bytes(data), start + len(data))


def _last_line_end(data: bytes) -> int:
    # A carriage return at the very end may be the first half of a pair.
    return data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1


def _outside_quotes(data: bytes) -> int:
    """The last line end after an even number of quotation marks. If strays leave none, the very last."""
    end = len(data)
    marks = data.count(b'"') if b'"' in data else 0
    for _ in range(MAX_RECORD_LINES):
        if marks % 2 == 0:
            return end or len(data)
        before = data.rfind(b"\n", 0, end - 1) + 1
        marks, end = marks - data.count(b'"', before, end), before
    return len(data)
