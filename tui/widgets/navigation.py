"""The top line: the screens, and which store is open."""

from itertools import accumulate

from textual.content import Content
from textual.events import Click
from textual.widget import Widget

from propsuggest.store.home import sample_path
from propsuggest.tui.state.shell import Shell
from propsuggest.tui.text import MUTED, fitted, plain


class Navigation(Widget):
    DEFAULT_CSS = "Navigation { dock: top; height: 1; background: $surface; text-wrap: nowrap; }"
    ALLOW_SELECT = False

    app: Shell

    def _tabs(self) -> list[Content]:
        """The app's name where there is room, then a tab a screen."""
        tabs = [plain(" propsuggest  " if self.size.width >= 110 else "", "bold $primary")]
        gap = " " * (self.size.width >= 100)
        for number, name in enumerate(self.app.pages, 1):
            if name == self.app.current_mode:
                tabs.append(plain(f" {number} {name} ", "bold reverse $primary"))
            else:
                done = plain(f" {self.app.running[name]}{gap}" if name in self.app.running else "", "$accent")
                tabs.append(Content.assemble((f" {number} ", MUTED), name, done or gap))
        return tabs

    def render(self) -> Content:
        tabs, store = Content().join(self._tabs()), self.app.session.store
        room = self.size.width - tabs.cell_length - 1
        caveats = plain("".join(f"{caveat} " for caveat in store.summary.caveats), "bold $accent")
        name = "sample" if store.path == sample_path().absolute() else store.path.name
        about = caveats + plain(name)
        size = plain(f" · {store.summary.items:,} items" if store.summary.items else " · rules only", MUTED)
        if about.cell_length + size.cell_length < room:
            about += size
        return tabs + fitted(about.pad_left(max(1, room - about.cell_length)), room)

    async def on_click(self, event: Click) -> None:
        name_end, *ends = accumulate(tab.cell_length for tab in self._tabs())
        clicked = next(
            (name for name, end in zip(self.app.pages, ends, strict=True) if event.x < end), "Data"
        )
        if event.x >= name_end:
            self.app.call_later(self.app.run_action, f"show('{clicked}')")
