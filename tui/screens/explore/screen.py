"""Explore: describe an item, and see what each ranker thinks it lacks."""

import asyncio

from textual.app import ComposeResult
from textual.binding import Binding

from propsuggest.core.comparison.agreement import value_matters
from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.protocols.base import SHOWN
from propsuggest.core.terms import Term, make_item, parse_id
from propsuggest.store.experiments.side_by_side import find_example
from propsuggest.store.lookup.items import StoredItem
from propsuggest.store.lookup.pasted import is_entity, is_list, read_entity, read_list
from propsuggest.tui.dialogs.item import ItemDialog
from propsuggest.tui.guard import task
from propsuggest.tui.screens.explore.item_pane import ItemPane
from propsuggest.tui.screens.explore.suggestions import Suggestions
from propsuggest.tui.screens.explore.term_input import TermInput
from propsuggest.tui.screens.explore.value_dialog import ValueDialog
from propsuggest.tui.screens.page import Page
from propsuggest.tui.state import drafts
from propsuggest.tui.state.loading import is_quick
from propsuggest.tui.state.preferences import Draft
from propsuggest.tui.widgets.chips import Chips
from propsuggest.tui.widgets.columns import Columns
from propsuggest.tui.widgets.completer import Line

_VALUES_TRIED = 4


