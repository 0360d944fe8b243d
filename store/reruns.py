"""What it takes to do a run, or a part of it, again."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

from propsuggest.core.evaluation.loop import Settings
from propsuggest.core.rankers.choice import Choice, choose
from propsuggest.core.runs import Run
from propsuggest.store.api import Store
from propsuggest.store.experiments import equivalent_command
from propsuggest.store.home import sample_path


def choices_of(run: Run, names: Sequence[str]) -> list[Choice]:
    """These rankers of a run, with the parameters that they had in it."""
    choices = []
    for choice in choose(names):
        kept, now = run.systems[choice.name].details["parameters"], choice.parameters
        changed = {name: kept[name] for name in now if name in kept and kept[name] != now[name]}
        choices.append(replace(choice, changed=choice.changed | changed))
    return choices


def settings_in(run: Run) -> Settings:
    return Settings(*(run.settings[name] for name in ("protocol", "items", "seed", "split", "show_classes")))


def command_of(store: Store, choices: Sequence[Choice], settings: Settings) -> str:
    path = None if store.path == sample_path().absolute() else store.path
    parameters = [
        f"--param {shlex.quote(f'{choice.name}.{name}={value}')}"
        for choice in choices
        for name, value in choice.changed.items()
        if f",{name}=" not in choice.name
    ]
    return " ".join([equivalent_command(path, [choice.name for choice in choices], settings), *parameters])
