"""The challenge's results as a file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from propsuggest.core.challenge.standings import standings
from propsuggest.core.runs import Run
from propsuggest.store.exports.figures import FIGURE_FORMATS, chosen_chart, export_figure
from propsuggest.store.exports.files import replacing
from propsuggest.store.exports.formats import render, to_json
from propsuggest.store.reports.challenge_tables import challenge_report, charts, task_of


def render_challenge(runs: Sequence[Run], format: str) -> str:
    report = challenge_report(runs)
    if format != "json":
        return render(replace(report, tables=report.tables[:1]) if format == "csv" else report, format)
    tasks = {
        task_of(run): {
            "run": run.id,
            "cases": run.size,
            "settings": run.settings,
            "approaches": run.figures(),
            "standings": standings(task_of(run), run.figures()),
        }
        for run in runs
    }
    return to_json(report, tasks=tasks)


def export_challenge(runs: Sequence[Run], path: Path, format: str) -> None:
    if format in FIGURE_FORMATS:
        last = max(runs, key=task_of)
        export_figure(chosen_chart(charts(last), None), path, format, last)
        return
    with replacing(path) as file:
        file.write(render_challenge(runs, format))
