"""The neural ranker: a network that completes items, and all that trains it."""
