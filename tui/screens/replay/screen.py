"""Replay: the paper's protocol on one item, a step at a time."""

import asyncio
from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, VerticalScroll

from propsuggest.core.errors import PropsuggestError
from propsuggest.core.evaluation.cases import Case
from propsuggest.core.evaluation.replay import Turn, recovered, turns
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.terms import properties_of
from propsuggest.store.experiments.replays import held_out_case, random_case
from propsuggest.tui.dialogs.item import ItemDialog
from propsuggest.tui.guard import task
from propsuggest.tui.screens.page import Page
from propsuggest.tui.screens.replay.race import Race, turn_column
from propsuggest.tui.state import drafts
from propsuggest.tui.state.loading import RankerLoader
from propsuggest.tui.text import MUTED, counted, plain
from propsuggest.tui.widgets.chips import Chip, Chips
from propsuggest.tui.widgets.columns import Columns
from propsuggest.tui.widgets.ranker_columns import waiting_column

_SECONDS_A_STEP = 0.9


class Replay(Page):
    ABOUT = (
        "It is the 2016 paper's test of a ranker. A stored item is cut down to three properties. The ranker "
        "offers seven; the best-ranked one that the item really has is put back, and it tries again, until "
        "the item is whole or a list has no hit. No ranker here has learned from the item.\n"
        "✓ is a hit, ✔ with + the hit that is put back, and ✗ a miss. A miss may still be a good suggestion: "
        "the Judge screen is for those. In the race, each digit is a step, and tells the rank of its hit."
    )
    NEEDS_ITEMS = True
    CSS_PATH = "replay.tcss"
    AUTO_FOCUS = "Columns"
    BINDINGS = [
        Binding("space", "step(1)", "Step", tooltip="Take one step"),
        Binding("b,backspace", "step(-1)", "Back", tooltip="Go back one step"),
        Binding("p", "play", "Play", tooltip="Play to the end, or pause"),
        Binding("n,ctrl+n", "random", "Next item", tooltip="Replay a random held-out item"),
        Binding("o,ctrl+o", "open", "Open", tooltip="Replay a stored item, by name or id"),
        Binding("r,ctrl+r", "rankers", "Rankers", tooltip="Choose the rankers"),
        Binding("end", "step(100000)", "Last step", show=False, tooltip="Jump to the end"),
        Binding("home", "step(-100000)", "First step", show=False, tooltip="Jump to the start"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.case: Case | None = None
        self.lanes: dict[str, list[Turn]] = {}
        self._failures: dict[str, PropsuggestError] = {}
        self.step = 1
        self.loader = RankerLoader(self, self.store, Settings())
        self._pair: Sequence[Choice] = ()
        """A run's two rankers, which stand in for the chosen ones on an item opened from that run."""
        self._playing = False

    @property
    def choices(self) -> Sequence[Choice]:
        return self._pair or self.session.choices

    def body(self) -> ComposeResult:
        yield Chips(id="shown", empty="No item yet. Press n for a random one, or o to name one.").add_class(
            "pane"
        )
        yield Columns()
        with Container(id="standings"):
            yield VerticalScroll(Race(), id="race", classes="pane", can_focus=False)
            yield VerticalScroll(Chips(id="hidden"), id="missing", classes="pane", can_focus=False)

    def topics(self) -> list[tuple[str, str]]:
        return self.ranker_topics(self.query_one(Columns), self.choices)

    def on_mount(self) -> None:
        self._timer = self.set_interval(_SECONDS_A_STEP, self._advance, pause=True)

    def arrive(self) -> None:
        if self.case:
            self._load()
        elif not self.busy("open"):
            self.open()

    def on_screen_suspend(self) -> None:
        self._play(False)

    @task
    async def open(
        self, item: int | None = None, settings: Settings | None = None, pair: Sequence[Choice] = ()
    ) -> None:
        """This item or a random one; as in the run that had these settings, if there are any."""
        self._play(False)
        experiments = self.store.experiments
        if item is None:
            held_out, case = await asyncio.to_thread(random_case, experiments, self.app.generator, self.case)
        else:
            held_out, case = await asyncio.to_thread(held_out_case, experiments, item, settings or Settings())
        self.workers.cancel_group(self, "_race")
        if held_out != self.loader.held_out:
            self.loader.keep_only([])
            self.loader.listeners.clear()
            self.loader = RankerLoader(self, self.store, held_out)
        self.loader.listeners[:] = [self._race]
        self.case, self.lanes, self._failures, self.step, self._pair = case, {}, {}, 1, pair
        shown, describe = self.query_one("#shown", Chips), self.store.names.describe
        shown.border_title = plain(f"{drafts.item_title(self.store.items.get(case.id))}: the start")
        shown.show([Chip(term, describe(term)) for term in drafts.of_terms(case.shown, "").terms])
        self._load()

    @task
    async def _load(self) -> None:
        self.loader.keep_only(self.choices)
        self._race()
        await self.loader.load(self.choices)

    @task
    async def _race(self) -> None:
        assert self.case and self.loader.held_out
        protocol = self.store.experiments.protocol(self.loader.held_out)
        for name, ranker in self.loader.ready(self.choices).items():
            if name not in self.lanes:
                try:
                    self.lanes[name] = await asyncio.to_thread(turns, protocol, ranker, self.case)
                except PropsuggestError as error:
                    self._failures[name] = error
        self._draw()

    @property
    def _last_step(self) -> int:
        return max((len(self.lanes.get(choice.name, ())) for choice in self.choices), default=0) or 1

    def _so_far(self) -> dict[str, list[Turn]]:
        return {c.name: self.lanes[c.name][: self.step] for c in self.choices if c.name in self.lanes}

    def _draw(self) -> None:
        if self.case is None:
            return
        hidden, lanes = len(self.case.hidden), self._so_far()
        self.query_one(Columns).show(
            [
                turn_column(self.store, c.name, lanes[c.name], hidden)
                if c.name in lanes
                else waiting_column(c.name, self._failures.get(c.name) or self.loader.states.get(c))
                for c in self.choices
            ]
        )
        self.query_one(Race).show(lanes, hidden)
        state = (
            "the end"
            if self.step >= self._last_step
            else "playing"
            if self._playing
            else "Space for the next"
        )
        self.query_one("#race").border_title = f"Step {self.step}: {state}"
        self.query_one("#race").border_subtitle = "a digit is the rank of a step's hit"
        size = counted(len(properties_of(self.case.shown)) + hidden, "property", "properties")
        self.query_one(
            "#shown"
        ).border_subtitle = f"{hidden} of its {size} hidden · no ranker learned from it"

    def on_columns_highlighted(self) -> None:
        if self.case and (column := self.query_one(Columns).column):
            back, describe = recovered(self._so_far().get(column.title, [])), self.store.names.describe
            chips = [Chip(prop, f"✓ {describe(prop)}", "on $success 22%") for prop in back]
            chips += [
                Chip(prop, describe(prop), f"{MUTED} on $surface")
                for prop in self.case.hidden
                if prop not in back
            ]
            self.query_one("#hidden", Chips).show(chips)
            self.query_one("#missing").border_title = plain(f"Hidden; ✓ found by {column.title}")

    def action_step(self, steps: int) -> None:
        self.step = max(1, min(self.step + steps, self._last_step))
        self._play(False)

    def action_play(self) -> None:
        if self.step >= self._last_step:
            self.step = 1
        self._play(not self._playing)

    def _advance(self) -> None:
        self.step = min(self.step + 1, self._last_step)
        self._play(self.step < self._last_step)

    def _play(self, playing: bool) -> None:
        if playing != self._playing:
            (self._timer.reset if playing else self._timer.pause)()
        self._playing = playing
        self._draw()

    def action_random(self) -> None:
        self.open()

    @task
    async def action_open(self) -> None:
        if item := await self.app.push_screen_wait(ItemDialog(self.store)):
            self.open(item.number)

    @task
    async def action_rankers(self) -> None:
        if await self.change_rankers() and self.case:
            self._pair = ()
            self._load()
