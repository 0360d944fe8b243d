"""Lists for one reader at a time, with their reasons: what the Books screen shows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from propsuggest.core.challenge.approaches import Approach
from propsuggest.core.challenge.diversifiers import Diversifier, MarginalRelevance
from propsuggest.core.challenge.feedback import Feedback
from propsuggest.core.challenge.measures import LIST_LENGTH, intra_list_diversity
from propsuggest.core.challenge.reasons import BookReason, Reasons
from propsuggest.core.challenge.roles import readable
from propsuggest.core.challenge.scorers.base import Scorer, TrainingData
from propsuggest.core.challenge.solving import diversify
from propsuggest.core.progress import Progress, silent
from propsuggest.core.text import counted, fold
from propsuggest.store.challenge.dataset import Dataset


class Profile(NamedTuple):
    """Positions in the collection."""

    liked: tuple[int, ...] = ()
    disliked: tuple[int, ...] = ()


@dataclass(frozen=True)
class FittedApproach:
    """It comes back from a child process, so it holds nothing that cannot be pickled."""

    evidence: tuple[str, ...]
    scorer: Scorer
    diversifier: Diversifier


class Why(NamedTuple):
    brief: str
    full: str


@dataclass(frozen=True)
class ReadingList:
    books: list[int]
    reasons: list[list[Why]]
    ild: float
    kept: int
    """How many of the books are in the scorer's own top twenty."""


class Collection:
    def __init__(self, data: Dataset, progress: Progress = silent) -> None:
        train = data.train(3)
        posed = data.library(progress).pose(3, train)
        self.readers, self._train, self._catalogue = posed.users, posed.task.train, posed.task.catalogue
        self.titles = self._catalogue.titles
        self.fans = self._train.by_item(self._train.likes).astype(int)
        authors, nodes = self._catalogue.values("author"), self._catalogue.graph.nodes
        written = np.split(authors.indices, authors.indptr[1:-1])
        self.authors = [", ".join(readable(nodes[node]) for node in by) for by in written]
        self._names = [(fold(title), fold(by)) for title, by in zip(self.titles, self.authors, strict=True)]
        self._reasons = Reasons(self._catalogue, self._train)

    def find(self, text: str, most: int = 20) -> list[int]:
        """Books whose title or author has every word: the exact title first, and then the most liked."""
        wanted = fold(text)
        words = wanted.split()
        found = [n for n, (title, by) in enumerate(self._names) if all(w in title or w in by for w in words)]
        if not found:
            from rapidfuzz import fuzz, process

            titles = [title for title, _ in self._names]
            near = process.extract(wanted, titles, scorer=fuzz.partial_ratio, limit=None, score_cutoff=80)
            return [book for title, _, book in near if len(title) >= len(wanted) - 2][:most]
        return sorted(found, key=lambda n: (self._names[n][0] != wanted, -self.fans[n]))[:most]

    def find_readers(self, text: str, most: int = 20) -> list[int]:
        """Those whose id starts so, with or without the word "reader" before it."""
        start = fold(text).removeprefix("reader").strip()
        return [n for n, name in enumerate(self.readers) if name.casefold().startswith(start)][:most]

    def profile(self, reader: int) -> Profile:
        rated = self._train.of_users(slice(reader, reader + 1))
        return Profile(tuple(rated.item[rated.likes].tolist()), tuple(rated.item[~rated.likes].tolist()))

    def learn(self, name: str, progress: Progress = silent) -> FittedApproach:
        approach, training = (
            Approach.named(name),
            TrainingData(self._train, self._catalogue, progress=progress),
        )
        recommender = FittedApproach(
            approach.recipe.evidence, approach.recipe.scorer(3), approach.make_diversifier()
        )
        recommender.scorer.fit(training)
        recommender.diversifier.fit(training)
        return recommender

    def recommend(
        self, recommender: FittedApproach, profile: Profile, diversity: float | None = None
    ) -> ReadingList:
        """With a `diversity` from 0 to 1, marginal relevance stands in for the approach's diversifier."""
        items = np.array([*profile.liked, *profile.disliked], np.int64)
        values = np.arange(len(items)) < len(profile.liked)
        rated = Feedback.of(np.zeros_like(items), items, values.astype(float), 1, len(self.titles))
        diversifier = recommender.diversifier
        if diversity is not None:
            diversifier = MarginalRelevance(diversity)
            diversifier.fit(TrainingData(self._train, self._catalogue))
        shortlist = recommender.scorer.shortlist(rated, diversifier.pool)
        listed = diversify(shortlist, diversifier, rated).items
        books, evidence = listed[listed >= 0].tolist(), recommender.evidence
        reasons = [[*map(self._words, self._reasons.of(book, items[values], evidence))] for book in books]
        return ReadingList(
            books,
            [found or [_NO_LINK if evidence else _CHANCE] for found in reasons],
            float(intra_list_diversity(self._catalogue.topics, listed)[0]),
            int(np.isin(books, shortlist.items[0, : LIST_LENGTH[3]]).sum()),
        )

    def _words(self, reason: BookReason) -> Why:
        if reason.liked is None:
            readers = counted(reason.users, "reader")
            return Why(f"liked by {readers}", f"Liked by {readers} in all")
        title = self.titles[reason.liked]
        if reason.node is None:
            return Why(f"same readers: {title}", f"Liked by {reason.users:,} readers who liked {title}")
        value = readable(self._catalogue.graph.nodes[reason.node])
        if reason.kind in ("author", "series"):
            return Why(f"same {reason.kind}: {value}", f"Same {reason.kind} as {title}: {value}")
        return Why(f"{reason.kind}: {value}", f"Shares the {reason.kind} {value} with {title}")


_NO_LINK = Why("no direct link", "No direct link to a liked book")
_CHANCE = Why("by chance", "Drawn at random")
