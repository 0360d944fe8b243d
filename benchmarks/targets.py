"""Accuracy and time of the rankers that complete statements.

    python benchmarks/targets.py DATA_FOLDER WORK_FOLDER [CASE...]

The cases are items, monuments, wd50k-qualifiers, codex-s, codex-m, wd50k and large; all but the last run by
default. Stores and their models stay in WORK_FOLDER for the next run.

For values, each triple of a benchmark's validation file is asked as `--item` would ask it. The other objects
that the validation file gives for its subject and property are filtered out. The test files, which published
figures filter by too, are not among the data, so these figures are a little lower than such ones.
"""

import gzip
import random
import sys
import time
import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np

from propsuggest.core.errors import Notice, UsageError
from propsuggest.core.terms import MAX_PROPERTY, make_term, property_of
from propsuggest.store import Store, build_store, open_store

DEPTH = 100
TIMED = 500
LARGE_ITEMS, LARGE_VALUES = 250_000, 3_000_000


def store_of(source: Path, path: Path) -> Store:
    if not path.exists():
        build_store(source, path, wikidata=True)
    return open_store(path)


def evaluate(name: str, store: Store, targets: tuple[str, ...]) -> None:
    for target in targets:
        run = store.evaluate(target=target)
        usual, ours = (run.figure(system, "hit@1") for system in ("frequency", "context"))
        cost = run.systems["context"].details
        print(
            f"{name}, {target}, {run.size:,} items: hit@1 {usual:.3f} → {ours:.3f} "
            f"({1 - (1 - ours) / (1 - usual):.0%} fewer misses); "
            f"mrr {run.figure('frequency', 'mrr'):.3f} → {run.figure('context', 'mrr'):.3f}; "
            f"{cost['fit_seconds']:.0f} s to fit, {cost['query_ms']:.2f} ms a query"
        )


def time_values(store: Store) -> str:
    """CPU time, through the whole API but for looking the item up."""
    started = time.process_time()
    store.complete("value", "P31")
    ready, sample, draw = time.process_time() - started, store.corpus.sample, random.Random(0)
    items = [store.item(int(number)) for number in draw.sample(sample.ids.tolist(), TIMED)]
    asked = [(property_of(draw.choice([t for t in i.terms if t > MAX_PROPERTY])), i) for i in items]
    started = time.process_time()
    for prop, item in asked:
        store.complete("value", prop, item)
    return f"{ready:.0f} s to fit or restore, {1000 * (time.process_time() - started) / TIMED:.2f} ms a query"


def link_prediction(name: str, store: Store, validation: Path) -> None:
    with gzip.open(validation, "rt") as file:
        triples = [[int(cell[1:]) for cell in line.replace(",", " ").split()[:3]] for line in file]
    objects = defaultdict(set)
    for subject, prop, value in triples:
        objects[subject, prop].add(value)
    cost, completions = time_values(store), store.completions
    for choice in completions.choose("value", ("frequency", "context")):
        ranker, reciprocals, known = completions.ranker(choice), [], 0
        for subject, prop, value in triples:
            try:
                question = completions.question("value", prop, item=subject)
            except UsageError:
                question = completions.question("value", prop)
            if make_term(prop, value) in question.item:
                known += 1
                continue
            others = objects[subject, prop] - {value}
            listed = [n for n, _ in ranker.best(question, DEPTH + len(others)) if n not in others]
            reciprocals.append(1 / (listed.index(value) + 1) if value in listed else 0)
        repeated = f" ({sum(reciprocals) / len(triples):.3f} with the {known} that training has as misses)"
        print(f"{name}, {choice.name}: filtered MRR {np.mean(reciprocals):.3f}{repeated * bool(known)}")
    print(f"{name}, context: {cost}")


def write_large(path: Path) -> None:
    """Synthetic: long-tailed values of 300 properties, many of which are sampled items themselves."""
    rng = np.random.default_rng(0)
    items = rng.integers(1, LARGE_ITEMS + 1, LARGE_VALUES)
    props = (300 ** rng.random(LARGE_VALUES)).astype(int)
    values = (np.where(props % 3, 3e9, 300) ** rng.random(LARGE_VALUES)).astype(int) + items % 7
    rows = zip(items.tolist(), (props + 30).tolist(), values.tolist(), strict=True)
    path.write_text("".join(f"Q{item}\tP{prop}\tQ{value}\n" for item, prop, value in rows))


def main(data: str, work: str, *cases: str) -> None:
    warnings.simplefilter("ignore", Notice)
    wikidata, folder = Path(data) / "wikidata", Path(work)
    folder.mkdir(parents=True, exist_ok=True)
    for case in cases or ("items", "monuments", "wd50k-qualifiers", "codex-s", "codex-m", "wd50k"):
        name = case.removesuffix("-qualifiers")
        path, benchmark = folder / f"{name}.db", wikidata / "benchmarks" / name
        if case in ("items", "monuments"):
            store = store_of(wikidata / "entities" / f"{case}.json.gz", path)
            evaluate(case, store, ("qualifier", "reference", "unit", "value"))
        elif case == "large":
            write_large(folder / "large.tsv")
            store = store_of(folder / "large.tsv", path)
            print(f"synthetic, {store.summary.values:,} distinct values: {time_values(store)}")
        elif case != name:
            evaluate(name, store_of(benchmark / "train.txt.gz", path), ("qualifier",))
        else:
            link_prediction(case, store_of(benchmark / "train.txt.gz", path), benchmark / "valid.txt.gz")


if __name__ == "__main__":
    main(*sys.argv[1:])
