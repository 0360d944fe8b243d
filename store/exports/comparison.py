"""Two runs side by side."""

import numpy as np

from propsuggest.core.errors import UsageError
from propsuggest.core.runs import Run
from propsuggest.core.significance import compare, mann_whitney
from propsuggest.store.exports.report import Cell, PValue, Report, Table

_DECIDES_CASES = ("seed", "show_classes", "numbered")
_CONDITIONS = {"fingerprint": "corpus", "split": "split", "seed": "seed", "show_classes": "--show-classes"}


def comparison_report(first: Run, second: Run, measure: str | None = None) -> Report:
    """Each system against its namesake in the other run or, if there is none, against all of the others."""
    if first.kind != second.kind:
        raise UsageError(
            f"A {first.kind} run and a {second.kind} run measure different things. Choose two of a kind."
        )
    name = first.measure(measure or first.headline[0]).name
    shared = first.systems.keys() & second.systems.keys()
    pairs = [
        (a, b) for a in first.standings(name) for b in second.standings(name) if a == b or {a, b} - shared
    ]
    paired = _same_cases(first, second)
    rows: list[list[Cell]] = []
    for a, b in pairs:
        before, after = first.figure(a, name), second.figure(b, name)
        unpaired = PValue(mann_whitney(first.per_case(a, name), second.per_case(b, name)))
        rows.append([a, before, b, after, after - before, unpaired])
    columns = [
        f"run {first.id}",
        f"{name} there",
        f"run {second.id}",
        f"{name} here",
        "change",
        "Mann-Whitney p",
    ]
    if paired:
        systems = {f"0 {a}": first.systems[a] for a, _ in pairs} | {
            f"1 {b}": second.systems[b] for _, b in pairs
        }
        both = Run(first.kind, {}, first.measures, first.headline, first.cases, systems)
        for row, tested in zip(
            rows, compare(both, name, [(f"1 {b}", f"0 {a}") for a, b in pairs]), strict=True
        ):
            row[4] = tested.difference
            row.append(PValue(tested.wilcoxon))
        columns.append("Wilcoxon p")
    note = (
        "The runs have the same cases, so Wilcoxon's test is paired; it is Holm-corrected over these rows."
        if paired
        else "The runs have different cases, so there is no paired test."
    )
    notes = [
        f"Run {run.id}: " + ", ".join([f"{run.size:,} cases", *run.settings.get("caveats", [])]) + "."
        for run in (first, second)
    ]
    notes += [
        f"They differ in their {what}."
        for key, what in _CONDITIONS.items()
        if first.settings.get(key) != second.settings.get(key)
    ]
    return Report(f"Runs {first.id} and {second.id}", notes, [Table("comparison", name, columns, rows, note)])


def _same_cases(first: Run, second: Run) -> bool:
    described = first.cases.keys() - {"hidden_rare", "hidden_identifiers"}
    return all(first.settings.get(key) == second.settings.get(key) for key in _DECIDES_CASES) and all(
        np.array_equal(first.cases[name], second.cases.get(name, ())) for name in described
    )
