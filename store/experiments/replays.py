"""Cases to replay, each with settings that hold its item out."""

import random
from dataclasses import replace

from propsuggest.core.evaluation.cases import Case
from propsuggest.core.evaluation.settings import Settings
from propsuggest.store.experiments.evaluations import Experiments

_WATCHABLE = range(5, 21)
_TRIED = 12


def random_case(
    experiments: Experiments, settings: Settings, generator: random.Random, last: Case | None
) -> Case:
    """From an evaluation's test items, so that one trained model serves them all.

    Where it can, it takes a named item that is neither over at once nor too long to watch.
    """
    cases = experiments.prepare(settings).cases

    def merit(case: Case) -> tuple[bool, bool, bool]:
        item = experiments.store.items.get(case.id)
        return case != last, len(case.hidden) in _WATCHABLE, item.label != item.id

    return max(generator.sample(cases, min(_TRIED, len(cases))), key=merit)


def held_out_case(experiments: Experiments, item: int, preferred: Settings) -> tuple[Settings, Case]:
    """Under the preferred settings if they hold this item out; otherwise it is held out alone."""
    for case in experiments.prepare(preferred).cases:
        if case.id == item:
            return preferred, case
    alone = replace(preferred, only=(item,), items=None)
    return alone, experiments.prepare(alone).cases[0]
