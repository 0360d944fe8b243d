"""Rankers and jobs that wait or fail on cue. A file in the current folder is the cue."""

import os
import time
import warnings
from pathlib import Path

import numpy as np

from propsuggest.core.errors import InputError
from propsuggest.core.progress import Update
from propsuggest.core.rankers.base import Ranker
from propsuggest.core.ranking import Scores


def wait_for_go(progress):
    try:
        while not Path("go").exists():
            progress(Update("Learning", 2, 5, "epochs"))
            time.sleep(0.02)
    finally:
        Path("cleaned up").touch()


class Learner(Ranker):
    """Prefers the highest property numbers, or with `low` the lowest."""

    def __init__(self, low=False):
        self.low = low

    def fit(self, corpus, seed, progress):
        print("A ranker may print.")
        wait_for_go(progress)
        self.restore(corpus, {"row": 1 / corpus.properties.ids if self.low else 1.0 * corpus.properties.ids})

    def score(self, items):
        return Scores(np.tile(self.row, (len(items), 1)))

    def state(self):
        return {"row": self.row}

    def restore(self, corpus, state):
        self.row = state["row"]


class Brittle(Ranker):
    """Fails on any item with a date of death."""

    def fit(self, corpus, seed, progress):
        pass

    def score(self, items):
        if any(570 in item for item in items):
            raise ZeroDivisionError("no [b]luck")
        return Scores(np.ones((len(items), len(self.corpus.properties))))


def chatter(numbers, progress, scale=1):
    print("Noise on standard output.")
    progress(Update("Adding", 1, 2))
    warnings.warn("Mind this.", stacklevel=1)
    return np.array(numbers) * scale


def refuse(progress):
    raise InputError("Line 3 is broken.")


def vanish(progress):
    os._exit(9)
