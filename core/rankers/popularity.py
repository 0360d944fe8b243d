"""The floor that every other ranker has to beat."""

from collections.abc import Sequence

import numpy as np

from propsuggest.core.corpus import Corpus
from propsuggest.core.progress import Progress
from propsuggest.core.rankers.base import Explanation, Ranker, Reason
from propsuggest.core.ranking import Scores
from propsuggest.core.terms import Item


class Popularity(Ranker):
    """score(b) = the share of all items that have b."""

    def fit(self, corpus: Corpus, seed: int, progress: Progress) -> None:
        self._shares = corpus.properties.counts / corpus.size

    def score(self, items: Sequence[Item]) -> Scores:
        return Scores(np.broadcast_to(self._shares, (len(items), len(self._shares))))

    def explain(self, item: Item, prop: int) -> Explanation:
        properties, size = self.corpus.properties, self.corpus.size
        count = int(properties.counts[properties.column[prop]])
        return Explanation("peers", [Reason((), count / size, count, self.corpus.known_size)])
