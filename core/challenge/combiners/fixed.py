"""Scorers made of other scorers, by fixed rules. Those that learn how to combine are in `stacking`."""

from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Floats
from propsuggest.core.challenge.feedback import Feedback, Pairs
from propsuggest.core.challenge.scorers.base import Scorer, Shortlist, TrainingData


@dataclass
class Blend(Scorer):
    """A weighted sum. With `rescale`, each member's scores first span 0 to 1 over a user's candidates."""

    members: list[tuple[float, Scorer]]
    rescale: bool = False

    def fit(self, training: TrainingData) -> None:
        for _, member in self.members:
            member.fit(training)

    def _comparable(self, scores: Floats, pairs: Pairs, users: int) -> Floats:
        if not self.rescale:
            return scores
        low, high = np.full(users, np.inf), np.full(users, -np.inf)
        np.minimum.at(low, pairs.user, scores.astype(np.float64))
        np.maximum.at(high, pairs.user, scores.astype(np.float64))
        return np.asarray((scores - low[pairs.user]) / np.maximum(high - low, 1e-12)[pairs.user])

    def score(self, profiles: Feedback, pairs: Pairs) -> Floats:
        total = np.zeros(len(pairs))
        for weight, member in self.members:
            total += weight * self._comparable(member.score(profiles, pairs), pairs, profiles.users)
        return total

    def shortlist(self, profiles: Feedback, length: int) -> Shortlist:
        """The best of the items that some member shortlists."""
        proposed = [
            member.shortlist(profiles, length).pairs.keys(profiles.items) for _, member in self.members
        ]
        pairs = Pairs(*np.divmod(np.unique(np.concatenate(proposed)), profiles.items))
        return Shortlist.of(pairs, self.score(profiles, pairs), profiles.users, length)


class Borda(Blend):
    """Rank aggregation: a candidate gets a point from each member for each candidate that it beats."""

    def _comparable(self, scores: Floats, pairs: Pairs, users: int) -> Floats:
        levels = np.unique(scores, return_inverse=True)[1]
        floors = pairs.user.astype(np.int64) * len(scores)
        ordered = np.sort(floors + levels)
        return (np.searchsorted(ordered, floors + levels) - np.searchsorted(ordered, floors)).astype(float)


@dataclass
class Switch(Scorer):
    """One scorer where both the user and the item have enough ratings, and another elsewhere."""

    warm: Scorer
    cold: Scorer
    user_ratings: int = 5
    item_ratings: int = 5

    def fit(self, training: TrainingData) -> None:
        self.warm.fit(training)
        self.cold.fit(training)
        self._known = training.train.by_item() >= self.item_ratings

    def score(self, profiles: Feedback, pairs: Pairs) -> Floats:
        enough = (profiles.by_user() >= self.user_ratings)[pairs.user] & self._known[pairs.item]
        return np.where(enough, self.warm.score(profiles, pairs), self.cold.score(profiles, pairs))

    def score_all(self, profiles: Feedback) -> Floats:
        enough = (profiles.by_user() >= self.user_ratings)[:, None] & self._known
        return np.where(enough, self.warm.score_all(profiles), self.cold.score_all(profiles))
