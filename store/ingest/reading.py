"""Reads the sources into shards, from the last checkpoint on."""

import os
from contextlib import closing
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from propsuggest.core.errors import InputError
from propsuggest.core.progress import Progress, Update
from propsuggest.core.text import counted
from propsuggest.store.ingest.claims import Thinning
from propsuggest.store.ingest.limit import Limit
from propsuggest.store.ingest.options import BuildOptions
from propsuggest.store.ingest.staging import Staging, shard_paths
from propsuggest.store.ingest.workers import Workers
from propsuggest.store.ingest.workspace import Checkpoint, Workspace
from propsuggest.store.readers.detect import detect
from propsuggest.store.readers.formats import InputFormat
from propsuggest.store.readers.parsed import Parsed
from propsuggest.store.sources.blocks import TimedOutError
from propsuggest.store.sources.streams import CutOffError, Stream, not_utf8, open_source

MAX_NOTES = 20
SORTED_SHARE = 0.9
"""With this share of its keys sorted, a source has no order. Editors sort only small items, by chance."""


class Reading:
    """Label sources come first, so that a fault in one shows before the long wait and not after."""

    def __init__(
        self, options: BuildOptions, workspace: Workspace, state: Checkpoint, progress: Progress
    ) -> None:
        self._options, self._workspace, self._state, self._progress = options, workspace, state, progress
        self._staging, self._thinning = Staging(workspace, state), Thinning(options.sample)
        self._workers = Workers(options.cores, workspace.scratch)
        self._sources = [*options.labels, *options.sources]
        several_files = len(options.sources) > 1 and all(map(os.path.isfile, options.sources))
        self._ends = list(accumulate(map(os.path.getsize, options.sources))) if several_files else []
        self._limit = Limit(options.limit) if options.limit else None
        if self._limit:
            for items, nodes in zip(
                *(shard_paths(workspace, state, n) for n in ("items", "nodes")), strict=True
            ):
                self._limit.rows_within(_columns(items, "item", "members"), _columns(nodes, "item"))

    def run(self) -> None:
        state = self._state
        if state.source >= len(self._sources):
            return
        with closing(self._workers):
            while state.source < len(self._sources):
                stopped = self._read_source(self._sources[state.source])
                state.source = len(self._sources) if stopped else state.source + 1
                state.position, state.line, state.array_open = None, 0, False
                state.labels_before, details = state.rows.get("labels", 0), state.rows.get("details", 0)
                if state.keys and state.sorted_keys >= SORTED_SHARE * state.keys:
                    state.unordered.append((state.details_before, details))
                state.details_before, state.keys, state.sorted_keys = details, 0, 0
        self._staging.save()

    @property
    def _as_labels(self) -> bool:
        return self._state.source < len(self._options.labels)

    def _read_source(self, source: str) -> bool:
        """Returns whether the limit was reached."""
        state = self._state
        with open_source(source, self._options.cores) as stream:
            state.versions[state.source :] = [stream.version]
            try:
                if self._read_blocks(stream):
                    read = "item was" if self._options.limit == 1 else f"{self._options.limit:,} items were"
                    self._mark_partial(f"Only the first {read} read (--limit).")
                    return True
                if state.array_open and (stream.compression or stream.remote):
                    raise CutOffError(f"{stream.name} is cut off: its array is never closed.")
                if state.array_open:
                    self._mark_partial(
                        f"{stream.short_name} is the start of a dump: its array is never closed."
                    )
            except CutOffError as error:
                self._pass_cut(error, stream)
            except UnicodeDecodeError as error:
                raise not_utf8(stream.name) from error
        if self._as_labels and state.rows.get("labels", 0) == state.labels_before:
            languages = ", ".join(self._options.wanted.languages)
            raise InputError(f"{stream.name} holds no labels in {languages}. Check the file and --language.")
        return False

    def _read_blocks(self, stream: Stream) -> bool:
        state = self._state
        form = detect(
            stream, self._options.wanted, self._workspace.scratch, self._as_labels, self._options.longest
        )
        self._check_kind(form, stream.name)
        if form.kind == "labels" and not self._as_labels and len(state.notes) < MAX_NOTES:
            self._note(f"{stream.short_name} was read for its labels alone.")
        if state.position is None:
            state.position, state.line = form.start, form.lines_before
        self._workers.expect(None if self._limit else stream.size)
        stream.on_skip = lambda: self._progress(
            Update("Finding the checkpoint", stream.consumed, stream.size, "bytes")
        )
        for parsed, end in self._workers.parse(form.parse, form.blocks(stream, state.position)):
            self._check_lines(parsed, stream, form)
            if self._stage(parsed, form):
                return True
            state.position, state.line = end, state.line + parsed.lines
            if self._staging.is_due:
                self._staging.save()
            self._report(stream)
        return False

    def _report(self, stream: Stream) -> None:
        """Several files share one bar, so that the time left is that of them all."""
        before = self._state.source - len(self._options.labels)
        if self._ends and before >= 0:
            done = self._ends[before] - (stream.size or 0) + stream.consumed
            self._progress(Update(f"Reading {len(self._ends):,} files", done, self._ends[-1], "bytes"))
        else:
            self._progress(Update(f"Reading {stream.short_name}", stream.consumed, stream.size, "bytes"))

    def _check_kind(self, form: InputFormat, name: str) -> None:
        if self._as_labels or form.kind == "labels":
            return
        if self._state.kind not in (None, form.kind):
            raise InputError(
                f"{name} holds {form.kind}, and an earlier source holds {self._state.kind}. "
                "An item could be counted twice, so build a store from each."
            )
        if form.kind == "rules" and self._limit:
            raise InputError(f"--limit counts items, and {name} holds rules. Leave it out.")
        self._state.kind = form.kind

    def _check_lines(self, parsed: Parsed, stream: Stream, form: InputFormat) -> None:
        if parsed.first_broken is None:
            return
        first = replace(parsed.first_broken, line=self._state.line + parsed.first_broken.line)
        if parsed.cut and parsed.broken == 1:
            raise CutOffError(f"{stream.name} is cut off in the middle of a line.")
        if not self._options.skip_broken:
            sound = self._state.line > form.lines_before or parsed.skipped or any(parsed.tables.values())
            skip = ", or pass over such lines with --skip-broken" if sound else ""
            raise first.error(stream.name, f"Correct that line{skip}.")
        if not self._state.passed_broken:
            self._note(
                f"The first broken line was line {first.line:,} of {stream.short_name}: {first.reason}."
            )
        self._state.passed_broken = True
        parsed.skip("broken lines", parsed.broken)

    def _stage(self, parsed: Parsed, form: InputFormat) -> bool:
        """Returns whether the limit was reached."""
        state, reached = self._state, False
        if (labels := parsed.tables.get("labels")) is not None:
            self._staging.add("labels", labels, given=self._as_labels or form.kind == "labels")
        if (items := parsed.tables.get("items")) is not None and not self._as_labels:
            nodes = parsed.tables.get("nodes")
            if form.kind == "property sets":
                items = items.set_column(0, "item", pc.add(items["item"], state.rows.get("items", 0)))
            within = self._limit.rows_within(items, nodes) if self._limit else len(items)
            reached = within < len(items)
            self._stage_items(items.slice(0, within))
            if nodes:
                kept = pc.or_(pc.equal(nodes["item"], 0), pc.is_in(nodes["item"], items["item"][:within]))
                self._staging.add("nodes", nodes.filter(kept))
            if (details := parsed.tables.get("details")) is not None:
                # Whole entities have a row each. A date of an item beyond the limit is never looked up.
                self._staging.add("details", details if details["history"].null_count else details[:within])
                state.keys, state.sorted_keys = (
                    state.keys + parsed.keys,
                    state.sorted_keys + parsed.sorted_keys,
                )
        if (constraints := parsed.tables.get("constraints")) is not None:
            self._staging.add("constraints", constraints, given=self._as_labels)
        if (pairs := parsed.tables.get("pairs")) is not None:
            self._staging.add("pairs", pairs)
        if parsed.array_open is not None:
            state.array_open = parsed.array_open
        for reason, count in parsed.skipped.items():
            if not self._as_labels or reason == "broken lines":
                state.skipped[reason] = state.skipped.get(reason, 0) + count
        if not self._as_labels:
            if parsed.on_wikidata is not None and state.on_wikidata is not False:
                state.on_wikidata = parsed.on_wikidata
            for note in parsed.notes[: max(MAX_NOTES - len(state.notes), 0)]:
                self._note(note)
        return reached

    def _stage_items(self, items: pa.Table) -> None:
        if (thinned := self._thinning.thinned(items)) is not None:
            items, self._state.thinned_for = thinned, self._options.sample
        self._staging.add("items", items)

    def _pass_cut(self, error: CutOffError, stream: Stream) -> None:
        cause = f"{error} {counted(self._state.line, 'line was', 'lines were')} read."
        if not self._options.allow_partial:
            if self._state.shards:
                self._staging.save()
            step = "Ask for fewer items" if isinstance(error, TimedOutError) else "Fetch it again"
            raise InputError(f"{cause} {step}, or use the part that is there with --allow-partial.")
        self._state.passed_cut = True
        self._mark_partial(cause.replace(stream.name, stream.short_name))

    def _mark_partial(self, cause: str) -> None:
        self._note(cause)
        self._state.partial |= not self._as_labels

    def _note(self, note: str) -> None:
        if note not in self._state.notes:
            self._state.notes.append(note)


def _columns(shard: Path, *names: str) -> pa.Table:
    with shard.open("rb") as file:
        return pq.ParquetFile(file).read(list(names))
