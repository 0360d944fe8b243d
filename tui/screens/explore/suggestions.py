"""The chosen rankers' columns for one item, with what there is to say about them."""

import asyncio
from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from propsuggest.core.rankers.choice import Choice
from propsuggest.core.terms import Item
from propsuggest.store.experiments.side_by_side import SideBySide, side_by_side
from propsuggest.tui.guard import Guarded, task
from propsuggest.tui.screens.explore.explanation import ExplanationPanes
from propsuggest.tui.state.loading import RankerLoader
from propsuggest.tui.state.session import Session
from propsuggest.tui.text import MUTED, plain
from propsuggest.tui.widgets.column import Column
from propsuggest.tui.widgets.columns import Columns
from propsuggest.tui.widgets.ranker_columns import IDENTIFIER, suggestion_rows, waiting_column

_ONLY_HERE = "◆"


class Suggestions(Guarded, Vertical):
    def __init__(self, session: Session, loader: RankerLoader) -> None:
        super().__init__()
        self._session, self._loader = session, loader
        self.columns = Columns()
        self.columns.can_focus = False
        self._remark, self._panes = Static(id="remark", classes="line"), ExplanationPanes(session.store)
        self.item: Item | None = None
        self.answers: SideBySide | None = None
        self.shown = asyncio.Event()
        """Set once the first answers are on the screen."""
        self._asked: object = None
        self._explained: object = None

    def compose(self) -> ComposeResult:
        yield self.columns
        yield self._remark
        yield self._panes

    def on_mount(self) -> None:
        self._loader.listeners.append(self.update)
        self._draw()

    def on_unmount(self) -> None:
        self._loader.listeners.remove(self.update)

    def update(self, item: Item | None = None) -> None:
        """Follow the item, the rankers and their states. Scores are worked out only if they would change."""
        self.item = self.item if item is None else item
        asked = self.item, list(self._loader.ready(self._session.choices)), self._identifiers
        if self.item is not None and asked != self._asked:
            self._asked = asked
            self._ask(self.item)
        else:
            self._draw()

    @property
    def _identifiers(self) -> bool:
        return not self._session.preferences.hide_identifiers

    @task
    async def _ask(self, item: Item) -> None:
        store, ready = self._session.store, self._loader.ready(self._session.choices)
        try:
            self.answers = await asyncio.to_thread(side_by_side, store, ready, item, self._identifiers)
            self._draw()
        finally:
            self.call_after_refresh(self.shown.set)

    def _draw(self) -> None:
        self.columns.show([self._column(choice) for choice in self._session.choices])

    def _column(self, choice: Choice) -> Column:
        answers, name = self.answers, choice.name
        if answers is None or name not in answers.lists:
            return waiting_column(
                name, (answers and answers.failures.get(name)) or self._loader.states.get(choice)
            )
        rows = [
            replace(row, mark=_ONLY_HERE, style="bold $accent") if row.key in answers.offered_once else row
            for row in suggestion_rows(self._session.store, answers.lists[name])
        ]
        return Column(name, rows, answers.ranks[name], message="Nothing to suggest for these terms.")

    def on_columns_highlighted(self) -> None:
        self._remark.update(self._remark_text(), layout=False)
        column, prop = self.columns.column, self.columns.key
        choice = next((c for c in self._session.choices if column and c.name == column.title), None)
        if choice and self.answers and isinstance(prop, int):
            if (explained := (choice.name, prop, self.answers)) != self._explained:
                self._explained = explained
                self._explain(choice.name, prop, self.answers)
        elif choice and column:
            self._explained = None
            self.workers.cancel_group(self, "_explain")
            self._panes.show_nothing(
                choice.name, column.message if column.footer else choice.entry.description
            )

    @task
    async def _explain(self, name: str, prop: int, answers: SideBySide) -> None:
        if ranker := self._loader.ready(self._session.choices).get(name):
            self._panes.show(
                ranker.choice, prop, await asyncio.to_thread(ranker.explain, answers.item, prop), answers
            )

    def _remark_text(self) -> Content:
        """Why columns agree, those with the current one first; or else the legend."""
        current = self.columns.column.title if self.columns.column else ""
        hidden = plain("" if self._identifiers else "IDs hidden  ", "bold $accent")
        if self.answers and self.answers.agreements:
            names, cause = max(self.answers.agreements, key=lambda agreement: current in agreement.rankers)
            who = " = ".join(names)
            if len(who) + len(cause) + hidden.cell_length + 4 > self.size.width:
                who = f"{len(names)} columns agree"
            return hidden + plain(who, "bold") + plain(f": {cause}")
        return hidden + Content.assemble(
            ("←↑↓→", "$primary"),
            (" move  ", MUTED),
            ("Enter", "$primary"),
            (" accept  ", MUTED),
            (_ONLY_HERE, "$accent"),
            (" only this ranker  ", MUTED),
            (f"{IDENTIFIER} external identifier" if self._identifiers else "", MUTED),
        )
