"""The files of a challenge. A task is given its own training file and no other."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from propsuggest.core.challenge.roles import Roles
from propsuggest.core.challenge.rows import Rows
from propsuggest.core.challenge.tasks import HELD_OUT
from propsuggest.core.errors import InputError, UsageError
from propsuggest.core.progress import Progress, silent
from propsuggest.store.challenge.catalogue import Library
from propsuggest.store.challenge.readers.ratings import read_binary, read_ratings
from propsuggest.store.sources.streams import Source, short_name

_NAMED = {"mapping": "mapping", "features": "features", "ratings": "train-ratings", "binary": "train-binary"}
"""What a file's name must contain, for it to be found in a folder."""


@dataclass(frozen=True)
class Dataset:
    mapping: Source | None = None
    features: Source | None = None
    ratings: Source | None = None
    """Task 1's training file."""
    binary: Source | None = None
    """The training file of Tasks 2 and 3."""
    ratings_gold: Source | None = None
    binary_gold: Source | None = None
    predicates: tuple[str, ...] = ()
    """Settings such as `author=dbo:director`."""
    max_rating: float = 5
    synthetic: bool = False

    @classmethod
    def sample(cls) -> "Dataset":
        """Well-known books, and synthetic readers."""
        from propsuggest.sample_data.books import FOLDER

        return cls(**cls._find(FOLDER), synthetic=True)

    @classmethod
    def in_folder(cls, folder: str | os.PathLike[str]) -> "Dataset":
        """The mapping, features and training files in a folder. A gold file is never picked up unasked."""
        path = Path(folder).expanduser()
        if not path.is_dir():
            raise InputError(f"{path} is not a folder. Name the one that holds the challenge's files.")
        found = cls._find(path)
        if not found:
            raise InputError(f"{path} has no file named like {', '.join(_NAMED.values())}. Check the folder.")
        return cls(**found)

    @staticmethod
    def _find(folder: Path) -> dict[str, Any]:
        files = sorted(path for path in folder.iterdir() if path.is_file() and path.name[0] not in ".~")
        found = {}
        for role, word in _NAMED.items():
            matches = [
                path for path in files if word in path.name.lower().replace("_", "-").replace(" ", "-")
            ]
            if len(matches) > 1:
                names = " and ".join(path.name for path in matches)
                raise InputError(f"{folder} has {names}. Keep one there, or name each file with its option.")
            if matches:
                found[role] = matches[0]
        return found

    @property
    def tasks(self) -> list[int]:
        """Those that have a training file."""
        if not self.ratings and not self.binary:
            raise UsageError("There is no training file. Name one with --train or --ratings.")
        return [task for task in (1, 2, 3) if self._files(task)[0]]

    def library(self, progress: Progress = silent) -> Library:
        if not self.mapping or not self.features:
            raise UsageError(
                "The items' URIs and features are needed. Name them with --mapping and --features."
            )
        return Library(self.mapping, self.features, Roles.of(self.predicates), progress)

    def train(self, task: int) -> Rows:
        source = self._files(task)[0]
        if source is None:
            raise UsageError(
                f"Task {task} has no training file. Name it with {'--ratings' if task == 1 else '--train'}."
            )
        return self._read(task, source)

    def gold(self, task: int) -> Rows | None:
        source = self._files(task)[1]
        return None if source is None else self._read(task, source)

    def provenance(self, task: int) -> dict[str, Any]:
        """What a run records of its data."""
        train, gold = (source and short_name(source) for source in self._files(task))
        return {
            "train": train,
            "gold": gold or f"a random {HELD_OUT[task]:.0%} of the training file",
            "features": self.features and short_name(self.features),
            "predicates": list(self.predicates),
            "caveats": ["synthetic"] if self.synthetic else [],
        }

    def _files(self, task: int) -> tuple[Source | None, Source | None]:
        return (self.ratings, self.ratings_gold) if task == 1 else (self.binary, self.binary_gold)

    def _read(self, task: int, source: Source) -> Rows:
        return read_ratings(source, self.max_rating) if task == 1 else read_binary(source)
