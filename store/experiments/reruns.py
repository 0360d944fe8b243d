"""What it takes to do a run, or a part of it, again."""

import os
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from propsuggest.core.errors import StoreError, UsageError
from propsuggest.core.evaluation.protocols.registry import protocol_named
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.rankers.choice import Choice, choose
from propsuggest.core.rankers.registry import find
from propsuggest.core.runs import Run
from propsuggest.core.statements.questions import Target
from propsuggest.core.statements.registry import choices_of_target
from propsuggest.store.home import sample_path
from propsuggest.store.lookup.contents import Contents


def choices_of(run: Run, names: Sequence[str], given: Sequence[Choice] = ()) -> list[Choice]:
    """These rankers of a run, with the parameters that they had in it.

    A store may come from a stranger, so a ranker that is not listed must be among those `given` by the user.
    """
    if (wanted := protocol_named(run.kind).target) is not Target.PROPERTY:
        return choices_of_target(wanted, names)
    choices = []
    for name in names:
        details, base = run.systems[name].details, name.partition(",")[0]
        if "predictions" in details:
            raise UsageError(
                f"{name} answered in a file, so it cannot be asked again. Choose another ranker."
            )
        target, listed = str(details["ranker"]), None if ":" in base else find(base)
        own = next((choice for choice in given if _is_at(choice, target)), None)
        if listed and listed.target == target:
            (own,) = choose([listed.name])
        if own is None:
            spelled = target.replace("__main__:", "MODULE:")
            raise UsageError(
                f"Run {run.id} used a ranker that is not installed, and a store's word is no reason to "
                f"import code. If you trust it, start again with --ranker {spelled}"
            )
        # The name goes into the run's command, where a part that is no parameter would be imported.
        if any(":" in part and "=" not in part for part in name.split(",")[1:]):
            raise StoreError(f"Run {run.id} has a ranker called {name!r}, which none can be. Make it again.")
        choice = replace(own, name=name, changed={})
        for key, value in details["parameters"].items():
            if key in choice.parameters and choice.parameters[key] != value:
                choice = choice.with_parameter(key, value)
        choices.append(choice)
    return choices


def _is_at(choice: Choice, target: str) -> bool:
    """A class that was run as part of a script has the module `__main__`."""
    name = choice.factory.__qualname__
    return target in (choice.entry.target, f"{choice.factory.__module__}:{name}", f"__main__:{name}")


def _predictions_of(run: Run) -> dict[str, str]:
    """The files of a run's outside systems, from the store's folder."""
    return {
        name: str(s.details["predictions"]) for name, s in run.systems.items() if "predictions" in s.details
    }


def _case_options(store: Contents, settings: Settings) -> list[str]:
    """The options that decide the cases and the training items."""
    call = [] if store.path == sample_path().absolute() else ["--store", str(store.path)]
    call += [
        "--protocol" if protocol_named(settings.protocol).target is Target.PROPERTY else "--target",
        settings.protocol,
    ]
    call += [word for seed in settings.training_seeds for word in ("--seed", str(seed))]
    listed = _beside(store, settings.only_from) or ",".join(f"Q{number}" for number in settings.only)
    options = {
        "--draw-seed": None if settings.seed == settings.training_seeds[0] else settings.seed,
        "--items": None if settings.only else settings.items,
        "--test-items": listed or None,
        "--split": None if settings.split == Settings.split else settings.split,
        "--later": _beside(store, settings.later) or None,
        "--shown": settings.shown,
        "--without": ",".join(settings.without) or None,
        "--train-fraction": settings.train_fraction,
    }
    call += [word for option, value in options.items() if value is not None for word in (option, str(value))]
    return call + (["--show-classes"] if settings.show_classes else [])


def _beside(store: Contents, path: str) -> str:
    return path and os.path.normpath(store.path.resolve().parent / path)


def command_of_run(
    store: Contents, run: Run, chosen: Callable[[Run, list[str]], list[Choice]] = choices_of
) -> str:
    """`chosen` may know rankers that the user has given."""
    files = _predictions_of(run)
    choices = chosen(run, [name for name in run.systems if name not in files])
    return command_of(store, choices, run.typed(Settings), files)


def command_of(
    store: Contents,
    choices: Sequence[Choice],
    settings: Settings,
    predictions: Mapping[str, str] | None = None,
) -> str:
    """The command that runs this evaluation."""
    call = ["propsuggest", "evaluate"]
    names = [c.entry.name + "".join(c.name.partition(",")[1:]) for c in choices]
    call += [word for name in names for word in ("--ranker", name)]
    call += _case_options(store, settings)
    for name, path in (predictions or {}).items():
        call += ["--predictions", f"{name}={_beside(store, path)}"]
    for name, choice in zip(names, choices, strict=True):
        unnamed = {key: value for key, value in choice.changed.items() if f",{key}=" not in name}
        call += [word for key, value in unnamed.items() for word in ("--param", f"{name}.{key}={value}")]
    return shlex.join(call)
