"""Choosing rankers."""

from textual.binding import Binding

from propsuggest.core.rankers.choice import Choice
from propsuggest.core.rankers.registry import PAPER_RANKERS
from propsuggest.tui.dialogs.ticks import Tickable, TickDialog
from propsuggest.tui.state.session import Session

_RULES_ONLY = "needs items; this store has rules only"


class RankerDialog(TickDialog):
    BINDINGS = [Binding("p", "paper", show=False)]

    def __init__(self, session: Session, chosen: list[Choice]) -> None:
        offered = [
            Tickable(choice.name, choice.entry.description, "" if session.serves(choice) else _RULES_ONLY)
            for choice in session.offered()
        ]
        super().__init__("Rankers", offered, (choice.name for choice in chosen), "p the paper's")

    def action_paper(self) -> None:
        self.tick(set(PAPER_RANKERS))
