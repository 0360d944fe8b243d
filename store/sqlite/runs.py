"""The runs that a store keeps."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from propsuggest.core.errors import UsageError
from propsuggest.core.runs import Measure, Origin, Run, System
from propsuggest.store.sqlite.arrays import pack, unpack
from propsuggest.store.sqlite.connection import damaged, reading, writing
from propsuggest.store.sqlite.schema import timestamp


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
            number = db.table("runs").insert(row).last_rowid
            db.table("run_systems").insert_all({"run": number} | system for system in systems)
            db.table("run_figures").insert_all({"run": number} | figure for figure in figures)
        run.id, run.created = number, created

    def entries(self) -> list[RunEntry]:
        """The latest first."""
        query = "SELECT id, created, kind, cases, settings, measures, headline FROM runs ORDER BY id DESC"
        entries = []
        with reading(self._store) as connection:
            for *listed, settings, measures, headline in connection.execute(query).fetchall():
                name = self._decode(headline, list[str])[0]
                ascending = any(
                    m.lower_is_better for m in self._decode(measures, list[Measure]) if m.name == name
                )
                figures = connection.execute(
                    "SELECT system, value FROM run_figures WHERE run = ? AND measure = ? ORDER BY value * ?",
                    (listed[0], name, 1 if ascending else -1),
                )
                number, created, kind, cases = listed
                entries.append(
                    RunEntry(
                        number, created, kind, cases, self._decode(settings, Origin), name, dict(figures)
                    )
                )
        return entries

    def load(self, number: int | None = None) -> Run:
        """The run with this id, or the latest."""
        with reading(self._store) as connection:
            numbers = [row[0] for row in connection.execute("SELECT id FROM runs ORDER BY id")]
            if not numbers:
                raise UsageError(f"{self._store} has no runs yet. Make one with `propsuggest evaluate`.")
            number = numbers[-1] if number is None else number
            if number not in numbers:
                raise UsageError(
                    f"{self._store} has no run {number}. Choose from {numbers[0]} to {numbers[-1]}."
                )
            kind, settings, measures, headline, cases, created = connection.execute(
                "SELECT kind, settings, measures, headline, case_arrays, created FROM runs WHERE id = ?",
                (number,),
            ).fetchone()
            systems = connection.execute(
                "SELECT system, part_arrays, details FROM run_systems WHERE run = ? ORDER BY position",
                (number,),
            ).fetchall()
        return Run(
            kind,
            self._decode(settings, dict),
            self._decode(measures, list[Measure]),
            self._decode(headline, list[str]),
            unpack(cases, self._store),
            {
                name: System(unpack(parts, self._store), self._decode(details, dict))
                for name, parts, details in systems
            },
            number,
            created,
        )

    def _decode(self, text: str, shape: Any) -> Any:
        try:
            return msgspec.convert(json.loads(text), shape)
        except ValueError as error:
            raise damaged(self._store) from error
