import gzip
import io
import json
import random
import subprocess
import sys
import time

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from building import derived, dump, entities, random_items, rows, table, triples, write

from propsuggest.core.errors import InputError
from propsuggest.store.ingest.pipeline import build
from propsuggest.store.readers import entities as entity_reader
from propsuggest.store.readers import parquet

ITEMS = random_items(40)
DUMP = dump(entities(ITEMS))


def interrupt(source, store, after=3, **options):
    updates = iter(range(after - 1))

    def progress(update):
        if next(updates, None) is None:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build(source, store, progress=progress, wikidata=False, **options)


def as_parquet(items):
    sink = io.BytesIO()
    pq.write_table(pa.table(list(zip(*rows(items), strict=True)), ["item", "property", "value"]), sink, 50)
    return sink.getvalue()


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (gzip.compress(DUMP.encode()), {}),
        (DUMP, {"limit": 30}),
        (triples(ITEMS), {}),
        ("Title\n" + table(random_items(400)), {}),
        (as_parquet(ITEMS), {}),
        ("P1 P2 P3 P4 P5 P6 P7 P8 P9\nP31=Q5 P2\n" * 500, {}),
    ],
    ids=["json", "limit", "triples", "table", "parquet", "sets"],
)
def test_an_interrupted_build_carries_on(tmp_path, store, small_blocks, monkeypatch, content, options):
    monkeypatch.setattr(parquet, "BLOCK_ROWS", 30)
    source, temporary = write(tmp_path / "source", content), tmp_path / "temporary"
    unbroken = build(source, tmp_path / "unbroken.db", wikidata=False, **options)
    interrupt(source, store, temp_dir=temporary, **options)
    resumed = build(source, store, wikidata=False, temp_dir=temporary, **options)
    assert min(resumed.resumed, resumed.parsed) > 0
    assert (resumed.sizes, resumed.skipped) == (unbroken.sizes, unbroken.skipped)
    assert derived(store) == derived(tmp_path / "unbroken.db")
    assert {path.name for path in tmp_path.rglob("*")} == {"source", "store.db", "unbroken.db", "temporary"}


def test_nothing_is_parsed_twice(tmp_path, store, small_blocks, monkeypatch):
    seen, terms = [], entity_reader._terms
    monkeypatch.setattr(entity_reader, "_terms", lambda entity: seen.append(entity.id) or terms(entity))
    source = write(tmp_path / "source", DUMP)
    interrupt(source, store)
    interrupt(source, store)
    before = len(seen)
    summary = build(source, store, wikidata=False)
    assert seen == list(ITEMS)
    assert (summary.resumed, summary.parsed) == (before, len(ITEMS) - before)


@pytest.mark.parametrize("change", ["source", "classifiers", "language", "limit", "temp_dir", "shard"])
def test_a_change_starts_afresh(tmp_path, store, small_blocks, change):
    source = write(tmp_path / "source", DUMP)
    interrupt(source, store, temp_dir=tmp_path / "first")
    options = {"classifiers": ["P17"], "language": "de", "limit": 39, "temp_dir": tmp_path / "second"}
    if change == "source":
        write(source, DUMP.replace("P17", "P18"))
    if change == "shard":
        next(tmp_path.rglob("items-*")).unlink()
    options = {"temp_dir": tmp_path / "first"} | {key: options[key] for key in options if key == change}
    assert build(source, store, wikidata=False, **options).resumed == 0
    assert not list(tmp_path.rglob("*.parquet"))


def test_standard_input_does_not_resume(tmp_path, store, small_blocks, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(DUMP.encode())))
    interrupt("-", store)
    assert list(tmp_path.iterdir()) == []


def test_allowing_a_cut_keeps_what_was_read(tmp_path, store, small_blocks):
    source = write(tmp_path / "source", gzip.compress(DUMP.encode(), 0)[:-100])
    with pytest.raises(InputError, match="--allow-partial"):
        build(source, store)
    summary = build(source, store, allow_partial=True, wikidata=False)
    assert (summary.items, summary.resumed, summary.parsed) == (39, 39, 0)


def test_lines_that_were_skipped_are_not_forgiven_later(tmp_path, store, small_blocks):
    source = write(tmp_path / "source", DUMP.replace("},\n", "},\noops\n", 1))
    interrupt(source, store, skip_broken=True)
    with pytest.raises(InputError, match="line 3"):
        build(source, store)


KILLABLE = """
import json, sys
from propsuggest.store.ingest import pipeline, staging
from propsuggest.store.sources import blocks
blocks.BLOCK_BYTES, staging.CHECKPOINT_SECONDS = 20_000, 0
report = lambda update: print(update.stage, flush=True)
summary = pipeline.build(*sys.argv[1:], force=True, wikidata=False, sample=100, progress=report)
print(json.dumps([summary.resumed, summary.parsed]))
"""


def test_killed_at_ten_random_moments(tmp_path, store):
    source = write(tmp_path / "source", gzip.compress(dump(entities(random_items(1000))).encode()))
    build(source, tmp_path / "unbroken.db", wikidata=False, sample=100)
    build(write(tmp_path / "old", dump()), store, wikidata=False)
    old, draw = store.read_bytes(), random.Random(0)
    command = [sys.executable, "-c", KILLABLE, source, store]
    for kill in range(10):
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            # The first kills fall in the reading, and the last ones in the counting.
            for line in process.stdout:
                if line.startswith("Grouping") or (kill < 7 and draw.random() < 0.5):
                    break
            time.sleep(draw.random() * 0.005)
            process.kill()
        assert store.read_bytes() == old or derived(store) == derived(tmp_path / "unbroken.db")
    last = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()[-1]
    assert sum(json.loads(last)) == 1000
    assert store.read_bytes() != old
    assert derived(store) == derived(tmp_path / "unbroken.db")
    assert not (tmp_path / "store.db.building").exists()
