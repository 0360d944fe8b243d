"""The Judge screen's dialogs: the judge's name, and the reveal."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widgets import Input, Static

from propsuggest.core.comparison.judging import Judgement, shares
from propsuggest.core.errors import UsageError
from propsuggest.core.text import printable
from propsuggest.tui.dialogs.dialog import Dialog
from propsuggest.tui.text import counted, plain
from propsuggest.tui.widgets.leaderboard import Leaderboard


class NameDialog(Dialog[str]):
    DEFAULT_CSS = "NameDialog Input { margin-top: 1; }"

    def __init__(self, name: str) -> None:
        super().__init__("Who is judging?", "Judge", keys="Enter go on")
        self._last = name

    def body(self) -> ComposeResult:
        yield Static("Your marks are saved in the store under this name.", classes="note")
        yield Input(self._last, "A name or a user name", compact=True, max_length=100)

    def on_input_submitted(self) -> None:
        self.action_accept()

    def action_accept(self) -> None:
        if not (name := " ".join(printable(self.query_one(Input).value).split())):
            raise UsageError("Judgements are saved under a name. Type one; it need not be your real one.")
        self.answer(name)


class Reveal(Dialog[None]):
    DEFAULT_CSS = "Reveal VerticalScroll { height: auto; max-height: 55vh; margin: 1 0; }"
    BINDINGS = [Binding("a", "whose", show=False), Binding("v,enter", "close", show=False)]

    def __init__(self, judgements: Sequence[Judgement], judge: str) -> None:
        super().__init__("Share of useful suggestions", close="Close", keys="a all judges, or you alone")
        self._judgements, self._judge, self._everyone = judgements, judge, False

    def body(self) -> ComposeResult:
        yield Static(id="basis")
        yield VerticalScroll(Leaderboard(digits=2))
        yield Static(
            "In brackets, the 95% Wilson interval. Where intervals overlap, judge more items.", classes="note"
        )

    def on_mount(self) -> None:
        self.action_whose()

    def action_whose(self) -> None:
        self._everyone = not self._everyone
        counting = [j for j in self._judgements if self._everyone or j.judge == self._judge]
        judges = counted(len({j.judge for j in counting}), "judge") if self._everyone else self._judge
        items = counted(len({j.item for j in counting}), "item")
        self.query_one("#basis", Static).update(
            plain(f"{counted(len(counting), 'judgement')} on {items}, by {judges}")
        )
        found = shares(counting).items()
        self.query_one(Leaderboard).show({f"{name} ({s.useful}/{s.judged})": s.estimate for name, s in found})
