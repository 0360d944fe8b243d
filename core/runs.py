"""A run: several systems measured on the same cases. Property rankers and the book challenge share it."""

from __future__ import annotations

from dataclasses import dataclass, field
from hashlib import sha256
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import msgspec
import numpy as np

from propsuggest.core.arrays import Array, Bools, Floats
from propsuggest.core.errors import StoreError, UsageError
from propsuggest.core.notebooks import Tabular, html_table
from propsuggest.core.terms import format_term
from propsuggest.core.text import counted, some_of

if TYPE_CHECKING:
    import pyarrow as pa

_TERMS = ("class", "property")
"""The arrays of a run's cases that hold terms."""

Settings = TypeVar("Settings")


@dataclass(frozen=True)
class Measure:
    """Per-case parts, and how their means reduce to one figure.

    `mean` takes one part. `harmonic` is the harmonic mean of two (F1, F@5). `root` is the square root of
    one (RMSE).
    """

    name: str
    parts: tuple[str, ...]
    reducer: Literal["mean", "harmonic", "root"] = "mean"
    lower_is_better: bool = False
    description: str = ""

    def reduce(self, *means: Floats) -> Floats:
        """Elementwise, so it serves a run's figure, bootstrap draws and single cases alike."""
        if self.reducer == "harmonic":
            first, second = means
            total = first + second
            return np.asarray(2 * first * second / np.where(total > 0, total, 1))
        return np.sqrt(means[0]) if self.reducer == "root" else means[0]


@dataclass
class System:
    """One ranker's or approach's results."""

    parts: dict[str, Array]
    """Arrays whose first axis is the run's cases."""
    details: dict[str, Any] = field(default_factory=dict)
    """Plain JSON: parameters, what it learned from, timings, coverage."""

    def __repr__(self) -> str:
        return f"<System with parts {some_of(list(self.parts))}>"


@dataclass(frozen=True)
class Origin:
    """What a run of any kind records of where it came from. A run outlives its store's rebuilds."""

    seed: int = 0
    version: str = ""
    caveats: tuple[str, ...] = ()
    fingerprint: str = ""
    """Of the corpus, if the run had one."""
    digest: str = ""
    """Of the cases and their answers. Runs with one digest can be compared case by case."""


def digest_of(cases: object) -> str:
    return sha256(msgspec.json.encode(cases)).hexdigest()[:16]


@dataclass
class Run(Tabular):
    kind: str
    settings: dict[str, Any]
    """Plain JSON, as it is kept. Read it through `typed`."""
    measures: list[Measure]
    headline: list[str]
    """The measures of the main table; the first one orders it."""
    cases: dict[str, Array]
    """What describes each case, such as its item's id."""
    systems: dict[str, System]
    id: int | None = None
    created: str = ""

    @property
    def size(self) -> int:
        return len(next(iter(self.cases.values())))

    def typed(self, shape: type[Settings]) -> Settings:
        """Its settings as a dataclass. One that the run was made without takes its default."""
        try:
            return msgspec.convert(self.settings, shape)
        except msgspec.ValidationError as error:
            raise StoreError(
                f"The settings of run {self.id} are damaged ({error}). Make it again."
            ) from error

    def measure(self, name: str) -> Measure:
        for measure in self.measures:
            if measure.name == name.lower():
                return measure
        raise UsageError(f"This run has no measure {name!r}. Try one of: {', '.join(self.headline)}.")

    def system(self, name: str) -> System:
        """Like a ranker's name elsewhere, in any letter case."""
        alike = [known for known in self.systems if known.lower() == str(name).lower()]
        if name not in self.systems and len(alike) != 1:
            raise UsageError(f"This run has no results of {name!r}. It has: {', '.join(self.systems)}.")
        return self.systems[name if name in self.systems else alike[0]]

    def parts(self, system: str, measure: str) -> list[Floats]:
        return [self.system(system).parts[part] for part in self.measure(measure).parts]

    def per_case(self, system: str, measure: str) -> Floats:
        return self.measure(measure).reduce(*self.parts(system, measure))

    def figure(self, system: str, measure: str, among: Bools | None = None) -> float:
        """One measure over all cases, or over those that `among` marks."""
        parts = [part if among is None else part[among] for part in self.parts(system, measure)]
        return float(self.measure(measure).reduce(*(np.asarray(p.mean(dtype=np.float64)) for p in parts)))

    def figures(self) -> dict[str, dict[str, float]]:
        return {name: {m.name: self.figure(name, m.name) for m in self.measures} for name in self.systems}

    def standings(self, measure: str | None = None) -> list[str]:
        """The systems, best first."""
        chosen = self.measure(measure or self.headline[0])
        sign = 1 if chosen.lower_is_better else -1
        return sorted(self.systems, key=lambda name: sign * self.figure(name, chosen.name))

    def to_arrow(self) -> pa.Table:
        """A row for each system and case: what describes the case, and its value of every measure."""
        import pyarrow as pa

        described = {
            name: pa.array([format_term(term) if term else None for term in values.tolist()], pa.string())
            if name in _TERMS
            else values
            for name, values in self.cases.items()
        }
        if "item" in self.cases and self.cases["item"].dtype.kind in "iu":
            prefix = "#" if self.settings.get("numbered") else "Q"
            described["item"] = pa.array([f"{prefix}{number}" for number in self.cases["item"].tolist()])
        return pa.concat_tables(
            pa.table(
                {"system": pa.repeat(system, self.size), **described}
                | {m.name: self.per_case(system, m.name).astype(float) for m in self.measures}
            )
            for system in self.systems
        )

    def _heading(self) -> str:
        caveats = "".join(f", {caveat} data" for caveat in self.typed(Origin).caveats)
        number = "" if self.id is None else f" {self.id}"
        return f"Run{number}: {self.kind}, {counted(self.size if self.cases else 0, 'case')}{caveats}"

    def __repr__(self) -> str:
        figures = [f"{system} {self.figure(system, self.headline[0]):.3f}" for system in self.standings()]
        return f"<{self._heading()}; {self.headline[0]}: {some_of(figures)}>"

    def _repr_html_(self) -> str:
        rows = ([s, *(f"{self.figure(s, name):.3f}" for name in self.headline)] for s in self.standings())
        return html_table(self._heading(), ["", *self.headline], rows)
