"""The chosen rankers' columns for one item, with what there is to say about them."""

import asyncio
from dataclasses import replace
from itertools import starmap

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from propsuggest.core.editing.births import birth_year
from propsuggest.core.editing.holding_back import Ground
from propsuggest.core.errors import PropsuggestError
from propsuggest.core.evaluation.protocols.base import SHOWN
from propsuggest.core.progress import Update
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.rankers.fitted import Fitted
from propsuggest.core.terms import Item
from propsuggest.store.experiments.side_by_side import SideBySide, side_by_side
from propsuggest.store.reports.held_back import held_text, unchecked_note
from propsuggest.store.reports.scales import COMMONEST, Scale, scale_of
from propsuggest.tui.guard import Guarded, task
from propsuggest.tui.screens.explore.explanation import ExplanationPanes
from propsuggest.tui.state.folds import FoldLoader
from propsuggest.tui.state.loading import RankerLoader
from propsuggest.tui.state.session import Session
from propsuggest.tui.text import MUTED, plain
from propsuggest.tui.widgets.column import Column, Row
from propsuggest.tui.widgets.columns import Columns
from propsuggest.tui.widgets.ranker_columns import IDENTIFIER, suggestion_rows, waiting_column

_ONLY_HERE, _USUALLY_HELD = "◆", "⊘"
_ROWS = 50
_KEYS = {"^d": "complete", "^s": "statements", "^k": "copy", "^e": "export", "^w": "wiki page"}


class SuggestionsPane(Guarded, Vertical):
    def __init__(self, session: Session, loader: RankerLoader) -> None:
        super().__init__()
        self._session, self._loader = session, loader
        self.folds = FoldLoader(self, session.store)
        self.folds.listeners.append(self.update)
        self.columns = Columns()
        self.columns.can_focus = False
        self._remark, self._panes = Static(id="remark", classes="line"), ExplanationPanes(session.store)
        self._held = Static(id="held", classes="line")
        self._held.display = False
        self.item: Item | None = None
        self.answers: SideBySide | None = None
        self.shown = asyncio.Event()
        """Set once the first answers are on the screen."""
        self._asked: object = None
        self._explained: object = None

    def compose(self) -> ComposeResult:
        yield self.columns
        yield self._held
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
        ready = list(self._ready().items())
        asked = self.item, birth_year(self.item), ready, self._identifiers, self._session.show_all
        if self.item is not None and asked != self._asked:
            self._asked = asked
            self._ask(self.item)
        else:
            self._draw()

    def _states(self) -> dict[Choice, Fitted | Update | PropsuggestError | None]:
        choices = self._session.choices
        return {choice: self._loader.states.get(choice) for choice in choices} | self.folds.instead(choices)

    def _ready(self) -> dict[str, Fitted]:
        return {choice.name: state for choice, state in self._states().items() if isinstance(state, Fitted)}

    @property
    def _identifiers(self) -> bool:
        return not self._session.preferences.hide_identifiers

    @task
    async def _ask(self, item: Item) -> None:
        store, ready = self._session.store, self._ready()
        try:
            self.answers = await asyncio.to_thread(
                lambda: side_by_side(store, ready, item, self._session.holding_back())
            )
            self._draw()
        finally:
            self.call_after_refresh(self.shown.set)

    def _draw(self) -> None:
        columns = [self._column(choice) for choice in self._session.choices]
        self.columns.show(columns)
        if not self.columns.moved:
            # While the first ranker trains, the keys work on the first that has a list.
            self.columns.place(next((n for n, column in enumerate(columns) if column.rows), 0), 0)

    def scale(self, choice: Choice) -> Scale:
        return COMMONEST if self.answers and not self.answers.item else scale_of(choice)

    def _column(self, choice: Choice) -> Column:
        answers, name = self.answers, choice.name
        if answers is None or name not in answers.lists:
            return waiting_column(name, (answers and answers.failures.get(name)) or self._states()[choice])
        store, scale = self._session.store, self.scale(choice)

        def marked(rank: int, row: Row) -> Row:
            assert isinstance(row.key, int)
            if self._session.show_all and store.holding_back().why(answers.item, row.key):
                return replace(row, mark=_USUALLY_HELD, style="$warning")
            once = rank < SHOWN and row.key in answers.offered_once
            return replace(row, mark=_ONLY_HERE, style="bold $accent") if once else row

        rows = [*starmap(marked, enumerate(suggestion_rows(store, answers.rankings[name][:_ROWS], scale)))]
        return Column(
            name, rows, answers.ranks[name], message=answers.silences.get(name, ""), unit=scale.brief
        )

    def on_columns_highlighted(self) -> None:
        self._remark.update(self._remark_text(), layout=False)
        self._held.display = bool(held := self._held_text())
        self._held.update(held, layout=False)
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
        if ranker := self._ready().get(name):
            explanation = await asyncio.to_thread(ranker.explain, answers.item, prop)
            self._panes.show(ranker.choice, prop, explanation, answers, self.scale(ranker.choice))

    def held_note(self) -> str:
        """What was taken out of any column's top seven, and why. Hidden identifiers have their own sign."""
        listed = (held for each in self.answers.held.values() for held in each) if self.answers else ()
        return held_text(
            (held for held in listed if held.ground is not Ground.HIDDEN), self._session.store.names
        )

    def _held_text(self) -> Content:
        if self._session.show_all:
            return plain(
                f"Showing all; {_USUALLY_HELD} is usually held back. ^a holds it back again.", "$warning"
            )
        if answers := self.answers:
            offered = (candidate.property for listed in answers.lists.values() for candidate in listed)
            if note := unchecked_note(self._session.store, answers.item, offered):
                return plain(note, "$warning")
        note = self.held_note()
        return plain("Held back (^a shows)  ", "$accent") + plain(note, MUTED) if note else Content()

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
            (f"{IDENTIFIER} identifier  " if self._identifiers else "", MUTED),
            *(part for key, what in _KEYS.items() for part in ((key, "$primary"), (f" {what}  ", MUTED))),
        )
