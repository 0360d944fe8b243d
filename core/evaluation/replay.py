"""One ranker's way through one case, step by step, as the evaluation takes it."""

from dataclasses import dataclass

from propsuggest.core.evaluation.cases import Case
from propsuggest.core.evaluation.protocols.base import SHOWN, Protocol
from propsuggest.core.rankers.fitted import Candidate, Fitted


@dataclass(frozen=True)
class Turn:
    candidates: list[Candidate]
    hits: list[bool]
    added: int
    """The property that the item got next, or 0."""

    @property
    def rank(self) -> int | None:
        """Of that property in the list."""
        return next((n for n, c in enumerate(self.candidates, 1) if c.property == self.added), None)


def turns(protocol: Protocol, ranker: Fitted, case: Case) -> list[Turn]:
    taken = []
    for step in protocol.steps(ranker, [case], SHOWN):
        listed = step.suggested[0] > 0
        pairs = zip(step.suggested[0][listed].tolist(), step.scores[0][listed].tolist(), strict=True)
        taken.append(
            Turn(
                [Candidate(*pair, None) for pair in pairs], step.hits[0][listed].tolist(), int(step.added[0])
            )
        )
    return taken


def recovered(taken: list[Turn]) -> list[int]:
    """The hidden properties that the ranker offered in time, in order."""
    return [turn.added for turn in taken if turn.rank]
