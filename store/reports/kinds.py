"""The kinds of run, and what is particular to the reports of each."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import NamedTuple

from propsuggest.core.errors import StoreError
from propsuggest.core.evaluation.protocols.registry import PROTOCOLS
from propsuggest.core.runs import Run
from propsuggest.store.reports.report import Chart, Table

KINDS = {
    **dict.fromkeys(PROTOCOLS, "evaluation_tables"),
    **dict.fromkeys(("challenge-1", "challenge-2", "challenge-3"), "challenge_tables"),
}
"""Each with the module beside this one that holds its `KIND`."""

Builder = Callable[[Run, str], Table]


class RunKind(NamedTuple):
    tables: dict[str, Builder]
    notes: Callable[[Run], list[str]]
    charts: Callable[[Run], list[Chart]]
    system: str = "ranker"
    """What its tables call a system."""
    digits: int = 3


def kind_of(run: Run) -> RunKind:
    if run.kind not in KINDS:
        raise StoreError(f"Run {run.id} is of an unknown kind, {run.kind!r}. Upgrade propsuggest to read it.")
    kind: RunKind = resolve_name(f"{__package__}.{KINDS[run.kind]}:KIND")
    return kind
