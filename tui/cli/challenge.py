"""`propsuggest challenge`"""

from __future__ import annotations

import json
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from propsuggest.core.errors import InputError, RankerError
from propsuggest.core.text import counted
from propsuggest.tui.cli.options import Format, FormatOption, takes
from propsuggest.tui.cli.output import print_report, progress_bar, say
from propsuggest.tui.cli.runs import say_kept

if TYPE_CHECKING:
    from propsuggest.store.challenge.dataset import Dataset

app = typer.Typer(
    help="The ESWC 2014 challenge on recommending books with linked data.", no_args_is_help=True
)


TaskOption = Annotated[int, takes("1|2|3", "1: ratings. 2: top five. 3: diverse lists.")]
MappingOption = Annotated[str | None, takes("FILE", "Each item's id, name and URI.")]
FeaturesOption = Annotated[
    str | None, takes("FILE", "N-Triples, or a table of subject, predicate and object.")
]
SeedOption = Annotated[int, takes("N", "The same seed gives the same result.", min=0, max=2**32 - 1)]
ScaleOption = Annotated[float, takes("N", "The top of Task 1's scale.")]
PredicateOption = Annotated[
    list[str] | None,
    takes(
        "ROLE=URI",
        "The predicate for author, subject, genre, series, sequel, broader, influence or abstract, "
        "if not DBpedia's for books. Repeat it for more.",
    ),
]


def _for_task(task: int, data: Dataset, train: str | None, gold: str | None) -> Dataset:
    if task == 1:
        return replace(data, ratings=train or data.ratings, ratings_gold=gold or data.ratings_gold)
    return replace(data, binary=train or data.binary, binary_gold=gold)


@app.command()
def predict(
    task: TaskOption,
    approach: Annotated[str, takes("NAME", "One from `propsuggest challenge approaches`, or module:Class.")],
    train: Annotated[str, takes("FILE", "User, item and rating: graded for Task 1, otherwise 0 or 1.")],
    mapping: MappingOption,
    features: FeaturesOption,
    output: Annotated[Path, takes("FILE", "Where to write user, item and score; - for standard output.")],
    pairs: Annotated[
        str | None, takes("FILE", "What to score in Tasks 1 and 2. Labels in it are ignored.")
    ] = None,
    diversifier: Annotated[str | None, takes("NAME", "For Task 3, in place of the approach's own.")] = None,
    diversity: Annotated[
        float | None, takes("0..1", "Use mmr, with this weight on diversity. [default: 0.4]")
    ] = None,
    predicate: PredicateOption = None,
    max_rating: ScaleOption = 5,
    seed: SeedOption = 0,
) -> None:
    """Write a submission in the challenge's format."""
    from propsuggest.core.challenge.approaches import Approach
    from propsuggest.store.challenge import api
    from propsuggest.store.challenge.dataset import Dataset
    from propsuggest.store.exports.files import check_output, replacing

    if str(output) != "-":
        check_output(output, train, mapping, features, pairs)
    data = Dataset(mapping, features, predicates=tuple(predicate or ()), max_rating=max_rating)
    chosen = Approach.named(approach, diversifier, diversity)
    with progress_bar() as progress:
        rows = api.predict(task, chosen, _for_task(task, data, train, None), pairs, seed, progress)
    if str(output) == "-":
        sys.stdout.writelines(api.submission_lines(rows))
        return
    with replacing(output) as file:
        file.writelines(api.submission_lines(rows))
    say(f"Wrote {counted(len(rows), 'row')} to {output}.")


@app.command()
def score(
    submission: Annotated[str, typer.Argument(help="User, item and score.")],
    task: TaskOption,
    gold: Annotated[str, takes("FILE", "User, item and true rating.")],
    mapping: MappingOption = None,
    features: FeaturesOption = None,
    train: Annotated[
        str | None, takes("FILE", "For Task 3: the training data, to find items already rated.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail if the submission has any fault.")] = False,
    predicate: PredicateOption = None,
    max_rating: ScaleOption = 5,
    format: FormatOption = Format.table,
) -> None:
    """Score anyone's submission, and name its faults. Task 3 needs --mapping and --features."""
    from propsuggest.store.challenge import api
    from propsuggest.store.challenge.dataset import Dataset
    from propsuggest.store.reports.report import Report, Table

    data = Dataset(mapping, features, predicates=tuple(predicate or ()), max_rating=max_rating)
    with progress_bar() as progress:
        result = api.score(task, submission, _for_task(task, data, train, gold), progress)
    problems = result.marks.problems
    for problem in problems:
        say(str(problem))
    if result.marks.ignored:
        say(f"Left out {counted(result.marks.ignored, 'row')} that the gold does not ask for.")
    if task == 3 and not train:
        say("Add --train to check for items that a user has already rated.")
    if strict and problems:
        raise InputError(f"{submission} has the faults above. Correct them, or leave out --strict.")
    if format is Format.json:
        faults = {"problems": [asdict(problem) for problem in problems]} if problems else {}
        print(json.dumps(result.figures | faults))
        return
    title = f"Task {task}, on {counted(result.cases, 'rating' if task == 1 else 'user')}"
    table = Table("score", title, list(result.figures), [list(result.figures.values())], digits=5)
    print_report(Report("", [], [table]), format)


