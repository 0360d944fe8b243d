"""Completing a statement: its value or unit, its qualifiers and its references."""
