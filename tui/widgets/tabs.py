"""Tabs that a key turns."""

from textual.widgets import TabbedContent, TabPane


class KeyedTabs(TabbedContent):
    def on_mount(self) -> None:
        # Focus would bring its pane to the front by a message, which can come after the next turn.
        self.disable_messages(TabPane.Focused)

    def turn_to(self, tab: str, focus: str = ".pane") -> None:
        self.active = tab
        self.screen.set_focus(self.query(f"#{tab} {focus}").first(), scroll_visible=False)

    def turn(self, step: int) -> None:
        names = [pane.id or "" for pane in self.query(TabPane) if not pane.disabled]
        self.turn_to(names[(names.index(self.active) + step) % len(names)])
