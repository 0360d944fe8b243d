"""The tables, notes and figures that are particular to an evaluation of property rankers."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from propsuggest.core.evaluation import breakdowns
from propsuggest.core.evaluation.breakdowns import Group
from propsuggest.core.evaluation.experiment import RARE_SHARE
from propsuggest.core.evaluation.protocols.base import KS, SHOWN
from propsuggest.core.evaluation.protocols.reconstruction import Reconstruction
from propsuggest.core.evaluation.protocols.registry import PROTOCOLS
from propsuggest.core.evaluation.published import MEASURES, TABLE_2
from propsuggest.core.evaluation.seeds import mean_and_deviation
from propsuggest.core.evaluation.settings import CorpusOrigin, Settings
from propsuggest.core.runs import Run, System
from propsuggest.core.terms import format_term
from propsuggest.core.text import counted
from propsuggest.store.lookup.items import item_id
from propsuggest.store.reports.calibration import calibration_table, reliability_charts
from propsuggest.store.reports.evaluation_notes import notes
from propsuggest.store.reports.kinds import RunKind
from propsuggest.store.reports.report import Cell, Chart, Table
from propsuggest.store.reports.run_tables import cases_table


def describers(run: Run) -> dict[str, Callable[[int], str]]:
    numbered = run.typed(CorpusOrigin).numbered
    return {
        "item": lambda number: item_id(number, numbered),
        "class": lambda term: format_term(term) if term else "",
        "property": format_term,
    }


def classes_table(run: Run, measure: str) -> Table:
    groups = breakdowns.by_class(run, measure)
    return _grouped(run, "classes", f"{measure} by class", ["class", "items"], groups)


def every_class_table(run: Run, measure: str) -> Table:
    """Labels need not differ, so each class has its id too."""
    groups = breakdowns.by_class(run, measure, None)
    table = _grouped(run, "all-classes", f"{measure} for every class", ["class", "items"], groups)
    ids = ["" if isinstance(group.key, str) else format_term(group.key) for group in groups]
    rows = [[*row, term] for row, term in zip(table.rows, ids, strict=True)]
    return replace(table, columns=[*table.columns, "term"], rows=rows)


def lists_table(run: Run, measure: str) -> Table:
    """Empty for a run that was made before lists were measured."""
    headings = {"length": "mean length", "empty": "no candidate", "unranked": "answer not ranked"}
    kept = [part for part in headings if all(part in system.parts for system in run.systems.values())]
    rows: list[list[Cell]] = [
        [name, *(float(run.systems[name].parts[part].mean()) for part in kept)]
        for name in (run.standings(measure) if kept else ())
    ]
    note = f"The mean length of the top {SHOWN}, and the share of lists that were empty."
    if "unranked" in kept:
        note += " An answer that was not ranked at all counts as the worst rank in mean_rank."
    return Table("lists", "How full the lists were", ["ranker", *map(headings.__getitem__, kept)], rows, note)


def seeds_table(run: Run, measure: str) -> Table:
    names = list(dict.fromkeys([*run.headline, measure]))

    def figures(system: str, name: str) -> tuple[float, float | None]:
        """An outside system has one set of answers."""
        seeded = "seeds" in run.systems[system].details
        return mean_and_deviation(run.systems[system], name) if seeded else (run.figure(system, name), None)

    rows: list[list[Cell]] = [
        [system, *(figure for name in names for figure in figures(system, name))]
        for system in run.standings(measure)
        if any("seeds" in each.details for each in run.systems.values())
    ]
    columns = ["ranker", *(column for name in names for column in (name, f"{name} sd"))]
    count = len(run.typed(Settings).training_seeds)
    note = "The mean and the sample standard deviation of the seeds' figures, all on the same cases."
    return Table(
        "seeds", f"Over {count} seeds", columns, rows, note if rows else "This needs several --seed."
    )


def sizes_table(run: Run, measure: str) -> Table:
    groups = breakdowns.by_size(run, measure)
    return _grouped(run, "sizes", f"{measure} by item size", ["properties", "items"], groups)


def twins_table(run: Run, measure: str) -> Table:
    groups = breakdowns.by_twin(run, measure)
    return _grouped(run, "twins", f"{measure} with and without a twin in training", ["item", "items"], groups)


def properties_table(run: Run, measure: str) -> Table:
    title = "Share of hidden properties found with lists of 7, by kind"
    note = f"A property is rare if fewer than {RARE_SHARE:.0%} of the training items have it."
    return _grouped(run, "properties", title, ["kind", "hidden"], breakdowns.by_property_kind(run), note)


def learned_from(system: System) -> str:
    if not (counts := system.details.get("learned_from")):
        return "not known"
    every = counts.get("rules") or counts.get("sets")
    sampled = counts.get("sample", every)
    return counted(every or sampled, "item") + (f", {sampled:,} whole" if every and sampled != every else "")


def cost_table(run: Run, measure: str) -> Table:
    keys = ["coverage", "query_ms", "fit_seconds", "calibration_error"]
    rows: list[list[Cell]] = []
    for name in run.standings(measure):
        details = run.systems[name].details
        parameters = " ".join(f"{key}={value}" for key, value in details["parameters"].items())
        rows.append([name, learned_from(run.systems[name]), *map(details.get, keys), parameters])
    columns = [
        "ranker",
        "learned from",
        "coverage",
        "ms a query",
        "s to fit",
        "calibration error",
        "parameters",
    ]
    used = [n for n in range(len(columns)) if any(row[n] not in (None, "") for row in rows)]
    note = "Coverage is the share of all properties that were in some top 7. " * (2 in used)
    note += "A query's time is a median."
    return Table(
        "cost",
        "Data, coverage and time",
        [columns[n] for n in used],
        [[r[n] for n in used] for r in rows],
        note,
    )


def paper_table(run: Run, measure: str) -> Table:
    """Our figures beside the published ones; empty unless the run has all of the paper's rankers."""
    comparable = run.kind == Reconstruction.name and TABLE_2.keys() <= run.systems.keys()
    rows: list[list[Cell]] = [
        [
            name,
            *(
                cell
                for m, theirs in zip(MEASURES, row, strict=True)
                for cell in (run.figure(name, m), theirs)
            ),
        ]
        for name, row in (TABLE_2.items() if comparable else ())
    ]
    columns = ["ranker", *(column for name in MEASURES for column in (name, f"paper's {name}"))]
    note = (
        "The paper's figures (Zangerle et al. 2016, Table 2) come from other data: 9,254 items of the dump "
        "of 2015-10-26. Compare the order of the rankers, not the levels."
    )
    if not comparable:
        note = "This needs a reconstruction run of all eight rule rankers. Make one with `evaluate --paper`."
    return Table("paper", "Beside the published figures, which are from other data", columns, rows, note)


