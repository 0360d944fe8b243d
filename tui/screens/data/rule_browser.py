"""Browsing the rules of one antecedent at a time."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, Label

from propsuggest.core.terms import MAX_PROPERTY, Term, parse_term
from propsuggest.store.api import Store
from propsuggest.store.reports.rules_table import rules_table
from propsuggest.tui.guard import Guarded
from propsuggest.tui.widgets.completer import Completer, Line, Offer, term_offers
from propsuggest.tui.widgets.report_table import ReportTable

_CANDIDATES = 100


class RuleBrowser(Guarded, Vertical):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._trail: list[Term] = []
        self._table = ReportTable("rules", "pane")
        self._filter = Input(placeholder="words or an id", compact=True, max_length=100, id="filter")

    def compose(self) -> ComposeResult:
        with Horizontal(classes="fields"):
            yield Label("Rules from")
            yield Completer(Line(self._find, "a property or a class"))
            yield Label("to")
            yield self._filter
        yield self._table

    def on_mount(self) -> None:
        corpus = self._store.corpus
        classes = corpus.classes(tuple(match.term for match in self._store.names.complete("", _CANDIDATES)))
        self.call_after_refresh(self._follow, classes[0] if classes else int(corpus.properties.ids[0]))

    def _find(self, text: str) -> list[Offer]:
        store = self._store
        matches = store.names.complete(text, _CANDIDATES)
        with_rules = [
            m for m in matches if m.count and (m.term <= MAX_PROPERTY or store.corpus.classes((m.term,)))
        ]
        return term_offers(store, with_rules[:20], text)

    def _follow(self, antecedent: Term) -> None:
        table = rules_table(self._store, antecedent)
        self._trail.append(antecedent)
        with self._filter.prevent(Input.Changed):
            self._filter.clear()
        self._table.show(table)

    def back(self) -> None:
        if len(self._trail) > 1:
            self._trail.pop()
            self._follow(self._trail.pop())

    def on_line_chosen(self, event: Line.Chosen) -> None:
        picked = event.offer and (event.moved or not parse_term(event.text))
        self._follow(event.offer.value if event.offer and picked else self._store.names.resolve(event.text))
        self._table.focus()

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input is self._filter and self._trail:
            self._table.show(rules_table(self._store, self._trail[-1], event.value))

    def on_input_submitted(self) -> None:
        self._table.focus()

    def on_data_table_cell_selected(self) -> None:
        if self._table.current is not None:
            self._follow(self._store.names.resolve(str(self._table.table.rows[self._table.current][1])))
