"""Explore: describe an item, and see what each ranker thinks it lacks."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import Binding

from propsuggest.core.editing.writing import Written, spelled
from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.protocols.base import SHOWN
from propsuggest.core.terms import Term, parse_id, property_of, value_of
from propsuggest.core.text import printable
from propsuggest.store.experiments.side_by_side import find_example
from propsuggest.store.experiments.statement_steps import Step
from propsuggest.store.exports.files import replacing
from propsuggest.store.lookup.batch import split_terms
from propsuggest.store.lookup.items import StoredItem
from propsuggest.store.lookup.pasted import is_entity, is_list, read_entity, read_list
from propsuggest.store.reports.suggestions import suggestions_report
from propsuggest.tui.dialogs.export import ExportDialog
from propsuggest.tui.dialogs.item import ItemDialog
from propsuggest.tui.guard import task
from propsuggest.tui.screens.explore.batch import QuickStatementsDialog
from propsuggest.tui.screens.explore.completing import Completing, StatementLoader
from propsuggest.tui.screens.explore.item_pane import ItemPane
from propsuggest.tui.screens.explore.statements import Statements
from propsuggest.tui.screens.explore.suggestions import SuggestionsPane
from propsuggest.tui.screens.explore.term_input import OPEN, TermInput
from propsuggest.tui.screens.explore.typed import pruned, to_export, with_typed
from propsuggest.tui.screens.page import Page
from propsuggest.tui.state import drafts
from propsuggest.tui.state.loading import detached, is_quick
from propsuggest.tui.state.preferences import Draft
from propsuggest.tui.text import plain
from propsuggest.tui.widgets.chips import Chips
from propsuggest.tui.widgets.columns import Columns
from propsuggest.tui.widgets.completer import Line, Offer
from propsuggest.tui.widgets.marks import ODD

_EXPORTED = {"csv": ".csv", "html": ".html", "json": ".json", "markdown": ".md"}


def _meant(text: str, offer: Offer | None, moved: bool) -> Term:
    """The term on offer, or 0 if the text means something else."""
    if not offer or offer.value == OPEN:
        return 0
    # Q42 begins the ids of many values, and means none of them.
    number = parse_id(text, "Q")
    return offer.value if moved or (value_of(offer.value) == number if number else not is_list(text)) else 0


class Explore(Page):
    ABOUT = (
        "Describe an item by its properties and classes, and each column lists the properties that one "
        "ranker would offer; Wikidata shows seven. Type to add a term; Tab after a property lists its "
        "values. The arrows move through the columns, and Enter accepts, which leads on to the value, "
        "qualifiers and a reference: Tab skips each, and Escape all. Ctrl+D in place of Enter does the "
        "same for any property that you type, or for a second value. Click a chip to remove it.\n"
        f"◆ marks what only one ranker has in its top seven, ↗ an external identifier, and {ODD} a statement "
        "that is very unlikely given the rest, or breaks a constraint. The meter is Recoin's: 100% less the "
        "mean share of the item's peers that have each of the five commonest properties it lacks."
    )
    CSS_PATH = "explore.tcss"
    AUTO_FOCUS = "TermInput"
    BINDINGS = [
        Binding("ctrl+n", "example", "Example", tooltip="Find another item on which the rankers differ"),
        Binding("ctrl+o", "open", "Open", tooltip="Open an item by name or id, or a random one"),
        Binding("ctrl+r", "rankers", "Rankers", tooltip="Choose the rankers"),
        Binding("ctrl+t", "identifiers", "IDs", tooltip="Hide or show external identifiers"),
        Binding("ctrl+z", "undo", "Undo", tooltip="Undo the last change to the item"),
        Binding("ctrl+l", "clear", "Clear", tooltip="Start an empty item"),
        Binding(
            "ctrl+d",
            "complete",
            "Complete",
            show=False,
            tooltip="Complete a statement of the typed property, or of the last chip's",
        ),
        Binding("ctrl+y", "redo", "Redo", show=False, tooltip="Redo what was undone"),
        Binding("ctrl+g", "random", "Random item", show=False, tooltip="Open a random stored item"),
        Binding(
            "ctrl+s", "statements", "Statements", show=False, tooltip="List all of the item's statements"
        ),
        Binding("ctrl+a", "all", "Show all", show=False, tooltip="Show what is held back, or hold it back"),
        Binding("ctrl+k", "copy", "Copy", show=False, tooltip="Copy this column's suggestions"),
        Binding("ctrl+e", "export", "Export", show=False, tooltip="Write the suggestions to a file"),
        Binding(
            "ctrl+b",
            "batch",
            "QuickStatements",
            show=False,
            tooltip="Export the completed statements as QuickStatements",
        ),
        Binding("ctrl+w", "page", "Wiki page", show=False, tooltip="Open the item's page in the browser"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.draft = Draft()
        self._undone: list[Draft] = []
        self._history: list[Draft] = []
        self._reviewed: set[int] = set()
        """The stored items that were opened from a worklist."""

    def body(self) -> ComposeResult:
        self._pane, self.suggestions = ItemPane(self.store), SuggestionsPane(self.session, self.app.loader)
        self._completers = StatementLoader(self, self.store)
        yield self._pane
        yield self.suggestions

    def topics(self) -> list[tuple[str, str]]:
        suggestions, column = self.suggestions, self.suggestions.columns.column
        topics = self.ranker_topics(suggestions.columns, self.session.choices)
        current = (choice for choice in self.session.choices if column and choice.name == column.title)
        topics += [("Its scores", suggestions.scale(choice).meaning) for choice in current]
        topics += [("Held back", note)] if (note := suggestions.held_note()) else []
        return topics + [(f"Odd: {found.name}", found.reason) for found in self._pane.odd]

    def arrive(self) -> None:
        self._load()

    def action_stop_typing(self) -> None:
        self._pane.line.focus()

    @task
    async def _load(self) -> None:
        """The first suggestions wait only for the rankers that are ready at once."""
        choices, loader = self.session.choices, self.app.loader
        handed, self.session.handed = self.session.handed, None
        if handed and handed.number:
            self._reviewed |= self.store.items.many([handed.number]).keys()
        if self.suggestions.item is None:
            await loader.load(list(filter(is_quick, choices)) or choices)
            kept = self.session.draft
            first = drafts.following(kept or Draft(), handed) if handed else kept or await self._example()
            self._show(first, measure=False)
            await self.suggestions.shown.wait()
        elif handed:
            self._turn_to(handed)
        self.suggestions.update()
        if self._reviewed:
            self._follow()
        await loader.load(choices)
        self._measure()

    @task
    async def _follow(self) -> None:
        number = self.draft.number
        await self.suggestions.folds.follow(number if number in self._reviewed else 0, self.session.choices)

    async def _example(self) -> Draft:
        ready = self.app.loader.ready(self.session.choices)
        if len(ready) < 2:
            # At the start few are ready. Where these two differ, the others are likely to.
            ready |= {choice.name: self.store.ranker(choice) for choice in self.store.choose(("SN", "WD"))}
        return drafts.of_example(await asyncio.to_thread(find_example, self.store, ready, self.app.generator))

    def _subject(self, draft: Draft) -> int:
        """The items of property sets are only numbered, and no wiki knows them."""
        return draft.unnamed if self.store.summary.numbered and not self.store.wiki else draft.subject

    def _change(self, draft: Draft) -> None:
        draft = pruned(draft, self._subject(draft))
        if draft != self.draft:
            self._history.append(self.draft)
            self._undone.clear()
            self._show(draft)

    def _show(self, draft: Draft, measure: bool = True) -> None:
        self.draft = self.session.draft = draft
        self._pane.show(draft)
        self.suggestions.update(draft.item)
        self._follow()
        if measure:
            self._measure()

    @task
    async def _measure(self) -> None:
        store, draft, session = self.store, self.draft, self.session
        stored = await asyncio.to_thread(store.items.many, [draft.number] if draft.number else [])
        own = stored[draft.number].terms if stored else ()
        measure = partial(store.completeness, draft.item, own, all=session.show_all, hide=session.hidden)
        self._pane.show_completeness(await asyncio.to_thread(measure))
        odd = await asyncio.to_thread(lambda: store.reviewer.inspector.odd(draft.item, draft.number, own))
        if odd != self._pane.odd:
            self._pane.show(draft, odd)

    def _add(self, terms: list[Term], texts: Iterable[str]) -> None:
        """A class typed over an example means another kind of item, not one more fact about this one."""
        draft, (born, birth) = self.draft, self._born(texts)
        if draft.example and (len(terms) > 1 or self.store.corpus.classes(tuple(terms))):
            draft = drafts.following(draft, Draft())
        draft = drafts.changed(draft, [*draft.terms, *terms], born)
        self._change(with_typed(draft, self._subject(draft), terms, birth))

    def on_line_chosen(self, event: Line.Chosen) -> None:
        text, offer = event.text, event.offer
        number = parse_id(text, "Q")
        if term := _meant(text, offer, event.moved):
            self._add([term], [text])
            return
        try:
            if number and self.store.wiki:
                self._fetch(text)
            elif number and self.session.has_items:
                self._open(self.store.items.get(text))
            else:
                self._add_listed(text)
        except UsageError:
            self._pane.line.restore(text)
            raise

    def _born(self, texts: Iterable[str]) -> tuple[int | None, str]:
        """The year, and the date to export. A date in another form than 1990-01-31 gives its year alone."""
        for text in texts:
            with suppress(UsageError):
                if (year := self.store.names.born(text)) is not None:
                    for date in (text.partition("=")[2], str(year)):
                        with suppress(UsageError):
                            return year, spelled(date, "time")
                    return year, ""
        return None, ""

    @task
    async def _fetch(self, text: str) -> None:
        self._pane.border_title = plain(f"Opening {text}…")
        try:
            self._open(await detached(partial(self.store.item, text)))
        finally:
            self._pane.border_title = plain(self.draft.title)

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
        if terms:
            self._add(terms, (cell for line in text.splitlines() for cell in split_terms(line)))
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

    def on_chips_opened(self) -> None:
        self.action_statements()

    def on_columns_selected(self, event: Columns.Selected) -> None:
        assert isinstance(event.row.key, int)
        self._accept(event.row.key)

    @task
    async def _accept(self, prop: int) -> None:
        step = await self._first_step(prop)
        await self._complete(
            step if await asyncio.to_thread(lambda: step.has_suggestions) else step.statement
        )

    async def _first_step(self, prop: int) -> Step:
        return await asyncio.to_thread(
            Step.first, self.store, self.draft.item, self._subject(self.draft), prop
        )

    async def _complete(self, step: Step | Written) -> None:
        statement: Written | None
        if isinstance(step, Step):
            statement = await self.app.push_screen_wait(Completing(self.session, self._completers, step))
        else:
            statement = step
        if statement:
            self._change(drafts.completed(self.draft, statement))

    def action_complete(self) -> None:
        self._pane.line.begin()

    @task
    async def on_term_input_begun(self, event: TermInput.Begun) -> None:
        name, equals, value = (part.strip() for part in event.text.partition("="))
        if not event.text and not self.draft.terms:
            raise UsageError("Type a property, such as position held, and press Ctrl+D in place of Enter.")
        try:
            # After a bare "=", the first value on offer is not one that the user chose.
            offer = event.offer if event.moved or value or not equals else None
            term = _meant(event.text, offer, event.moved) or (
                self.store.names.resolve(name) if event.text else property_of(self.draft.terms[-1])
            )
            step = (await self._first_step(property_of(term))).begun(value_of(term), value)
        except UsageError:
            self._pane.line.restore(event.text)
            raise
        await self._complete(step)

    def _turn_to(self, other: Draft) -> None:
        self._change(drafts.following(self.draft, other))

    def _open(self, item: StoredItem) -> None:
        self._turn_to(drafts.of_item(item, self.store.corpus.classifiers))

    @task
    async def action_batch(self) -> None:
        if not (listed := to_export(self.draft.statements)):
            raise UsageError(
                "No statement has been completed yet. "
                "Accept a property, or type one and press Ctrl+D, and give it a value."
            )
        left = await self.app.push_screen_wait(QuickStatementsDialog(self.store, listed))
        if left is not None:
            unlisted = set(self.draft.statements) - set(listed)
            kept = tuple(each for each in self.draft.statements if each in unlisted or each in left)
            self._change(replace(self.draft, statements=kept))

    @task
    async def action_example(self) -> None:
        self._turn_to(await self._example())

    @task
    async def action_open(self) -> None:
        if item := await self.app.push_screen_wait(ItemDialog(self.store, fetch=True)):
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
        self._show(self.draft)

    def action_all(self) -> None:
        self.session.show_all = not self.session.show_all
        self._show(self.draft)

    @task
    async def action_statements(self) -> None:
        if prop := await self.app.push_screen_wait(Statements(self.store.names, self.draft, self._pane.odd)):
            self._change(drafts.changed(self.draft, [t for t in self.draft.terms if property_of(t) != prop]))

    def action_copy(self) -> None:
        column = self.suggestions.columns.column
        if not column or not column.rows:
            raise UsageError("This column has no suggestions to copy. Move to another, or wait for it.")
        rows = column.rows[: max(SHOWN, column.rank(self.suggestions.columns.key) or 0)]
        self.app.copy_to_clipboard("".join(f"{r.id}\t{printable(r.label)}\t{r.figure}\n" for r in rows))
        self.notify(
            "If your terminal has no clipboard for apps, Ctrl+E exports.", title=f"Copied {len(rows)}"
        )

    @task
    async def action_export(self) -> None:
        dialog = ExportDialog("Export the suggestions", "suggestions", _EXPORTED)
        if (answers := self.suggestions.answers) and (answer := await self.app.push_screen_wait(dialog)):
            report = suggestions_report(self.store, self.draft.title, answers.item, answers.lists)
            from propsuggest.store.exports.formats import render

            with replacing(answer[0]) as file:
                file.write(render(report, answer[1]))
            self.notify(str(answer[0]), title="Exported the suggestions")

    def action_page(self) -> None:
        self.open_page(self.draft.number)

    def action_clear(self) -> None:
        self._turn_to(Draft())

    def action_undo(self) -> None:
        if self._history:
            self._undone.append(self.draft)
            self._show(self._history.pop())

    def action_redo(self) -> None:
        if self._undone:
            self._history.append(self.draft)
            self._show(self._undone.pop())
