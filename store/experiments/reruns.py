"""What it takes to do a run, or a part of it, again."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import replace

from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.rankers.choice import Choice, choose
from propsuggest.core.rankers.registry import find
from propsuggest.core.runs import Run
from propsuggest.store.home import sample_path
from propsuggest.store.lookup.contents import Contents


def choices_of(run: Run, names: Sequence[str], given: Sequence[Choice] = ()) -> list[Choice]:
    """These rankers of a run, with the parameters that they had in it.

    A store may come from a stranger, so a ranker that is not listed must be among those `given` by the user.
    """
    choices = []
    for name in names:
        details, base = run.systems[name].details, name.partition(",")[0]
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


def command_of(store: Contents, choices: Sequence[Choice], settings: Settings) -> str:
    """The command that runs this evaluation."""
    call = ["propsuggest", "evaluate"]
    call += [] if store.path == sample_path().absolute() else ["--store", str(store.path)]
    names = [c.entry.name + "".join(c.name.partition(",")[1:]) for c in choices]
    call += [word for name in names for word in ("--ranker", name)]
    call += ["--protocol", settings.protocol, "--seed", str(settings.seed)]
    call += [] if settings.items is None else ["--items", str(settings.items)]
    call += [] if settings.split == Settings.split else ["--split", settings.split]
    call += (
        ["--later", os.path.normpath(store.path.resolve().parent / settings.later)] if settings.later else []
    )
    call += ["--show-classes"] if settings.show_classes else []
    for name, choice in zip(names, choices, strict=True):
        unnamed = {key: value for key, value in choice.changed.items() if f",{key}=" not in name}
        call += [word for key, value in unnamed.items() for word in ("--param", f"{name}.{key}={value}")]
    return shlex.join(call)
