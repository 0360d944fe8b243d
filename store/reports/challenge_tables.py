"""The challenge's reports: a task's standings beside 2014's, and the paper's Table 2."""

from collections.abc import Sequence
from dataclasses import replace

from propsuggest.core.challenge.measures import HEADLINE
from propsuggest.core.challenge.standings import PUBLISHED, Figures, standings
from propsuggest.core.challenge.tasks import TITLES, TaskOrigin
from propsuggest.core.runs import Run
from propsuggest.core.text import counted
from propsuggest.store.reports.kinds import RunKind
from propsuggest.store.reports.report import Cell, Chart, Report, Table
from propsuggest.store.reports.run_tables import cases_table, measures_table, pairs_table

CAVEAT = (
    "The 2014 figures stand beside ours and are not comparable with them: F and ILD are reconstructions, "
    "the features differ, and so do the test sets."
)
_PLACES = (
    "Task 3's place is by the mean of the ranks on F and ILD. Baselines, and IDEAL in Task 2, take none."
)


def task_of(run: Run) -> int:
    return run.typed(TaskOrigin).task


def in_standing(task: int, figures: Figures) -> dict[str, str]:
    """Every approach with its place, best first. A shared place has a star, as in the paper."""
    places = standings(task, figures)
    shared = [place for place in places.values() if list(places.values()).count(place) > 1]
    measure = HEADLINE[task][0]
    others = [name for name in figures if name not in places and measure in figures[name]]
    others.sort(key=lambda name: figures[name][measure], reverse=task != 1)
    return {name: f"{place}{'*' * (place in shared)}" for name, place in places.items()} | dict.fromkeys(
        others, ""
    )


def standings_table(run: Run, measure: str = "") -> Table:
    task, figures = task_of(run), run.figures()
    then = in_standing(task, PUBLISHED)
    rows: list[list[Cell]] = [
        [
            place,
            name,
            *(figures[name][m] for m in run.headline),
            then.get(name),
            *(PUBLISHED.get(name, {}).get(m) for m in run.headline),
            f"{details['seconds']:.1f}" if "seconds" in (details := run.systems[name].details) else None,
        ]
        for name, place in in_standing(task, figures).items()
    ]
    columns = [
        "place",
        "approach",
        *run.headline,
        "2014 place",
        *(f"2014 {m}" for m in run.headline),
        "seconds",
    ]
    return Table(f"task{task}", f"Task {task}: {TITLES[task]}", columns, rows, digits=4)


def notes(run: Run) -> list[str]:
    settings = run.typed(TaskOrigin)
    cases = counted(run.size, "rating" if settings.task == 1 else "user")
    caveats = "".join(f" The data is {caveat}." for caveat in settings.caveats)
    return [
        f"Task {settings.task} learned from {settings.train}, and was tested on {settings.gold} "
        f"({cases}, seed {settings.seed}).{caveats}",
        *(f"{name} failed, and has no results in Task {settings.task}." for name in settings.failed),
        *(
            f"{name} is the submission {system.details['file']}; what it learned from is not known."
            + "".join(f" It has {fault}." for fault in system.details.get("faults", ()))
            for name, system in run.systems.items()
            if "file" in system.details
        ),
    ]


def charts(run: Run) -> list[Chart]:
    if task_of(run) != 3:
        return []
    points = {name: [(figures["ild@20"], figures["f@20"])] for name, figures in run.figures().items()}
    return [Chart("Accuracy against diversity", "ILD@20", "F@20", points, "points")]


def table_2(runs: Sequence[Run]) -> Table:
    columns, cells = ["approach"], dict[str, dict[str, Cell]]()
    for run in runs:
        task, figures = task_of(run), run.figures()
        columns += [f"task {task}", *run.headline]
        for name, place in in_standing(task, figures).items():
            cells.setdefault(name, {"approach": name}).update({f"task {task}": place, **figures[name]})
    rows = [[row.get(column) for column in columns] for row in cells.values()]
    return Table("results", "Places and results", columns, rows, _PLACES, 4)


def _evidence(run: Run) -> list[Table]:
    """Whoever brings an approach wants to know whether its lead is chance."""
    if not any(system.details.get("outside") for system in run.systems.values()):
        return []
    tables = {"measures": measures_table(run, run.headline[0])}
    tables |= {f"pairs {measure}": pairs_table(run, measure) for measure in run.headline}
    task = task_of(run)
    return [
        replace(table, key=f"task{task} {key}", title=f"Task {task}: {table.title}")
        for key, table in tables.items()
        if table.rows
    ]


def challenge_report(runs: Sequence[Run]) -> Report:
    return Report(
        "The ESWC 2014 challenge",
        [*(note for run in runs for note in notes(run)), CAVEAT],
        [table_2(runs), *(table for run in runs for table in (standings_table(run), *_evidence(run)))],
        [chart for run in runs for chart in charts(run)],
    )


def approaches_report() -> Report:
    from propsuggest.core.challenge.approaches import DIVERSIFIERS
    from propsuggest.core.challenge.entrants import installed
    from propsuggest.core.challenge.recipes import RECIPES

    rows: list[list[Cell]] = [
        [recipe.name, ", ".join(map(str, recipe.tasks)), recipe.diversifier, recipe.summary]
        for recipe in RECIPES
    ]
    rows += [[name, None, None, f"From {target}"] for name, target in installed().items()]
    note = f"Any approach takes any diversifier: {', '.join(DIVERSIFIERS)}."
    return Report(
        "", [], [Table("approaches", "", ["approach", "tasks", "diversifier", "method"], rows, note)]
    )


KIND = RunKind(
    {"standings": standings_table, "items": lambda run, _: cases_table(run, {})},
    lambda run: [*notes(run), CAVEAT],
    charts,
    system="approach",
    digits=4,
)
