"""Evaluate: measure rankers on held-out items, and study the result."""

import asyncio
from contextlib import suppress
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Button, Select

from propsuggest.core.errors import PropsuggestError, UsageError
from propsuggest.core.evaluation.protocols.registry import PROTOCOLS
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.evaluation.splits import draw, sizes
from propsuggest.core.progress import Update
from propsuggest.core.rankers.registry import PAPER_RANKERS
from propsuggest.core.runs import Origin, Run
from propsuggest.core.statements.questions import Target
from propsuggest.core.statements.registry import choices_of_target
from propsuggest.core.text import counted
from propsuggest.store.experiments.reruns import command_of, command_of_run
from propsuggest.store.exports.formats import FORMATS, export_run
from propsuggest.store.jobs.calls import evaluate
from propsuggest.tui.dialogs.export import ExportDialog
from propsuggest.tui.guard import task
from propsuggest.tui.screens.evaluate.form import EvaluationForm
from propsuggest.tui.screens.evaluate.results import Results
from propsuggest.tui.screens.evaluate.standings import Standings
from propsuggest.tui.screens.page import Page
from propsuggest.tui.screens.replay.screen import Replay
from propsuggest.tui.widgets.job_bar import JobBar
from propsuggest.tui.widgets.report_table import ReportTable

_SECONDS_A_FRAME = 0.25
_TESTS = {
    "difference": "The first one's figure less the second one's. ± spans its 95% interval.",
    "Mann-Whitney p": "How easily chance gives such a gap, by the paper's test. Below 0.05 is unlikely.",
    "Wilcoxon p": "The same, but comparing item by item, and allowing for the many pairs that are compared.",
}


