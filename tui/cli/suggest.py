"""`propsuggest suggest`"""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from propsuggest.core.errors import InputError, UsageError
from propsuggest.tui.cli.editing import AllOption, HideOption, WikiOption, opened_with, say_held
from propsuggest.tui.cli.options import (
    ParamOption,
    PlainFormat,
    PlainFormatOption,
    RankerOption,
    StoreOption,
    parameters,
    takes,
)
from propsuggest.tui.cli.output import print_report, progress_bar, say

if TYPE_CHECKING:
    from propsuggest.core.editing.holding_back import Held, Offered
    from propsuggest.core.rankers.fitted import Fitted
    from propsuggest.core.terms import Item
    from propsuggest.store.api import Store, Suggestion

_LINES_AT_ONCE = 256
_REASONS = 3

Reasons = dict[tuple[str, str], list[str]]


def suggest(
    terms: Annotated[
        list[str] | None,
        typer.Argument(metavar="TERM", help="What the item has: P569, P31=Q5, 'instance of=human', or URLs."),
    ] = None,
    store: StoreOption = None,
    ranker: RankerOption = None,
    top: Annotated[int, takes("N", "How many properties to suggest.", min=1)] = 7,
    item: Annotated[
        str | None, takes("ID", "Start from a stored item, by id or label, or from the wiki's.")
    ] = None,
    batch: Annotated[Path | None, takes("FILE", "One item's terms a line; - reads standard input.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Say why each property is suggested.")] = False,
    all: AllOption = False,
    hide: HideOption = None,
    wiki: WikiOption = None,
    param: ParamOption = None,
    format: PlainFormatOption = PlainFormat.table,
) -> None:
    """Suggest the properties that an item is missing. Without --ranker, by WD_context."""
    from propsuggest.core.editing.births import birth_year, dated
    from propsuggest.core.rankers.registry import DEFAULT_RANKER

    if batch is not None and (terms or item):
        raise UsageError("--batch reads its items from the file. Leave out the terms and --item.")
    source, rankers, params = opened_with(store, wiki), ranker or [DEFAULT_RANKER], parameters(param)
    choices = source.choose(rankers, params)
    source.holding_back(hide or (), all)
    if batch is None:
        stored = source.item(item).terms if item else ()
        whole = source.names.item([*stored, *(terms or ())])
        chunks: Iterator[list[Item]] = iter([[dated(whole, birth_year(whole) or birth_year(stored))]])
    else:
        chunks = _batch(source, batch)
    with progress_bar() as progress:
        fitted = {choice.name: source.ranker(choice, progress) for choice in choices}
    if caveats := [caveat for caveat in source.summary.caveats if store is not None]:
        approximate = ", so context rankers are approximate" if source.summary.pruned else ""
        say(f"Note: This store is {' and '.join(caveats)}{approximate}.")

    def reasons(terms: Item, name: str, suggestion: Suggestion) -> list[str]:
        from propsuggest.store.reports.explanations import explanation_lines

        return explanation_lines(fitted[name].explain(terms, int(suggestion.property[1:])), source.names)

    held: dict[Held, None] = {}
    for chunk in chunks:
        offers = source.offer(chunk, rankers, top, params, all=all, hide=hide or ())
        for terms_of_item, answers in zip(chunk, offers, strict=True):
            lists = {name: source.labelled(offered.candidates) for name, offered in answers.items()}
            held |= {each: None for offered in answers.values() for each in offered.held}
            pairs = ((name, s) for name, suggestions in lists.items() for s in suggestions) if explain else ()
            why = {(name, s.property): reasons(terms_of_item, name, s) for name, s in pairs}
            if format is PlainFormat.json:
                print(json.dumps({n: [_record(n, s, why) for s in found] for n, found in lists.items()}))
            else:
                notes = {name: _note(fitted[name], terms_of_item, answers[name]) for name in answers}
                _print_table(source, terms_of_item, lists, why, notes)
        sys.stdout.flush()
    say_held(source, held)


def _note(ranker: Fitted, item: Item, offered: Offered) -> str:
    if offered.candidates:
        return ""
    return f"No candidates. {'All were held back.' if offered.held else ranker.why_nothing(item)}"


def _batch(store: Store, path: Path) -> Iterator[list[Item]]:
    """A pipe is answered line by line, since its writer may be waiting for the answer."""
    from propsuggest.store.lookup.batch import read_batch

    at_once = _LINES_AT_ONCE if path.is_file() else 1
    chunk: list[Item] = []
    for number, texts in read_batch(str(path)):
        try:
            chunk.append(store.names.item(texts))
        except UsageError as error:
            yield chunk
            raise InputError(f"{path}, line {number}: {error}") from error
        if len(chunk) == at_once:
            yield chunk
            chunk = []
    yield chunk


def _record(ranker: str, suggestion: Suggestion, why: Reasons) -> dict[str, Any]:
    record: dict[str, Any] = {
        "property": suggestion.property,
        "label": suggestion.label,
        "score": suggestion.score,
    }
    if suggestion.rules is not None:
        record["rules"] = suggestion.rules
    if suggestion.possibly_deleted:
        record["possibly_deleted"] = True
    if why:
        record["why"] = why[ranker, suggestion.property]
    return record


def _print_table(
    store: Store, item: Item, lists: dict[str, list[Suggestion]], why: Reasons, notes: dict[str, str]
) -> None:
    from propsuggest.core.terms import without_implied
    from propsuggest.store.reports.report import Cell, Report, Table

    tables = []
    for name, suggestions in lists.items():
        rows: list[list[Cell]] = []
        tiered = any(suggestion.rules is not None for suggestion in suggestions)
        for s in suggestions:
            label = s.label + (" (possibly deleted)" if s.possibly_deleted else "")
            score = int(s.score) if all(each.score.is_integer() for each in suggestions) else s.score
            rows.append([s.property, label, score, *([s.rules] if tiered else [])])
            rows[-1] += ["; ".join(why[name, s.property][:_REASONS])] if why else []
        columns = ["property", "label", "score", *(["rules"] if tiered else []), *(["why"] if why else [])]
        tables.append(Table(name, name, columns, rows, notes[name], digits=4))
    title = ", ".join(map(store.names.describe, without_implied(item))) or "An empty item"
    print_report(Report(title, [], tables))
