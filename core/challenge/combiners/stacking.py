"""Combiners that learn from folds of the training data, so that no signal has seen the rating it predicts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from propsuggest.core.arrays import Floats
from propsuggest.core.challenge import matrices as mx
from propsuggest.core.challenge.combiners.learners import Learner, Predict, odds_of_liking
from propsuggest.core.challenge.feedback import Feedback, Pairs
from propsuggest.core.challenge.scorers.base import (
    Scorer,
    Shortlist,
    Signal,
    TrainingData,
    blocks,
    over_pairs,
)
from propsuggest.core.progress import Update

ENOUGH_ROWS = 350_000
"""No further fold is prepared once the learner has this many examples."""
FEWEST_EXAMPLES = 50
"""With fewer ratings to learn from than this, a learner is noise, and the first member stands alone."""


def _folds(
    training: TrainingData, count: int, members: Sequence[Signal]
) -> Iterator[tuple[Feedback, Feedback]]:
    """Fit the members without each fold in turn, and give what they saw and what they did not."""
    fold = training.train.folds(count, training.seed)
    for turn in range(count):
        training.progress(Update("Learning from folds", turn, count, "folds"))
        seen = training.train.where(fold != turn)
        _fit(members, replace(training, train=seen))
        yield seen, training.train.where(fold == turn)


def _fit(members: Sequence[Signal], training: TrainingData) -> None:
    for member in members:
        member.fit(training)


def _table(members: Sequence[Signal], profiles: Feedback, pairs: Pairs) -> Floats:
    columns = [column for member in members for column in member.columns(profiles, pairs)]
    return np.column_stack(columns).astype(np.float32)


def _first(table: Floats) -> Floats:
    return table[:, 0]


@dataclass
class Stack(Scorer):
    """Stacked regression. The first member's first column must be a rating."""

    members: list[Signal]
    learner: Learner
    folds: int = 5

    def fit(self, training: TrainingData) -> None:
        self._predict: Predict = _first
        if len(training.train) >= FEWEST_EXAMPLES:
            tables, targets = [], []
            for seen, unseen in _folds(training, self.folds, self.members):
                if len(unseen):
                    tables.append(over_pairs(partial(_table, self.members), seen, unseen.pairs))
                    targets.append(unseen.value)
                if sum(map(len, targets)) >= ENOUGH_ROWS:
                    break
            training.progress(Update("Fitting the combiner"))
            self._predict = self.learner(np.vstack(tables), np.concatenate(targets), training.seed)
        _fit(self.members, training)

    def score(self, profiles: Feedback, pairs: Pairs) -> Floats:
        return self._predict(_table(self.members, profiles, pairs))


@dataclass
class Reranker(Scorer):
    """One scorer proposes candidates, and a learner that weighs many signals orders them.

    A score is the root of: the odds that the user rates and likes the item × the proposer's score ^ `trust`
    ÷ (1 + the item's raters) ^ `discount`. Random folds overstate how well an item's past popularity carries
    over to the ratings that come later, and the last two factors make up for that. Scores compare across
    users, so a diversifier can take its variety from the lists where it costs least.
    """

    proposer: Scorer
    signals: list[Signal]
    candidates: int = 100
    folds: int = 5
    trust: float = 0.5
    discount: float = 0.4
    unrated_share: float = 0.1
    """The share of the unrated candidates that the learner is shown."""

    def fit(self, training: TrainingData) -> None:
        members = [self.proposer, *self.signals]
        self._raters = 1 + training.train.by_item()
        self._predict: Predict | None = None
        if training.train.likes.sum() >= FEWEST_EXAMPLES:
            table, targets = self._examples(training, members)
            if min(np.sum(targets == 0), np.sum(targets == 2)) >= FEWEST_EXAMPLES:
                training.progress(Update("Fitting the re-ranker"))
                self._predict = odds_of_liking(table, targets, training.seed)
        _fit(members, training)
        self._usual_lead: float | None = None
        if self._predict is not None:
            # Four blocks at most, spread over the users, since ids may follow how much users rate.
            every = [profiles for _, profiles in blocks(training.train)]
            leads = [self.shortlist(profiles, 60).lead() for profiles in every[:: -(-len(every) // 4)]]
            self._usual_lead = float(np.median(np.concatenate(leads)))

    def _examples(self, training: TrainingData, members: list[Signal]) -> tuple[Floats, Floats]:
        random = np.random.default_rng(training.seed)
        tables, targets = [], []
        for seen, unseen in _folds(training, self.folds, members):
            outcomes = unseen.weighted(2, 1)
            for users, profiles in blocks(seen):
                pairs, standing = self._propose(profiles)
                outcome = mx.cells_at(outcomes[users], pairs.user, pairs.item)
                kept = (outcome > 0) | (random.random(len(pairs)) < self.unrated_share)
                shown = Pairs(pairs.user[kept], pairs.item[kept])
                tables.append(np.hstack([standing[kept], _table(self.signals, profiles, shown)]))
                targets.append(outcome[kept])
            if sum(map(len, targets)) >= ENOUGH_ROWS:
                break
        return np.vstack(tables), np.concatenate(targets)

    def _propose(self, profiles: Feedback) -> tuple[Pairs, Floats]:
        """The candidates, with the proposer's score for each, its place, and its score against the best."""
        proposed = self.proposer.shortlist(profiles, self.candidates)
        users, places = np.nonzero(proposed.items >= 0)
        scores = proposed.scores[users, places]
        lead = np.maximum(proposed.scores[:, :20], 1e-9).mean(axis=1)
        return proposed.pairs, np.column_stack([scores, places, scores / lead[users]]).astype(np.float32)

    def shortlist(self, profiles: Feedback, length: int) -> Shortlist:
        pairs, standing = self._propose(profiles)
        if self._predict is None or length > self.candidates or not len(pairs):
            return self.proposer.shortlist(profiles, length)
        odds = np.exp(self._predict(np.hstack([standing, _table(self.signals, profiles, pairs)])))
        scores = odds * (standing[:, 0] + 1e-6) ** self.trust / self._raters[pairs.item] ** self.discount
        ranked = Shortlist.of(pairs, np.sqrt(scores), profiles.users, length)
        return replace(ranked, usual_lead=self._usual_lead)

    def score(self, profiles: Feedback, pairs: Pairs) -> Floats:
        """Zero for a pair that is no candidate."""
        ranked = self.shortlist(profiles, self.candidates)
        listed, shape = ranked.pairs, (profiles.users, profiles.items)
        cells = mx.matrix(listed.user, listed.item, shape, ranked.scores[ranked.items >= 0])
        return mx.cells_at(cells, pairs.user, pairs.item)
