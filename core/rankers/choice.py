"""From what a user typed to rankers with their parameters."""

import inspect
from ast import literal_eval
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import chain, count
from pkgutil import resolve_name

import numpy as np

from propsuggest.core.errors import UsageError
from propsuggest.core.rankers.base import Ranker
from propsuggest.core.rankers.registry import Entry, Value, entries, find

_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_SIGNATURES = {"fit": ("self", "corpus", "seed", "progress"), "score": ("self", "items")}


@dataclass(frozen=True)
class Choice:
    name: str
    """What results are filed under: `neural`, or `neural,discovered=false` for a variant."""
    entry: Entry
    factory: type[Ranker]
    changed: dict[str, Value] = field(default_factory=dict)
    instance: Ranker | None = None
    """If the user made the ranker. `changed` then only describes it, and each fit takes a copy."""

    def __hash__(self) -> int:
        return hash((self.name, self.entry.fixed.get("target")))

    @property
    def built_in(self) -> bool:
        return self.factory.__module__.startswith("propsuggest.")

    @property
    def parameters(self) -> dict[str, Value]:
        """Every parameter that a user may set, with the value in force."""
        if self.instance is not None:
            return self.changed
        declared = inspect.signature(self.factory).parameters.values()
        defaults = {p.name: p.default for p in declared if p.default is not p.empty}
        return {
            name: value for name, value in defaults.items() if name not in self.entry.fixed
        } | self.changed

    def create(self) -> Ranker:
        if self.instance is not None:
            return deepcopy(self.instance)
        return self.factory(**self.entry.fixed, **self.changed)

    def with_parameter(self, name: str, value: Value) -> "Choice":
        parameters = self.parameters
        if self.instance is not None:
            raise UsageError(
                f"{self.name} is already made, so it takes no parameter. Give its class instead."
            )
        if name not in parameters:
            known = f"It has: {', '.join(parameters)}." if parameters else "It has none."
            raise UsageError(f"{self.entry.name} has no parameter {name!r}. {known}")
        declared = inspect.signature(self.factory).parameters[name]
        return replace(self, changed=self.changed | {name: _convert(declared, value)})


def choose(
    names: Iterable[str | type[Ranker] | Ranker],
    params: Mapping[str, Value] | None = None,
    among: Sequence[Entry] = (),
) -> list[Choice]:
    """Resolve names such as `WD`, `WD,AN`, `neural,discovered=false` and `module:Class`; classes; instances.

    A parameter goes to every chosen ranker that has it, or to one if it is written `ranker.name`.
    `among` are the rankers of a target other than the property, which has no others.
    """
    choices: list[Choice] = []
    for name in names:
        if among:
            choices += _pick(name if isinstance(name, str) else repr(name), among)
        elif isinstance(name, Ranker):
            choices.append(_from_instance(name, choices))
        else:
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
    by_name: dict[str, Choice] = {}
    for choice in choices:
        first = by_name.setdefault(choice.name, choice)
        if first.factory is not choice.factory or first.instance is not choice.instance:
            raise UsageError(f"Two different rankers are called {choice.name}. Rename one of the classes.")
    return list(by_name.values())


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
            if name.lower() in ("frequency", "context"):
                advice = "It completes a statement: add --target value, unit, qualifier or reference."
            raise UsageError(f"There is no ranker {name!r}. {advice} The rankers are: {', '.join(known)}.")
    return choices


def _pick(text: str, among: Sequence[Entry]) -> list[Choice]:
    listed, names = {entry.name: entry for entry in among}, [name.strip() for name in text.split(",")]
    if unknown := [name for name in names if name.lower() not in listed]:
        raise UsageError(f"This target has no ranker {unknown[0]!r}. Choose {' or '.join(listed)}.")
    return [Choice(entry.name, entry, _load(entry)) for entry in (listed[name.lower()] for name in names)]


def _from_class(factory: object) -> Choice:
    checked = _checked(factory, getattr(factory, "__name__", f"An instance of {type(factory).__name__}"))
    entry = Entry(checked.__name__, f"{checked.__module__}:{checked.__qualname__}", checked.__doc__ or "")
    return Choice(entry.name, entry, checked)


def _from_instance(ranker: Ranker, others: Sequence[Choice]) -> Choice:
    """Its parameters are the constructor's arguments that it keeps under their own names."""
    choice, values = _from_class(type(ranker)), dict[str, Value]()
    name = choice.name
    for key, declared in inspect.signature(choice.factory).parameters.items():
        if hasattr(ranker, key):
            value = getattr(ranker, key)
            value = value.item() if isinstance(value, np.generic) else value
            plain = isinstance(value, Value)
            values[key] = value if plain else repr(value)
            name += f",{key}={value}" if plain and repr(value) != repr(declared.default) else ""
    taken = {other.name for other in others if other.instance is not ranker}
    names = chain([name], (f"{name} ({number})" for number in count(2)))
    return replace(choice, name=next(n for n in names if n not in taken), changed=values, instance=ranker)


def _load(entry: Entry) -> type[Ranker]:
    try:
        factory = resolve_name(entry.target)
    except Exception as error:
        raise UsageError(
            f"Cannot load the ranker {entry.target}: {type(error).__name__}: {error}. "
            "Its module must be installed or in the current folder."
        ) from error
    return _checked(factory, entry.target)


def _checked(factory: object, name: str) -> type[Ranker]:
    """Mistakes that would otherwise show only after other rankers have run."""
    if not (isinstance(factory, type) and issubclass(factory, Ranker)) or inspect.isabstract(factory):
        raise UsageError(
            f"{name} is not a ranker class. Give a subclass of Ranker that has `fit` and `score`."
        )
    for method, arguments in _SIGNATURES.items():
        try:
            inspect.signature(getattr(factory, method)).bind(*arguments)
        except TypeError:
            raise UsageError(
                f"{name} must have {method}({', '.join(arguments)}). Change its arguments."
            ) from None
    if factory.state is not Ranker.state and factory.restore is Ranker.restore:
        raise UsageError(f"{name} has `state` but no `restore`. Write both, or neither.")
    return factory


def _convert(declared: inspect.Parameter, value: Value) -> Value:
    """Typed text takes the type of the default; with no type to go by, it is read as a Python literal.

    People write 100 for any number, so only the annotation `int` rules out 0.5.
    """
    name, default = declared.name, declared.default
    if type(default) is int and declared.annotation not in (int, "int") and isinstance(value, str):
        with suppress(ValueError):
            return int(value)
        default = float(default)
    if not isinstance(value, str) or isinstance(default, str):
        return value.item() if isinstance(value, np.generic) else value
    try:
        if isinstance(default, bool):
            return _TRUTH[value.lower()]
        converted: Value = type(default)(value) if isinstance(default, int | float) else literal_eval(value)
    except (KeyError, SyntaxError, ValueError):
        if not isinstance(default, int | float):
            return value
        kind = {bool: "true or false", int: "a whole number"}.get(type(default), "a number")
        raise UsageError(
            f"The parameter {name} takes {kind}, like its default {declared.default}, not {value!r}."
        ) from None
    return converted
