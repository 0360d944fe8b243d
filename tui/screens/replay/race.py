"""How far each ranker has come in rebuilding an item."""

from collections.abc import Mapping
from dataclasses import replace

from textual.content import Content
from textual.widget import Widget

from propsuggest.core.evaluation.replay import Turn, recovered
from propsuggest.store.api import Store
from propsuggest.tui.text import FAINT, MUTED, bar, fitted, lines, plain
from propsuggest.tui.widgets.column import Column
from propsuggest.tui.widgets.ranker_columns import suggestion_rows

_TAKEN, _HIT, _MISS = ("✔", "bold $success"), ("✓", "$success"), ("✗", MUTED)


def outcome(taken: list[Turn], hidden: int) -> str:
    found = len(recovered(taken))
    if found == hidden:
        return "rebuilt"
    return "stuck" if taken and not taken[-1].added else ""


def turn_column(store: Store, name: str, taken: list[Turn], hidden: int) -> Column:
    """The last of these turns."""
    turn, rows = taken[-1], []
    for row, hit in zip(suggestion_rows(store, turn.candidates), turn.hits, strict=True):
        mark, style = _TAKEN if row.key == turn.added else _HIT if hit else _MISS
        rows.append(replace(row, mark=mark, style=style, tag="+" if row.key == turn.added else row.tag))
    footer = f"{len(recovered(taken))} of {hidden} {outcome(taken, hidden) or 'back'}"
    return Column(name, rows, footer=footer, message="Nothing to suggest.")


class Race(Widget):
    """A lane a ranker. Each digit is a step: the rank of the hit that it accepted."""

    DEFAULT_CSS = "Race { height: auto; text-wrap: nowrap; }"

    def __init__(self) -> None:
        super().__init__()
        self._lanes: Mapping[str, list[Turn]] = {}
        self._hidden = 1

    def show(self, lanes: Mapping[str, list[Turn]], hidden: int) -> None:
        resized = len(lanes) != len(self._lanes)
        self._lanes, self._hidden = lanes, hidden
        self.refresh(layout=resized)

    def get_content_height(self, *_: object) -> int:
        return len(self._lanes)

    def render(self) -> Content:
        hidden, width = self._hidden, self.size.width
        name_width = min(max((plain(name).cell_length for name in self._lanes), default=0), width // 3)
        digits = len(str(hidden))
        room = width - name_width - 2 * digits - 11
        rows = []
        for name, taken in self._lanes.items():
            found, result = len(recovered(taken)), outcome(taken, hidden)
            rows.append(
                Content.assemble(
                    fitted(plain(name), name_width + 1),
                    self._steps(taken, room) if hidden <= room else bar(found / hidden, room, "$success"),
                    f" {found:>{digits}}/{hidden} ",
                    (result, "bold $success" if result == "rebuilt" else "$error"),
                )
            )
        return lines(*rows)

    def _steps(self, taken: list[Turn], room: int) -> Content:
        cells = min(13, room // self._hidden)
        steps = [
            (f"{turn.rank:^{cells}}", "bold $success on $success 20%")
            if turn.rank
            else (f"{'✗':^{cells}}", "bold $error")
            for turn in taken
        ]
        return Content.assemble(*steps, (f"{'·':^{cells}}" * (self._hidden - len(taken)), FAINT))
