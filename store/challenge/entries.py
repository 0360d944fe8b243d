"""Who takes part in a run: approaches, and submission files that were made elsewhere."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from propsuggest.core.challenge.approaches import Approach, entrants, is_known
from propsuggest.core.challenge.entrants import Entrant, is_built_in
from propsuggest.core.challenge.rows import Rows
from propsuggest.core.challenge.scoring import TASK_2_FILE, mark
from propsuggest.core.challenge.tasks import check_number
from propsuggest.core.errors import Notice, UsageError
from propsuggest.core.runs import System
from propsuggest.store.challenge.catalogue import Library
from propsuggest.store.challenge.dataset import Dataset
from propsuggest.store.challenge.readers.ratings import read_submission
from propsuggest.store.sources.streams import is_url, name_of, short_name

Named = str | Path | type[Entrant]


@dataclass(frozen=True)
class Submitted:
    name: str
    source: str

    def marked(self, task: int, train: Rows, gold: Rows, library: Library) -> System:
        rows = read_submission(self.source, ratings=task == 1)
        if task == 3:
            library.check_items(rows)
        marks = mark(task, rows, gold, library, train)
        if any(problem.kind == TASK_2_FILE for problem in marks.problems):
            raise UsageError(
                f"{name_of(self.source)} has exactly the gold's pairs, as a file for Task 2 does, and they "
                "give away Task 3's answers. Use --task 2, or lists that were made without those pairs."
            )
        for problem in marks.problems:
            warnings.warn(f"{self.name}: {problem}", Notice, stacklevel=2)
        faults = [f"{problem.kind}: {problem.count:,}" for problem in marks.problems]
        marks.system.details |= {"outside": True, "file": short_name(self.source), "faults": faults}
        return marks.system


Entry = Approach | Submitted


def plan(
    data: Dataset, tasks: Sequence[int] = (), approaches: Sequence[Named] = ()
) -> dict[int, list[Entry]]:
    """Who runs on what: by default, every task that has training data, with all of its entrants."""
    chosen: dict[str, Entry] = {}
    for entry in map(_entry, approaches):
        if _origin(chosen.setdefault(entry.name, entry)) != _origin(entry):
            raise UsageError(f"Two approaches are called {entry.name}. Rename a class, or write NAME=FILE.")
    for task in tasks:
        check_number(task)
    wanted = sorted(set(tasks)) or data.tasks
    for entry in chosen.values():
        if isinstance(entry, Submitted):
            _check_file(entry, data, wanted)
        elif not any(map(entry.runs_on, wanted)):
            entry.check(wanted[-1])
    entered = {
        task: [
            entry
            for entry in chosen.values() or map(Approach.named, entrants(task))
            if isinstance(entry, Submitted) or entry.runs_on(task)
        ]
        for task in wanted
    }
    return {task: entries for task, entries in entered.items() if entries}


def submitted(text: Named) -> Submitted | None:
    """`FILE` or `NAME=FILE`, unless an approach has that name."""
    if isinstance(text, Path):
        return Submitted(text.name, str(text))
    if not isinstance(text, str) or is_known(text):
        return None
    name, equals, source = text.partition("=")
    if is_url(text) or Path(text).is_file() or (not equals and {"/", "\\"} & set(text)):
        return Submitted(short_name(text), text)
    if equals and "," in name and (":" in name or is_known(name.partition(",")[0])):
        raise UsageError(
            f"An approach takes no parameters, as in {text}. Write a subclass of your own for each setting."
        )
    return Submitted(name.strip() or short_name(source), str(source)) if equals else None


def _entry(named: Named) -> Entry:
    return submitted(named) or Approach.named(str(named) if isinstance(named, Path) else named)


def _origin(entry: Entry) -> str:
    return entry.source if isinstance(entry, Submitted) else entry.recipe.summary


def _check_file(entry: Submitted, data: Dataset, tasks: list[int]) -> None:
    file = name_of(entry.source)
    if is_built_in(entry.name.partition("+")[0]):
        raise UsageError(f"{entry.name} is the name of a built-in approach. Write OTHER_NAME={file}.")
    if entry.source.endswith(".py"):
        raise UsageError(f"{file} is code, not a submission. Name its class: {Path(file).stem}:Class.")
    if len(tasks) > 1:
        raise UsageError(f"{file} answers one task. Say which with one --task.")
    if not (data.ratings_gold if tasks == [1] else data.binary_gold):
        raise UsageError(
            f"{file} needs the gold that it was made for: its maker may have seen all of the training file, "
            f"so a split of that is no test. Name it with {'--ratings-gold' if tasks == [1] else '--gold'}."
        )
