"""DuckDB over the shards: offline, within the memory allowed, spilling to the workspace."""

import glob
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from string import Template

import duckdb
import numpy as np
import pyarrow as pa

from propsuggest.core.arrays import Array, Ints

BATCH_ROWS = 1 << 16
GROUP_BYTES = 80


class Engine:
    def __init__(self, scratch: Path, memory: int, threads: int) -> None:
        self.scratch = scratch
        self.memory = memory
        self._shards: dict[str, Sequence[Path]] = {}
        self._connection = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                # The rest is for NumPy, SciPy and SQLite.
                "memory_limit": f"{memory // 2}B",
                "temp_directory": str(scratch / "spill"),
                "threads": threads,
            }
        )
        # Each join has its small side on the right, and the planner's guesses about shards are poor.
        self.run("SET enable_progress_bar = false; SET disabled_optimizers = 'build_side_probe_side'")

    def close(self) -> None:
        self._connection.close()

    def attach(self, view: str, shards: Sequence[Path]) -> None:
        self._shards[view] = shards
        paths = [glob.escape(str(path)) for path in shards]
        self._connection.read_parquet(paths, hive_partitioning=False).create_view(view)

    def extend(self, view: str, shards: Sequence[Path]) -> None:
        self.attach(view, [*self._shards[view], *shards])

    def run(self, query: str, **numbers: int) -> duckdb.DuckDBPyRelation:
        """`query` is SQL, or the name of a file in the sql folder. `numbers` fill in its `$names`."""
        return self._connection.sql(_text(query, numbers))

    def number(self, query: str, **numbers: int) -> int:
        return int(self.run(query, **numbers).fetchall()[0][0] or 0)

    def batches(self, query: str, **numbers: int) -> Iterator[pa.RecordBatch]:
        """The result in pieces, on a cursor of its own so that other queries can run meanwhile."""
        with self._connection.cursor() as cursor:
            yield from cursor.sql(_text(query, numbers)).to_arrow_reader(BATCH_ROWS)

    def slices(self, groups: int, size: int = 0) -> int:
        """In how many slices to make this many groups, with keys of this size in all.

        DuckDB can spill a GROUP BY, but is then several times slower, and with long keys runs out of memory.
        """
        return 1 + (groups * GROUP_BYTES + 2 * size) * 4 // self.memory

    def ranges(self, groups: Ints, sizes: Ints | int = 0) -> Iterator[tuple[int, int]]:
        """The same for work that must stay in order: ranges of positions in these arrays."""
        before = np.cumulative_sum(groups * GROUP_BYTES + 2 * sizes, include_initial=True)[:-1]
        starts = np.flatnonzero(np.diff(before * 4 // self.memory, prepend=-1))
        return pairwise([*starts.tolist(), len(groups)])

    def append(self, table: str, **columns: Array) -> None:
        """Add rows, making the table if it is new."""
        self._connection.register("new_rows", columns)
        self.run(
            f"CREATE TABLE IF NOT EXISTS {table} AS FROM new_rows LIMIT 0; INSERT INTO {table} FROM new_rows"
        )
        self._connection.unregister("new_rows")


def _text(query: str, numbers: dict[str, int]) -> str:
    if query.endswith(".sql"):
        query = files(__package__).joinpath("sql", query).read_text("utf-8")
    return Template(query).substitute(numbers)
