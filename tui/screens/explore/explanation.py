"""The panes that say why a property was suggested, and what it is."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from propsuggest.core.rankers.base import Explanation
from propsuggest.core.rankers.choice import Choice
from propsuggest.store.api import Store
from propsuggest.store.experiments.side_by_side import SideBySide
from propsuggest.store.reports.explanations import explanation_lines
from propsuggest.store.reports.held_back import ground_text
from propsuggest.store.reports.scales import Scale
from propsuggest.tui.text import MUTED, bar, counted, plain
from propsuggest.tui.widgets.passage import Passage
from propsuggest.tui.widgets.property_facts import property_facts


class ExplanationPanes(Horizontal):
    SCOPED_CSS = False
    DEFAULT_CSS = """
    ExplanationPanes {
        Passage { height: 100%; text-wrap: nowrap; }
        #why { width: 3fr; }
        #what { width: 2fr; min-width: 40; }
        #ranks { width: 29; }
    }
    .-narrow ExplanationPanes {
        #why { width: 2fr; }
        #ranks { display: none; }
    }
    """

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._why, self._what, self._ranks = (Passage(id=n, classes="pane") for n in ("why", "what", "ranks"))

    def compose(self) -> ComposeResult:
        yield from (self._why, self._what, self._ranks)

    def show_nothing(self, ranker: str, about: str) -> None:
        self._why.show(ranker, [(Content(), plain(about))])
        self._what.show("", [])
        self._ranks.show("", [])

    def show(
        self, ranker: Choice, prop: int, explanation: Explanation, answers: SideBySide, scale: Scale
    ) -> None:
        reasons = self._reasons(explanation, answers, ranker.name, prop, scale)
        about = f"{ranker.entry.description} Score: {scale.meaning}"
        if held := self._store.holding_back().why(answers.item, prop):
            warning = f"Usually held back: {ground_text(held, self._store.names)}."
            reasons.insert(0, (Content(), plain(warning, "bold $warning")))
        self._why.show(f"Why {ranker.name} suggests it", reasons, plain(f"{ranker.name}: {about}", MUTED))
        entity = self._store.names.entity(f"P{prop}")
        ranks = {name: str(ranks.get(prop, "–")) for name, ranks in answers.ranks.items()}
        self._ranks.show("Its rank", [(plain(f"{n:>3} ", "bold"), plain(name)) for name, n in ranks.items()])
        facts = property_facts(self._store, prop)
        if self.screen.has_class("-narrow") and len(ranks) > 3:
            # Some columns are out of view, and there is no room for the third pane.
            listed = "  ".join(f"{name}:{n}" for name, n in ranks.items())
            facts.insert(0, plain("Rank  ", MUTED) + plain(listed))
        self._what.show(f"{entity.id} {entity.label}", [(Content(), fact) for fact in facts])

    def _reasons(
        self, explanation: Explanation, answers: SideBySide, ranker: str, prop: int, scale: Scale
    ) -> list[tuple[Content, Content]]:
        store, reasons = self._store, explanation.reasons
        strongest = max((abs(reason.weight) for reason in reasons), default=0) or 1
        cells = 10 if self.size.width >= 160 else 5
        rows = [
            (
                bar(abs(r.weight) / strongest, cells, "$success" if r.weight >= 0 else "$error") + " ",
                plain(line),
            )
            for r, line in zip(
                reasons, explanation_lines(explanation, store.names, scale.percent), strict=True
            )
        ]
        fired = next((c.rules for c in answers.rankings[ranker] if c.property == prop), None)
        if fired is not None:
            rows.insert(0, (Content(), plain(f"{counted(fired, 'rule')} fired, and that counts first.")))
        if explanation.examples:
            examples = ", ".join(store.items.get(number).label for number in explanation.examples)
            rows.append((Content(), plain(f"For example: {examples}", MUTED)))
        return rows or [(Content(), plain("No single term of the item makes the difference.", MUTED))]
