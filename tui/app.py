"""The app: it opens a store and wires the screens together."""

import asyncio
import os
import random
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from textual.app import SystemCommand
from textual.binding import Binding
from textual.screen import Screen
from textual.worker import get_current_worker

from propsuggest.core.errors import PropsuggestError
from propsuggest.core.progress import Update
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.text import printable
from propsuggest.store.api import Store
from propsuggest.store.home import sample_path
from propsuggest.store.ingest.sample import sample_is_ready, sample_store
from propsuggest.store.jobs.runner import run_job
from propsuggest.tui.dialogs.messages import Confirm, ErrorDialog, confirmed
from propsuggest.tui.guard import Failed, reported, task
from propsuggest.tui.screens.help import Help
from propsuggest.tui.screens.page import Page, StoreChosen
from propsuggest.tui.screens.starting import Starting
from propsuggest.tui.state.loading import RankerLoader
from propsuggest.tui.state.preferences import Preferences
from propsuggest.tui.state.session import Session
from propsuggest.tui.state.shell import Shell
from propsuggest.tui.themes import DARK, LIGHT

PAGES = ("Explore", "Replay", "Evaluate", "Judge", "Data", "Books", "Review")
"""Each is imported when it is first shown."""


class Propsuggest(Shell):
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

    def __init__(
        self,
        store: Store | None = None,
        rankers: Sequence[Choice] = (),
        shown: bool = True,
        seed: int | None = None,
        wiki: str | None = None,
    ) -> None:
        """With no store, the sample. `rankers` are offered as they are set up here, and perhaps `shown`."""
        super().__init__()
        self._first_store, self._rankers, self._wiki = store, (rankers, shown), wiki
        self.generator, self.pages, self.running = random.Random(seed), list(PAGES), {}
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
            store = self._first_store or Store(await self.sample(), self._wiki)
        except PropsuggestError as error:
            self.exit(return_code=1, message=f"Error: {error}")
        else:
            self.use(store)

    async def sample(self) -> Path:
        if not sample_is_ready():
            await run_job(sample_store, self._show_start)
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
            self.loader.keep_only([])
            await self.switch_mode(self.DEFAULT_MODE)
            for name in PAGES:
                await self.remove_mode(name)
        self.session = Session(store, self.preferences, *self._rankers)
        self.loader = RankerLoader(self, store)
        for name in PAGES:
            self.add_mode(name, partial(_page, name))
        await self.switch_mode(self.pages[0])

    async def action_show(self, name: str) -> None:
        if isinstance(self.screen, Page):
            await self.switch_mode(name)

    def action_help(self) -> None:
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

    @task
    async def on_store_chosen(self, message: StoreChosen) -> None:
        self.use(Store(message.path or await self.sample(), self._wiki), message.ask)

    def on_failed(self, message: Failed) -> None:
        if not isinstance(self.screen, ErrorDialog):
            self.push_screen(ErrorDialog(message.error))

    def _remember_theme(self) -> None:
        self.preferences.theme = self.theme
        self.preferences.save()


def _page(name: str) -> Page:
    page: Page = resolve_name(f"propsuggest.tui.screens.{name.lower()}.screen:{name}")()
    return page
