"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from propsuggest.core.errors import UsageError


def takes(metavar: str, help: str, **checks: Any) -> Any:
    return typer.Option(metavar=metavar, help=help, **checks)


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    markdown = "markdown"
    latex = "latex"
    html = "html"


class PlainFormat(StrEnum):
    table = "table"
    json = "json"


StoreOption = Annotated[Path | None, takes("FILE", "The store. Without one, the synthetic sample.")]
RankerOption = Annotated[
    list[str] | None,
    takes("NAME", "A ranker from `propsuggest rankers`, or module:Class. Repeat it for more."),
]
ParamOption = Annotated[
    list[str] | None, takes("NAME=VALUE", "A parameter; write RANKER.NAME=VALUE for one ranker.")
]
FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print it.")]
PlainFormatOption = Annotated[
    PlainFormat, typer.Option("--format", case_sensitive=False, help="How to print it.")
]
TableOption = Annotated[
    list[str] | None,
    takes(
        "NAME",
        "measures, seeds, significance, pairs, lists, classes, all-classes, sizes, twins, properties, "
        "calibration, cost, paper, standings, figures or items. Repeat it for more.",
    ),
]
MeasureOption = Annotated[str | None, takes("NAME", "The measure to order, test and break down by.")]


def parameters(pairs: list[str] | None) -> dict[str, str]:
    # A variant's name, as in neural,width=64.epochs=3, has an equals sign of its own.
    split = [
        p.rpartition("=") if "," in p.partition("=")[0] and "=" in p else p.partition("=")
        for p in pairs or ()
    ]
    for name, equals, _ in split:
        if sum(other.strip() == name.strip() for other, _, _ in split) > 1:
            raise UsageError(
                f"--param {name} is given more than once. Keep one, or compare its values as "
                f"--ranker RANKER,{name.rpartition('.')[2]}=VALUE."
            )
        if not equals:
            raise UsageError(f"--param {name} has no value. Write --param {name}=VALUE.")
    return {name.strip(): value.strip() for name, _, value in split}
