"""What screens and widgets may know of the app."""

import random

from textual.app import App

from propsuggest.tui.guard import Guarded
from propsuggest.tui.state.loading import RankerLoader
from propsuggest.tui.state.session import Session


class Shell(Guarded, App[None]):
    session: Session
    loader: RankerLoader
    """Of the chosen rankers, fitted on the whole store."""
    generator: random.Random
    """It draws the examples and the random items."""
    pages: list[str]
    running: dict[str, str]
    """How far the long job of each screen that has one has come."""
    last_page: object = None
    command = ""
    """The last one copied. Not every terminal has a clipboard for apps, so it is printed at the end."""
