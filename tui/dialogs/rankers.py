"""Choosing rankers."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from propsuggest.core.errors import UsageError
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.rankers.registry import PAPER_RANKERS
from propsuggest.tui.dialogs.dialog import Dialog
from propsuggest.tui.session import Session
from propsuggest.tui.text import MUTED, plain


class RankerDialog(Dialog[list[Choice]]):
    DEFAULT_CSS = """
    RankerDialog OptionList, RankerDialog OptionList:focus {
        height: auto;
        max-height: 60vh;
        background: $background;
        background-tint: transparent;
    }
    RankerDialog #about { height: 3; margin-top: 1; }
    """
    BINDINGS = [
        Binding("space", "tick", show=False),
        Binding("enter", "accept", show=False, priority=True),
        Binding("a", "all", show=False),
        Binding("p", "paper", show=False),
    ]

    def __init__(self, session: Session, chosen: list[Choice]) -> None:
        super().__init__(
            "Rankers", "Use these", keys="Space tick · a all or none · p the paper's · Enter use"
        )
        self._offered = session.offered()
        self._usable = {choice.name for choice in self._offered if session.serves(choice)}
        self._ticked = {choice.name for choice in chosen}

    def body(self) -> ComposeResult:
        options = (Option("", disabled=choice.name not in self._usable) for choice in self._offered)
        yield OptionList(*options, compact=True)
        yield Static(id="about", classes="note")

    def on_mount(self) -> None:
        self._mark(self._ticked)

    def _mark(self, names: set[str]) -> None:
        self._ticked = names & self._usable
        for n, choice in enumerate(self._offered):
            ticked = choice.name in self._ticked
            remark = "" if choice.name in self._usable else "  needs items; this store has rules only"
            prompt = plain(f" [{'✓' if ticked else ' '}] {choice.name}", "bold" if ticked else "")
            self.query_one(OptionList).replace_option_prompt_at_index(n, prompt + plain(remark, MUTED))

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self.query_one("#about", Static).update(plain(self._offered[event.option_index].entry.description))

    def on_option_list_option_selected(self) -> None:
        self.action_tick()

    def action_tick(self) -> None:
        self._mark(self._ticked ^ {self._offered[self.query_one(OptionList).highlighted or 0].name})

    def action_all(self) -> None:
        self._mark(set() if self._ticked == self._usable else self._usable)

    def action_paper(self) -> None:
        self._mark(set(PAPER_RANKERS))

    def action_accept(self) -> None:
        if self.focused and self.focused.id == "close":
            self.answer(None)
        elif self._ticked:
            self.answer([choice for choice in self._offered if choice.name in self._ticked])
        else:
            raise UsageError("No ranker is ticked. Tick one or more with Space.")
