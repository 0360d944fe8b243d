"""Approaches from outside: the class that a researcher writes, and how it becomes a recipe."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from functools import cache, partial
from pkgutil import resolve_name

import numpy as np
from numpy.typing import ArrayLike

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.challenge.feedback import Feedback, Pairs
from propsuggest.core.challenge.recipes import RECIPES, Recipe
from propsuggest.core.challenge.scorers.base import Scorer, TrainingData
from propsuggest.core.challenge.tasks import TITLES
from propsuggest.core.errors import RankerError, UsageError

ENTRY_POINT_GROUP = "propsuggest.approaches"
_SIGNATURES = {"fit": ("self", "training", "task"), "score": ("self", "users", "items")}


class Entrant(ABC):
    """One is made, with no arguments, for each task. Users and items are positions, as in `training`."""

    tasks: tuple[int, ...] = (1, 2, 3)
    diversifier: str = "none"

    @abstractmethod
    def fit(self, training: TrainingData, task: int) -> None: ...

    @abstractmethod
    def score(self, users: Ints, items: Ints) -> ArrayLike:
        """A finite number for each pair: in Task 1 the rating, and otherwise higher for better."""


@cache
def installed() -> dict[str, str]:
    """What other packages add: `module:Class` by name."""
    from importlib.metadata import entry_points

    points = entry_points(group=ENTRY_POINT_GROUP)
    return {point.name: point.value for point in points if not is_built_in(point.name)}


def is_built_in(name: str) -> bool:
    return any(recipe.name.casefold() == name.casefold() for recipe in RECIPES)


def load(target: str, name: str = "") -> Recipe:
    """Imports `module:Class`, so it is only for what the user has named or installed."""
    try:
        factory = resolve_name(target)
    except Exception as error:
        raise UsageError(
            f"Cannot load the approach {target}: {type(error).__name__}: {error}. "
            "Its module must be installed or in the current folder."
        ) from error
    return recipe_of(factory, name)


def recipe_of(factory: object, name: str = "") -> Recipe:
    name = name or getattr(factory, "__name__", repr(factory))
    if not (isinstance(factory, type) and issubclass(factory, Entrant)) or inspect.isabstract(factory):
        raise UsageError(f"{name} is no approach. Give a subclass of Entrant that has `fit` and `score`.")
    for method, arguments in _SIGNATURES.items():
        try:
            inspect.signature(getattr(factory, method)).bind(*arguments)
        except TypeError:
            wanted = f"{method}({', '.join(arguments)})"
            raise UsageError(f"{name} must have {wanted}. Change its arguments.") from None
    if not isinstance(factory.tasks, tuple | list) or not factory.tasks or set(factory.tasks) - set(TITLES):
        raise UsageError(f"{name}.tasks must be a tuple of 1, 2 and 3, such as (3,).")
    if is_built_in(name):
        raise UsageError(f"{name} is the name of a built-in approach. Rename the class.")
    origin = f"{factory.__module__}:{factory.__qualname__}"
    scorer = partial(_Guarded, factory, name)
    return Recipe(name, origin, scorer, tuple(factory.tasks), factory.diversifier, outside=True)


class _Guarded(Scorer):
    """An entrant gets copies, so that it cannot change what the next approach learns from."""

    def __init__(self, factory: type[Entrant], name: str, task: int) -> None:
        self._factory, self._name, self._task = factory, name, task

    def fit(self, training: TrainingData) -> None:
        own = replace(training, train=deepcopy(training.train), catalogue=deepcopy(training.catalogue))
        with self._blamed("fit"):
            self._entrant = self._factory()
            self._entrant.fit(own, self._task)

    def score(self, profiles: Feedback, pairs: Pairs) -> Floats:
        with self._blamed("score"):
            scores = np.array(self._entrant.score(profiles.first_user + pairs.user, pairs.item.copy()), float)
        if scores.shape != (len(pairs),):
            fault = f"an array of shape {scores.shape} for {len(pairs):,} pairs"
        elif not np.isfinite(scores).all():
            fault = "NaN or an infinity"
        else:
            return scores
        raise RankerError(f"{self._name}.score gave {fault}. Return one finite number for each pair.")

    @contextmanager
    def _blamed(self, method: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            place = inspect.trace(0)[-1]
            raise RankerError(
                f"{self._name} failed in `{method}`, at line {place.lineno} of {place.filename}: "
                f"{type(error).__name__}: {error}."
            ) from error
