"""Replay: a protocol on one item, a step at a time."""

import asyncio
from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, VerticalScroll

from propsuggest.core.errors import PropsuggestError
from propsuggest.core.evaluation.cases import Case
from propsuggest.core.evaluation.replay import Turn, turns
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.terms import properties_of
from propsuggest.store.experiments.replays import held_out_case, random_case
from propsuggest.tui.dialogs.item import ItemDialog
from propsuggest.tui.guard import task
from propsuggest.tui.screens.page import Page
from propsuggest.tui.screens.replay.race import Race, found, turn_column
from propsuggest.tui.state import drafts
from propsuggest.tui.state.loading import RankerLoader
from propsuggest.tui.text import MUTED, counted, plain
from propsuggest.tui.widgets.chips import Chip, Chips
from propsuggest.tui.widgets.columns import Columns
from propsuggest.tui.widgets.ranker_columns import waiting_column

_SECONDS_A_STEP = 0.9


class Replay(Page):
    ABOUT = (
        "Where the store has an order, this is an item's real history: an editor added one property after "
        "another, and at each step the rankers offer seven. Who saw it coming? No ranker here has learned "
        "from the item.\n"
        "m switches to the 2016 paper's test. The item is cut down to three properties, and each ranker's "
        "best hit is put back, until the item is whole or a list has no hit.\n"
        "✔ with + is the property that is added, ✓ one that comes later, and ✗ a miss. A miss may still be a "
        "good suggestion: the Judge screen is for those. In the race, each digit is a step's rank."
    )
    NEEDS_ITEMS = True
    CSS_PATH = "replay.tcss"
    AUTO_FOCUS = "Columns"
    BINDINGS = [
        Binding("space", "step(1)", "Step", tooltip="Take one step"),
        Binding("b,backspace", "step(-1)", "Back", tooltip="Go back one step"),
        Binding("p", "play", "Play", tooltip="Play to the end, or pause"),
        Binding("n,ctrl+n", "random", "Next", tooltip="Replay a random held-out item"),
        Binding("o,ctrl+o", "open", "Open", tooltip="Replay a stored item, by name or id"),
        Binding("r,ctrl+r", "rankers", "Rankers", tooltip="Choose the rankers"),
        Binding("m", "protocol", "Mode", tooltip="Switch between the real history and the paper's test"),
        Binding("end", "step(100000)", "Last step", show=False, tooltip="Jump to the end"),
        Binding("home", "step(-100000)", "First step", show=False, tooltip="Jump to the start"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.case: Case | None = None
        self.lanes: dict[str, list[Turn]] = {}
        self._failures: dict[str, PropsuggestError] = {}
        self.step = 1
        self._usual = self.settings = self.store.experiments.usual
        self.loader = RankerLoader(self, self.store, self.settings)
        self._pair: Sequence[Choice] = ()
        """A run's two rankers, which stand in for the chosen ones on an item opened from that run."""
        self._playing, self._title = False, ""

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

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.available and (action != "protocol" or self.store.summary.ordered > 0)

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
            held_out = self._usual
            case = await asyncio.to_thread(random_case, experiments, held_out, self.app.generator, self.case)
        else:
            held_out, case = await asyncio.to_thread(
                held_out_case, experiments, item, settings or self._usual
            )
        self.workers.cancel_group(self, "_race")
        if held_out != self.loader.held_out:
            self.loader.keep_only([])
            self.loader.listeners.clear()
            self.loader = RankerLoader(self, self.store, held_out)
        self.loader.listeners[:] = [self._race]
        self.case, self.lanes, self._failures, self.step, self._pair = case, {}, {}, 1, pair
        self.settings, self._title = held_out, drafts.item_title(self.store.items.get(case.id))
        self._load()

    @task
    async def _load(self) -> None:
        self.loader.keep_only(self.choices)
        self._race()
        await self.loader.load(self.choices)

    @task
    async def _race(self) -> None:
        assert self.case
        protocol = (await asyncio.to_thread(self.store.experiments.prepare, self.settings)).protocol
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
        hidden, lanes, protocol = len(self.case.hidden), self._so_far(), self.settings.protocol
        self.query_one(Columns).show(
            [
                turn_column(self.store, c, lanes[c.name], hidden, protocol)
                if c.name in lanes
                else waiting_column(c.name, self._failures.get(c.name) or self.loader.states.get(c))
                for c in self.choices
            ]
        )
        self.query_one(Race).show(lanes, hidden, protocol)
        state = (
            "the end"
            if self.step >= self._last_step
            else "playing"
            if self._playing
            else "Space for the next"
        )
        race = self.query_one("#race")
        race.border_title = f"Step {self.step}: {state}"
        race.border_subtitle = "" if protocol == "later" else "a digit is the rank of a step's hit"
        self._draw_item(self.case, protocol)

    def _draw_item(self, case: Case, protocol: str) -> None:
        """In a history all rankers see the same item, which grows. Otherwise this is where each started."""
        pane, describe, hidden = self.query_one("#shown", Chips), self.store.names.describe, list(case.hidden)
        added = hidden[: self.step - 1] if protocol == "history" else []
        terms = [*(term for prop in reversed(added) for term in case.hidden[prop]), *case.shown]
        chips = [Chip(term, describe(term)) for term in drafts.of_terms(terms, "").terms]
        size = counted(len(properties_of(case.shown)) + len(hidden), "property", "properties")
        when, about = "the start", f"{len(hidden)} of its {size} hidden"
        if protocol == "history":
            following = hidden[self.step - 1]
            chips.insert(0, Chip(following, f"added next: {describe(following)}", "bold on $success 30%"))
            when, about = "who saw it coming?", f"it had {self.step} of its {size}"
        elif protocol == "later":
            when, about = "at the earlier date", f"it gained {len(hidden)}"
        pane.show(chips)
        pane.border_title = plain(f"{self._title}: {when}")
        pane.border_subtitle = f"{about} · no ranker learned from it"

    def on_columns_highlighted(self) -> None:
        if self.case and (column := self.query_one(Columns).column):
            taken, describe = self._so_far().get(column.title), self.store.names.describe
            what = "Added" if self.settings.protocol in ("history", "later") else "Hidden"
            back = found(taken, self.settings.protocol) if taken else []
            first = () if self.settings.protocol == "history" else back
            chips = [
                Chip(prop, f"✓ {describe(prop)}", "on $success 22%")
                if prop in back
                else Chip(prop, describe(prop), f"{MUTED} on $surface")
                for prop in dict.fromkeys([*first, *self.case.hidden])
            ]
            self.query_one("#hidden", Chips).show(chips)
            self.query_one("#missing").border_title = plain(f"{what}; ✓ found by {column.title}")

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

    def action_protocol(self) -> None:
        self._usual = Settings() if self.settings.protocol == "history" else Settings("history")
        self.open()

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
