"""The approaches: the nine finalists, the baselines and our own, as recipes over the shared parts."""

from collections.abc import Callable
from dataclasses import dataclass

from propsuggest.core.challenge.combiners import learners
from propsuggest.core.challenge.combiners.fixed import Blend, Borda, Switch
from propsuggest.core.challenge.combiners.stacking import Stack
from propsuggest.core.challenge.ensemble import ensemble, neighbours
from propsuggest.core.challenge.scorers.base import Scorer, Signal
from propsuggest.core.challenge.scorers.baselines import (
    Bias,
    GlobalMean,
    ItemMean,
    MostLiked,
    PositiveRatio,
    Random,
)
from propsuggest.core.challenge.scorers.clusters import ClusteredContent, NeighbourhoodBayes
from propsuggest.core.challenge.scorers.content import FeatureRules, VectorSpace
from propsuggest.core.challenge.scorers.factors import BiasedFactors
from propsuggest.core.challenge.scorers.neighbours import Deviation, ItemNeighbours, UserNeighbours
from propsuggest.core.challenge.scorers.pagerank import PageRank
from propsuggest.core.challenge.scorers.patterns import PathPatterns
from propsuggest.core.challenge.scorers.similarities import Same, SameUsers, same_content, tanimoto
from propsuggest.core.challenge.scorers.spreading import SpreadingActivation
from propsuggest.core.challenge.scorers.statistics import ItemStatistics, UserStatistics


@dataclass(frozen=True)
class Recipe:
    name: str
    summary: str
    scorer: Callable[[int], Scorer]
    """Makes an unfitted scorer for a task."""
    tasks: tuple[int, ...] = (1, 2, 3)
    diversifier: str = "none"
    evidence: tuple[str, ...] = ("content", "users", "popularity")
    """What it draws on, and so what a reason for its choices may cite."""
    outside: bool = False


def _semwex(task: int) -> Scorer:
    if task == 3:
        return BiasedFactors(from_features=True, unrated=0.02, size=32, penalty=1, steps=40)
    return BiasedFactors(from_features=True, penalty=20 if task == 1 else 10)


def _hello_world(task: int) -> Scorer:
    if task == 3:
        lists = [ItemNeighbours(same_content), UserNeighbours(), ItemNeighbours(SameUsers(damping=5))]
        return Borda([(0.5, MostLiked()), *((1, member) for member in lists)])
    near = [ItemNeighbours(same_content), ItemNeighbours(Same("author")), ItemNeighbours(SameUsers())]
    members: list[Scorer] = [*map(Deviation, near), Deviation(UserNeighbours()), MostLiked()]
    if task == 2:
        return Borda([(1, member) for member in members])
    return Stack([Bias(), *members], learners.linear)


def _uniba(task: int) -> Scorer:
    if task == 3:
        # Its diversity comes before the ranking, from the priors, and nothing reorders its lists.
        return Blend(
            [(0.8, PageRank.diverse()), (0.15, VectorSpace()), (0.05, PositiveRatio())], rescale=True
        )

    def classifier(learner: learners.Learner) -> Scorer:
        signals: list[Signal] = [
            Bias(),
            ItemStatistics(),
            VectorSpace(),
            Deviation(ItemNeighbours(same_content)),
        ]
        return Stack([*signals, UserStatistics()] if task == 1 else signals, learner)

    forest, logistic = classifier(learners.forest), classifier(learners.logistic)
    if task == 1:
        return Blend([(0.5, forest), (0.45, logistic), (0.05, PositiveRatio())])
    members = [
        (0.35, forest),
        (0.35, logistic),
        (0.15, PositiveRatio()),
        (0.1, VectorSpace()),
        (0.05, PageRank()),
    ]
    return Blend(members, rescale=True)


RECIPES = [
    Recipe(
        "ensemble",
        "Kernel ridge or neighbours, corrected by boosted trees and a network",
        ensemble,
        diversifier="mmr",
    ),
    Recipe(
        "neighbours", "Items with the same users or content, in one sparse product", neighbours, (3,), "mmr"
    ),
    Recipe(
        "SemWex1",
        "Matrix factorization with item factors built from features",
        _semwex,
        diversifier="authors",
    ),
    Recipe(
        "helloWorld",
        "Content, user kNN, item kNN and popularity, stacked or aggregated",
        _hello_world,
        diversifier="topics",
    ),
    Recipe(
        "IDEAL",
        "Tanimoto similarity on authors and categories",
        lambda task: ItemNeighbours(tanimoto),
        (2, 3),
        "least-alike",
        ("content",),
    ),
    Recipe(
        "UNIBA",
        "A blend of ratio, vector space, PageRank with diverse priors, and two classifiers",
        _uniba,
    ),
    Recipe(
        "UIMR-NUIGalway",
        "Constrained spreading activation (SemStim)",
        lambda task: SpreadingActivation(),
        (3,),
        evidence=("content",),
    ),
    Recipe(
        "UniMannheim",
        "Popularity, and naive Bayes on clusters of users",
        lambda task: Blend([(0.5, MostLiked()), (0.5, NeighbourhoodBayes())], rescale=True),
        (2,),
    ),
    Recipe(
        "VUAgroup",
        "Semantic path patterns, weighted for each user",
        lambda task: PathPatterns(),
        (2,),
        evidence=("content",),
    ),
    Recipe(
        "LDOS",
        "Rules over features",
        lambda task: FeatureRules(),
        (3,),
        "leave-one-out",
        ("content", "popularity"),
    ),
    Recipe(
        "UniAndes1",
        "SVD++, or clustered content where ratings are few",
        lambda task: Switch(BiasedFactors(implicit=True, penalty=12), ClusteredContent(), 8, 20),
        (1,),
    ),
    Recipe(
        "popularity",
        "The item's mean rating; in Task 3, how many liked it",
        lambda task: MostLiked() if task == 3 else ItemMean(),
        evidence=("popularity",),
    ),
    Recipe(
        "bias", "The mean, plus a user's and an item's offset", lambda task: Bias(), evidence=("popularity",)
    ),
    Recipe(
        "random",
        "Random order; in Task 1, the global mean",
        lambda task: GlobalMean() if task == 1 else Random(),
        evidence=(),
    ),
]
