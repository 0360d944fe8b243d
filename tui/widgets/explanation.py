"""The panes that say why a property was suggested, and what it is."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from propsuggest.core.rankers.base import Explanation
from propsuggest.store.api import Store
from propsuggest.store.exports.explanations import explanation_lines
from propsuggest.store.side_by_side import SideBySide
from propsuggest.tui.text import MUTED, bar, counted, lines, percent, plain
from propsuggest.tui.widgets.ranker_columns import IDENTIFIER

_DATATYPES = {
    "wikibase-item": "Its value is another item.",
    "external-id": f"{IDENTIFIER} An identifier in an outside database.",
    "time": "Its value is a date.",
    "quantity": "Its value is a number.",
    "string": "Its value is text.",
    "monolingualtext": "Its value is text in one language.",
    "commonsMedia": "Its value is a file on Wikimedia Commons.",
    "globe-coordinate": "Its value is a place on a globe.",
    "url": "Its value is a web address.",
}


class Passage(Static):
    """Text that is laid out for the pane's width when it is drawn, so a change costs no layout."""

    rows: Sequence[tuple[Content, Content]] = ()
    """Each a gutter, and a text that wraps beside it."""

    def show(self, title: str, rows: Sequence[tuple[Content, Content]]) -> None:
        self.rows = rows
        self.border_title = plain(title)
        self.refresh()

    def render(self) -> Content:
        width, height = self.size
        texts: list[Content] = []
        for number, (gutter, text) in enumerate(self.rows):
            indent = gutter.cell_length
            wrapped = [line.rstrip() for line in text.wrap(max(8, width - indent))] or [text]
            left = len(self.rows) - number
            if texts and len(texts) + len(wrapped) > height - (left > 1):
                texts.append(plain(f"and {left} more", MUTED))
                break
            texts += [gutter + wrapped[0], *(line.pad_left(indent) for line in wrapped[1:])]
        return lines(*texts)


class ExplanationPanes(Horizontal):
    DEFAULT_CSS = """
    ExplanationPanes {
        Passage { height: 100%; text-wrap: nowrap; }
        #why { width: 3fr; }
        #what { width: 2fr; }
    }
    """

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._why, self._what = Passage(id="why", classes="pane"), Passage(id="what", classes="pane")

    def compose(self) -> ComposeResult:
        yield self._why
        yield self._what

    def show_nothing(self, ranker: str, about: str) -> None:
        self._why.show(ranker, [(Content(), plain(about))])
        self._what.show("", [])

    def show(self, ranker: str, prop: int, explanation: Explanation, answers: SideBySide) -> None:
        self._why.show(f"Why {ranker} suggests it", self._reasons(explanation, answers, ranker, prop))
        entity = self._store.names.entity(f"P{prop}")
        self._what.show(
            f"{entity.id} {entity.label}", [(Content(), text) for text in self._facts(prop, answers)]
        )

    def _reasons(
        self, explanation: Explanation, answers: SideBySide, ranker: str, prop: int
    ) -> list[tuple[Content, Content]]:
        store, reasons = self._store, explanation.reasons
        strongest = max((abs(reason.weight) for reason in reasons), default=0) or 1
        cells = 10 if self.size.width >= 110 else 4
        rows = [
            (
                bar(abs(r.weight) / strongest, cells, "$success" if r.weight > 0 else "$error") + " ",
                plain(line),
            )
            for r, line in zip(reasons, explanation_lines(explanation, store.names), strict=True)
        ]
        fired = next((c.rules for c in answers.lists[ranker] if c.property == prop), None)
        if fired is not None:
            rows.insert(0, (Content(), plain(f"{counted(fired, 'rule')} fired, and that counts first.")))
        if explanation.examples:
            examples = ", ".join(store.items.get(number).label for number in explanation.examples)
            rows.append((Content(), plain(f"For example: {examples}", MUTED)))
        return rows or [(Content(), plain("No single term of the item makes the difference.", MUTED))]

    def _facts(self, prop: int, answers: SideBySide) -> list[Content]:
        corpus, entity = self._store.corpus, self._store.names.entity(f"P{prop}")
        count = int(corpus.properties.counts[corpus.properties.column[prop]])
        share = f" ({percent(count / corpus.size)})" if self._store.summary.items else ""
        facts = [
            plain("It may have been deleted from Wikidata." if entity.possibly_deleted else "", "$warning"),
            plain(entity.description),
            plain(_DATATYPES.get(entity.datatype, entity.datatype and f"Its datatype is {entity.datatype}.")),
            plain(f"Used on {counted(count, 'item')}{share}."),
            plain(f"Also called {', '.join(entity.aliases[:6])}." if entity.aliases else "", MUTED),
        ]
        ranks = [f"{name}\N{NO-BREAK SPACE}{ranks.get(prop, '–')}" for name, ranks in answers.ranks.items()]
        return [*filter(None, facts), plain("Ranks: ", MUTED) + plain(", ".join(ranks))]
