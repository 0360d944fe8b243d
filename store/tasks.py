"""The calls that the app hands to a child process."""

from collections.abc import Sequence
from pathlib import Path

from propsuggest.core.evaluation.loop import Settings
from propsuggest.core.progress import Progress
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.runs import Run
from propsuggest.store.api import Store
from propsuggest.store.experiments import keep_run


def train(path: Path, choice: Choice, held_out: Settings | None, progress: Progress) -> None:
    """Fit a model, which the store then keeps: on every item, or without those that the settings draw."""
    store = Store(path)
    if held_out is None:
        store.ranker(choice, progress)
    else:
        store.models.fit(choice, store.experiments.prepare(held_out).corpus, held_out.seed, progress)


def evaluate(path: Path, choices: Sequence[Choice], settings: Settings, progress: Progress) -> Run:
    run = Store(path).experiments.run(choices, settings, progress)
    keep_run(run, path)
    return run
