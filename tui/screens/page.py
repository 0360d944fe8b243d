"""What the app's screens have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.dom import DOMNode
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Footer, Input, Static

from propsuggest.core.errors import UsageError
from propsuggest.core.rankers.choice import Choice
from propsuggest.store.api import Store
from propsuggest.tui.dialogs.messages import CommandDialog
from propsuggest.tui.dialogs.rankers import RankerDialog
from propsuggest.tui.guard import Guarded
from propsuggest.tui.state.session import Session
from propsuggest.tui.state.shell import Shell
from propsuggest.tui.widgets.columns import Columns
from propsuggest.tui.widgets.navigation import Navigation
from propsuggest.tui.widgets.passage import Passage

_APP_KEYS_WIDTH = len(" ^q Quit  ? Help | ^p More ")
_NEEDS_ITEMS = (
    "This screen needs items, and this store has rules only.\n\n"
    "On the Data screen, open a store that was built from a dump, a statement table or property sets."
)


@dataclass
class StoreChosen(Message):
    path: Path | None
    """None stands for the sample."""
    ask: bool = False


class Page(Guarded, Screen[None]):
    """Write `body`. Bindings with a tooltip appear in the help and in the command palette."""

    ABOUT: ClassVar[str] = ""
    """What the screen is for, in an editor's words."""
    NEEDS_ITEMS: ClassVar[bool] = False

    BINDINGS = [Binding("escape", "stop_typing", show=False)]

    app: Shell

    @property
    def session(self) -> Session:
        return self.app.session

    @property
    def store(self) -> Store:
        return self.app.session.store

    @property
    def available(self) -> bool:
        return self.session.has_items or not self.NEEDS_ITEMS

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.available

    def busy(self, name: str) -> bool:
        """Whether the task of this name is running."""
        return any(w.node is self and w.group == name and not w.is_finished for w in self.workers)

    def compose(self) -> ComposeResult:
        yield Navigation()
        yield from self.body() if self.available else [Static(_NEEDS_ITEMS, classes="absent")]
        yield Footer(compact=self._crowded)

    @property
    def _crowded(self) -> bool:
        keys = {b.action: b for b in reversed([*Binding.make_bindings(self.BINDINGS)]) if b.show}.values()
        own = sum(len(f" {self.app.get_key_display(b)} {b.description} ") for b in keys)
        return own + _APP_KEYS_WIDTH > self.app.size.width

    def on_screen_resume(self) -> None:
        if self.app.last_page is not self:
            self.app.last_page = self
            if self.available:
                self.arrive()

    def arrive(self) -> None:
        """The user came from another screen. A closing dialog does not count: if it told of an error in
        the work that starts here, it would open again for ever."""

    def action_stop_typing(self) -> None:
        if isinstance(self.focused, Input):
            self.set_focus(None)

    def on_resize(self) -> None:
        for footer in self.query(Footer):
            footer.compact = self._crowded

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def topics(self) -> list[tuple[str, str]]:
        """The name and the meaning of each thing in focus, such as a ranker or a measure."""
        return []

    def passages(self) -> list[tuple[str, str]]:
        """The whole text of the panes in which it does not fit."""
        return [(pane.title, pane.text) for pane in self.query(Passage) if pane.cut]

    def ranker_topics(self, columns: Columns, choices: Sequence[Choice]) -> list[tuple[str, str]]:
        current = columns.column and columns.column.title
        return [(choice.name, choice.entry.description) for choice in choices if choice.name == current]

    def commands(self) -> list[tuple[DOMNode, Binding]]:
        """What can be done here and now, the screen's own commands first."""
        found: dict[str, tuple[DOMNode, Binding]] = {}
        for node in filter(None, (self, self.focused, self.app)):
            for binding in Binding.make_bindings(type(node).__dict__.get("BINDINGS", ())):
                if binding.tooltip and node.check_action(binding.action.partition("(")[0], ()):
                    found.setdefault(binding.action, (node, binding))
        return list(found.values())

    def open_page(self, number: int) -> None:
        """Over SSH no browser opens, so the address is shown and copied too."""
        site = self.store.site
        if site is None or not number or (self.store.summary.numbered and not self.store.wiki):
            raise UsageError(
                "This item has no page: it has no id, or the store is synthetic or of another wiki. "
                "For another wiki, start the app with --wiki."
            )
        self.app.copy_to_clipboard(url := site.page(f"Q{number}"))
        self.app.open_url(url)
        self.notify(url, title="Opening in your browser")

    def show_command(self, command: str) -> None:
        self.app.copy_to_clipboard(command)
        self.app.command = command
        self.app.push_screen(CommandDialog(command))

    async def ask_for_rankers(self, chosen: list[Choice]) -> list[Choice]:
        names: list[str] | None = await self.app.push_screen_wait(RankerDialog(self.session, chosen))
        return self.session.usable(names or ())

    async def change_rankers(self) -> bool:
        """Let the user choose the rankers that Explore, Replay and Judge show."""
        if chosen := await self.ask_for_rankers(self.session.choices):
            self.session.choose(chosen)
            self.app.loader.keep_only(chosen)
        return bool(chosen)