class Explore(Page):
    ABOUT = (
        "Describe an item by its properties and classes, and each column shows the seven properties that one "
        "ranker would offer next. Type to add a term; Tab after a property lists its values. The arrows move "
        "through the columns, and Enter accepts a suggestion. Click a chip to remove it, or Tab to it.\n"
        "◆ marks what only one ranker offers, and ↗ an external identifier. The meter is Recoin's: 100% less "
        "the mean share of the item's peers that have each of the five commonest properties it lacks."
    )
    CSS_PATH = "explore.tcss"
    AUTO_FOCUS = "TermInput"
    BINDINGS = [
        Binding("ctrl+n", "example", "Example", tooltip="Find another item on which the rankers differ"),
        Binding("ctrl+o", "open", "Open", tooltip="Open a stored item by name or id, or a random one"),
        Binding("ctrl+r", "rankers", "Rankers", tooltip="Choose the rankers"),
        Binding("ctrl+t", "identifiers", "IDs", tooltip="Hide or show external identifiers"),
        Binding("ctrl+z", "undo", "Undo", tooltip="Undo the last change to the item"),
        Binding("ctrl+l", "clear", "Clear", tooltip="Start an empty item"),
        Binding("ctrl+y", "redo", "Redo", show=False, tooltip="Redo what was undone"),
        Binding("ctrl+g", "random", "Random item", show=False, tooltip="Open a random stored item"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.draft = Draft()
        self._undone: list[Draft] = []
        self._history: list[Draft] = []

    def body(self) -> ComposeResult:
        self._pane, self.suggestions = ItemPane(self.store), Suggestions(self.session, self.app.loader)
        yield self._pane
        yield self.suggestions

    def topics(self) -> list[tuple[str, str]]:
        return self.ranker_topics(self.suggestions.columns, self.session.choices)

    def arrive(self) -> None:
        self._load()

    def action_stop_typing(self) -> None:
        self._pane.line.focus()

    @task
    async def _load(self) -> None:
        """The first suggestions wait only for the rankers that are ready at once."""
        choices, loader = self.session.choices, self.app.loader
        if self.suggestions.item is None:
            quick = list(filter(is_quick, choices))
            await loader.load(quick if len(quick) > 1 else choices)
            self._show(self.session.draft or await self._example(), measure=False)
            await self.suggestions.shown.wait()
        self.suggestions.update()
        await loader.load(choices)
        self._measure()

    async def _example(self) -> Draft:
        ready = self.app.loader.ready(self.session.choices)
        return drafts.of_example(await asyncio.to_thread(find_example, self.store, ready, self.app.generator))

    def _change(self, draft: Draft) -> None:
        if draft != self.draft:
            self._history.append(self.draft)
            self._undone.clear()
            self._show(draft)

    def _show(self, draft: Draft, measure: bool = True) -> None:
        self.draft = self.session.draft = draft
        self._pane.show(draft)
        self.suggestions.update(make_item(draft.terms))
        if measure:
            self._measure()

    @task
    async def _measure(self) -> None:
        self._pane.show_completeness(
            *await asyncio.to_thread(self.store.completeness, make_item(self.draft.terms))
        )

    def _add(self, terms: list[Term], typed: bool = False) -> None:
        """A class typed over an example means another kind of item, not one more fact about this one."""
        anew = typed and self.draft.example and self.store.corpus.classes(tuple(terms))
        self._change(drafts.changed(self.draft, terms if anew else [*self.draft.terms, *terms]))

    def on_line_chosen(self, event: Line.Chosen) -> None:
        text, offer = event.text, event.offer
        if offer and (event.moved or not is_list(text)):
            self._add([offer.value], typed=True)
            return
        try:
            if parse_id(text, "Q") and self.session.has_items:
                self._open(self.store.items.get(text))
            else:
                self._add_listed(text)
        except UsageError:
            self._pane.line.restore(text)
            raise

    def on_term_input_pasted(self, event: TermInput.Pasted) -> None:
        if is_entity(event.text):
            self._open_entity(event.text)
        else:
            self._add_listed(event.text)

    @task
    async def _open_entity(self, text: str) -> None:
        item = await asyncio.to_thread(read_entity, text, self.store.summary.language)
        # An entity can have thousands of values. Their labels are looked up here, and remembered.
        await asyncio.to_thread(lambda: list(map(self.store.names.describe, item.terms)))
        self._open(item)

    def _add_listed(self, text: str) -> None:
        terms, problems = read_list(text, self.store.names)
        if len(terms) > 1 and self.draft.example:
            self._change(drafts.changed(self.draft, terms))
        elif terms:
            self._add(terms, typed=True)
        if problems:
            raise UsageError("\n".join([*problems, *(["The other terms were added."] if terms else [])]))

    def on_term_input_passed(self, event: TermInput.Passed) -> None:
        columns = self.suggestions.columns
        if event.key == "enter":
            columns.action_select()
        elif event.key == "backspace":
            if self.draft.terms:
                self._change(drafts.changed(self.draft, self.draft.terms[:-1]))
        else:
            columns.action_move(*{"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}[event.key])

    def on_chips_removed(self, event: Chips.Removed) -> None:
        self._change(drafts.changed(self.draft, [term for term in self.draft.terms if term != event.key]))

    def on_columns_selected(self, event: Columns.Selected) -> None:
        assert isinstance(event.row.key, int)
        self._accept(event.row.key)

    @task
    async def _accept(self, prop: int) -> None:
        store, rankers = self.store, list(self.app.loader.ready(self.session.choices).values())
        valued = [match.term for match in store.names.complete(f"P{prop}=", _VALUES_TRIED)]
        item = make_item(self.draft.terms)
        helps = await asyncio.to_thread(value_matters, rankers, item, prop, valued, SHOWN)
        if term := await self.app.push_screen_wait(ValueDialog(store, prop)) if helps else prop:
            self._add([term])

    def _open(self, item: StoredItem) -> None:
        self._change(drafts.of_item(item, self.store.corpus.classifiers))

    @task
    async def action_example(self) -> None:
        self._change(await self._example())

    @task
    async def action_open(self) -> None:
        if item := await self.app.push_screen_wait(ItemDialog(self.store)):
            self._open(item)

    def action_random(self) -> None:
        self._open(self.store.items.random(self.app.generator))

    @task
    async def action_rankers(self) -> None:
        if await self.change_rankers():
            self._load()

    def action_identifiers(self) -> None:
        preferences = self.session.preferences
        preferences.hide_identifiers = not preferences.hide_identifiers
        preferences.save()
        self.suggestions.update()

    def action_clear(self) -> None:
        self._change(Draft())

    def action_undo(self) -> None:
        if self._history:
            self._undone.append(self.draft)
            self._show(self._history.pop())

    def action_redo(self) -> None:
        if self._undone:
            self._history.append(self.draft)
            self._show(self._undone.pop())
