"""Statement tables in Parquet. A position in such a source is a number of rows."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from propsuggest.core.errors import InputError
from propsuggest.store.readers.formats import Head, InputFormat
from propsuggest.store.readers.parsed import Parsed, Wanted
from propsuggest.store.readers.statement_rows import interpret_statements
from propsuggest.store.readers.statements import KGTK, STATEMENTS, checked_positions
from propsuggest.store.sources.blocks import Block
from propsuggest.store.sources.streams import Stream

BLOCK_ROWS = 1 << 17


def recognise(head: Head) -> InputFormat | None:
    if not head.data.startswith(b"PAR1"):
        return None
    return InputFormat(
        "items", partial(parse_parquet, wanted=head.wanted), partial(parquet_blocks, scratch=head.scratch)
    )


def parquet_blocks(stream: Stream, start: int, scratch: Path) -> Iterator[Block]:
    """Batches of rows, in Arrow's own format so that they travel as bytes like any block."""
    path = stream.path
    if path is None or stream.compression:
        # The index is at the end of the file, so it cannot be streamed.
        path = scratch / "source.parquet"
        with path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
    try:
        with path.open("rb") as raw, pq.ParquetFile(raw, pre_buffer=False, buffer_size=1 << 20) as file:
            yield from _batches(file, stream, start)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(
            f"{stream.name} is a damaged or cut-off Parquet file ({reason}). Fetch it again."
        ) from error


def _batches(file: pq.ParquetFile, stream: Stream, start: int) -> Iterator[Block]:
    header = file.schema_arrow.names
    columns = KGTK if KGTK.locate(header) else STATEMENTS
    positions = columns.locate(header)
    if positions is None:
        raise InputError(f"{stream.name} has the columns {', '.join(header)}. It needs item and property.")
    rows = [list(row.values()) for row in next(file.iter_batches(50), pa.table({})).to_pylist()]
    positions = checked_positions(header, positions, rows, stream.name)
    names = [None if position is None else header[position] for position in positions]
    done = 0
    for group in range(file.num_row_groups):
        if done + (size := file.metadata.row_group(group).num_rows) <= start:
            done += size
            continue
        for batch in file.iter_batches(BLOCK_ROWS, [group], list(filter(None, names)), use_threads=False):
            rows = batch.slice(min(max(start - done, 0), len(batch)))
            done += len(batch)
            stream.consumed = (stream.size or 0) * done // max(file.metadata.num_rows, done)
            if len(rows):
                cells = [rows[name] if name else pa.nulls(len(rows)) for name in names]
                yield Block(
                    _serialized(pa.record_batch(cells, names=list(columns.names)[: len(cells)])), done
                )


def parse_parquet(block: bytes, wanted: Wanted) -> Parsed:
    batch = pa.ipc.open_stream(block).read_next_batch()
    try:
        columns = [
            _as_text(column, letter)
            for column, letter in zip(batch.columns, [*"QPQ", *[""] * 4], strict=False)
        ]
    except pa.ArrowException as error:
        raise InputError(
            f"A Parquet column holds neither text nor ids ({error}). Save it as text."
        ) from error
    parsed = interpret_statements(
        columns, wanted, kgtk="node1" in batch.schema.names, valued=batch[2].type != pa.null()
    )
    parsed.lines = len(batch)
    return parsed


def _as_text(column: pa.Array, letter: str) -> pa.Array:
    """Whole numbers are ids without their letter."""
    # pandas holds whole numbers with gaps as floats.
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_nan(column), None, column)
        with suppress(pa.ArrowInvalid):
            column = column.cast(pa.int64())
    text = column.cast(pa.string())
    text.validate(full=True)
    if pa.types.is_integer(column.type):
        text = pc.binary_join_element_wise(letter, pc.if_else(pc.equal(column, 0), None, text), "")
    return text.fill_null("")


def _serialized(batch: pa.RecordBatch) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema) as writer:
        writer.write_batch(batch)
    return bytes(sink.getvalue())