class Evaluate(Page):
    ABOUT = (
        "Test items are taken out of the store's counts, and each ranker is scored on what they lack. "
        "history asks which property an editor really added next, and later what an item gained between two "
        "stores. reconstruction, the 2016 paper's protocol, and leave-one-out hide properties at random. "
        "The other targets hide each value, unit, qualifier or part of a reference in turn. "
        "Tune on the validation split, and report on the test split.\n"
        "@7 means with lists of seven, and ± spans a 95% interval. The other screens stay usable meanwhile."
    )
    NEEDS_ITEMS = True
    CSS_PATH = "evaluate.tcss"
    AUTO_FOCUS = "#start"
    BINDINGS = [
        Binding("g,ctrl+s", "start", "Start", tooltip="Start the evaluation that the form describes"),
        Binding("x", "cancel", "Stop", tooltip="Stop the running evaluation"),
        Binding("r,ctrl+r", "rankers", "Rankers", show=False, tooltip="Choose the rankers to evaluate"),
        Binding("t,right_square_bracket", "turn(1)", "Tab", tooltip="Go to the next tab of results"),
        Binding(
            "T,left_square_bracket", "turn(-1)", "Previous tab", show=False, tooltip="Go to the previous tab"
        ),
        Binding("m", "measure", "Measure", tooltip="Rank, test and break down by the next measure"),
        Binding("e", "export", "Export", tooltip="Write the run's report to a file"),
        Binding("c", "command", "Command", tooltip="Copy the command that gives this evaluation"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.run: Run | None = None
        self._unseen: Run | None = None
        self._protocol, self._measure = PROTOCOLS[self.store.experiments.usual.protocol], 0
        self._names: list[str] = []
        self._figures: dict[str, dict[str, float]] = {}
        self._drawn = self._figures
        self._form, self._results = EvaluationForm(self.store.experiments), Results(self.store)
        self._bar = JobBar("Evaluate", "Press Enter to start. The other screens stay usable meanwhile.")

    def body(self) -> ComposeResult:
        self._form.choose(
            self.session.usable(dict.fromkeys([*PAPER_RANKERS, *(c.name for c in self.session.choices)]))
        )
        yield self._form
        yield self._bar
        yield self._results

    def on_mount(self) -> None:
        if self.available:
            self.call_after_refresh(self._begin)
            self.set_interval(_SECONDS_A_FRAME, self._follow)

    def _begin(self) -> None:
        self._results.list_runs()
        self._expect(self._protocol.name, [choice.name for choice in self._form.choices])

    @property
    def measure(self) -> str:
        return self._protocol.headline[self._measure % len(self._protocol.headline)]

    def topics(self) -> list[tuple[str, str]]:
        meanings = {measure.name: measure.description for measure in self._protocol.measures} | _TESTS
        target = self._protocol.target
        choices = self.session.usable(self._names) if target is Target.PROPERTY else choices_of_target(target)
        meanings |= {choice.name: choice.entry.description for choice in choices}
        table, names = self.focused, [self.measure]
        if isinstance(table, ReportTable) and table.current is not None:
            names = [table.heading, str(table.table.rows[table.current][0]), *names]
        return [(name, meanings[name]) for name in dict.fromkeys(names) if name in meanings]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        running = self._bar.update is not None
        applies = {"start": not running, "cancel": running, "export": self.run is not None}
        if action == "rankers" and self.available and self._form.is_mounted:
            return self._form.target is Target.PROPERTY
        return self.available and applies.get(action, True)

    def on_select_changed(self, event: Select.Changed) -> None:
        self._count(Settings(self._form.protocol, split=self._form.split))
        if event.select.id in ("protocol", "target") and not self._figures and self._bar.update is None:
            self._expect(self._form.protocol, [choice.name for choice in self._form.choices])

    @task
    async def _count(self, settings: Settings) -> None:
        """Why a protocol cannot run is said when it is started."""
        self._form.show_sizes(None)
        with suppress(PropsuggestError):
            self._form.show_sizes(await asyncio.to_thread(sizes, self.store.experiments.protocol(settings)))

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "rankers":
            self.action_rankers()
        elif self._bar.update is None:
            self.action_start()
        else:
            self.action_cancel()

    def on_input_submitted(self) -> None:
        if self._bar.update is None:
            self.action_start()

    @task
    async def action_start(self) -> None:
        settings, choices, button = self._form.settings, self._form.choices, self.query_one("#start", Button)
        # Settings that the store refuses must not clear the results on the screen.
        await asyncio.to_thread(lambda: draw(self.store.experiments.protocol(settings)))
        self.run = None
        self._results.tabs.turn_to("live")
        self._results.clear()
        self._expect(settings.protocol, [choice.name for choice in choices])
        button.label = "Cancel"
        try:
            run = await self._bar.run(partial(evaluate, self.store.path, choices, settings), self._progress)
        finally:
            button.label = "Start"
        self._results.list_runs()
        if self.is_current:
            self._show(run)
        else:
            # Its tables take a second to work out, which would be felt on the screen in use.
            self._unseen = run
            self.notify(
                f"{run.standings()[0]} leads. The results are on the Evaluate screen.", title="Evaluated"
            )

    def _expect(self, protocol: str, names: list[str]) -> None:
        self._protocol, self._names, self._figures = PROTOCOLS[protocol], names, {}
        self._draw()

    def _progress(self, update: Update) -> None:
        if update.figures:
            self._figures = update.figures

    def _follow(self) -> None:
        """Figures can come faster than curves are worth drawing."""
        if self.is_current and self._figures is not self._drawn:
            self._draw()

    def on_screen_resume(self) -> None:
        if self._unseen:
            self._show(self._unseen)

    def _draw(self) -> None:
        measure = next(measure for measure in self._protocol.measures if measure.name == self.measure)
        self._drawn = self._figures
        self.query_one(Standings).show(self._names, self._figures, measure)

    def _show(self, run: Run) -> None:
        self.run, self._unseen, self._protocol = run, None, PROTOCOLS[run.kind]
        self._names, self._figures = list(run.systems), run.figures()
        self._draw()
        self._results.show(run, self.measure, turn_to="measures-tab")
        name, settings = "Not kept" if run.id is None else f"Run {run.id}", run.typed(Settings)
        facts = [
            run.kind,
            counted(run.size, f"{'listed' if settings.only else settings.split} item"),
            f"seed {settings.seed}",
        ]
        self._bar.say(
            f"{name}: {', '.join([*facts, *(f'{caveat} data' for caveat in run.typed(Origin).caveats)])}"
        )
        self.refresh_bindings()

    def action_cancel(self) -> None:
        self.workers.cancel_group(self, "action_start")

    def action_turn(self, step: int) -> None:
        self._results.tabs.turn(step)

    def action_measure(self) -> None:
        self._measure += 1
        self._draw()
        if self.run:
            self._results.show(self.run, self.measure)

    @task
    async def action_rankers(self) -> None:
        if chosen := await self.ask_for_rankers(self._form.choices):
            self._form.choose(chosen)
            if not self._figures and self._bar.update is None:
                self._expect(self._protocol.name, [choice.name for choice in chosen])
            self.query_one("#start").focus()

    @task
    async def action_export(self) -> None:
        run = self.run
        if run and (
            answer := await self.app.push_screen_wait(
                ExportDialog("Export the run", f"run-{run.id or 'new'}", FORMATS)
            )
        ):
            await asyncio.to_thread(export_run, run, *answer, None, self.measure)
            self.notify(str(answer[0]), title="Exported")

    def action_command(self) -> None:
        if self.run:
            self.show_command(command_of_run(self.store, self.run, self.session.choices_of))
        else:
            self.show_command(command_of(self.store, self._form.choices, self._form.settings))

    @task
    async def on_results_run_chosen(self, event: Results.RunChosen) -> None:
        if self._bar.update is not None:
            raise UsageError("An evaluation is running. Wait for it or cancel it, then open the past run.")
        self._show(await asyncio.to_thread(self.store.runs.load, event.number))

    async def on_results_item_chosen(self, event: Results.ItemChosen) -> None:
        assert self.run
        if (target := self._protocol.target) is not Target.PROPERTY:
            raise UsageError(
                f"Replay plays properties only. To see this item's {target}s suggested, open it in Explore."
            )
        pair = self.session.choices_of(self.run, event.rankers)
        settings = await asyncio.to_thread(self.store.experiments.settings_of, self.run)
        await self.app.switch_mode("Replay")
        assert isinstance(self.app.screen, Replay)
        self.app.screen.open(event.item, settings, pair)
