"""The item being explored: its chips, the line to add to it, what is odd on it, and how complete it is."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from propsuggest.core.editing.completeness import Completeness
from propsuggest.core.terms import Term, property_of
from propsuggest.store.api import Store
from propsuggest.store.reports.worklist import Finding
from propsuggest.tui.screens.explore.term_input import TermInput
from propsuggest.tui.screens.explore.typed import to_export
from propsuggest.tui.state.preferences import Draft
from propsuggest.tui.text import bar, counted, plain
from propsuggest.tui.widgets.chips import Chip, Chips
from propsuggest.tui.widgets.completer import Completer
from propsuggest.tui.widgets.marks import ODD, ODD_STYLE


class ItemPane(Vertical):
    def __init__(self, store: Store) -> None:
        super().__init__(classes="pane")
        self._store, self._draft = store, Draft()
        self.chips = Chips(removable=True, empty="No terms yet.", opens="^s")
        self.line = TermInput(store)
        self._oddest = Static(id="odd", classes="line")
        self._oddest.display = False
        self.odd: Sequence[Finding] = ()
        self._before: tuple[Draft, Completeness] | None = None

    def compose(self) -> ComposeResult:
        yield self.chips
        yield self._oddest
        yield Completer(self.line)

    def show(self, draft: Draft, odd: Sequence[Finding] | None = None) -> None:
        """Until it is known what is odd now, the marks stay on the terms that an edit has kept."""
        kept = {f"P{property_of(term)}" for term in draft.terms} if self._follows(draft, self._draft) else ()
        self.odd = [each for each in self.odd if each.property in kept] if odd is None else odd
        store, self._draft, marked = self._store, draft, {int(each.property[1:]) for each in self.odd}
        unused, classes = set(store.unused(draft.item)), set(store.corpus.classes(draft.terms))

        def chip(term: Term) -> Chip:
            name = store.names.describe(term) + (f" = {draft.birth[term]}" if term in draft.birth else "")
            if property_of(term) in marked:
                return Chip(term, f"{ODD} {name}", "on $error 35%")
            if term in unused:
                return Chip(term, f"⚠ not in store: {name}", "on $warning 25%")
            return Chip(term, name, "on $primary 28%" if term in classes else "on $panel")

        exported = len(to_export(draft.statements))
        ready = f" · {counted(exported, 'statement')} to export (^b)" if exported else ""
        self.border_title = plain(draft.title) + plain(ready, "$accent")
        # With too many chips, the last stay in view.
        self.chips.show(list(map(chip, sorted(draft.terms, key=lambda term: property_of(term) in marked))))
        self._oddest.display = bool(self.odd)
        if self.odd:
            count = f"{len(self.odd)} odd (^s lists them)" if len(self.odd) > 1 else "Odd"
            first = plain(f"{self.odd[0].label}: {self.odd[0].reason}")
            self._oddest.update(plain(f"{ODD} {count}  ", ODD_STYLE) + first)

    def show_completeness(self, now: Completeness) -> None:
        """Figures beside different peers cannot be compared, so a change of peers is said."""
        before, self._before = self._before, (self._draft, now)
        if now.share is None:
            self.border_subtitle = "completeness needs a class"
            return
        beside = plain(f" beside its peers: {self._group(now)}" if now.peers else " beside all items")
        if before and self._follows(self._draft, before[0]):
            was = before[1]
            if was.share is not None and set(was.peers) != set(now.peers):
                beside = plain(f" beside new peers: {self._group(now)} (were {self._group(was)})", "$accent")
        figure = plain(f" {now.share:.0%} complete", "bold $foreground")
        self.border_subtitle = Content.assemble(bar(now.share, 10, "$success"), figure, beside)

    def _group(self, figure: Completeness) -> str:
        names = list(map(self._store.names.label, figure.peers[:2])) or ["all items"]
        return ", ".join(names) + (f" +{len(figure.peers) - 2}" if len(figure.peers) > 2 else "")

    @staticmethod
    def _follows(draft: Draft, earlier: Draft) -> bool:
        """Whether it is an edit of the earlier one, and not another item."""
        now, then = set(draft.item), set(earlier.item)
        return draft.number == earlier.number and (now >= then or now <= then)
