"""`propsuggest suggest --target …`, for the targets that complete a statement."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from propsuggest.core.editing.holding_back import Held
from propsuggest.core.errors import InputError, UsageError
from propsuggest.core.statements.questions import Question, Target
from propsuggest.store.api import Store
from propsuggest.store.experiments.completions import Completed
from propsuggest.store.lookup.requests import read_request
from propsuggest.store.reports.report import Cell, Report, Table
from propsuggest.store.sources.streams import read_lines
from propsuggest.tui.cli.editing import say_held
from propsuggest.tui.cli.output import print_report, progress_bar

_REASONS = 2


def questions_in(store: Store, target: Target, path: Path) -> Iterator[Question]:
    for number, line in enumerate(read_lines(str(path)), 1):
        try:
            if line.strip():
                yield store.completions.question_in(target, read_request(line))
        except UsageError as error:
            raise InputError(f"{path}, line {number}: {error}") from error


def complete(
    store: Store,
    target: Target,
    questions: Iterable[Question],
    rankers: Sequence[str] | None,
    top: int,
    *,
    all: bool,
    hide: Sequence[str],
    explain: bool,
    as_json: bool,
) -> None:
    completions = store.completions
    choices = completions.choose(target, rankers)
    with progress_bar() as progress:
        for choice in choices:
            completions.ranker(choice, progress)
    held: dict[Held, None] = {}
    for question in questions:
        answers = completions.offer(question, choices, top, all=all, hide=hide)
        held |= {each: None for answer in answers.values() for each in answer.held}
        if as_json:
            print(json.dumps(completions.records(question, answers, explain)))
        else:
            _print_tables(store, question, answers, explain)
        sys.stdout.flush()
    say_held(store, held)


def _print_tables(store: Store, question: Question, answers: dict[str, Completed], explain: bool) -> None:
    names, target, tables = store.names, question.target, []
    for name, records in store.completions.records(question, answers, explain).items():
        rows: list[list[Cell]] = [
            ["; ".join(cell[:_REASONS]) if isinstance(cell, list) else cell for cell in record.values()]
            for record in records
        ]
        why = f"No stored statement of “{names.label(question.property)}” has another {target}."
        why = why.replace("another value", "another item as its value")
        note = "" if rows else f"No candidates. {'All were held back.' if answers[name].held else why}"
        tables.append(Table(name, name, [target, "label", "score", *["why"] * explain], rows, note, digits=4))
    beside = f", beside {', '.join(map(names.label, question.given))}" if question.given else ""
    print_report(Report(f"A {target} for {names.describe(question.statement)}{beside}", [], tables))
