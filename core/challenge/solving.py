"""An approach at work on a task."""

import numpy as np

from propsuggest.core.challenge.approaches import Approach
from propsuggest.core.challenge.diversifiers import Diversifier
from propsuggest.core.challenge.feedback import Feedback, Pairs
from propsuggest.core.challenge.measures import LIST_LENGTH
from propsuggest.core.challenge.scorers.base import Scorer, Shortlist, TrainingData, blocks, over_pairs
from propsuggest.core.challenge.tasks import Submission, Task
from propsuggest.core.progress import Progress, Update, silent


def solve(task: Task, approach: Approach, seed: int = 0, progress: Progress = silent) -> Submission:
    """Tasks 1 and 2 keep the order of their pairs. In Task 3 a score is the place, from 20 down to 1."""
    approach.check(task.number)
    training = TrainingData(task.train, task.catalogue, seed, progress)
    progress(Update("Learning"))
    scorer = approach.recipe.scorer(task.number)
    scorer.fit(training)
    if task.pairs is None:
        diversifier = approach.make_diversifier()
        diversifier.fit(training)
        return _lists(scorer, diversifier, training)
    scores = over_pairs(scorer.score, task.train, task.pairs, progress).astype(np.float64)
    if task.number == 1:
        scores = scores.clip(task.train.value.min(), task.train.value.max())
    return Submission(task.pairs, scores)


def diversify(shortlist: Shortlist, diversifier: Diversifier, profiles: Feedback) -> Shortlist:
    return shortlist.pick(diversifier.choose(shortlist, profiles, LIST_LENGTH[3]))


def _lists(scorer: Scorer, diversifier: Diversifier, training: TrainingData) -> Submission:
    items = np.vstack(
        [
            diversify(scorer.shortlist(profiles, diversifier.pool), diversifier, profiles).items
            for _, profiles in blocks(training.train, "Making lists", training.progress)
        ]
    )
    users, places = np.nonzero(items >= 0)
    return Submission(Pairs(users, items[users, places]), (LIST_LENGTH[3] - places).astype(np.float64))
