"""The items in what a build reads, a block at a time."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from propsuggest.core.editing.births import dated
from propsuggest.core.errors import InputError
from propsuggest.core.progress import Progress, Update
from propsuggest.core.terms import make_item
from propsuggest.core.text import printable
from propsuggest.store.ingest.workers import Workers
from propsuggest.store.lookup.entities import births_in, items_in, labels_in
from propsuggest.store.lookup.id_lists import looks_like_a_list, read_ids
from propsuggest.store.lookup.items import StoredItem, item_id
from propsuggest.store.readers.detect import detect
from propsuggest.store.readers.formats import InputFormat
from propsuggest.store.readers.parsed import Parsed, Wanted
from propsuggest.store.sources.streams import CutOffError, Stream, not_utf8, open_source
from propsuggest.store.sqlite.parts import StoredParts

_ITEMS_AT_ONCE = 4096
_MOST_NOTES = 10


class Files:
    """Lists of ids are only collected, in `listed`, for the caller to look up."""

    def __init__(self, wanted: Wanted, skip_broken: bool, allow_partial: bool, progress: Progress) -> None:
        self._wanted, self._progress = wanted, progress
        self._skip_broken, self._allow_partial = skip_broken, allow_partial
        self.listed: list[int] = []
        self.notes: list[str] = []
        self._skipped: Counter[str] = Counter()
        self._numbered = self._loose = 0

    def items(self, sources: list[str]) -> Iterator[list[StoredItem]]:
        labelled: list[int] = []
        has_parts = False
        with (
            TemporaryDirectory(prefix="propsuggest-review-") as folder,
            closing(StoredParts(Path(folder, "parts.db"))) as parts,
            closing(Workers(os.cpu_count() or 1, Path(folder))) as workers,
        ):
            for source in sources:
                with open_source(source) as stream:
                    form = self._format(stream, Path(folder))
                    if form is None or (form.kind == "labels" and len(sources) == 1):
                        self.listed += read_ids(stream, self.notes)
                        continue
                    for parsed in self._blocks(stream, form, workers):
                        table = parsed.tables.get("items")
                        if form.kind == "labels":
                            labelled += labels_in(parsed)
                        if table is not None and len(table) and table["whole"][0].as_py():
                            yield self._whole(parsed, form)
                        else:
                            has_parts |= table is not None and len(table) > 0
                            _keep(parsed, parts)
            # Beside a table of statements, `item,itemLabel` gives its labels. Elsewhere it is a list.
            self.listed += [] if has_parts else labelled
            joined = parts.joined()
            while batch := list(islice(joined, _ITEMS_AT_ONCE)):
                yield [_joined(*each) for each in batch]
        if passed := [
            f"{kind}: {count:,}" for kind, count in self._skipped.items() if "property" not in kind
        ]:
            self.notes.append(f"Passed over: {'; '.join(passed)}.")
        if self._loose:
            self.notes.append(
                f"{self._loose:,} statement nodes lie apart from their rank or value, and may have "
                "been missed. Build a store from the source, and review that."
            )

    def _format(self, stream: Stream, scratch: Path) -> InputFormat | None:
        """None for a list of ids."""
        try:
            form = detect(stream, self._wanted, scratch)
        except InputError as error:
            if looks_like_a_list(stream.head()):
                return None
            raise InputError(f"{error} `review` also takes a list of ids, or a query's CSV.") from error
        if form.kind == "rules":
            raise InputError(
                f"{stream.name} holds rules, and no items to review. Give a dump or a list of ids."
            )
        return form

    def _blocks(self, stream: Stream, form: InputFormat, workers: Workers) -> Iterator[Parsed]:
        line, array_open = form.lines_before, False
        workers.expect(stream.size)
        try:
            for parsed, _ in workers.parse(form.parse, form.blocks(stream, form.start)):
                if parsed.cut and parsed.broken == 1:
                    raise CutOffError(f"{stream.name} is cut off in the middle of a line.")
                if parsed.first_broken and not self._skip_broken:
                    first = replace(parsed.first_broken, line=line + parsed.first_broken.line)
                    raise first.error(stream.name, "Correct it, or pass over such lines with --skip-broken.")
                parsed.skip("broken lines", parsed.broken)
                line, self._skipped = line + parsed.lines, self._skipped + parsed.skipped
                array_open = array_open if parsed.array_open is None else parsed.array_open
                if (nodes := parsed.tables.get("nodes")) is not None:
                    self._loose += int(np.count_nonzero(nodes["item"].to_numpy() > 0))
                self.notes += parsed.notes[: max(0, _MOST_NOTES - len(self.notes))]
                self._progress(
                    Update(f"Reviewing {stream.short_name}", stream.consumed, stream.size, "bytes")
                )
                yield parsed
            if array_open and (stream.compression or stream.remote):
                raise CutOffError(f"{stream.name} is cut off: its array is never closed.")
        except CutOffError as error:
            if not self._allow_partial:
                advice = "Fetch it again, or review the part that is there with --allow-partial."
                raise InputError(f"{error} {advice}") from error
            self.notes.append(f"{error} {line:,} lines were read.")
        except UnicodeDecodeError as error:
            raise not_utf8(stream.name) from error

    def _whole(self, parsed: Parsed, form: InputFormat) -> list[StoredItem]:
        items = items_in(parsed)
        if form.kind != "property sets":
            return items
        first, self._numbered = self._numbered + 1, self._numbered + len(items)
        return [
            StoredItem(n, item_id(n, True), item_id(n, True), i.terms) for n, i in enumerate(items, first)
        ]


def _keep(parsed: Parsed, parts: StoredParts) -> None:
    if (table := parsed.tables.get("items")) is not None:
        rows = zip(*(table[name].to_pylist() for name in ("item", "members", "others")), strict=True)
        parts.add((item, members + others, None, None, None) for item, members, others in rows)
    parts.add((item, None, born, None, None) for item, born in births_in(parsed).items())
    parts.add((item, None, None, *label) for item, label in labels_in(parsed).items())


def _joined(number: int, terms: bytes, born: int | None, label: str | None) -> StoredItem:
    item = dated(make_item(np.frombuffer(terms, "<i8").tolist()), born)
    return StoredItem(number, f"Q{number}", printable(label or f"Q{number}"), item)
