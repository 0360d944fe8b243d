"""How well the probabilities of a run's rankers came true."""

import numpy as np

from propsuggest.core.arrays import Floats
from propsuggest.core.evaluation.calibration import BANDS, calibration_error
from propsuggest.core.evaluation.protocols.registry import PROTOCOLS
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.runs import Run
from propsuggest.store.reports.report import Cell, Chart, Table

_MEANINGS = {"later": "the item goes on to get it", "next": "it is added next"}
_FEWEST_DRAWN = 20
"""A bin with fewer suggestions would draw noise."""


def _bins(run: Run) -> dict[str, Floats]:
    """Only on real histories do the probabilities mean what the table says."""
    details = {name: run.systems[name].details for name in run.standings()}
    checked = PROTOCOLS[run.kind].follows_editors
    return {name: np.array(d["reliability"]) for name, d in details.items() if checked and "reliability" in d}


def calibration_table(run: Run, measure: str) -> Table:
    rows: list[list[Cell]] = [
        [
            name,
            _MEANINGS.get(run.systems[name].details["predicts"]),
            *(calibration_error(band) if band[:, 0].any() else None for band in bins),
        ]
        for name, bins in _bins(run).items()
    ]
    note = "The expected error of the top 7 in ten equal bins, " + (
        "on the test items alone, from what was shown at first to the whole item."
        if run.typed(Settings).narrowed
        else "on held-out items of every size, from their first property to the whole item."
    )
    if not rows:
        note = (
            "This needs a history run of a ranker that gives probabilities, such as next or neural, "
            "with neither --without identifiers nor --shown 0."
        )
    columns = ["ranker", "probability that", *BANDS]
    return Table("calibration", "Calibration error by the number of properties shown", columns, rows, note)


def reliability_charts(run: Run) -> list[Chart]:
    curves = {
        name: [
            (promised / n, hits / n) for n, promised, hits in bins.sum(axis=0).tolist() if n >= _FEWEST_DRAWN
        ]
        for name, bins in _bins(run).items()
    }
    series = {name: points for name, points in curves.items() if points} | {
        "perfect": [(0.0, 0.0), (1.0, 1.0)]
    }
    return [Chart("Reliability", "probability given", "share that came true", series)] if curves else []
