"""Cases to replay, each with settings that hold its item out."""

import random

from propsuggest.core.evaluation.cases import Case
from propsuggest.core.evaluation.loop import Settings
from propsuggest.store.api import Store

_WATCHABLE = range(5, 21)
_TRIED = 12


def random_case(store: Store, generator: random.Random, last: Case | None) -> tuple[Settings, Case]:
    """From the default evaluation's test items, so that one trained model serves them all.

    Where it can, it takes a named item that is neither over at once nor too long to watch.
    """
    cases = store.experiments.prepare(Settings()).cases

    def merit(case: Case) -> tuple[bool, bool, bool]:
        item = store.items.get(case.id)
        return case != last, len(case.hidden) in _WATCHABLE, item.label != item.id

    return Settings(), max(generator.sample(cases, min(_TRIED, len(cases))), key=merit)


def held_out_case(store: Store, item: int, preferred: Settings) -> tuple[Settings, Case]:
    """Under the preferred settings if they hold this item out; otherwise it is held out alone."""
    for case in store.experiments.prepare(preferred).cases:
        if case.id == item:
            return preferred, case
    alone = Settings(only=(item,))
    return alone, store.experiments.prepare(alone).cases[0]
