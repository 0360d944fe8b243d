"""`propsuggest suggest`"""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from propsuggest.core.errors import InputError, UsageError
from propsuggest.tui.cli.controls import TargetOption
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
    from propsuggest.store.api import Store

_LINES_AT_ONCE = 256
_REASONS = 3


def suggest(
    terms: Annotated[
        list[str] | None,
        typer.Argument(metavar="TERM", help="What the item has: P569, P31=Q5, 'instance of=human', or URLs."),
    ] = None,
    store: StoreOption = None,
    ranker: RankerOption = None,
    top: Annotated[int, takes("N", "How many suggestions to make.", min=1)] = 7,
    item: Annotated[
        str | None, takes("ID", "Start from a stored item, by id or label, or from the wiki's.")
    ] = None,
    batch: Annotated[
        Path | None, takes("FILE", "One item a line, as terms or as JSON; - reads standard input.")
    ] = None,
    target: TargetOption = "property",
    statement: Annotated[
        str | None, takes("TERM", "For another target, the statement to complete: P39 or P39=Q30185.")
    ] = None,
    given: Annotated[
        list[str] | None,
        typer.Option(
            "--with", metavar="PROPERTY", help="A qualifier, or a part of the reference, that it has."
        ),
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Give the reasons for each suggestion.")] = False,
    all: AllOption = False,
    hide: HideOption = None,
    wiki: WikiOption = None,
    param: ParamOption = None,
    format: PlainFormatOption = PlainFormat.table,
) -> None:
    """Suggest the properties that an item is missing, or complete a statement.

    Without --ranker, properties are ranked by WD_context, and the other targets by context.
    """
    from propsuggest.core.rankers.registry import DEFAULT_RANKER
    from propsuggest.core.statements.questions import Target

    wanted = Target.named(target)
    if (statement is not None or given) and (wanted is Target.PROPERTY or batch is not None):
        raise UsageError(
            "--batch reads its statements from the file. Leave out --statement and --with."
            if wanted is not Target.PROPERTY
            else "--statement and --with need --target value, unit, qualifier or reference."
        )
    if wanted is not Target.PROPERTY and batch is None and statement is None:
        raise UsageError(f"--target {wanted} needs --statement, such as P39 or 'position held=mayor'.")
    if batch is not None and (terms or item):
        raise UsageError("--batch reads its items from the file. Leave out the terms and --item.")
    source, rankers, params = opened_with(store, wiki), ranker or [DEFAULT_RANKER], parameters(param)
    source.holding_back(hide or (), all)
    if wanted is not Target.PROPERTY:
        from propsuggest.tui.cli.complete import complete, questions_in

        if params:
            raise UsageError(f"The rankers of a {wanted} have no parameters. Leave out --param.")
        questions = (
            [source.completions.question(wanted, statement or "", terms or (), given or (), item)]
            if batch is None
            else questions_in(source, wanted, batch)
        )
        if store is not None and source.summary.caveats:
            say(f"Note: This store is {' and '.join(source.summary.caveats)}.")
        flags = {"all": all, "explain": explain, "as_json": format is PlainFormat.json}
        complete(source, wanted, questions, ranker, top, hide=hide or (), **flags)
        return
    choices = source.choose(rankers, params)
    if batch is None:
        chunks: Iterator[list[Item]] = iter([[source.described(terms or (), item)]])
    else:
        chunks = _batch(source, batch)
    with progress_bar() as progress:
        fitted = {choice.name: source.ranker(choice, progress) for choice in choices}
    if caveats := [caveat for caveat in source.summary.caveats if store is not None]:
        approximate = ", so context rankers are approximate" if source.summary.pruned else ""
        say(f"Note: This store is {' and '.join(caveats)}{approximate}.")

    from propsuggest.store.reports.held_back import unchecked_note

    held: dict[Held, None] = {}
    unchecked = ""
    for chunk in chunks:
        offers = source.offer(chunk, rankers, top, params, all=all, hide=hide or ())
        for terms_of_item, answers in zip(chunk, offers, strict=True):
            held |= {each: None for offered in answers.values() for each in offered.held}
            listed = (each.property for offered in answers.values() for each in offered.candidates)
            unchecked = unchecked or unchecked_note(source, terms_of_item, listed)
            records = {
                name: source.records(fitted[name], terms_of_item, offered.candidates, explain)
                for name, offered in answers.items()
            }
            if format is PlainFormat.json:
                print(json.dumps(records))
            else:
                notes = {name: _note(fitted[name], terms_of_item, answers[name]) for name in answers}
                _print_table(source, terms_of_item, records, notes)
        sys.stdout.flush()
    say_held(source, held)
    if unchecked and not all:
        say(f"Note: {unchecked}")


def _note(ranker: Fitted, item: Item, offered: Offered) -> str:
    if offered.candidates:
        return ""
    return f"No candidates. {'All were held back.' if offered.held else ranker.why_nothing(item)}"


def _batch(store: Store, path: Path) -> Iterator[list[Item]]:
    """A pipe is answered line by line, since its writer may be waiting for the answer."""
    from propsuggest.store.lookup.batch import read_batch

    at_once = _LINES_AT_ONCE if path.is_file() else 1
    chunk: list[Item] = []
    try:
        for number, asked in read_batch(str(path)):
            try:
                terms = asked.terms or ()
                chunk.append(store.described(terms, asked.item) if asked.item else store.names.item(terms))
            except UsageError as error:
                raise InputError(f"{path}, line {number}: {error}") from error
            if len(chunk) == at_once:
                yield chunk
                chunk = []
    except InputError:
        yield chunk
        raise
    yield chunk


def _print_table(
    store: Store, item: Item, lists: dict[str, list[dict[str, Any]]], notes: dict[str, str]
) -> None:
    from propsuggest.core.terms import without_implied
    from propsuggest.store.reports.report import Cell, Report, Table

    tables = []
    for name, records in lists.items():
        rows: list[list[Cell]] = []
        extras = [key for key in ("rules", "why") if any(key in record for record in records)]
        whole = all(record["score"].is_integer() for record in records)
        for record in records:
            label = record["label"] + (" (possibly deleted)" if "possibly_deleted" in record else "")
            rows.append([record["property"], label, int(record["score"]) if whole else record["score"]])
            rows[-1] += [record[k] if k == "rules" else "; ".join(record[k][:_REASONS]) for k in extras]
        tables.append(Table(name, name, ["property", "label", "score", *extras], rows, notes[name], digits=4))
    title = ", ".join(map(store.names.describe, without_implied(item))) or "An empty item"
    print_report(Report(title, [], tables))
