"""How well `next` and `neural` predict what editors really added, how well calibrated, and how fast.

python benchmarks/histories.py DATA_FOLDER WORK_FOLDER [--split validation] [--only items growth]

Every model is trained anew. Choose settings on the validation split alone, which leaves out `varied`.
"""

import argparse
from pathlib import Path
from time import process_time

import numpy as np

from propsuggest.core.corpus import Corpus
from propsuggest.core.evaluation.calibration import BANDS, calibration_error
from propsuggest.core.evaluation.protocols.later import Later
from propsuggest.core.evaluation.settings import SPLITS, Settings
from propsuggest.core.evaluation.splits import in_split
from propsuggest.core.progress import Progress, silent
from propsuggest.core.rankers.choice import Choice, choose
from propsuggest.core.rankers.fitted import Fitted, fit
from propsuggest.store import Store, build_store, open_store

CORPORA = {
    "monuments": "entities/monuments.json.gz",
    "items": "entities/items.json.gz",
    "2015-head": "dumps/2015-head.json.gz",
    "2019-edited-items": "dumps/2019-edited-items.json.bz2",
}
RANKERS = ["WD", "WD_context", "SchemaTree", "factorization", "neural", "next"]


def built(source: Path, work: Path) -> Store:
    path = work / f"histories-{source.name.partition('.')[0]}.db"
    build_store([source], path, force=True)
    return open_store(path)


def table(title: str, columns: list[str], rows: dict[str, list[str]]) -> None:
    print(f"\n{title}\n\n| Ranker | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for ranker, cells in rows.items():
        print(f"| `{ranker}` | {' | '.join(cells)} |", flush=True)


def history(name: str, store: Store, split: str, rankers: list[str]) -> None:
    seconds: dict[str, float] = {}

    def timed(choice: Choice, corpus: Corpus, seed: int, progress: Progress) -> Fitted:
        started = process_time()
        fitted = fit(choice, corpus, seed, progress)
        seconds[choice.name] = process_time() - started
        return fitted

    run = store.experiments.prepare(Settings("history", split=split)).run(choose(rankers), timed, silent)
    rows = {}
    for ranker, system in run.systems.items():
        errors = [
            f"{calibration_error(band):.3f}" for band in np.array(system.details.get("reliability", []))
        ]
        rows[ranker] = [
            *(f"{run.figure(ranker, measure):.3f}" for measure in run.headline),
            *(errors or [""] * len(BANDS)),
            f"{seconds[ranker]:.1f} s",
            f"{system.details['query_ms']:.2f} ms",
        ]
    columns = [*run.headline, *(f"error, {band}" for band in BANDS), "training (CPU)", "answer"]
    table(f"{name}, {run.size:,} {split} items", columns, rows)


def growth(folder: Path, work: Path, split: str, rankers: list[str]) -> None:
    """The rankers learn from `background` alone, which has none of the items that they are asked about."""
    background = built(folder / "background.json.gz", work).corpus
    fitted = [fit(choice, background) for choice in choose(rankers)]
    for name in ("repairs", "varied") if split == "test" else ("repairs",):
        earlier, later = (
            built(folder / f"{name}-{date}.tsv.gz", work).corpus for date in ("earlier", "later")
        )
        protocol = Later(earlier, Settings("later", split=split), later)
        asked = earlier.sample.select(in_split(protocol) if name == "repairs" else protocol.eligible)
        cases = [protocol.case(*pair) for pair in zip(asked.ids.tolist(), asked, strict=True)]
        parts = {ranker.choice.name: protocol.run(ranker, cases).parts for ranker in fitted}
        rows = {ranker: [f"{each[m].mean():.3f}" for m in Later.headline] for ranker, each in parts.items()}
        table(f"{name}, {len(cases):,} items", Later.headline, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--split", choices=SPLITS, default="test")
    parser.add_argument("--only", nargs="+", choices=[*CORPORA, "growth"], default=[*CORPORA, "growth"])
    parser.add_argument("--rankers", nargs="+", default=RANKERS)
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    for name in given.only:
        if name == "growth":
            growth(given.data / "wikidata" / "growth", given.work, given.split, given.rankers)
        else:
            history(
                name, built(given.data / "wikidata" / CORPORA[name], given.work), given.split, given.rankers
            )


if __name__ == "__main__":
    main()
