"""Our own approaches. Their weights were chosen on splits of the training files."""

from functools import partial

from propsuggest.core.challenge.combiners.learners import correction
from propsuggest.core.challenge.combiners.stacking import Reranker, Stack
from propsuggest.core.challenge.scorers.base import Scorer, Signal
from propsuggest.core.challenge.scorers.baselines import Bias
from propsuggest.core.challenge.scorers.kernel import KernelRidge
from propsuggest.core.challenge.scorers.neighbours import (
    Deviation,
    ItemNeighbours,
    Similarity,
    UserNeighbours,
    Votes,
)
from propsuggest.core.challenge.scorers.similarities import (
    Mixture,
    Popular,
    Same,
    SameUsers,
    Via,
    mentions,
    same_content,
    sequels,
)
from propsuggest.core.challenge.scorers.statistics import AuthorStatistics, ItemStatistics, UserStatistics
from propsuggest.core.challenge.scorers.taste import Taste

_USERS = SameUsers(source=0.72, target=0.36, activity=0.3, damping=3)
_AUTHOR, _SERIES = Same("author"), Same("series")


def neighbours(task: int) -> Scorer:
    content = Mixture(
        ((0.096, same_content), (0.024, _AUTHOR), (0.03, _SERIES), (0.04, sequels), (0.007, mentions))
    )
    # A disliked item was still chosen, so it says half as much about the next choice.
    return ItemNeighbours(Mixture(((1, Popular(_USERS, 0.1)), (1, Popular(content, 0.4)))), disliked=0.5)


def ensemble(task: int) -> Scorer:
    if task == 3:
        return Reranker(neighbours(task), _signals_of_choice())
    near = [ItemNeighbours(similarity) for similarity in (SameUsers(), same_content, _AUTHOR, sequels)]
    members = [KernelRidge(), ItemStatistics(), *map(Deviation, near), Deviation(UserNeighbours())]
    if task == 1:
        return Stack([*members, Bias(), UserStatistics()], correction, folds=8)
    # Task 2 only orders a user's items, so the learner is told nothing of how many the user likes. In
    # DBbook's training file that number is spread evenly from none to nearly all, which is the mark of
    # sampling and not of taste, and what is learned from it would not hold outside that file.
    return Stack(members, partial(correction, first_shown=1), folds=8)


def _signals_of_choice() -> list[Signal]:
    indirect: list[Similarity] = [Via(_USERS, _USERS), Via(same_content, _USERS), Via(_USERS, _AUTHOR)]
    return [
        *(Votes(ItemNeighbours(similarity)) for similarity in (_USERS, same_content, _AUTHOR, _SERIES)),
        *(ItemNeighbours(similarity, disliked=0.5) for similarity in (*indirect, sequels, mentions)),
        UserStatistics(),
        ItemStatistics(),
        AuthorStatistics(),
        Taste(),
    ]
