"""The commands' progress bar."""

from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn

from propsuggest.core.progress import Update
from propsuggest.core.text import printable
from propsuggest.tui.status import status_text

_LOG_SECONDS = 10


class Bar:
    """Where standard error is no terminal, a plain line now and then takes its place."""

    def __init__(self) -> None:
        self._console = Console(stderr=True)
        self._bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=24),
            TextColumn("{task.fields[status]}", markup=False),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._task: TaskID | None = None
        self._first = Update("")
        self._started = self._logged = monotonic()

    def show(self, update: Update) -> None:
        now, stage = monotonic(), printable(update.stage)
        if self._task is None or update.stage != self._first.stage:
            if self._task is not None:
                self._bar.remove_task(self._task)
            self._task = self._bar.add_task(stage, total=update.total, status="")
            self._first, self._started = update, now
            self._bar.start()
        status = status_text(update, (update.done - self._first.done) / max(now - self._started, 1e-9))
        self._bar.update(self._task, completed=update.done, total=update.total, status=status)
        if not self._console.is_terminal and now - self._logged >= _LOG_SECONDS:
            self._logged = now
            self._console.out(f"{stage} {status}".strip(), highlight=False)

    def close(self) -> None:
        if self._console.is_terminal:
            self._bar.stop()
