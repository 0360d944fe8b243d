"""What the screens share and what the app remembers."""
