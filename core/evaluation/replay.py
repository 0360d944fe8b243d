"""One ranker's way through one case, step by step, as the evaluation takes it."""

from dataclasses import dataclass

from propsuggest.core.evaluation.cases import Case
from propsuggest.core.evaluation.protocols.base import SHOWN, Protocol
from propsuggest.core.rankers.fitted import Candidate, Fitted


@dataclass(frozen=True)
class Turn:
    candidates: list[Candidate]
    hits: list[bool]

    @property
    def accepted(self) -> int | None:
        """The best-ranked hit."""
        return self.candidates[self.hits.index(True)].property if any(self.hits) else None


def turns(protocol: Protocol, ranker: Fitted, case: Case) -> list[Turn]:
    taken = []
    for step in protocol.steps(ranker, [case], SHOWN):
        listed = step.suggested[0] > 0
        pairs = zip(step.suggested[0][listed].tolist(), step.scores[0][listed].tolist(), strict=True)
        taken.append(Turn([Candidate(*pair, None) for pair in pairs], step.hits[0][listed].tolist()))
    return taken


def recovered(taken: list[Turn]) -> list[int]:
    """The hidden properties that came back, in order."""
    return [turn.accepted for turn in taken if turn.accepted]
