"""A variant of a ranker for each value of a parameter."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

import numpy as np

from propsuggest.core.errors import UsageError
from propsuggest.core.rankers.choice import Choice, choose

_MOST_COMBINATIONS = 1000


class Several(list[Any]):
    """Values to try in turn, even for a parameter that takes a list."""


def variants(rankers: Iterable[Any], params: Mapping[str, Any] | None = None) -> list[Choice]:
    """As `choose`, but several values give a variant each, named like `neural,width=64`."""
    rankers, params = list(rankers), params or {}
    plain = choose(rankers)
    grid = {key: values for key, value in params.items() if (values := _values(key, value, plain))}
    if (size := prod(map(len, grid.values()))) > _MOST_COMBINATIONS:
        raise UsageError(
            f"These parameters make {size:,} combinations. Give {_MOST_COMBINATIONS:,} or fewer."
        )
    found: dict[str, Choice] = {}
    for combination in product(*grid.values()):
        setting = dict(zip(grid, combination, strict=True))
        for choice in choose(rankers, {**params, **setting}):
            # The last key that reaches a parameter is the one in force.
            taken = {key.rpartition(".")[2]: key for key in params if _takes(choice, key)}
            name = choice.name + "".join(f",{p}={setting[key]}" for p, key in taken.items() if key in grid)
            found.setdefault(name, replace(choice, name=name))
    return list(found.values())


def _takes(choice: Choice, key: str) -> bool:
    owner, _, parameter = key.rpartition(".")
    free = parameter in choice.parameters and f",{parameter}=" not in choice.name
    return free and owner.lower() in ("", choice.name.lower())


def _values(key: str, value: Any, choices: Sequence[Choice]) -> list[Any]:
    """A list is several values only where the default shows that the parameter takes one, and commas part
    them only where it takes no text. Empty for a single value."""
    defaults = [c.parameters[key.rpartition(".")[2]] for c in choices if _takes(c, key)]
    numeric = all(isinstance(default, int | float) for default in defaults)
    scalar = all(isinstance(default, int | float | str) for default in defaults)
    listed = isinstance(value, Several) or (scalar and isinstance(value, list | tuple | range | np.ndarray))
    values = list(value) if listed else [value]
    if not values:
        raise UsageError(f"The parameter {key} has no value. Give one or more.")
    if numeric:
        values = [
            piece for v in values for piece in (map(str.strip, v.split(",")) if isinstance(v, str) else [v])
        ]
    return values if listed or len(values) > 1 else []
