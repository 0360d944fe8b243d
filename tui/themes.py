"""The app's dark and light themes, and the colours that tell series apart in each."""

from textual.theme import Theme

# The greys are nearly neutral: a terminal with 256 colours would round a tinted one to navy or black.
DARK = Theme(
    "propsuggest-dark",
    primary="#5cb3e8",
    secondary="#8a9bb0",
    accent="#f2b84b",
    success="#5fcf94",
    warning="#f2b84b",
    error="#f27d7d",
    foreground="#e3e4e6",
    background="#14161a",
    surface="#1e2126",
    panel="#2d3138",
    variables={"footer-background": "#1e2126", "footer-key-foreground": "#5cb3e8"},
)
LIGHT = Theme(
    "propsuggest-light",
    primary="#006699",
    secondary="#55657a",
    accent="#a85400",
    success="#1d7a48",
    warning="#a85400",
    error="#b3261e",
    foreground="#1a1c1f",
    background="#fbfbfb",
    surface="#eeeff0",
    panel="#dee0e3",
    dark=False,
    variables={"footer-background": "#eeeff0", "footer-key-foreground": "#006699"},
)

_SERIES = {
    True: ("#5cb3e8", "#f2b84b", "#5fcf94", "#f27d7d", "#b99cf5", "#4fd6d0", "#f59ad0", "#b5c95a"),
    False: ("#006699", "#a85400", "#1d7a48", "#b3261e", "#6b3fc4", "#00797a", "#b02a7c", "#667300"),
}


def series(number: int, theme: Theme) -> tuple[str, str]:
    """The letter and the colour that stand for one series, in a leaderboard and in its curves."""
    colours = _SERIES[theme.dark]
    return chr(ord("a") + number % 26), colours[number % len(colours)]
