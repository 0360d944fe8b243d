"""The SQLite file: its format, and reading and writing each of its parts."""
