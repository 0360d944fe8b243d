"""A build from end to end: sources, shards, counts, the new store, and its rename into place."""

import errno
import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
from msgspec.structs import replace

from propsuggest.core.errors import StoreError
from propsuggest.core.progress import Progress, Update, silent
from propsuggest.store.ingest.deriving import NoItemsError, derive
from propsuggest.store.ingest.engine import Engine
from propsuggest.store.ingest.listing import Listing
from propsuggest.store.ingest.options import BuildOptions, make_wanted, parse_memory
from propsuggest.store.ingest.publish import check_target, publish
from propsuggest.store.ingest.reading import Reading
from propsuggest.store.ingest.resuming import can_resume, starting_point
from propsuggest.store.ingest.staging import shard_paths
from propsuggest.store.ingest.workspace import Workspace, workspace_of
from propsuggest.store.ingest.writer import Writer
from propsuggest.store.readers.parsed import SCHEMAS
from propsuggest.store.sources.streams import Source
from propsuggest.store.sqlite.connection import explained
from propsuggest.store.sqlite.summary import Summary

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def build(
    sources: Source | Iterable[Source],
    store: Source,
    *,
    labels: Source | Iterable[Source] = (),
    force: bool = False,
    progress: Progress = silent,
    language: str = "en",
    classifiers: Sequence[str] = (),
    wikidata: bool | None = None,
    limit: int | None = None,
    sample: int = 250_000,
    allow_partial: bool = False,
    skip_broken: bool = False,
    memory: str = "4GB",
    temp_dir: Source | None = None,
    synthetic: bool = False,
) -> Summary:
    """Count the sources into the store, carrying on from an interrupted build's checkpoint.

    A source is a file, a folder, a URL or "-". The options are those of `propsuggest build`.
    """
    started = time.monotonic()
    target = _absolute(store)
    with _explained(target):
        listing = Listing([target, workspace_of(target)])
        options = BuildOptions(
            sources=listing.sources(sources),
            labels=listing.sources(labels),
            wanted=make_wanted(classifiers, language),
            limit=limit,
            allow_partial=allow_partial,
            skip_broken=skip_broken,
            memory=parse_memory(memory),
            sample=sample,
            classifiers_named=any(name.strip(", ") for name in classifiers),
            notes=listing.notes,
        )
        check_target(target, force)
        with _workspace(target, _absolute(temp_dir) if temp_dir else None) as workspace:
            state = starting_point(options, workspace)
            workspace.clear_scratch()
            workspace.scratch.mkdir(parents=True)
            resumed = state.rows.get("items", 0)
            Reading(options, workspace, state, progress).run()
            with (
                explained(target),
                closing(Engine(workspace.scratch, options.memory, options.cores)) as engine,
                closing(Writer(workspace.new_store)) as writer,
            ):
                for name in SCHEMAS:
                    engine.attach(f"staged_{name}", shard_paths(workspace, state, name))
                summary = replace(
                    derive(engine, writer, options, state, wikidata, progress),
                    synthetic=synthetic,
                    parsed=state.rows.get("items", 0) - resumed,
                    resumed=resumed,
                    seconds=round(time.monotonic() - started, 1),
                )
                writer.finish(summary)
            progress(Update("Saving the store"))
            publish(workspace.new_store, target, force)
    return summary


def _absolute(path: Source) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (Path's raises on ~notes.db)


@contextmanager
def _workspace(store: Path, temp_dir: Path | None) -> Iterator[Workspace]:
    """It outlives a failure only if running the command again can use it."""
    workspace = Workspace(store, temp_dir)
    keep = False
    try:
        yield workspace
    except BaseException as error:
        keep = not isinstance(error, NoItemsError) and can_resume(workspace.load())
        raise
    finally:
        workspace.close(keep)


@contextmanager
def _explained(store: Path) -> Iterator[None]:
    """Failures of the disk and the memory, as a cause and a next step."""
    again = "then run the command again to carry on"
    try:
        yield
    except (duckdb.OperationalError, duckdb.InterruptException, MemoryError, OSError, RuntimeError) as error:
        # What DuckDB meets while it streams a result arrives as Arrow's OSError, so only the text tells.
        cause = str(error).partition("\n")[0]
        if re.search("INTERRUPT|Query interrupted", cause):
            raise KeyboardInterrupt from error
        if isinstance(error, RuntimeError):
            raise
        if getattr(error, "errno", None) in _FULL or re.search("No space|too large|failed to offload", cause):
            message = f"The disk is full. Free some space, {again}; or use --temp-dir on another disk."
        elif isinstance(error, MemoryError) or "Out of Memory" in cause:
            message = f"The build ran out of memory. Close other programs or change --memory, {again}."
        else:
            message = f"Cannot build {store}: {cause}. Check the folders and your rights to them."
        raise StoreError(message) from error
