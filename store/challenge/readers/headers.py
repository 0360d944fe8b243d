"""Which column of a table holds the rating or the score. A truth must never be taken for a prediction."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from propsuggest.core.errors import InputError
from propsuggest.store.readers.tables.cells import NUMBER_CELL
from propsuggest.store.readers.tables.table import WantedColumns
from propsuggest.store.sources.broken import excerpt


class Holds(Enum):
    """What a column's name says of it."""

    TRUTH = auto()
    PREDICTION = auto()
    SCORE = auto()
    RATING = auto()
    FEEDBACK = auto()
    NO_VALUE = auto()
    UNKNOWN = auto()


# The first that matches a name's words tells.
_NAMES = {
    Holds.NO_VALUE: r"(.* )?(id|idx|index|time|timestamp|date|year|title|name|fold|split|count|error|rmse)",
    Holds.TRUTH: r"(.* )?(true|truth|actual|gold|observed|expected|target)( .*)?|r ui|y|y test",
    Holds.PREDICTION: (
        r"(.* )?(preds?|predict\w*|prob|probs|proba|probabilit\w+|est|estimate\w*|y?hat|ypred|logits?)( .*)?"
        r"|.+ score|score .+"
    ),
    Holds.SCORE: r"scores?",
    Holds.RATING: r"rating",
    Holds.FEEDBACK: r"rate|ratings|label|liked?|relevant|relevance|feedback|stars|value",
}
_CHOICES = {
    "score": ({Holds.PREDICTION, Holds.SCORE}, {Holds.RATING, Holds.FEEDBACK}),
    "rating": ({Holds.TRUTH, Holds.RATING}, {Holds.FEEDBACK}, {Holds.SCORE}),
}
"""For a submission and for feedback: the columns that could be meant, the likeliest first."""


@dataclass(frozen=True)
class RatingColumns(WantedColumns):
    """User, item and perhaps a third, "score" or "rating"."""

    def locate(self, header: Sequence[str]) -> tuple[int | None, ...] | None:
        ids = WantedColumns(dict(list(self.names.items())[:2])).locate([*map(_untyped, header)])
        if ids is None or len(self.names) == 2:
            return ids
        found = self._candidates(header)
        return (*ids, found[0]) if found else None

    def refuse_rivals(self, header: Sequence[str], rows: list[list[str]], name: str) -> None:
        """Given the first rows. Beside a submission's "rating", any numbers could be the prediction."""
        if not header or len(self.names) == 2:
            return
        user, item, _ = self.locate(header) or ()
        wanted, rivals = list(self.names)[2], self._candidates(header)
        if wanted == "score" and _holds(header[rivals[0]]) not in _CHOICES[wanted][0]:
            rivals += [
                at
                for at, cell in enumerate(header)
                if at not in (user, item) and _holds(cell) is Holds.UNKNOWN
                if not (re.fullmatch(r"(Unnamed: \d+)?", cell) and at < (user or 0))  # Row numbers.
                if 2 * sum(bool(NUMBER_CELL.fullmatch(row[at])) for row in rows) > len(rows)
            ]
        if len(rivals) > 1:
            both = " and ".join(excerpt(header[at]) for at in sorted(rivals))
            raise InputError(
                f"{name} has the columns {both}, and each could be the {wanted}. "
                f"Keep only the one that is meant, and call it {wanted}."
            )

    def _candidates(self, header: Sequence[str]) -> list[int]:
        held = [*map(_holds, header)]
        choices = _CHOICES[list(self.names)[2]]
        return next(filter(None, ([at for at, h in enumerate(held) if h in kinds] for kinds in choices)), [])


def _holds(cell: str) -> Holds:
    words = " ".join(re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _untyped(cell))))
    return next((kind for kind, names in _NAMES.items() if re.fullmatch(names, words.lower())), Holds.UNKNOWN)


def _untyped(cell: str) -> str:
    """RecBole's headers carry a type: `user_id:token`."""
    return re.sub(r":(token|float)(_seq)?$", "", cell, flags=re.IGNORECASE)
