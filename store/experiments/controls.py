"""From an evaluation's options, as Python and the commands take them, to its settings."""

import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

from propsuggest.core.errors import Notice, UsageError, whole_number
from propsuggest.core.evaluation.grid import variants
from propsuggest.core.evaluation.protocols.registry import protocol_for, protocol_named
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.rankers.base import Ranker
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.rankers.registry import built_in
from propsuggest.core.statements.questions import Target
from propsuggest.core.statements.registry import choices_of_target
from propsuggest.store.experiments.evaluations import Experiments
from propsuggest.store.lookup.contents import Contents
from propsuggest.store.lookup.items import item_number

Later = Contents | str | os.PathLike[str]
TestItems = str | os.PathLike[str] | Iterable[str | int]


def settings_from(
    experiments: Experiments,
    *,
    target: str = "property",
    protocol: str | None = None,
    items: int | None = None,
    seed: int | Iterable[int] = Settings.seed,
    split: str = Settings.split,
    show_classes: bool = False,
    later: Later | None = None,
    draw_seed: int | None = None,
    test_items: TestItems | None = None,
    shown: int | None = None,
    without: str | Iterable[str] = (),
    train_fraction: float | None = None,
) -> Settings:
    seeds = tuple(seed) if isinstance(seed, Iterable) else (seed,)
    if not seeds:
        raise UsageError("Give one seed or more.")
    if test_items is not None and items is not None:
        raise UsageError("--test-items names every test item. Leave out --items.")
    only, file = ((), None) if test_items is None else _listed(test_items, experiments.store.summary.numbered)
    left_out = [without] if isinstance(without, str) else without
    return Settings(
        protocol_for(target, protocol, later),
        items,
        seeds[0] if draw_seed is None else draw_seed,
        split,
        show_classes,
        only,
        later=experiments.path_to(later.path if isinstance(later, Contents) else later) if later else "",
        only_from=experiments.path_to(file) if file else "",
        shown=shown,
        without=tuple(name for names in left_out for name in names.split(",")),
        train_fraction=train_fraction,
        model_seeds=seeds,
    )


def choices_for(
    settings: Settings,
    rankers: Iterable[str | type[Ranker] | Ranker] | None,
    params: Mapping[str, object] | None,
    outside: bool = False,
) -> list[Choice]:
    """By default, all of the target's rankers that are built in, or none if there are `outside` systems."""
    if outside and not rankers and not params:
        return []
    target = protocol_named(settings.protocol).target
    if target is Target.PROPERTY:
        return variants(rankers or built_in(), params)
    if params:
        raise UsageError(f"The rankers of a {target} have no parameters. Leave out --param.")
    return choices_of_target(target, rankers)


def _listed(given: TestItems, numbered: bool) -> tuple[tuple[int, ...], Path | None]:
    """Text is ids with commas between them if it can be, and otherwise a file."""
    file = None
    if isinstance(given, str) and all(item_number(word, numbered) for word in given.split(",")):
        given = given.split(",")
    if isinstance(given, str | os.PathLike):
        given = _read(file := Path(given).expanduser(), numbered)
    numbers = set()
    for each in given:
        number = item_number(each, numbered) if isinstance(each, str) else whole_number(each, "A test item")
        if number is None:
            raise UsageError(f"{each!r} is not an item's id. Give ids such as Q42.")
        numbers.add(number)
    if not numbers:
        raise UsageError(f"{file or 'The list of test items'} has no item. Give ids such as Q42.")
    return tuple(sorted(numbers)), file


def _read(file: Path, numbered: bool) -> list[int]:
    from propsuggest.store.lookup.id_lists import read_ids
    from propsuggest.store.sources.streams import open_source

    notes: list[str] = []
    with open_source(file) as stream:
        numbers = read_ids(stream, notes, numbered)
    for note in notes:
        warnings.warn(note, Notice, stacklevel=2)
    return numbers
