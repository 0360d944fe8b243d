"""Time `challenge predict`, from the files to a submission, and score what it writes.

python benchmarks/challenge.py DATA_FOLDER WORK_FOLDER [--all] [--cornac PYTHON] [--tenfold]
"""

import argparse
import gzip
import random
from pathlib import Path

import numpy as np
from measuring import PROPSUGGEST, report, time_command

from propsuggest.core.challenge.approaches import entrants
from propsuggest.core.challenge.measures import HEADLINE
from propsuggest.core.challenge.tasks import held_out
from propsuggest.store.challenge import api
from propsuggest.store.challenge.dataset import Dataset

USUAL = {1: ["ensemble"], 2: ["ensemble"], 3: ["ensemble", "neighbours"]}
COPIES = 10
SHARED_BY_COPIES = ("subject", "literaryGenre", "#type", "publisher", "country", "language")


def split_ratings(data: Dataset, work: Path) -> tuple[Path, Path]:
    """The files of the split that `challenge run` makes with seed 0."""
    rows = data.train(1)
    rows = rows.where(np.argsort(rows.keys))
    held, paths = held_out(1, len(rows), 0), (work / "ratings-seen.tsv", work / "ratings-held.tsv")
    for path, part in zip(paths, (~held, held), strict=True):
        path.write_text("".join(api.submission_lines(rows.where(part))))
    return paths


def tenfold(data: Dataset, work: Path) -> Dataset:
    """Synthetic: ten copies of each user and book. A third of the ratings go to a random copy of their book.

    Copies have authors and links of their own, and share subjects, so those grow ten times as common.
    """
    folder, rng = work / "tenfold", random.Random(0)
    folder.mkdir(exist_ok=True)

    def rows(source: object) -> list[list[str]]:
        with (gzip.open if str(source).endswith(".gz") else open)(
            str(source), "rt", encoding="utf-8"
        ) as file:
            return [line.rstrip("\n").split("\t") for line in file][1:]

    for name, source in (("train-ratings", data.ratings), ("train-binary", data.binary)):
        with (folder / f"{name}.tsv").open("w") as file:
            for user, item, value in rows(source):
                for copy in range(COPIES):
                    book = rng.randrange(COPIES) if rng.random() < 1 / 3 else copy
                    file.write(f"{user}{copy}\t{item}{book}\t{value}\n")
    books, triples = rows(data.mapping), rows(data.features)
    with (folder / "mapping.tsv").open("w", encoding="utf-8") as file:
        file.writelines(f"{item}{copy}\t{uri}_{copy}\n" for item, _, uri in books for copy in range(COPIES))
    with gzip.open(folder / "features.tsv.gz", "wt", compresslevel=1, encoding="utf-8") as file:
        for copy in range(COPIES):
            for subject, predicate, value in triples:
                own = "" if predicate.endswith(SHARED_BY_COPIES) else f"_{copy}"
                file.write(f"{subject}_{copy}\t{predicate}\t{value}{own}\n")
    return Dataset.in_folder(folder)


def figures(task: int, submission: Path, data: Dataset) -> str:
    measured = api.score(task, submission, data).figures
    return ", ".join(f"{name} {measured[name]:.4f}" for name in HEADLINE[task])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--all", action="store_true", help="every approach, and not only ours")
    parser.add_argument("--task", type=int, action="append")
    parser.add_argument("--approach", action="append")
    parser.add_argument("--cornac", metavar="PYTHON", help="a Python that has Cornac")
    parser.add_argument("--tenfold", action="store_true", help="on ten times the users and books")
    asked = parser.parse_args()

    folder, output = asked.data / "dbbook", asked.work / "submission.tsv"
    data, label = Dataset.in_folder(folder), "DBbook"
    if asked.tenfold:
        data, label = tenfold(data, asked.work), "DBbook × 10, synthetic"
    seen, held = split_ratings(data, asked.work)
    gold = held if asked.tenfold else folder / "test-binary-even-users.tsv"
    marked = Dataset(data.mapping, data.features, ratings_gold=held, binary_gold=gold)
    for task in asked.task or USUAL:
        train, pairs = {1: (seen, [held]), 2: (data.binary, [gold]), 3: (data.binary, [])}[task]
        files = "--train", train, "--mapping", data.mapping, "--features", data.features, "--output", output
        command = (
            PROPSUGGEST,
            "challenge",
            "predict",
            "--task",
            task,
            *files,
            *(["--pairs", *pairs] if pairs else []),
        )
        chosen = asked.approach or (entrants(task) if asked.all else USUAL[task])
        for name in (name for name in chosen if name in entrants(task)):
            timing = time_command(*command, "--approach", name, runs=1)
            beside = "" if asked.tenfold else figures(task, output, marked)
            report(f"Task {task}, `{name}`", "command", label, timing, beside)
        if asked.cornac:
            peer = Path(__file__).with_name("cornac_peer.py")
            timing = time_command(asked.cornac, peer, task, train, output, *pairs, runs=1)
            model = "EASE" if task == 3 else "MF"
            report(f"Task {task}, Cornac's {model}", "script", label, timing, figures(task, output, marked))


if __name__ == "__main__":
    main()
