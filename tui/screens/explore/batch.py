"""The statements completed so far, on their way to QuickStatements."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import OptionList, Static

from propsuggest.core.editing.writing import Written
from propsuggest.store.api import Store
from propsuggest.store.experiments.statement_steps import in_words
from propsuggest.store.exports.files import replacing
from propsuggest.store.exports.quickstatements import quickstatements
from propsuggest.tui.dialogs.dialog import Dialog
from propsuggest.tui.dialogs.export import ExportDialog
from propsuggest.tui.guard import task
from propsuggest.tui.text import counted, plain


class QuickStatementsDialog(Dialog[tuple[Written, ...]]):
    """It answers with the statements that are left."""

    DEFAULT_CSS = """
    QuickStatementsDialog #dialog#dialog { width: 110; }
    QuickStatementsDialog OptionList {
        height: auto;
        max-height: 55vh;
        margin-bottom: 1;
        background: $background;
    }
    QuickStatementsDialog OptionList:focus { background-tint: transparent; }
    """
    BINDINGS = [
        Binding("delete,backspace", "remove", show=False),
        Binding("x", "empty", show=False),
        Binding("c", "copy", show=False),
        Binding("ctrl+b", "close", show=False),
    ]

    def __init__(self, store: Store, statements: tuple[Written, ...]) -> None:
        super().__init__("QuickStatements", "Export", "Close", "Enter export · c copy · Del remove · x empty")
        self._store, self._statements = store, list(statements)

    def body(self) -> ComposeResult:
        created = dict.fromkeys(each.subject for each in self._statements if each.subject < 0)
        names = {subject: f"new item {n}" for n, subject in enumerate(created, 1)}
        yield OptionList(
            *(
                plain(f"{names.get(each.subject, f'Q{each.subject}'):<11} ")
                + plain(in_words(each, self._store))
                for each in self._statements
            ),
            compact=True,
        )
        notes = ["A qualifier or a part of a reference with ? has no value, and is left out."]
        notes += ["A new item is created with these alone: what you typed or completed."] * bool(created)
        notes += ["The data is synthetic: do not run these on Wikidata."] * self._store.summary.synthetic
        yield Static(plain(" ".join(notes)), classes="note")

    def action_close(self) -> None:
        self.answer(tuple(self._statements))

    def action_remove(self) -> None:
        listed = self.query_one(OptionList)
        if (place := listed.highlighted) is not None:
            del self._statements[place]
            listed.remove_option_at_index(place)
        if not self._statements:
            self.action_close()

    def action_empty(self) -> None:
        """What was typed still describes the item on the screen, and waits for its next statement."""
        self.answer(tuple(each for each in self._statements if each.typed))

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(quickstatements(self._statements))
        self.notify(
            "Paste them as V1 commands.", title=f"Copied {counted(len(self._statements), 'statement')}"
        )

    def on_option_list_option_selected(self) -> None:
        self.action_accept()

    @task
    async def action_accept(self) -> None:
        dialog = ExportDialog("Export as QuickStatements", "statements", {"version 1": ".tsv"})
        if answer := await self.app.push_screen_wait(dialog):
            with replacing(answer[0]) as file:
                file.write(quickstatements(self._statements))
            self.notify(str(answer[0]), title=f"Exported {counted(len(self._statements), 'statement')}")
            self.action_close()
