"""The challenge's front door: predict, score and run. The commands and the app call these."""

import shlex
import time
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from propsuggest.core.challenge.approaches import Approach
from propsuggest.core.challenge.entrants import Entrant
from propsuggest.core.challenge.rows import Rows
from propsuggest.core.challenge.scoring import Marks, empty_run, mark
from propsuggest.core.challenge.solving import solve
from propsuggest.core.challenge.tasks import check_number, check_request, held_out
from propsuggest.core.errors import InputError, Notice, RankerError, UsageError
from propsuggest.core.progress import Progress, Update, silent
from propsuggest.core.runs import Run
from propsuggest.store.challenge.catalogue import Library
from propsuggest.store.challenge.dataset import Dataset
from propsuggest.store.challenge.entries import Entry, Named, Submitted
from propsuggest.store.challenge.entries import plan as plan
from propsuggest.store.challenge.readers.ratings import read_pairs, read_submission
from propsuggest.store.experiments.evaluations import keep_run
from propsuggest.store.home import product_version
from propsuggest.store.sources.streams import Source


def predict(
    task: int,
    approach: str | type[Entrant] | Approach,
    data: Dataset,
    pairs: Source | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Rows:
    """A submission. Of `data`, it reads the task's own training file, the mapping and the features."""
    chosen = approach if isinstance(approach, Approach) else Approach.named(approach)
    chosen.check(task)
    check_request(task, pairs is not None)
    train, asked = data.train(task), None if pairs is None else read_pairs(pairs)
    posed = data.library(progress).pose(task, train, asked)
    return posed.rows(solve(posed.task, chosen, seed, progress), chosen.name)


def submission_lines(rows: Rows) -> Iterator[str]:
    """The challenge's format: user, item and score, with tabs and no header."""
    users, items = ([_quoted(name) for name in ids] for ids in (rows.users, rows.items))
    for user, item, score in zip(rows.user.tolist(), rows.item.tolist(), rows.value.tolist(), strict=True):
        yield f"{users[user]}\t{items[item]}\t{score!r}\n"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if '"' in name else name


@dataclass(frozen=True)
class Score:
    figures: dict[str, float]
    cases: int
    marks: Marks


def score(task: int, submission: Source, data: Dataset, progress: Progress = silent) -> Score:
    """Against the task's gold. Task 3 also needs features, and finds rated items if it has training data."""
    check_number(task)
    gold = data.gold(task)
    if gold is None:
        raise UsageError(f"Scoring Task {task} needs its gold file. Name it with --gold.")
    rows = read_submission(submission, ratings=task == 1)
    library = data.library(progress) if task == 3 and data.mapping and data.features else None
    if library:
        library.check_topics()
        library.check_items(rows)
    marks = mark(task, rows, gold, library, data.train(task) if task == 3 and data.binary else None)
    measured = replace(empty_run(task, gold), systems={"": marks.system})
    return Score(measured.figures()[""], measured.size, marks)


def run(
    data: Dataset,
    tasks: Sequence[int] = (),
    approaches: Sequence[Named] = (),
    seed: int = 0,
    progress: Progress = silent,
) -> Iterator[Run]:
    """A run for each task, as it finishes: on its gold file, or else on a split of its training file."""
    entered = plan(data, tasks, approaches)
    # Every file is read first, so that a fault in the last costs no waiting.
    inputs = {task: _train_and_gold(data, task, seed) for task in entered}
    library = data.library(progress)
    for task, entries in entered.items():
        result = _run_task(task, entries, *inputs[task], library, seed, progress)
        result.settings |= data.provenance(task) | {"seed": seed, "version": product_version()}
        yield result


def run_and_keep(
    store: Path,
    data: Dataset,
    tasks: Sequence[int],
    approaches: Sequence[Named],
    seed: int,
    progress: Progress,
) -> list[Run]:
    """Each run is kept as soon as it is whole, so stopping loses only the task in hand."""
    runs = []
    for finished in run(data, tasks, approaches, seed, progress):
        keep_run(finished, store)
        runs.append(finished)
    return runs


def _train_and_gold(data: Dataset, task: int, seed: int) -> tuple[Rows, Rows]:
    train, gold = data.train(task), data.gold(task)
    if gold is not None:
        seen = np.isin(gold.keys, train.renumbered(gold.users, gold.items).keys)
        if seen.any():
            raise InputError(
                f"{seen.sum():,} pairs of {gold.name} are also in {train.name}, such as "
                f"{gold.describe(int(seen.argmax()))}, so the approaches would know those answers. "
                "Remove them from one file, or give no gold to run on a split."
            )
        return train, gold
    train = train.where(np.argsort(train.keys))
    held = held_out(task, len(train), seed)
    return train.where(~held), train.where(held)


def _run_task(
    task: int,
    entries: list[Entry],
    train: Rows,
    gold: Rows,
    library: Library,
    seed: int,
    progress: Progress,
) -> Run:
    posed = library.pose(task, train, None if task == 3 else gold.where(np.argsort(gold.keys)))
    result = empty_run(task, gold)
    result.systems |= {
        e.name: e.marked(task, train, gold, library) for e in entries if isinstance(e, Submitted)
    }
    failures: dict[str, RankerError] = {}
    for done, approach in enumerate(entries):
        if isinstance(approach, Submitted):
            continue

        def report(update: Update, done: int = done, name: str = approach.name) -> None:
            stage = f"Task {task}, {name}: {update.stage.lower()}"
            progress(Update(stage, done, len(entries), "approaches", result.figures()))

        started = time.perf_counter()
        try:
            submission = posed.rows(solve(posed.task, approach, seed, report), approach.name)
        except RankerError as error:
            failures[approach.name] = error
            continue
        seconds = time.perf_counter() - started
        system = result.systems[approach.name] = mark(task, submission, gold, library, train).system
        system.details |= {"seconds": round(seconds, 2), "learned_from": len(train)}
        system.details |= {"outside": True} if approach.recipe.outside else {}
    for failure in failures.values():
        if not result.systems:
            raise failure
        warnings.warn(f"{failure} Task {task} goes without it.", Notice, stacklevel=2)
    result.settings |= {"failed": list(failures)} if failures else {}
    progress(Update(f"Task {task}", len(entries), len(entries), "approaches", result.figures()))
    return result


def command_of(store: Path | None, data: Dataset, tasks: Sequence[int], seed: int) -> str:
    """The command that does what `run_and_keep` does."""
    files = {
        "mapping": data.mapping,
        "features": data.features,
        "ratings": data.ratings,
        "train": data.binary,
        "gold": data.binary_gold,
    }
    options = [
        *({} if data.synthetic else files).items(),
        *(("task", task) for task in tasks),
        ("seed", seed),
        ("store", store),
    ]
    words = [word for name, value in options if value is not None for word in (f"--{name}", str(value))]
    return shlex.join(["propsuggest", "challenge", "run", *words])
