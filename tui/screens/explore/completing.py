"""Completing an accepted property: its value or unit, then its qualifiers, then a reference."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.message import Message
from textual.widgets import Static

from propsuggest.core.editing.writing import ITEM, Written, how_to_type, spelled
from propsuggest.core.errors import UsageError
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.rankers.fitted import Fitted
from propsuggest.core.statements.questions import Target
from propsuggest.core.terms import parse_id, value_of
from propsuggest.store.experiments.completions import Completed
from propsuggest.store.experiments.statement_steps import Step, in_words
from propsuggest.store.reports.held_back import held_text
from propsuggest.tui.dialogs.dialog import Dialog
from propsuggest.tui.guard import task
from propsuggest.tui.state.loading import RankerLoader
from propsuggest.tui.state.session import Session
from propsuggest.tui.text import MUTED, lines, percent, plain
from propsuggest.tui.widgets.column import Column, Row
from propsuggest.tui.widgets.columns import Columns
from propsuggest.tui.widgets.completer import Completer, Line, Offer, term_offers
from propsuggest.tui.widgets.ranker_columns import waiting_column

_ROWS = 30
_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_AS_TYPED = 0
"""The value of an offer that only shows how the text will be read."""


class StatementLoader(RankerLoader):
    def fit(self, wanted: Choice) -> Fitted:
        return self._store.ranker(wanted)


class StepLine(Line):
    """While it is empty, the arrows, Enter and Tab belong to the dialog."""

    @dataclass
    class Passed(Message):
        key: str

    def take(self, key: str) -> bool:
        if not self.value and key in (*_ARROWS, "enter", "tab"):
            self.post_message(self.Passed(key))
            return True
        return super().take(key)


class Completing(Dialog[Written]):
    """It answers with as much of the statement as was accepted."""

    DEFAULT_CSS = """
    Completing #dialog#dialog { width: 110; padding: 0 1; }
    Completing #buttons { display: none; }
    Completing #so-far { height: auto; max-height: 3; margin-bottom: 1; }
    Completing Line.-textual-compact, Completing Line.-textual-compact:focus { background: $surface; }
    Completing Columns { height: 9; }
    Completing #why { height: 4; padding: 0 1; }
    Completing #held { padding: 0 1; }
    """
    AUTO_FOCUS = "Line"

    def __init__(self, session: Session, loader: StatementLoader, step: Step) -> None:
        super().__init__("Complete the statement", close="Done", keys="←↑↓→ move · Enter accept · Tab skip")
        self._session, self._loader, self.step = session, loader, step
        self._store, self._answers = session.store, dict[str, Completed]()
        self._asked: object = None
        self._line, self._columns, self._why = (
            StepLine(self._find, ""),
            Columns(row_height=1),
            Static(id="why"),
        )
        self._held = Static(id="held", classes="line")
        self._columns.can_focus = False

    def body(self) -> ComposeResult:
        yield Static(id="so-far")
        yield Static(id="asked", classes="line")
        yield Completer(self._line)
        yield self._columns
        yield self._why
        yield self._held

    def on_mount(self) -> None:
        self._loader.listeners.append(self._follow)
        self._go(self.step)

    def on_unmount(self) -> None:
        self._loader.listeners.remove(self._follow)

    def action_close(self) -> None:
        self.answer(self.step.statement)

    def _go(self, step: Step | Written) -> None:
        if isinstance(step, Written):
            self.answer(step)
            return
        self.step, self._answers = step, {}
        self.query_one("#so-far", Static).update(plain(in_words(step.statement, self._store), "bold"))
        asked, skipped = self._asking()
        self.query_one("#asked", Static).update(
            plain(asked, "bold $accent") + plain(f"  Tab: {skipped}", MUTED)
        )
        typed = how_to_type(step.datatype) if step.valued else "a name or an id"
        self._line.placeholder = f"Type {typed}"
        self._columns.place(0, 0)
        self._follow()
        self._load()

    def _asking(self) -> tuple[str, str]:
        step = self.step
        if step.valued:
            name = self._store.names.label(step.valued)
            return f"The value of {name}?", "skip, and it is not exported"
        if step.target is Target.UNIT:
            return "Its unit?", "no unit"
        more = bool(step.question.given)
        if step.target is Target.QUALIFIER:
            return ("Another qualifier?", "no more") if more else ("A qualifier?", "none")
        return ("More in the reference?", "no more") if more else ("A reference?", "none")

    def _load(self) -> None:
        # On the screen's worker, so that closing the dialog stops no loading half-way.
        self._loader.owner.run_worker(self._loader.load(self.step.choices), group="completing")

    def _follow(self) -> None:
        ready = list(self._loader.loaded(self.step.choices))
        settled = all(choice in self._loader.states for choice in self.step.choices)
        if settled and (asked := (self.step, ready)) != self._asked:
            self._asked = asked
            self._ask(self.step, ready)
        self._draw()

    @task
    async def _ask(self, step: Step, ready: Sequence[Choice]) -> None:
        session = self._session
        self._answers = await asyncio.to_thread(
            self._store.completions.offer, step.question, ready, _ROWS, all=session.show_all
        )
        self._draw()

    def _draw(self) -> None:
        columns = [self._column(choice) for choice in self.step.choices] or self._commonest()
        self._columns.show(columns)
        # A ranker that has just been trained must not take the cursor from under the user's Enter.
        if self._columns.row is None:
            self._columns.place(next((n for n, column in enumerate(columns) if column.rows), 0), 0)
        self._columns.display = self._why.display = self._held.display = bool(columns)
        self.query_one("#dialog").styles.min_height = None if columns else 10

    def _column(self, choice: Choice) -> Column:
        if choice.name not in self._answers:
            return waiting_column(choice.name, self._loader.states.get(choice))
        suggestions, held = self._answers[choice.name]
        rows = [Row(s.number, s.label, s.id, s.score, percent(s.score)) for s in suggestions]
        return Column(choice.name, rows, message="All were held back." if held else "No candidates.")

    def _commonest(self) -> list[Column]:
        """Where no ranker serves, the items that the property has most often as a statement's own value.

        Those say nothing of a reference's: as a statement, "stated in" is a mistake.
        """
        listed = self.step.datatype == ITEM and self.step.target is not Target.REFERENCE
        matches = self._store.names.complete(f"P{self.step.valued}=", _ROWS) if listed else []
        rows = [Row(value_of(m.term), m.entity.label, m.entity.id) for m in matches]
        return [Column("commonest values", rows, footer="")] if rows else []

    @task
    async def on_columns_highlighted(self) -> None:
        step, column, number = self.step, self._columns.column, self._columns.key
        choice = next((c for c in step.choices if column and c.name == column.title), None)
        held = self._answers[choice.name].held if choice and choice.name in self._answers else []
        self._held.update(plain(f"Held back, {held_text(held, self._store.names)}" if held else "", MUTED))
        reasons = []
        if choice and isinstance(number, int):
            reasons = await asyncio.to_thread(self._store.completions.reasons, step.question, choice, number)
        self._why.update(lines(*map(plain, reasons[:2])))

    def _find(self, text: str) -> list[Offer]:
        step, names = self.step, self._store.names
        if not step.valued and step.target is not Target.UNIT:
            return term_offers(
                self._store, [m for m in names.complete(text, 60) if not value_of(m.term)], text
            )
        if step.valued and step.datatype != ITEM:
            try:
                return [
                    Offer(
                        _AS_TYPED, spelled(text, step.datatype, 0 if step.part else step.unit), "", "", text
                    )
                ]
            except UsageError:
                return [Offer(_AS_TYPED, "…", f"Type {how_to_type(step.datatype)}", "", text)]
        matches = names.complete(f"P{step.valued}={text}") if step.valued else []
        found = [
            o._replace(value=value_of(o.value)) for o in term_offers(self._store, matches, text, whole=False)
        ]
        listed = {
            s
            for answer in self._answers.values()
            for s in answer.suggestions
            if text.lower() in s.label.lower()
        }
        named = {
            s.number: Offer(s.number, s.label, s.id, "") for s in sorted(listed, key=lambda s: s.score)[::-1]
        }
        return found or list(named.values()) or [Offer(_AS_TYPED, text, "an id, or a whole label", "", text)]

    def on_step_line_passed(self, event: StepLine.Passed) -> None:
        event.stop()
        if event.key == "tab":
            self._go(self.step.skip())
        elif event.key == "enter":
            self._columns.action_select()
        else:
            self._columns.action_move(*_ARROWS[event.key])

    def on_columns_selected(self, event: Columns.Selected) -> None:
        event.stop()
        assert isinstance(event.row.key, int)
        self._go(self.step.accept(event.row.key))

    def on_line_chosen(self, event: Line.Chosen) -> None:
        event.stop()
        text, offer = event.text, event.offer
        is_id = parse_id(text, "Q") or parse_id(text, "P")
        try:
            chosen = offer and offer.value != _AS_TYPED and (event.moved or not is_id)
            self._go(self.step.accept(offer.value) if offer and chosen else self.step.read(text))
        except UsageError:
            self._line.restore(text)
            raise
