"""Choosing a recipe and a diversifier by name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from propsuggest.core.challenge import diversifiers
from propsuggest.core.challenge.diversifiers import Diversifier
from propsuggest.core.challenge.entrants import Entrant, installed, load, recipe_of
from propsuggest.core.challenge.recipes import RECIPES, Recipe
from propsuggest.core.challenge.tasks import check_number
from propsuggest.core.errors import UsageError

DIVERSIFIERS: dict[str, Callable[[], Diversifier]] = {
    "none": diversifiers.Unchanged,
    "authors": partial(diversifiers.NoRepeats, ("author",)),
    "topics": partial(diversifiers.NoRepeats, ("author", "subject")),
    "least-alike": diversifiers.LeastAlike,
    "pagerank": diversifiers.PageRankPriors,
    "leave-one-out": diversifiers.BackwardElimination,
    "mmr": diversifiers.MarginalRelevance,
}


def recipe_named(name: str) -> Recipe:
    """A built-in approach, one that a package adds, or `module:Class`."""
    name = name.strip()
    for recipe in RECIPES:
        if recipe.name.casefold() == name.casefold():
            return recipe
    for known, target in installed().items():
        if known.casefold() == name.casefold():
            return load(target, known)
    if ":" in name:
        return load(name)
    raise UsageError(
        f"There is no approach {name!r}. Choose from: {', '.join(_names())}. For your own, give "
        "module:Class or, to `challenge run`, the path of a submission file."
    )


def is_known(name: str) -> bool:
    return name.partition("+")[0].strip().casefold() in map(str.casefold, _names())


def _names() -> list[str]:
    return [*(recipe.name for recipe in RECIPES), *installed()]


def entrants(task: int) -> list[str]:
    return [recipe.name for recipe in RECIPES if task in recipe.tasks]


@dataclass(frozen=True)
class Approach:
    """A recipe, with its own diversifier or another."""

    recipe: Recipe
    diversifier: str | None = None
    diversity: float | None = None
    """The weight of diversity in `mmr`, from 0 to 1."""

    @classmethod
    def named(
        cls, name: str | type[Entrant], diversifier: str | None = None, diversity: float | None = None
    ) -> "Approach":
        """`name` may carry its diversifier: `popularity+mmr`."""
        own, _, attached = name.partition("+") if isinstance(name, str) else ("", "", "")
        recipe = recipe_named(own) if isinstance(name, str) else recipe_of(name)
        chosen = (attached or diversifier or ("" if diversity is None else "mmr")).strip().casefold()
        if (used := chosen or recipe.diversifier) not in DIVERSIFIERS:
            raise UsageError(f"There is no diversifier {used!r}. Choose from: {', '.join(DIVERSIFIERS)}.")
        if diversity is not None and (chosen != "mmr" or not 0 <= diversity <= 1):
            raise UsageError("--diversity is a weight from 0 to 1, and goes with the diversifier mmr.")
        return cls(recipe, chosen or None, diversity)

    @property
    def name(self) -> str:
        return self.recipe.name + (f"+{self.diversifier}" if self.diversifier else "")

    def runs_on(self, task: int) -> bool:
        """With a diversifier named, any recipe makes lists, and does nothing else."""
        return task == 3 if self.diversifier else task in self.recipe.tasks

    def check(self, task: int) -> None:
        check_number(task)
        if self.diversifier and task != 3:
            raise UsageError(f"Only Task 3 has lists to diversify. Leave out the diversifier in Task {task}.")
        if not self.runs_on(task):
            raise UsageError(
                f"{self.name} did not enter Task {task}. Choose from: {', '.join(entrants(task))}."
                + (" Or name a --diversifier to put on it." if task == 3 else "")
            )

    def make_diversifier(self) -> Diversifier:
        if self.diversity is not None:
            return diversifiers.MarginalRelevance(self.diversity)
        return DIVERSIFIERS[self.diversifier or self.recipe.diversifier]()
