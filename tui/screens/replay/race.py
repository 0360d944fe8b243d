"""How each ranker has fared on an item so far."""

from collections.abc import Mapping
from dataclasses import replace

from textual.content import Content
from textual.widget import Widget

from propsuggest.core.evaluation.replay import Turn, recovered
from propsuggest.core.rankers.choice import Choice
from propsuggest.store.api import Store
from propsuggest.store.reports.scales import scale_of
from propsuggest.tui.text import FAINT, MUTED, bar, fitted, lines, plain
from propsuggest.tui.widgets.column import Column
from propsuggest.tui.widgets.ranker_columns import suggestion_rows

_TAKEN, _HIT, _MISS = ("✔", "bold $success"), ("✓", "$success"), ("✗", MUTED)


def outcome(taken: list[Turn], hidden: int, protocol: str) -> str:
    if protocol == "history":
        return f"{sum(turn.rank == 1 for turn in taken)} first"
    if protocol == "later":
        return ""
    return "rebuilt" if len(recovered(taken)) == hidden else "" if taken[-1].added else "stuck"


def found(taken: list[Turn], protocol: str) -> list[int]:
    """Between two dates there is one list, and every hit in it counts."""
    if protocol == "later":
        return [c.property for c, hit in zip(taken[0].candidates, taken[0].hits, strict=True) if hit]
    return recovered(taken)


def turn_column(store: Store, choice: Choice, taken: list[Turn], hidden: int, protocol: str) -> Column:
    """The last of these turns."""
    turn, rows = taken[-1], []
    for row, hit in zip(suggestion_rows(store, turn.candidates, scale_of(choice)), turn.hits, strict=True):
        added = row.key == turn.added and protocol != "later"
        mark, style = _TAKEN if added else _HIT if hit else _MISS
        rows.append(replace(row, mark=mark, style=style, tag="+" if added else row.tag))
    if protocol == "history":
        footer = f"saw it at rank {turn.rank}" if turn.rank else "missed it"
    else:
        state = "gains" if protocol == "later" else outcome(taken, hidden, protocol) or "back"
        footer = f"{len(found(taken, protocol))} of {hidden} {state}"
    return Column(choice.name, rows, footer=footer, message="Nothing to suggest.")


class Race(Widget):
    """A lane a ranker. Each digit is a step: the rank of the property that the item got."""

    DEFAULT_CSS = "Race { height: auto; text-wrap: nowrap; }"

    def __init__(self) -> None:
        super().__init__()
        self._lanes: Mapping[str, list[Turn]] = {}
        self._hidden, self._protocol = 1, ""

    def show(self, lanes: Mapping[str, list[Turn]], hidden: int, protocol: str) -> None:
        resized = len(lanes) != len(self._lanes)
        self._lanes, self._hidden, self._protocol = lanes, hidden, protocol
        self.refresh(layout=resized)

    def get_content_height(self, *_: object) -> int:
        return len(self._lanes)

    def render(self) -> Content:
        hidden, width = self._hidden, self.size.width
        name_width = min(max((plain(name).cell_length for name in self._lanes), default=0), width // 3)
        digits = len(str(hidden))
        room = width - name_width - 3 * digits - 11
        rows = []
        for name, taken in self._lanes.items():
            count, result = len(found(taken, self._protocol)), outcome(taken, hidden, self._protocol)
            stepwise = hidden <= room and self._protocol != "later"
            rows.append(
                Content.assemble(
                    fitted(plain(name), name_width + 1),
                    self._steps(taken, room) if stepwise else bar(count / hidden, room, "$success"),
                    f" {count:>{digits}}/{hidden} ",
                    (result, "$error" if result == "stuck" else "bold $success"),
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
