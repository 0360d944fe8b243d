"""What a server is to answer with, and making its models ahead of any request."""

from dataclasses import dataclass
from pathlib import Path

from propsuggest.core.corpus import Part
from propsuggest.core.errors import StoreError
from propsuggest.core.progress import Progress
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.rankers.registry import DEFAULT_RANKER
from propsuggest.core.statements.questions import Target
from propsuggest.core.statements.registry import FREQUENCY
from propsuggest.store.api import Store
from propsuggest.store.serving.snapshots import keeping_models, take_snapshot


@dataclass(frozen=True)
class Options:
    rankers: tuple[str, ...] = ()
    """The first answers the extension. By default, the best that the store can run."""
    targets: tuple[Target, ...] = ()
    """Beside the property. By default, all that the store can serve."""
    all: bool = False
    hide: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()


@dataclass(frozen=True)
class ServingPlan:
    """One build of a store, ready to be served."""

    snapshot: Path
    build_id: str
    rankers: dict[Target, list[Choice]]
    """The first of each target's is its default."""
    lacking: dict[Target, str]
    """Why each of the other targets is not served."""
    options: Options

    @property
    def ranker(self) -> Choice:
        """The one that answers the extension."""
        return self.rankers[Target.PROPERTY][0]


def choose_rankers(store: Store, options: Options) -> list[Choice]:
    """It refuses, without training anything, options that this store cannot serve."""
    best = "next" if Part.SAMPLE in store.corpus.parts else DEFAULT_RANKER
    choices = store.choose(options.rankers or best)
    for choice in choices:
        store.corpus.require(choice.factory.needs, f"The ranker {choice.name}")
    store.holding_back(options.hide, options.all)
    return choices


def prepare(path: Path, snapshot: Path, options: Options, progress: Progress) -> ServingPlan:
    take_snapshot(path, snapshot)
    store = Store(snapshot)
    rankers, lacking = {Target.PROPERTY: choose_rankers(store, options)}, {}
    with keeping_models(snapshot):
        for target in Target:
            if target in rankers:
                continue
            if options.targets and target not in options.targets:
                lacking[target] = f"Its admin can add --target {target}."
                continue
            try:
                rankers[target] = _completers(store, target, progress)
            except StoreError as error:
                if options.targets or str(snapshot) in str(error):
                    raise
                lacking[target] = str(error)
        for choice in filter(store.needs_training, rankers[Target.PROPERTY]):
            store.ranker(choice, progress)
    return ServingPlan(snapshot, store.summary.build_id, rankers, lacking, options)


def _completers(store: Store, target: Target, progress: Progress) -> list[Choice]:
    """The target's default ranker, and `frequency`, which costs nothing."""
    if target is Target.VALUE and not (store.summary.values or store.summary.classes):
        raise StoreError(
            "This store has no values to learn from. Build one from a dump or a statement table."
        )
    choices = store.completions.choose(target, [store.completions.choose(target)[0].name, FREQUENCY])
    for choice in choices:
        store.ranker(choice, progress)
    return choices