def charts(run: Run) -> list[Chart]:
    sizes, counts = np.unique(run.cases["size"], return_counts=True)
    histogram = {"items": list(zip(sizes.tolist(), counts.tolist(), strict=True))}
    figures = [Chart("Figure 1. Properties per test item", "properties", "items", histogram, "bars")]
    measured = {measure.name for measure in run.measures}
    for number, name in PROTOCOLS[run.kind].curves.items():
        ks = [k for k in KS if f"{name}@{k}" in measured]
        series = {s: [(float(k), run.figure(s, f"{name}@{k}")) for k in ks] for s in run.standings()}
        figures.append(Chart(f"{number}. {name}@k", "k, the length of the list", name, series))
    return figures + reliability_charts(run)


def _grouped(run: Run, key: str, title: str, heads: list[str], groups: list[Group], note: str = "") -> Table:
    systems, classes = run.standings(), run.typed(CorpusOrigin).classes
    names = [g.key if isinstance(g.key, str) else format_term(g.key) for g in groups]
    rows: list[list[Cell]] = [
        [classes.get(name, name), g.size, *map(g.figures.get, systems)]
        for name, g in zip(names, groups, strict=True)
    ]
    return Table(key, title, [*heads, *systems], rows, note)


KIND = RunKind(
    {
        "classes": classes_table,
        "all-classes": every_class_table,
        "lists": lists_table,
        "seeds": seeds_table,
        "sizes": sizes_table,
        "twins": twins_table,
        "properties": properties_table,
        "calibration": calibration_table,
        "cost": cost_table,
        "paper": paper_table,
        "items": lambda run, _: cases_table(run, describers(run)),
    },
    notes,
    charts,
)
