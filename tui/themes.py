"""The app's dark and light themes, and the colours that tell series apart in each."""

from textual.theme import Theme

DARK = Theme(
    "propsuggest-dark",
    primary="#5cb3e8",
    secondary="#8a9bb0",
    accent="#f2b84b",
    success="#5fcf94",
    warning="#f2b84b",
    error="#f27d7d",
    foreground="#e2e8f0",
    background="#10151c",
    surface="#19212c",
    panel="#232e3c",
    variables={"footer-background": "#19212c", "footer-key-foreground": "#5cb3e8"},
)
LIGHT = Theme(
    "propsuggest-light",
    primary="#006699",
    secondary="#55657a",
    accent="#a85400",
    success="#1d7a48",
    warning="#a85400",
    error="#b3261e",
    foreground="#141b24",
    background="#fbfcfd",
    surface="#edf1f5",
    panel="#dde4ec",
    dark=False,
    variables={"footer-background": "#edf1f5", "footer-key-foreground": "#006699"},
)

_SERIES = {
    True: ("#5cb3e8", "#f2b84b", "#5fcf94", "#f27d7d", "#b99cf5", "#4fd6d0", "#f59ad0", "#b5c95a"),
    False: ("#006699", "#a85400", "#1d7a48", "#b3261e", "#6b3fc4", "#00797a", "#b02a7c", "#667300"),
}


def series(number: int, theme: Theme) -> tuple[str, str]:
    """The letter and the colour that stand for one series, in a leaderboard and in its curves."""
    colours = _SERIES[theme.dark]
    return chr(ord("a") + number % 26), colours[number % len(colours)]
