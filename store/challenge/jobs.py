"""The calls that the Books screen hands to a child process."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from propsuggest.core.progress import Progress
from propsuggest.core.runs import Run
from propsuggest.store.challenge import api
from propsuggest.store.challenge.dataset import Dataset
from propsuggest.store.challenge.shelf import Recommender, Shelf


def learn(shelf: Shelf, name: str, progress: Progress) -> Recommender:
    return shelf.learn(name, progress)


def run(store: Path, data: Dataset, tasks: Sequence[int], seed: int, progress: Progress) -> list[Run]:
    return api.run_and_keep(store, data, tasks, (), seed, progress)


def command_of(store: Path | None, data: Dataset, tasks: Sequence[int], seed: int) -> str:
    """The command that does what `run` does."""
    files = {
        "mapping": data.mapping,
        "features": data.features,
        "ratings": data.ratings,
        "train": data.binary,
        "gold": data.binary_gold,
    }
    options = [
        *({} if data.synthetic else files).items(),
        *(("task", task) for task in tasks),
        ("seed", seed),
        ("store", store),
    ]
    words = [word for name, value in options if value is not None for word in (f"--{name}", str(value))]
    return shlex.join(["propsuggest", "challenge", "run", *words])
