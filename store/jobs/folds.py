"""Training the model of one of a review's folds, in a child process."""

from pathlib import Path

from propsuggest.core.progress import Progress
from propsuggest.core.rankers.choice import Choice
from propsuggest.store.api import Store


def train_fold(path: Path, choice: Choice, fold: int, progress: Progress) -> None:
    Store(path).reviewer.folds.ranker(choice, fold, progress)
