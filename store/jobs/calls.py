"""The calls that the app hands to a child process."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.progress import Progress
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.runs import Run
from propsuggest.store.api import Store
from propsuggest.store.lookup.wiki import Wiki
from propsuggest.store.reports.worklist import Worklist
from propsuggest.store.review.request import ReviewOptions
from propsuggest.store.sqlite.summary import Summary


def train(path: Path, choice: Choice, held_out: Settings | None, progress: Progress) -> None:
    """Fit a model, which the store then keeps: on every item, or without those that the settings draw."""
    Store(path).ranker(choice, progress, held_out)


def evaluate(path: Path, choices: Sequence[Choice], settings: Settings, progress: Progress) -> Run:
    return Store(path).experiments.run_and_keep(choices, settings, progress)


def review(
    path: Path, wiki: Wiki | None, sources: list[str], request: ReviewOptions, progress: Progress
) -> Worklist:
    store = Store(path)
    store.wiki = wiki
    return store.reviewer.review(sources, request, progress)


def build(*arguments: Any, **options: Any) -> Summary:
    """Only the child loads DuckDB."""
    from propsuggest.store.ingest import pipeline

    return pipeline.build(*arguments, **options)
