"""Seeded inputs for the benchmarks: synthetic tables of Wikidata's shape, and real entities repeated.

python benchmarks/generated.py SHAPE STORE     builds a store of one of the SHAPES
"""

import bz2
import gzip
import itertools
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from propsuggest.store.ingest.naming import bundled_labels
from propsuggest.store.ingest.pipeline import build
from propsuggest.store.sources.streams import read_lines

CHUNK = 200_000
FAMILIES, FAMILY_PROPERTIES, COMMON_SETS = 400, 96, 20_000


@dataclass(frozen=True)
class Shape:
    items: int
    properties: int
    classes: int
    rare_sets: int
    """Items with a set drawn for them alone. The others share COMMON_SETS sets."""
    mean_size: float
    rare_size: float


SHAPES = {
    "small": Shape(300_000, 3_000, 5_000, 60_000, 8, 12),
    "wikidata": Shape(6_000_000, 14_000, 120_000, 2_500_000, 10, 14),
    "paper": Shape(18_700_000, 1_771, 60_000, 2_500_000, 4.13, 11),
    "quarter": Shape(30_500_000, 14_000, 250_000, 2_600_000, 10, 16),
    "full": Shape(122_000_000, 14_000, 1_000_000, 10_400_000, 10, 16),
}


class Corpus:
    """Classes are long-tailed, and fall into families whose items draw on the same properties."""

    def __init__(self, shape: Shape, seed: int = 0) -> None:
        self.shape, self.random = shape, np.random.default_rng(seed)
        bundled = {int(name[1:]): texts for name, texts in bundled_labels().items() if name[0] == "P"}
        ids = [31, *sorted(bundled.keys() - {31, 279}), *range(max(bundled) + 1, max(bundled) + 20_000)]
        self.properties = ids[: shape.properties]
        self.unlabelled = [prop for prop in self.properties if prop not in bundled]
        self.is_valued = np.array([bundled.get(p, [""])[-1] == "wikibase-item" for p in self.properties])
        self.classes = np.concatenate([[5], 1000 + 97 * self.random.permutation(shape.classes - 1)])
        self.families = 1 + self._long_tail(shape.properties - 1, (FAMILIES, FAMILY_PROPERTIES))

    def _long_tail(self, count: int, size: int | tuple[int, ...]) -> np.ndarray:
        """Zipf's law over 0 to count - 1."""
        return ((count + 1) ** self.random.random(size)).astype(np.int64) - 1

    def _sets(self, classes: np.ndarray, mean_size: float) -> sparse.csr_array:
        """Rows of positions in `properties`, each beginning with P31's."""
        count = len(classes)
        chances = 1 / (np.arange(FAMILY_PROPERTIES, dtype=np.float32) + 2)
        zeal = self.random.lognormal(0, 0.5, (count, 1)).astype(np.float32)
        expected = [np.minimum(zeal[:500] * chances * n, 1).sum(axis=1).mean() for n in np.arange(200) / 10]
        scale = np.interp(mean_size - 1.25, expected, np.arange(200) / 10)
        drawn = self.random.random((count, FAMILY_PROPERTIES), np.float32) < zeal * chances * scale
        rows, places = np.nonzero(drawn)
        strays = self.random.integers(count, size=count // 4)
        columns = [
            np.zeros(count, np.int64),
            self.families[classes[rows] % FAMILIES, places],
            self.random.integers(1, self.shape.properties, len(strays)),
        ]
        rows = np.concatenate([np.arange(count), rows, strays])
        cells = np.ones(len(rows), bool), (rows, np.concatenate(columns))
        return sparse.coo_array(cells, (count, self.shape.properties)).tocsr()

    def write_statements(self, path: Path) -> int:
        """A statement table in zstd. Returns its number of rows."""
        shape, rows = self.shape, 0
        share = shape.rare_sets / shape.items
        common_classes = self._long_tail(min(shape.classes, COMMON_SETS), COMMON_SETS)
        common = self._sets(common_classes, 1.1 * (shape.mean_size - share * shape.rare_size) / (1 - share))
        middles = pa.array([f"\tP{prop}\t" for prop in self.properties])
        unused = iter(self.random.permutation(shape.classes))
        with pa.output_stream(str(path), compression="zstd") as file:
            file.write(b"item\tproperty\tvalue\n")
            for start in range(0, shape.items, CHUNK):
                count = min(CHUNK, shape.items - start)
                classes = self._long_tail(shape.classes, round(count * share))
                fresh = list(itertools.islice(unused, shape.classes * count // shape.items + 1))
                classes[: len(fresh)] = fresh
                # Past the very first ranks, so that no single set decides the mean size.
                picks = self._long_tail(COMMON_SETS // 100, count - len(classes)) * 100
                picks += self.random.integers(100, size=len(picks))
                sets = sparse.vstack([self._sets(classes, shape.rare_size * 1.1), common[picks]], "csr")
                classes = np.concatenate([classes, common_classes[picks]])
                order = self.random.permutation(count)
                sets = sets[order]
                file.write(self._lines(start + 1, sets, classes[order], middles))
                rows += sets.nnz
        return rows

    def _lines(self, first: int, sets: sparse.csr_array, classes: np.ndarray, middles: pa.Array) -> pa.Buffer:
        valued = self.is_valued[sets.indices]
        values = np.zeros(sets.nnz, np.int64)
        values[valued] = 1 + self._long_tail(self.shape.items, int(valued.sum()))
        values[sets.indptr[:-1]] = self.classes[classes]
        ends = pc.binary_join_element_wise("Q", pa.array(values[valued]).cast(pa.string()), "\n", "")
        ends = pa.concat_arrays([pa.array(["\n"]), ends]).take(np.cumsum(valued) * valued)
        items = pc.binary_join_element_wise(
            "Q", pa.array(first + np.arange(len(classes))).cast(pa.string()), ""
        )
        owners = np.repeat(np.arange(len(classes)), np.diff(sets.indptr))
        lines = pc.binary_join_element_wise(items.take(owners), middles.take(sets.indices), ends, "")
        return lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()]

    def write_labels(self, path: Path) -> None:
        """Made-up names, from the words of real ones."""
        words = sorted(
            {w for texts in bundled_labels().values() for w in (texts[0] or "").split() if w.isalpha()}
        )
        ids = [*(f"P{prop}" for prop in self.unlabelled), *(f"Q{number}" for number in self.classes[1:])]
        picks = self.random.integers(len(words), size=(len(ids), 3)).tolist()
        with path.open("w", encoding="utf-8") as file:
            file.write("id,label,description\n")
            for name, (a, b, c) in zip(ids, picks, strict=True):
                file.write(f"{name},{words[a]} {words[b]},synthetic kind of {words[c]}\n")


def write_table(shape: Shape, folder: Path) -> tuple[Path, Path]:
    """The paths of a statement table and its labels."""
    statements, labels = folder / "statements.tsv.zst", folder / "labels.csv"
    corpus = Corpus(shape)
    corpus.write_labels(labels)
    corpus.write_statements(statements)
    return statements, labels


def generate_store(shape: Shape, store: Path) -> None:
    with tempfile.TemporaryDirectory(dir=store.parent) as folder:
        statements, labels = write_table(shape, Path(folder))
        build(statements, store, labels=labels, force=True, synthetic=True, wikidata=True)


def real_items(data: Path) -> list[dict]:
    names = ("2015-head.json.gz", "2019-head.json.bz2", "2019-edited-items.json.bz2")
    lines = (line.rstrip(",\n") for name in names for line in read_lines(data / "wikidata" / "dumps" / name))
    entities = (msgspec.json.decode(line) for line in lines if line.startswith("{"))
    return [entity for entity in entities if entity["id"].startswith("Q") and entity.get("claims")]


def shrunk(item: dict) -> dict:
    """The item's English texts, and as many of its statements as fit in 2 KB."""
    small = {"type": "item", "id": item["id"], "claims": {}}
    for key in ("labels", "descriptions"):
        small[key] = {code: text for code, text in (item.get(key) or {}).items() if code == "en"}
    for prop, statements in item["claims"].items():
        if len(msgspec.json.encode([small, statements[0]])) < 2000:
            small["claims"][prop] = statements[:1]
    return small


def write_dump(items: list[dict], size: int, path: Path) -> None:
    """The items over and over under new ids, to this many unpacked bytes, as one gzip or bzip2 stream."""
    bodies = [msgspec.json.encode({k: v for k, v in item.items() if k != "id"})[1:] for item in items]
    with gzip.open(path, "wb", 6) if path.suffix == ".gz" else bz2.open(path, "wb") as file:
        for number, body in enumerate(itertools.cycle(bodies), 1):
            size -= file.write(b'%b\n{"id":"Q%d",%b' % (b"," if number > 1 else b"[", number, body))
            if size <= 0:
                break
        file.write(b"\n]\n")


if __name__ == "__main__":
    generate_store(SHAPES[sys.argv[1]], Path(sys.argv[2]).absolute())
