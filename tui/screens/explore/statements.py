"""All of the item's statements, where the chips have room for a few."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import OptionList

from propsuggest.core.terms import property_of, value_of
from propsuggest.store.lookup.names import Names
from propsuggest.store.reports.worklist import Finding
from propsuggest.tui.dialogs.dialog import Dialog
from propsuggest.tui.state.preferences import Draft
from propsuggest.tui.text import MUTED, counted, lines, plain
from propsuggest.tui.widgets.marks import ODD, ODD_STYLE

_NAMED_VALUES = 12


class Statements(Dialog[int]):
    """It answers with a property to take off the item."""

    DEFAULT_CSS = """
    Statements #dialog#dialog { width: 110; }
    Statements OptionList { height: auto; max-height: 75vh; background: $background; }
    Statements OptionList:focus { background-tint: transparent; }
    Statements OptionList:focus > .option-list--option-highlighted {
        background: $primary 32%;
        color: $foreground;
        text-style: none;
    }
    """
    BINDINGS = [Binding("delete,backspace", "remove", show=False), Binding("ctrl+s", "close", show=False)]

    def __init__(self, names: Names, draft: Draft, odd: Sequence[Finding]) -> None:
        self._names, self._born = names, draft.birth
        self._reasons = {int(finding.property[1:]): finding.reason for finding in odd}
        self._values: dict[int, list[int]] = {prop: [] for prop in self._reasons}
        for term in sorted(draft.terms, key=lambda t: (property_of(t) in names.identifiers, property_of(t))):
            self._values.setdefault(property_of(term), []).extend([term] if value_of(term) else [])
        title = f"{draft.title}: {counted(len(self._values), 'property', 'properties')}"
        super().__init__(title, close="Close", keys="↑↓ move · Del remove")

    def body(self) -> ComposeResult:
        rows = []
        for prop, values in self._values.items():
            named = ", ".join(map(self._names.label, values[:_NAMED_VALUES])) or self._born.get(prop, "")
            named += f" and {len(values) - _NAMED_VALUES:,} more" if len(values) > _NAMED_VALUES else ""
            row = plain(f"P{prop:<6}", MUTED) + plain(self._names.label(prop), "bold") + plain(f"  {named}")
            odd = [plain(f"       {ODD} {self._reasons[prop]}", ODD_STYLE)] if prop in self._reasons else []
            rows.append(lines(row, *odd))
        yield OptionList(*rows, compact=True)

    def action_remove(self) -> None:
        if (place := self.query_one(OptionList).highlighted) is not None:
            self.answer(list(self._values)[place])
