"""Two runs side by side."""

from dataclasses import asdict

from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.protocols.registry import PROTOCOLS
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.runs import Origin, Run
from propsuggest.core.significance import compare, mann_whitney
from propsuggest.core.text import counted
from propsuggest.store.reports.controls import controls
from propsuggest.store.reports.kinds import kind_of
from propsuggest.store.reports.report import Cell, PValue, Report, Table

_CONDITIONS = {
    "fingerprint": "corpus",
    "split": "split",
    "seed": "seed",
    "model_seeds": "models' seeds",
    "show_classes": "--show-classes",
    "only": "--test-items",
    "later": "--later",
    "shown": "--shown",
    "without": "--without",
    "train_fraction": "--train-fraction",
}


def comparison_report(first: Run, second: Run, measure: str | None = None) -> Report:
    """Each system against its namesake in the other run or, if there is none, against all of the others."""
    for run in (first, second):
        kind_of(run)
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
        else "One run does not record its answers, so there is no paired test. Make it again."
        if paired is None
        else "The runs have different cases, so there is no paired test."
    )
    notes = [_described(first), _described(second)]
    ours, theirs = map(_conditions, (first, second))
    notes += [
        f"They differ in their {what}."
        for key, what in _CONDITIONS.items()
        if ours.get(key) != theirs.get(key)
    ]
    notes += [note for a, b in pairs if a == b for note in _changed(a, first, second)]
    return Report(f"Runs {first.id} and {second.id}", notes, [Table("comparison", name, columns, rows, note)])


def _conditions(run: Run) -> dict[str, object]:
    """A task of the challenge has no `Settings`, and may have a seed that they would refuse."""
    return (asdict(run.typed(Settings)) if run.kind in PROTOCOLS else {}) | asdict(run.typed(Origin))


def _described(run: Run) -> str:
    cases = ", ".join([counted(run.size, "case"), *run.typed(Origin).caveats])
    return f"Run {run.id}: {'; '.join([cases, *controls(run.settings).values()])}."


def _changed(name: str, first: Run, second: Run) -> list[str]:
    """A parameter with one value is not in a ranker's name, so namesakes need not be the same."""
    ours, theirs = (run.systems[name].details.get("parameters", {}) for run in (first, second))
    return [
        f"{name} has {key}={value} in run {first.id}, and {key}={theirs[key]} in run {second.id}."
        for key, value in ours.items()
        if theirs.get(key, value) != value
    ]


def _same_cases(first: Run, second: Run) -> bool | None:
    """A run from a store of format 1 has no digest, and only an evaluation's settings stand in for one."""
    ours, theirs = first.typed(Origin), second.typed(Origin)
    if ours.digest and theirs.digest:
        return ours.digest == theirs.digest
    if not ours.fingerprint:
        return None
    return (ours.fingerprint, first.typed(Settings)) == (theirs.fingerprint, second.typed(Settings))
