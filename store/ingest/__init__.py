"""From columns to a new store."""
