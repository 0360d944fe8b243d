"""The tables, notes and figures that are particular to an evaluation of property rankers."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from propsuggest.core.evaluation import breakdowns
from propsuggest.core.evaluation.breakdowns import Group
from propsuggest.core.evaluation.experiment import RARE_SHARE
from propsuggest.core.evaluation.protocols.base import KS
from propsuggest.core.evaluation.protocols.reconstruction import Reconstruction
from propsuggest.core.evaluation.protocols.registry import PROTOCOLS
from propsuggest.core.evaluation.published import MEASURES, TABLE_2
from propsuggest.core.evaluation.settings import CorpusOrigin, Settings
from propsuggest.core.runs import Run, System
from propsuggest.core.terms import format_term
from propsuggest.store.lookup.items import item_id
from propsuggest.store.reports.calibration import calibration_table, reliability_charts
from propsuggest.store.reports.kinds import RunKind
from propsuggest.store.reports.report import Cell, Chart, Table
from propsuggest.store.reports.run_tables import cases_table

_CAVEATS = {
    "synthetic": "The data is synthetic, so these figures say nothing of Wikidata.",
    "partial": "The store is partial: its build stopped early, and the head of a dump is a biased sample.",
}


def notes(run: Run) -> list[str]:
    settings, origin = run.typed(Settings), run.typed(CorpusOrigin)
    whole, sample = origin.corpus_items, origin.sample_items
    pool = f"{whole:,} items" if sample == whole else f"a uniform sample of {sample:,} of {whole:,} items"
    shown = " Classifying properties were always shown." if settings.show_classes else ""
    return [
        f"{run.size:,} items of the {settings.split} split, drawn with seed {settings.seed} "
        f"from {pool} ({', '.join(origin.sources)}). Every ranker learned without them.{shown}",
        *_case_notes(run),
        *(f"{name} failed, and has no results." for name in origin.failed),
        *(_CAVEATS[caveat] for caveat in origin.caveats if caveat in _CAVEATS),
        f"Corpus {origin.fingerprint[:12]}, propsuggest {origin.version}. {run.created}".strip(),
    ]


def _case_notes(run: Run) -> Iterator[str]:
    cases = run.cases
    if "twin" in cases:
        yield (
            f"{cases['twin'].sum():,} of them ({cases['twin'].mean():.0%}) have a twin: a training item "
            "with the same properties and classes."
        )
    if "unseen" in cases:
        later = Path(run.typed(Settings).later).name
        yield (
            f"They gained {cases['hidden'].sum():,} properties in {later}. The earlier store "
            f"had never seen {cases['unseen'].sum():,} of those gains, which count as misses."
        )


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
    counts = system.details["learned_from"]
    every = counts.get("rules") or counts.get("sets")
    sampled = counts.get("sample", every)
    return f"{every or sampled:,} items" + (f", {sampled:,} whole" if every and sampled != every else "")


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
    note = "Coverage is the share of all properties that were in some top 7. A query's time is a median."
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
    for number, name in PROTOCOLS[run.kind].curves.items():
        series = {s: [(float(k), run.figure(s, f"{name}@{k}")) for k in KS] for s in run.standings()}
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
