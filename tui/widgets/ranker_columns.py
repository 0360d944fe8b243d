"""Rankers' suggestions and states as columns, for Explore and Replay."""

from collections.abc import Sequence

from propsuggest.core.errors import PropsuggestError
from propsuggest.core.progress import Update
from propsuggest.core.rankers.fitted import Candidate
from propsuggest.store.api import Store
from propsuggest.store.reports.scales import Scale
from propsuggest.store.reports.worklist import percent
from propsuggest.tui.widgets.column import Column, Row

IDENTIFIER = "↗"


def waiting_column(name: str, state: object) -> Column:
    """For a ranker that has no list to show."""
    if isinstance(state, PropsuggestError):
        return Column(name, message=str(state), footer="failed")
    if isinstance(state, Update):
        return Column(name, message=state.stage, progress=state.done / state.total if state.total else None)
    return Column(name, message="Loading…")


def suggestion_rows(store: Store, candidates: Sequence[Candidate], scale: Scale) -> list[Row]:
    """A share's bar runs from 0 to 100%. Other scores have no end, so theirs ends at the list's highest."""
    highest = 1 if scale.percent else max((candidate.score for candidate in candidates), default=0)
    return [
        Row(
            candidate.property,
            f"{suggestion.label} (deleted?)" if suggestion.possibly_deleted else suggestion.label,
            suggestion.property,
            share=candidate.score / highest if highest > 0 else 0,
            figure=percent(candidate.score) if scale.percent else score_text(candidate.score),
            tag=IDENTIFIER if suggestion.identifier else "",
        )
        for candidate, suggestion in zip(candidates, store.labelled(candidates), strict=True)
    ]


def score_text(score: float) -> str:
    """In five characters."""
    for unit, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(score) >= 0.9995 * unit:
            return f"{score / unit:.3g}{letter}"
    return f"{score:.3g}" if abs(score) >= 10 else f"{score:.2f}"
