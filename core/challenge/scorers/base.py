"""What every scorer and combiner offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.challenge import matrices as mx
from propsuggest.core.challenge.catalogue import Catalogue
from propsuggest.core.challenge.feedback import Feedback, Pairs
from propsuggest.core.progress import Progress, Update, silent


@dataclass(frozen=True)
class TrainingData:
    """All that a scorer may learn from."""

    train: Feedback
    catalogue: Catalogue
    seed: int = 0
    progress: Progress = silent


@dataclass(frozen=True)
class Shortlist:
    """Users × places, best first. Where a user has too few unrated items, the item is -1."""

    items: Ints
    scores: Floats
    usual_lead: float | None = None
    """Where scores compare across users, the `lead` of a typical user."""

    @classmethod
    def of(cls, pairs: Pairs, scores: Floats, users: int, length: int) -> "Shortlist":
        """Each user's best pairs."""
        places = pairs.places(scores)
        kept = places < length
        best = cls(np.full((users, length), -1), np.full((users, length), -np.inf))
        best.items[pairs.user[kept], places[kept]] = pairs.item[kept]
        best.scores[pairs.user[kept], places[kept]] = scores[kept]
        return best

    @property
    def pairs(self) -> Pairs:
        users, places = np.nonzero(self.items >= 0)
        return Pairs(users, self.items[users, places])

    def margins(self) -> Floats:
        """How far each score is above the last of its list."""
        listed = self.items >= 0
        scores = np.where(listed, self.scores, 0).astype(np.float64)
        return np.where(listed, scores - scores.min(axis=1, where=listed, initial=np.inf, keepdims=True), 0)

    def lead(self) -> Floats:
        """The mean margin of each user's first twenty."""
        return np.asarray(self.margins()[:, :20].mean(axis=1))

    def relevance(self) -> Floats:
        """Margins, in units of the lead. With a `usual_lead`, surer scores give higher ones."""
        return np.asarray(self.margins() / (self.usual_lead or np.maximum(self.lead(), 1e-30)[:, None]))

    def pick(self, places: Ints) -> "Shortlist":
        return Shortlist(
            np.take_along_axis(self.items, places, 1), np.take_along_axis(self.scores, places, 1)
        )


class Signal(ABC):
    """Columns that describe pairs to a learner.

    A user is known only by the `profiles` passed in, so one who was not in the training data needs no
    new fit. Callers pass few enough users for a dense block of users × items.
    """

    @abstractmethod
    def fit(self, training: TrainingData) -> None: ...

    @abstractmethod
    def columns(self, profiles: Feedback, pairs: Pairs) -> list[Floats]: ...


class Scorer(Signal):
    """Scores pairs. One that can score all items at once more cheaply also overrides `score_all`."""

    @abstractmethod
    def score(self, profiles: Feedback, pairs: Pairs) -> Floats: ...

    def score_all(self, profiles: Feedback) -> Floats:
        """Users × items, in an array that the caller may change."""
        users, items = np.indices((profiles.users, profiles.items)).reshape(2, -1)
        return self.score(profiles, Pairs(users, items)).reshape(profiles.users, profiles.items)

    def columns(self, profiles: Feedback, pairs: Pairs) -> list[Floats]:
        return [self.score(profiles, pairs)]

    def shortlist(self, profiles: Feedback, length: int) -> Shortlist:
        """Each user's best unrated items."""
        scores = self.score_all(profiles)
        scores[profiles.user, profiles.item] = -np.inf
        length = min(length, profiles.items)
        items = np.sort(np.argpartition(-scores, length - 1, axis=1)[:, :length], axis=1)
        best = np.take_along_axis(scores, items, 1)
        return Shortlist(np.where(best > -np.inf, items, -1), best).pick(np.argsort(-best, 1, kind="stable"))


class BlockScorer(Scorer):
    """A scorer whose natural unit is all the items of a user."""

    @abstractmethod
    def score_all(self, profiles: Feedback) -> Floats: ...

    def score(self, profiles: Feedback, pairs: Pairs) -> Floats:
        return np.asarray(self.score_all(profiles)[pairs.user, pairs.item])


def blocks(
    profiles: Feedback, stage: str = "", progress: Progress = silent
) -> Iterator[tuple[slice, Feedback]]:
    """The users, a block at a time."""
    for users in mx.spans(profiles.users, max(profiles.items, 4000)):
        progress(Update(stage, users.start, profiles.users, "users"))
        yield users, profiles.of_users(users)


def over_pairs(
    compute: Callable[[Feedback, Pairs], Floats],
    profiles: Feedback,
    pairs: Pairs,
    progress: Progress = silent,
) -> Floats:
    """Apply `compute`, which gives a value or a row for each pair, to any number of users."""
    order = np.argsort(pairs.user, kind="stable")
    user, item = pairs.user[order], pairs.item[order]
    results = []
    for users, block in blocks(profiles, "Scoring", progress):
        start, stop = np.searchsorted(user, [users.start, users.stop])
        if stop > start:
            results.append(compute(block, Pairs(user[start:stop] - users.start, item[start:stop])))
    return np.concatenate(results)[np.argsort(order)] if results else np.zeros(0)
