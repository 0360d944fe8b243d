"""The control that trades accuracy for diversity."""

from textual.binding import Binding
from textual.content import Content
from textual.events import Click
from textual.message import Message
from textual.widget import Widget

from propsuggest.tui.text import FAINT, MUTED, plain

_STEPS = 10
_OWN, _LEFT, _RIGHT = " own diversifiers ", "  accuracy ", " diversity "


class DiversityDial(Widget, can_focus=True):
    """Its leftmost stop leaves each approach its own diversifier. The others are weights from 0 to 1."""

    DEFAULT_CSS = """
    DiversityDial { height: 1; padding: 0 1; text-wrap: nowrap; }
    DiversityDial:focus { background: $primary 20%; }
    """
    ALLOW_SELECT = False
    BINDINGS = [Binding("left", "turn(-1)", show=False), Binding("right", "turn(1)", show=False)]

    class Turned(Message):
        pass

    _stop = -1

    @property
    def weight(self) -> float | None:
        return None if self._stop < 0 else self._stop / _STEPS

    def action_turn(self, step: int) -> None:
        self._stop = max(-1, min(_STEPS, self._stop + step))
        self.refresh()
        self.post_message(self.Turned())

    def on_click(self, event: Click) -> None:
        x = event.x - self.gutter.left
        self.action_turn((-1 if x < len(_OWN) else max(0, (x - len(_OWN + _LEFT)) // 2)) - self._stop)

    def render(self) -> Content:
        stop = self._stop
        track = [("━━" * stop, "$primary"), ("●", "bold $accent")] if stop >= 0 else [("─", FAINT)]
        return Content.assemble(
            plain(_OWN, "bold reverse $primary" if stop < 0 else MUTED),
            plain(_LEFT, MUTED),
            *track,
            ("──" * (_STEPS - max(0, stop)), FAINT),
            plain(_RIGHT, MUTED),
            plain("   " if self.weight is None else f"{self.weight:.1f}", "bold"),
            plain("  PgUp PgDn", MUTED),
        )
