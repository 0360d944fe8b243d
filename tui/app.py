"""The app: it opens a store and wires the screens together."""

import asyncio
import os
import random
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.screen import Screen
from textual.worker import get_current_worker

from propsuggest.core.errors import PropsuggestError
from propsuggest.core.progress import Update
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.text import printable
from propsuggest.store.api import Store
from propsuggest.store.home import sample_is_ready, sample_path
from propsuggest.store.jobs import run_job
from propsuggest.tui.dialogs.messages import CommandDialog, Confirm, ErrorDialog, confirmed
from propsuggest.tui.guard import Failed, Guarded, reported, task
from propsuggest.tui.lineup import Lineup
from propsuggest.tui.preferences import Preferences
from propsuggest.tui.screens.page import Page
from propsuggest.tui.screens.starting import Starting
from propsuggest.tui.session import Session
from propsuggest.tui.themes import DARK, LIGHT

PAGES = {
    "Explore": "explore:Explore",
    "Replay": "replay:Replay",
    "Evaluate": "evaluate:Evaluate",
    "Judge": "judge:Judge",
    "Data": "data:Data",
    "Books": "books:Books",
}
"""Each is imported when it is first shown."""


class Propsuggest(Guarded, App[None]):
    TITLE = "propsuggest"
    CSS_PATH = "app.tcss"
    MODES = {"Starting": Starting}
    DEFAULT_MODE = "Starting"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (33, "-tall"), (46, "-very-tall")]
    BINDINGS = [
        *(
            Binding(str(n), f"show('{name}')", name, show=False, tooltip=f"Go to the {name} screen")
            for n, name in enumerate(PAGES, 1)
        ),
        Binding("f1,question_mark", "help", "Help", key_display="?", tooltip="Explain what is highlighted"),
        Binding("f2", "toggle_dark", "Light or dark", show=False, tooltip="Switch between the two themes"),
        Binding("ctrl+q", "leave", "Quit", priority=True, tooltip="Leave the app"),
        Binding("ctrl+p", "command_palette", "More", show=False, priority=True, tooltip="Find any command"),
    ]

    session: Session
    lineup: Lineup
    """The chosen rankers, fitted on the whole store."""

    def __init__(
        self,
        store: Store | None = None,
        rankers: Sequence[Choice] = (),
        shown: bool = True,
        seed: int | None = None,
    ) -> None:
        """With no store, the sample. `rankers` are offered as they are set up here, and perhaps `shown`."""
        super().__init__()
        self._first_store, self._rankers = store, (rankers, shown)
        self.generator = random.Random(seed)
        """It draws the examples and the random items."""
        self.pages = list(PAGES)
        self.running: dict[str, str] = {}
        """How far the long job of each screen that has one has come."""
        self.last_page: Page | None = None
        self.command = ""
        """The last one copied. Not every terminal has a clipboard for apps, so it is printed at the end."""
        self.preferences = Preferences.load()
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = self.preferences.theme if self.preferences.theme in self.available_themes else DARK.name
        self.animation_level = "none"

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, lambda _: self._remember_theme())
        if not self.is_headless:
            self.set_interval(1, self._leave_if_hung_up)
        self._start()

    def _leave_if_hung_up(self) -> None:
        """Where no signal tells of a closed terminal, Textual would go on reading it for ever."""
        if not os.isatty(0):
            self.exit(return_code=1)

    @task
    async def _start(self) -> None:
        try:
            store = self._first_store or Store(await self.sample())
        except PropsuggestError as error:
            self.exit(return_code=1, message=f"Error: {error}")
        else:
            self.use(store)

    async def sample(self) -> Path:
        if not sample_is_ready():
            await run_job("propsuggest.store.home:sample_store", progress=self._show_start)
        return sample_path()

    def _show_start(self, update: Update) -> None:
        if isinstance(self.screen, Starting):
            self.screen.show(update)

    @task
    async def use(self, store: Store, ask: bool = False) -> None:
        """Start every screen afresh on this store. With `ask`, the user is busy elsewhere and may decline."""
        if ask and not await confirmed(self, "Open it now?", f"{store.path} is ready.", "Open"):
            return
        if hasattr(self, "session"):
            if not await self._may_stop("Opening another store"):
                return
            self.lineup.keep_only([])
            await self.switch_mode(self.DEFAULT_MODE)
            for name in PAGES:
                await self.remove_mode(name)
        self.session = Session(store, self.preferences, *self._rankers)
        self.lineup = Lineup(self, store)
        for name, target in PAGES.items():
            self.add_mode(name, partial(_page, target))
        await self.switch_mode(self.pages[0])

    async def action_show(self, name: str) -> None:
        if isinstance(self.screen, Page):
            await self.switch_mode(name)

    def action_help(self) -> None:
        from propsuggest.tui.dialogs.help import Help

        if isinstance(self.screen, Page):
            self.push_screen(Help(self.screen))

    def action_toggle_dark(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    @task
    async def action_leave(self) -> None:
        if isinstance(self.screen, Confirm) or await self._may_stop("Quitting"):
            others = [worker for worker in self.workers if worker is not get_current_worker()]
            for worker in others:
                worker.cancel()
            # A child process gets the time to clean up after itself.
            await asyncio.gather(*(worker.wait() for worker in others), return_exceptions=True)
            self.exit()

    def action_help_quit(self) -> None:
        self.notify("Press Ctrl+Q to quit.")

    async def _may_stop(self, action: str) -> bool:
        if not self.running:
            return True
        question = f"{action} cancels the work that is running in {' and '.join(self.running)}."
        return await confirmed(self, "Cancel the running work?", question, "Go on")

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, Page):
            for node, binding in screen.commands():
                about = f"{binding.tooltip} ({self.get_key_display(binding)})"
                yield SystemCommand(
                    binding.description, about, partial(self.run_action, binding.action, node)
                )
        yield SystemCommand("Theme", "Choose among all themes", self.action_change_theme)

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        with reported(self):
            return await super().run_action(*arguments, **options)
        return True

    def notify(self, message: str, **options: Any) -> None:
        """Messages hold labels and paths, which are never markup."""
        options["markup"] = False
        super().notify(printable(message), **options)

    def show_command(self, command: str) -> None:
        self.copy_to_clipboard(command)
        self.command = command
        self.push_screen(CommandDialog(command))

    def on_failed(self, message: Failed) -> None:
        if not isinstance(self.screen, ErrorDialog):
            self.push_screen(ErrorDialog(message.error))

    def _remember_theme(self) -> None:
        self.preferences.theme = self.theme
        self.preferences.save()


def _page(target: str) -> Page:
    page: Page = resolve_name(f"propsuggest.tui.screens.{target}")()
    return page
