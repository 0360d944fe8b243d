"""Parsed blocks become immutable Parquet shards. A shard counts once a checkpoint names it."""

import os
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from propsuggest.store.ingest.workspace import Checkpoint, Workspace
from propsuggest.store.readers.parsed import SCHEMAS

CHECKPOINT_SECONDS = 15.0
SHARD_BYTES = 96 << 20
GIVEN = 1 << 48


class Staging:
    def __init__(self, workspace: Workspace, checkpoint: Checkpoint) -> None:
        self._workspace = workspace
        self._checkpoint = checkpoint
        self._held: dict[str, list[pa.Table]] = defaultdict(list)
        self._bytes = 0
        self._started = self._saved_at = time.monotonic()

    def add(self, name: str, table: pa.Table, given: bool = False) -> None:
        """Rows get their position in the input, by which a later entity replaces an earlier.

        Labels that the user has `given` as such are placed after any dump's.
        """
        before = self._checkpoint.rows.get(name, 0)
        self._held[name].append(with_positions(table, before + given * GIVEN))
        self._checkpoint.rows[name] = before + len(table)
        self._bytes += table.nbytes

    @property
    def is_due(self) -> bool:
        """Every second at first, and less often as the build goes on, so that a long one has few shards."""
        interval = min(1 + (self._saved_at - self._started) / 4, CHECKPOINT_SECONDS)
        return self._bytes > SHARD_BYTES or time.monotonic() - self._saved_at >= interval

    def save(self) -> None:
        for name, schema in SCHEMAS.items():
            tables = self._held.pop(name, None) or [with_positions(schema.empty_table(), 0)]
            write_shard(pa.concat_tables(tables), _shard(self._workspace, name, self._checkpoint.shards))
        self._checkpoint.shards += 1
        self._workspace.save(self._checkpoint)
        self._bytes, self._saved_at = 0, time.monotonic()


def shard_paths(workspace: Workspace, checkpoint: Checkpoint, name: str) -> list[Path]:
    return [_shard(workspace, name, number) for number in range(checkpoint.shards)]


def write_shard(table: pa.Table, path: Path) -> None:
    numbers = [column.name for column in table.schema if column.type == pa.int64()]
    with path.open("wb") as file:
        pq.write_table(
            table,
            file,
            row_group_size=1 << 17,
            compression="zstd",
            use_dictionary=False,
            write_statistics=False,
            column_encoding=dict.fromkeys(numbers, "DELTA_BINARY_PACKED"),
        )
        file.flush()
        os.fsync(file.fileno())


def _shard(workspace: Workspace, name: str, number: int) -> Path:
    return workspace.shards / f"{name}-{number:06}.parquet"


def with_positions(table: pa.Table, first: int) -> pa.Table:
    return table.append_column("position", [np.arange(first, first + len(table), dtype=np.int64)])
