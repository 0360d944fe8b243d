"""From what a user typed to rankers with their parameters."""

import inspect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pkgutil import resolve_name

from propsuggest.core.errors import UsageError
from propsuggest.core.rankers.base import Ranker
from propsuggest.core.rankers.registry import Entry, Value, entries, find

_TRUTH = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}


@dataclass(frozen=True)
class Choice:
    name: str
    """What results are filed under: `neural`, or `neural,discovered=false` for a variant."""
    entry: Entry
    factory: type[Ranker]
    changed: dict[str, Value] = field(default_factory=dict)

    @property
    def parameters(self) -> dict[str, Value]:
        """Every parameter that a user may set, with the value in force."""
        declared = inspect.signature(self.factory).parameters.values()
        defaults = {p.name: p.default for p in declared if p.default is not p.empty}
        return {
            name: value for name, value in defaults.items() if name not in self.entry.fixed
        } | self.changed

    def create(self) -> Ranker:
        return self.factory(**self.entry.fixed, **self.changed)

    def with_parameter(self, name: str, value: Value) -> "Choice":
        parameters = self.parameters
        if name not in parameters:
            known = f"It has: {', '.join(parameters)}." if parameters else "It has none."
            raise UsageError(f"{self.entry.name} has no parameter {name!r}. {known}")
        return replace(self, changed=self.changed | {name: _convert(name, value, parameters[name])})


def choose(names: Iterable[str | type[Ranker]], params: Mapping[str, Value] | None = None) -> list[Choice]:
    """Resolve names such as `WD`, `WD,AN`, `neural,discovered=false` and `module:Class`, or classes.

    A parameter goes to every chosen ranker that has it, or to one if it is written `ranker.name`.
    """
    choices: list[Choice] = []
    for name in names:
        choices += _parse(name) if isinstance(name, str) else [_from_class(name)]
    for key, value in (params or {}).items():
        owner, _, parameter = key.rpartition(".")
        takers = [
            c for c in choices if (c.name.lower() == owner.lower() if owner else parameter in c.parameters)
        ]
        if not takers:
            offered = ", ".join(f"{c.name}.{name}" for c in choices for name in c.parameters) or "none"
            raise UsageError(f"No chosen ranker has the parameter {key!r}. They have: {offered}.")
        # A value written into a ranker's name is the more specific one.
        takers = [c for c in takers if f",{parameter}=" not in c.name]
        choices = [c.with_parameter(parameter, value) if c in takers else c for c in choices]
    return list({choice.name: choice for choice in choices}.values())


def _parse(text: str) -> list[Choice]:
    choices: list[Choice] = []
    for piece in text.split(","):
        name, equals, value = (part.strip() for part in piece.partition("="))
        if equals and choices:
            last = choices.pop().with_parameter(name, value)
            choices.append(replace(last, name=f"{last.name},{name}={value}"))
        elif entry := find(name):
            choices.append(Choice(entry.name, entry, _load(entry)))
        else:
            known = [entry.name for entry in entries()]
            near = get_close_matches(name, known, n=1)
            advice = f"Did you mean {near[0]}?" if near else "Give module:Class for one of your own."
            raise UsageError(f"There is no ranker {name!r}. {advice} The rankers are: {', '.join(known)}.")
    return choices


def _from_class(factory: type[Ranker]) -> Choice:
    entry = Entry(factory.__name__, f"{factory.__module__}:{factory.__qualname__}", factory.__doc__ or "")
    return Choice(entry.name, entry, factory)


def _load(entry: Entry) -> type[Ranker]:
    try:
        factory = resolve_name(entry.target)
    except Exception as error:
        raise UsageError(
            f"Cannot load the ranker {entry.target}: {type(error).__name__}: {error}. "
            "Its module must be installed or in the current folder."
        ) from error
    if not (isinstance(factory, type) and issubclass(factory, Ranker)) or inspect.isabstract(factory):
        raise UsageError(f"{entry.target} is not a ranker. Subclass Ranker, and write `fit` and `score`.")
    return factory


def _convert(name: str, value: Value, default: Value) -> Value:
    if not isinstance(value, str) or not isinstance(default, int | float):
        return value
    try:
        return _TRUTH[value.lower()] if isinstance(default, bool) else type(default)(value)
    except (KeyError, ValueError):
        raise UsageError(f"The parameter {name} takes a value like {default}, not {value!r}.") from None
