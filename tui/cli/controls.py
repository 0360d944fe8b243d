"""The options that decide an evaluation's cases, which `evaluate` and `export cases` share."""

import re
from pathlib import Path
from typing import Annotated

import typer

from propsuggest.core.errors import UsageError
from propsuggest.tui.cli.options import takes

TargetOption = Annotated[
    str, takes("NAME", "property, or a statement's value, unit, qualifier or reference.")
]
LaterOption = Annotated[Path | None, takes("FILE", "A later store: measure on what the items gained in it.")]
ItemsOption = Annotated[
    int | None, takes("N", "Test items. By default 10,000, or a fifth of those that are eligible.")
]
SeedOption = Annotated[
    list[str] | None,
    takes("N", "The same seed, by default 0, gives the same figures. Repeat it to train with each."),
]
DrawSeedOption = Annotated[int | None, takes("N", "The seed of the cases. By default the first --seed.")]
SplitOption = Annotated[str, takes("NAME", "test, or validation for tuning.")]
ShowClassesOption = Annotated[
    bool, typer.Option("--show-classes", help="Never hide the classifying properties.")
]
TestItemsOption = Annotated[
    str | None, takes("FILE", "Your own test items: a file with an id a line, or ids such as Q1,Q2.")
]
ShownOption = Annotated[
    int | None,
    takes("N", "Properties shown at first, in reconstruction and history. 0 is the classes alone."),
]
WithoutOption = Annotated[
    list[str] | None,
    takes("NAME", "identifiers, twins, or in a validation run test-half. Repeat it for more."),
]
TrainFractionOption = Annotated[
    float | None, takes("SHARE", "Learn from this share, such as 0.1, of the sample's other items alone.")
]


def seeds(given: list[str] | None) -> list[int]:
    words = [word.strip() for text in given or ["0"] for word in text.split(",")]
    # The thousands of 1,000 are no second seed.
    if len(words) > len(given or words) and any(re.fullmatch("0[0-9]{2}", word) for word in words):
        raise UsageError("Commas part several seeds. Write a thousand as 1000.")
    try:
        return list(map(int, words))
    except ValueError:
        raise UsageError(f"--seed takes whole numbers, not {' '.join(given or ())!r}.") from None
