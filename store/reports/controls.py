"""The controls of an evaluation in a few words, to tell one run from another."""

from collections.abc import Mapping
from typing import Any

_NAMES = {
    "model_seeds": "seeds",
    "show_classes": "show-classes",
    "only": "test-items",
    "shown": "shown",
    "without": "without",
    "train_fraction": "train-fraction",
}


def controls(settings: Mapping[str, Any]) -> dict[str, str]:
    """Those that were set, each by its key in a run's settings."""
    texts = {}
    for key, name in _NAMES.items():
        value = settings.get(key)
        if value is True:
            texts[key] = name
        elif isinstance(value, list | tuple):
            if value:
                texts[key] = (
                    f"{len(value):,} {name}" if key == "only" else f"{name} {','.join(map(str, value))}"
                )
        elif value is not None and value is not False:
            texts[key] = f"{name} {value}"
    return texts
