"""The item being explored: its chips, the line to add to it, and how complete it is."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from propsuggest.core.terms import Term, make_item
from propsuggest.store.api import Store
from propsuggest.tui.screens.explore.term_input import TermInput
from propsuggest.tui.state.preferences import Draft
from propsuggest.tui.text import bar, plain
from propsuggest.tui.widgets.chips import Chip, Chips
from propsuggest.tui.widgets.completer import Completer


class ItemPane(Vertical):
    def __init__(self, store: Store) -> None:
        super().__init__(classes="pane")
        self._store = store
        self.chips = Chips(removable=True, empty="No terms yet.")
        self.line = TermInput(store)

    def compose(self) -> ComposeResult:
        yield self.chips
        yield Completer(self.line)

    def show(self, draft: Draft) -> None:
        store = self._store
        unused, classes = set(store.unused(make_item(draft.terms))), set(store.corpus.classes(draft.terms))

        def chip(term: Term) -> Chip:
            name = store.names.describe(term)
            if term in unused:
                return Chip(term, f"⚠ not in store: {name}", "on $warning 25%")
            return Chip(term, name, "on $primary 28%" if term in classes else "on $panel")

        self.border_title = plain(draft.title)
        self.chips.show(list(map(chip, draft.terms)))

    def show_completeness(self, share: float | None, peers: list[Term]) -> None:
        if share is None:
            self.border_subtitle = plain("no class, so no peers to measure it by")
            return
        names = list(map(self._store.names.label, peers))
        group = ", ".join(names[:2]) + (f" +{len(names) - 2}" if len(names) > 2 else "")
        beside = plain(f" beside its peers: {group}" if names else " beside all items")
        self.border_subtitle = Content.assemble(
            bar(share, 12, "$success"), (f" {share:.0%} complete", "bold $foreground"), beside
        )
