"""Time the learned rankers, and compare all rankers on the test split.

python benchmarks/learned.py DATA_FOLDER WORK_FOLDER             after run.py has built the stores there
python benchmarks/learned.py DATA_FOLDER WORK_FOLDER --quality   the tables of results; trains every model
"""

import sys
from pathlib import Path

from measuring import report, time_calls

from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.evaluation.splits import sizes
from propsuggest.core.progress import silent
from propsuggest.core.rankers.discovery import discover
from propsuggest.core.rankers.fitted import fit
from propsuggest.core.rankers.registry import built_in
from propsuggest.store import Store, build_store, open_store

SMALL_DUMPS = ("2015-head.json.gz", "2019-edited-items.json.bz2", "kgtk-castles.tsv.gz")
MEASURES = {"reconstruction": ("recall@7", "reconstruction@7"), "leave-one-out": ("hit@1", "mean_rank")}


def timings(name: str, store: Store) -> None:
    """ranking.py times the training and the suggestions of `neural`."""
    corpus = store.corpus
    discover(corpus)
    report("Discover classifiers", "Python", name, time_calls(discover, [corpus] * 3))
    report(
        "Fit `factorization`",
        "Python",
        name,
        time_calls(lambda c: fit(c, corpus), store.choose("factorization")),
    )


def quality(name: str, store: Store) -> None:
    sample = store.corpus.sample
    items = min(3000, sizes(store.experiments.protocol(Settings()))[1], len(sample) // 4)
    rankers = built_in() + ["neural,discovered=false"] * (sample.plain < len(sample.terms))
    runs = [
        store.experiments.run(store.choose(rankers), Settings(protocol, items), silent)
        for protocol in MEASURES
    ]
    print(f"\n{name}, {items:,} test items\n")
    print("| Ranker | recall@7 | reconstruction@7 | hit@1 | mean rank |\n|---|--:|--:|--:|--:|")
    for ranker in rankers:
        figures = (run.figure(ranker, measure) for run in runs for measure in MEASURES[run.kind])
        print("| `{}` | {:.3f} | {:.3f} | {:.3f} | {:.1f} |".format(ranker, *figures), flush=True)


def main(data: Path, work: Path) -> None:
    if "--quality" not in sys.argv:
        for name in ("statements", "sets", "large"):
            timings(name, open_store(work / f"{name}.db"))
        return
    for name in ("statements", "sets"):
        quality(name, open_store(work / f"{name}.db"))
    for name in SMALL_DUMPS:
        build_store([data / "wikidata" / "dumps" / name], work / "small.db", force=True)
        quality(name, open_store(work / "small.db"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
