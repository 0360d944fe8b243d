"""Choosing several things from a list."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from propsuggest.core.errors import UsageError
from propsuggest.tui.dialogs.dialog import Dialog
from propsuggest.tui.text import MUTED, plain


class Tickable(NamedTuple):
    name: str
    about: str
    obstacle: str = ""
    """Why it cannot be chosen."""


class TickDialog(Dialog[list[str]]):
    """It answers with the ticked names. Textual's own list tells a tick from none by colour alone."""

    DEFAULT_CSS = """
    TickDialog OptionList, TickDialog OptionList:focus {
        height: auto;
        max-height: 60vh;
        background: $background;
        background-tint: transparent;
    }
    TickDialog #about { height: 3; margin-top: 1; }
    """
    BINDINGS = [
        Binding("space", "tick", show=False),
        Binding("enter", "accept", show=False, priority=True),
        Binding("a", "all", show=False),
    ]

    def __init__(self, title: str, offered: Sequence[Tickable], ticked: Iterable[str], key: str = "") -> None:
        keys = " · ".join(filter(None, ["Space tick", "a all or none", key, "Enter use"]))
        super().__init__(title, "Use these", keys=keys)
        self._offered, self._ticked = offered, set(ticked)
        self._usable = {each.name for each in offered if not each.obstacle}

    def body(self) -> ComposeResult:
        yield OptionList(*(Option("", disabled=bool(each.obstacle)) for each in self._offered), compact=True)
        yield Static(id="about", classes="note")

    def on_mount(self) -> None:
        self.tick(self._ticked)

    def tick(self, names: set[str]) -> None:
        self._ticked = names & self._usable
        for n, (name, _, obstacle) in enumerate(self._offered):
            ticked = name in self._ticked
            prompt = plain(f" [{'✓' if ticked else ' '}] {name}  ", "bold" if ticked else "")
            self.query_one(OptionList).replace_option_prompt_at_index(n, prompt + plain(obstacle, MUTED))

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self.query_one("#about", Static).update(plain(self._offered[event.option_index].about))

    def on_option_list_option_selected(self) -> None:
        self.action_tick()

    def action_tick(self) -> None:
        self.tick(self._ticked ^ {self._offered[self.query_one(OptionList).highlighted or 0].name})

    def action_all(self) -> None:
        self.tick(set() if self._ticked == self._usable else self._usable)

    def action_accept(self) -> None:
        if self.focused and self.focused.id == "close":
            self.answer(None)
        elif self._ticked:
            self.answer([each.name for each in self._offered if each.name in self._ticked])
        else:
            raise UsageError("Nothing is ticked. Tick one or more with Space.")
