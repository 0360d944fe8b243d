"""The runs that a store keeps."""

import json
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from sqlite3 import Connection
from typing import Any

import msgspec

from propsuggest.core.errors import Notice, StoreError, UsageError
from propsuggest.core.runs import Measure, Origin, Run, System
from propsuggest.store.sqlite.arrays import pack, unpack
from propsuggest.store.sqlite.connection import reading, writing
from propsuggest.store.sqlite.schema import timestamp

_FIGURES = """
SELECT s.system, f.value FROM run_systems AS s
LEFT JOIN run_figures AS f ON (f.run, f.system, f.measure) = (s.run, s.system, ?)
WHERE s.run = ? ORDER BY s.position
"""


@dataclass(frozen=True)
class RunEntry:
    """A line in the list of runs."""

    id: int
    created: str
    kind: str
    cases: int
    origin: Origin
    measure: str
    figures: dict[str, float]
    """Each system's figure for `measure`, best first."""
    settings: dict[str, Any]


class Runs:
    def __init__(self, store: Path) -> None:
        self._store = store

    def save(self, run: Run) -> None:
        """Keep a run, and give it its id and date."""
        created = timestamp()
        row = {
            "created": created,
            "kind": run.kind,
            "cases": run.size,
            "settings": json.dumps(run.settings),
            "measures": msgspec.json.encode(run.measures).decode(),
            "headline": json.dumps(run.headline),
            "case_arrays": pack(run.cases, compress=True),
        }
        systems = [
            {
                "position": n,
                "system": name,
                "details": json.dumps(s.details),
                "part_arrays": pack(s.parts, compress=True),
            }
            for n, (name, s) in enumerate(run.systems.items())
        ]
        figures = [
            {"system": name, "measure": measure, "value": value}
            for name, values in run.figures().items()
            for measure, value in values.items()
        ]
        with writing(self._store) as db:
            # Other programs leave foreign keys off, so a run deleted there leaves rows under its number.
            for table in ("run_systems", "run_figures"):
                db.execute(f"DELETE FROM {table} WHERE run NOT IN (SELECT id FROM runs)")
            number = db.table("runs").insert(row).last_rowid
            db.table("run_systems").insert_all({"run": number} | system for system in systems)
            db.table("run_figures").insert_all({"run": number} | figure for figure in figures)
        run.id, run.created = number, created

    def delete(self, *numbers: int) -> None:
        """All of these runs or, if one is not there, none."""
        with writing(self._store) as db:
            for number in dict.fromkeys(numbers):
                db.execute("DELETE FROM runs WHERE id = ?", [self._number(db.conn, number)])

    def entries(self, unreadable: Callable[[StoreError], None] = lambda _: None) -> list[RunEntry]:
        """The latest first. A run that cannot be read hides no other: its error goes to `unreadable`."""
        entries = []
        with reading(self._store) as connection:
            for (number,) in connection.execute("SELECT id FROM runs ORDER BY id DESC").fetchall():
                try:
                    entries.append(self._entry(connection, number))
                except StoreError as error:
                    unreadable(error)
        return entries

    def load(self, number: int | None = None) -> Run:
        """The run with this id, or the latest."""
        with reading(self._store) as connection:
            run = self._run(connection, self._number(connection, number))
            query = "SELECT DISTINCT system FROM run_figures WHERE run = ?"
            lost = [str(name) for (name,) in connection.execute(query, [run.id]) if name not in run.systems]
        if lost:
            message = f"Run {run.id} goes without {', '.join(lost)}, whose rows are missing from run_systems."
            warnings.warn(message, Notice, stacklevel=2)
        return run

    def _number(self, connection: Connection, number: int | None) -> int:
        numbers: list[int] = [row[0] for row in connection.execute("SELECT id FROM runs ORDER BY id")]
        if not numbers:
            raise UsageError(f"{self._store} has no runs yet. Make one with `propsuggest evaluate`.")
        if number is not None and number not in numbers:
            gapless = numbers[-1] - numbers[0] < len(numbers)
            known = f"{numbers[0]} to {numbers[-1]}" if gapless else "those in `propsuggest runs list`"
            raise UsageError(f"{self._store} has no run {number}. Choose from {known}.")
        return numbers[-1] if number is None else number

    def _entry(self, connection: Connection, number: int) -> RunEntry:
        """From `run_figures`, which is quick; if rows are missing there, from the run's arrays."""
        run, cases = self._heading(connection, number)
        measure = run.measure(run.headline[0])
        figures = dict(connection.execute(_FIGURES, [measure.name, number]))
        if not figures or not all(isinstance(value, float) for value in figures.values()):
            run = self._run(connection, number)
            figures = {name: run.figure(name, measure.name) for name in run.systems}
        best = dict(sorted(figures.items(), key=itemgetter(1), reverse=not measure.lower_is_better))
        origin = run.typed(Origin)
        return RunEntry(number, run.created, run.kind, cases, origin, measure.name, best, run.settings)

    def _heading(self, connection: Connection, number: int) -> tuple[Run, int]:
        """The run without its arrays, and its number of cases."""
        kind, settings, measures, headline, created, cases = connection.execute(
            "SELECT kind, settings, measures, headline, created, cases FROM runs WHERE id = ?", [number]
        ).fetchone()
        with self._whole(number):
            described = (
                _decode(settings, dict),
                _decode(measures, list[Measure]),
                _decode(headline, list[str]),
            )
            run = Run(str(kind), *described, {}, {}, number, str(created))
            if not run.headline or not set(run.headline) <= {measure.name for measure in run.measures}:
                raise ValueError("no headline")
        return run, cases

    def _run(self, connection: Connection, number: int) -> Run:
        run, _ = self._heading(connection, number)
        (cases,) = connection.execute("SELECT case_arrays FROM runs WHERE id = ?", [number]).fetchone()
        systems = connection.execute(
            "SELECT system, part_arrays, details FROM run_systems WHERE run = ? ORDER BY position", [number]
        ).fetchall()
        if not systems:
            raise self._unreadable(number, "has no results: its rows are missing from run_systems")
        with self._whole(number):
            run.cases = unpack(cases, self._store)
            for name, parts, details in systems:
                run.systems[str(name)] = System(unpack(parts, self._store), _decode(details, dict))
            sizes = {
                len(part) for name in run.systems for m in run.measures for part in run.parts(name, m.name)
            }
            if not run.cases or sizes != {run.size}:
                raise ValueError("arrays of other cases")
        return run

    @contextmanager
    def _whole(self, number: int) -> Iterator[None]:
        try:
            yield
        except (KeyError, StoreError, TypeError, ValueError) as error:
            raise self._unreadable(number, "is damaged, or was made by a later propsuggest") from error

    def _unreadable(self, number: int, cause: str) -> StoreError:
        return StoreError(
            f"Run {number} of {self._store} {cause}. `propsuggest runs delete {number}` removes it."
        )


def _decode(text: str, shape: Any) -> Any:
    return msgspec.convert(json.loads(text), shape)
