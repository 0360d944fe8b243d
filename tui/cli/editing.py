"""What the commands for editors share: holding back, and the wiki."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from propsuggest.tui.cli.options import takes
from propsuggest.tui.cli.output import opened, say

if TYPE_CHECKING:
    from propsuggest.core.editing.holding_back import Held
    from propsuggest.store.api import Store

AllOption = Annotated[
    bool,
    typer.Option("--all", help="Also offer retired and conflicting properties, and deaths for the living."),
]
HideOption = Annotated[
    list[str] | None,
    takes("PROPERTY", "Never offer this property, or any `identifiers`. Repeat it for more."),
]
WikiOption = Annotated[
    str | None, takes("URL", "Fetch items that the store lacks from this wiki: https://www.wikidata.org.")
]


def opened_with(path: Path | None, wiki: str | None) -> Store:
    from propsuggest.store.lookup.wiki import Wiki

    site, store = Wiki(wiki) if wiki else None, opened(path)
    store.wiki = site
    return store


def say_held(store: Store, held: Collection[Held]) -> None:
    if held:
        from propsuggest.core.editing.holding_back import Ground
        from propsuggest.store.reports.held_back import held_text

        advice = " --all holds nothing back." * any(each.ground is not Ground.HIDDEN for each in held)
        say(f"Note: Held back, {held_text(held, store.names)}.{advice}")