@app.command()
def run(
    data: Annotated[
        Path | None, takes("FOLDER", "Holds files named mapping, features, train-ratings and train-binary.")
    ] = None,
    train: Annotated[
        str | None, takes("FILE", "Binary feedback for Tasks 2 and 3; with only --task 1, ratings.")
    ] = None,
    gold: Annotated[
        str | None, takes("FILE", "The gold for --train. Without it, a seeded split is used.")
    ] = None,
    ratings: Annotated[str | None, takes("FILE", "Graded ratings for Task 1.")] = None,
    ratings_gold: Annotated[
        str | None, takes("FILE", "The gold for --ratings. Without it, a seeded split.")
    ] = None,
    mapping: MappingOption = None,
    features: FeaturesOption = None,
    task: Annotated[
        list[int] | None, takes("1|2|3", "By default, all that have data. Repeat it for more.")
    ] = None,
    approach: Annotated[
        list[str] | None,
        takes(
            "NAME",
            "By default, all that are built in. Also module:Class, NAME+DIVERSIFIER, "
            "or a submission as FILE or NAME=FILE. Repeat it for more.",
        ),
    ] = None,
    predicate: PredicateOption = None,
    max_rating: ScaleOption = 5,
    seed: SeedOption = 0,
    store: Annotated[
        Path | None, takes("FILE", "The store that keeps the runs. By default, the sample's.")
    ] = None,
    format: FormatOption = Format.table,
    output: Annotated[
        Path | None, takes("FILE", "Also write the report: .html, .csv, .json, .md or .tex.")
    ] = None,
) -> None:
    """Run the approaches to the paper's Table 2, and keep a run for each task. With no files, on a sample."""
    from propsuggest.core.challenge.tasks import TaskOrigin
    from propsuggest.store.api import open_store
    from propsuggest.store.challenge import api
    from propsuggest.store.challenge.dataset import Dataset
    from propsuggest.store.challenge.entries import submitted
    from propsuggest.store.exports.challenge import export_challenge, render_challenge
    from propsuggest.store.exports.files import check_output
    from propsuggest.store.exports.formats import format_of
    from propsuggest.store.reports.challenge_tables import challenge_report

    found = Dataset.in_folder(data) if data else Dataset()
    if not any((data, train, gold, ratings, ratings_gold, mapping, features)):
        say("No files given: using the bundled sample of well-known books and synthetic readers.")
        found = Dataset.sample()
    given: dict[str, Any] = {
        "mapping": mapping,
        "features": features,
        "ratings": ratings,
        "ratings_gold": ratings_gold,
    }
    found = replace(found, **{role: source for role, source in given.items() if source})
    found = replace(found, predicates=tuple(predicate or ()), max_rating=max_rating)
    found = _for_task(1 if set(task or ()) == {1} and not ratings else 2, found, train, gold)
    if output is not None:
        format_of(output)
        files = [file.source for file in map(submitted, approach or ()) if file]
        check_output(output, *asdict(found).values(), *files)
    with progress_bar() as progress:
        keeper = open_store(store, progress)
        runs = api.run_and_keep(keeper.path, found, task or (), approach or (), seed, progress)
    say_kept(runs, keeper, store)
    # The file comes first, since a pipe may close; if it fails, the result is still printed.
    try:
        if output is not None:
            export_challenge(runs, output, format_of(output))
    finally:
        if format is Format.table:
            print_report(challenge_report(runs))
        else:
            sys.stdout.write(render_challenge(runs, format))
    if failed := dict.fromkeys(name for finished in runs for name in finished.typed(TaskOrigin).failed):
        raise RankerError(f"{' and '.join(failed)} failed, as noted above. Correct that and run it again.")


@app.command()
def approaches(format: FormatOption = Format.table) -> None:
    """List the approaches and the diversifiers."""
    from propsuggest.store.reports.challenge_tables import approaches_report

    print_report(approaches_report(), format)
