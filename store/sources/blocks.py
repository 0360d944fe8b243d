"""Cuts a source into blocks that can be parsed apart. Where a block ends, a build can resume."""

from collections.abc import Iterator
from typing import NamedTuple

from propsuggest.core.errors import InputError
from propsuggest.store.sources.broken import QUERY_FAILURES
from propsuggest.store.sources.streams import MAX_LINE_BYTES, CutOffError, Stream

BLOCK_BYTES = 8 << 20
MAX_RECORD_LINES = 1000
MAX_ROW_BYTES = 8 << 20
"""Of a line that is not JSON."""
_TRACE_BYTES = 1 << 20
"""The error ends the result, so only the end of each block is searched."""


class TimedOutError(CutOffError):
    """A query's result ends in the service's error."""


class Block(NamedTuple):
    data: bytes
    end: int
    """The position in the source after this block."""


def result_blocks(stream: Stream, start: int, quoted: bool = False) -> Iterator[Block]:
    """Whole lines of a form that a query service exports."""
    for block in line_blocks(stream, start, MAX_ROW_BYTES, quoted):
        for mark in QUERY_FAILURES:
            if (at := block.data.find(mark, -_TRACE_BYTES)) >= 0:
                if end := block.data.rfind(b"\n", 0, at) + 1:
                    yield Block(block.data[:end], block.end - len(block.data) + end)
                raise TimedOutError(f"{stream.name} is cut off: the query timed out, or failed.")
        yield block


def line_blocks(stream: Stream, start: int, longest: int, quoted: bool = False) -> Iterator[Block]:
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
        if unbroken > longest:
            raise InputError(
                f"{stream.name} has a line of more than {longest >> 20} MB. "
                f"Save it with one record a line{_more_memory(longest)}."
            )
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


def whole_block(stream: Stream, start: int, longest: int) -> Iterator[Block]:
    """The source in one piece, for JSON that has no line structure."""
    stream.skip(start)
    data = bytearray()
    while chunk := stream.read():
        data += chunk
        if len(data) > longest:
            raise InputError(
                f"{stream.name} is more than {longest >> 20} MB of JSON in one piece. "
                f"Put one entity on each line, for example with `jq -c`{_more_memory(longest)}."
            )
    if data:
        yield Block(bytes(data), start + len(data))


def _more_memory(longest: int) -> str:
    return ", or allow more --memory" if MAX_ROW_BYTES < longest < MAX_LINE_BYTES else ""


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
