"""Driving the real app in tests."""

import asyncio
from contextlib import asynccontextmanager

from textual.events import Key

from propsuggest.core.rankers.choice import choose
from propsuggest.store import open_store
from propsuggest.tui.app import Propsuggest
from propsuggest.tui.dialogs.messages import ErrorDialog
from propsuggest.tui.screens.page import Page

PATIENCE = 120
_NAMED_KEYS = {"\r": "enter", "\b": "backspace"}


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    def __call__(self, selector):
        """The one widget on the screen that a selector or a class names."""
        return self.app.screen.query_one(selector)

    @property
    def text(self):
        """What the user sees."""
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def until(self, condition):
        """Wait for a text to be on the screen, or for a function to return something true."""
        met = (lambda: condition in self.text) if isinstance(condition, str) else condition
        try:
            async with asyncio.timeout(PATIENCE):
                while not met():
                    assert not isinstance(self.app.screen, ErrorDialog) or met(), self.text
                    await asyncio.sleep(0.1)
        except TimeoutError:
            raise AssertionError(f"Still waiting for {condition}:\n{self.text}") from None

    async def settle(self):
        """Wait until every worker is done, but those that wait for a child process or for a dialog."""

        def busy():
            if not isinstance(self.app.screen, Page):
                return any(w.node is self.app.screen and not w.is_finished for w in self.app.workers)
            long = ("training", "action_start", "action_build")
            return any(not w.is_finished and w.group not in long for w in self.app.workers)

        await self.pilot.pause(0)
        while True:
            while busy():
                await asyncio.sleep(0.005)
            await self.pilot.pause(0)
            await self.pilot.pause(0)
            if not busy():
                return

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def type(self, text):
        """As fast as a terminal can deliver it."""
        for character in text:
            key = _NAMED_KEYS.get(character, character if character.isalnum() else f"typed_{ord(character)}")
            self.app.post_message(Key(key, character))
        await self.settle()

    async def enter(self, text):
        await self.type(text)
        await self.press("enter")

    async def click(self, selector, offset=(0, 0), times=1):
        await self.pilot.click(selector, offset, times=times)
        await self.settle()

    async def click_on(self, text, times=1):
        y, line = next((y, line) for y, line in enumerate(self.text.split("\n")) if text in line)
        await self.click(None, (line.index(text), y), times)

    async def dismiss_error(self):
        """Close the error dialog, which must be open, and return its message."""
        await self.until(lambda: isinstance(self.app.screen, ErrorDialog))
        message = str(self.app.screen.error)
        await self.settle()
        await self.press("escape")
        return message


@asynccontextmanager
async def driving(
    store, rankers=("SN", "AN", "WD"), size=(120, 40), page=None, seed=0, shown=True, wiki=None
):
    """The app on a store's path, ready for keys. An error dialog that is left open fails the test."""
    app = Propsuggest(store and open_store(store, wiki=wiki), choose(rankers), shown, seed=seed)
    async with app.run_test(size=size) as pilot:
        driver = Driver(pilot)
        await driver.until(lambda: isinstance(app.screen, Page))
        await driver.settle()
        if page:
            await driver.press(str(app.pages.index(page) + 1))
        yield driver
        assert not isinstance(app.screen, ErrorDialog), driver.text
