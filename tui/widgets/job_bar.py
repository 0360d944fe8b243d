"""One line that runs a long job in a child process and shows how far it has come."""

from collections.abc import Callable
from time import monotonic

from textual.content import Content
from textual.widget import Widget

from propsuggest.core.progress import Progress, Update, silent
from propsuggest.store.jobs.runner import Result, run_job
from propsuggest.tui.state.shell import Shell
from propsuggest.tui.status import status_text as status
from propsuggest.tui.text import MUTED, bar, fitted, plain
from propsuggest.tui.widgets.navigation import Navigation


class JobBar(Widget):
    DEFAULT_CSS = "JobBar { height: 1; padding: 0 1; text-wrap: nowrap; }"

    app: Shell

    def __init__(self, page: str, idle: str = "") -> None:
        super().__init__()
        self._page, self._idle = page, idle
        self.update: Update | None = None
        """None unless a job is running."""
        self._stage_start = 0.0, 0.0
        self._rate = 0.0

    def say(self, text: str) -> None:
        """What the line shows while no job runs."""
        self._idle = text
        self.refresh()

    async def run(self, call: Callable[..., Result], progress: Progress = silent) -> Result:
        """As `run_job`. Cancel the worker that awaits this to cancel the job."""

        def report(update: Update) -> None:
            self._show(update)
            progress(update)

        self._idle = "Stopped before the end."
        self._show(Update("Starting"))
        self.screen.refresh_bindings()
        try:
            result = await run_job(call, report, self.app.notify)
            self._idle = "Done."
            return result
        finally:
            self._show(None)
            if self.is_attached:
                self.screen.refresh_bindings()

    def _show(self, update: Update | None) -> None:
        previous, self.update = self.update, update
        if update is None:
            self.app.running.pop(self._page, None)
        else:
            if previous is None or previous.stage != update.stage:
                self._stage_start = monotonic(), update.done
            started, done = self._stage_start
            self._rate = (update.done - done) / max(monotonic() - started, 1e-9)
            self.app.running[self._page] = f"{update.done / update.total:.0%}" if update.total else "…"
        self.refresh()
        for screen in self.app.screen_stack:
            screen.query_children(Navigation).refresh()

    def render(self) -> Content:
        update, width = self.update, self.size.width
        if update is None:
            return fitted(plain(self._idle, MUTED), width)
        stage, figures = plain(f"{update.stage} ", "bold"), plain(f" {status(update, self._rate)}")
        cells = max(8, min(width // 3, width - stage.cell_length - figures.cell_length))
        return fitted(stage + bar(update.done / (update.total or float("inf")), cells) + figures, width)
