"""What it takes to do a run, or a part of it, again."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

from propsuggest.core.evaluation.loop import Settings
from propsuggest.core.rankers.choice import Choice, choose
from propsuggest.core.runs import Run
from propsuggest.store.api import Store
from propsuggest.store.home import sample_path


def choices_of(run: Run, names: Sequence[str]) -> list[Choice]:
    """These rankers of a run, with the parameters that they had in it."""
    choices = []
    for choice in choose(names):
        kept, now = run.systems[choice.name].details["parameters"], choice.parameters
        changed = {name: kept[name] for name in now if name in kept and kept[name] != now[name]}
        choices.append(replace(choice, changed=choice.changed | changed))
    return choices


def command_of(store: Store, choices: Sequence[Choice], settings: Settings) -> str:
    """The command that runs this evaluation."""
    call = ["propsuggest", "evaluate"]
    call += [] if store.path == sample_path().absolute() else ["--store", str(store.path)]
    call += [word for choice in choices for word in ("--ranker", choice.name)]
    call += ["--protocol", settings.protocol, "--seed", str(settings.seed)]
    call += [] if settings.items is None else ["--items", str(settings.items)]
    call += [] if settings.split == Settings.split else ["--split", settings.split]
    call += ["--show-classes"] if settings.show_classes else []
    for choice in choices:
        unnamed = {name: value for name, value in choice.changed.items() if f",{name}=" not in choice.name}
        call += [
            word for name, value in unnamed.items() for word in ("--param", f"{choice.name}.{name}={value}")
        ]
    return shlex.join(call)
