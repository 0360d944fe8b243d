"""Signs that mean the same on every screen."""

ODD, ODD_STYLE = "!", "bold $error"
