"""The store's format: its marks, its tables, and which of them are the user's."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from importlib.resources import files

APPLICATION_ID = int.from_bytes(b"Prop")
FORMAT_VERSION = 2
USER_TABLES = ("runs", "run_systems", "run_figures", "judgements")


def timestamp() -> str:
    """Now, as the `created` columns hold it."""
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def creation_script() -> str:
    """The SQL that turns an empty SQLite file into an empty store."""
    tables = files(__package__).joinpath("schema.sql").read_text("utf-8")
    return f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};\n{tables}"


def own_objects() -> dict[str, str]:
    """The SQL of each table, view and index of an empty store, by name. Any other is the user's."""
    with closing(sqlite3.connect(":memory:")) as empty:
        empty.executescript(creation_script())
        return dict(empty.execute("SELECT name, sql FROM sqlite_master"))


INDEX_NAMES = """
INSERT INTO term_search (rowid, scope, words)
SELECT rank, scope, entity || ' ' || coalesce(label, '') || ' ' || coalesce(aliases, '')
FROM (
    SELECT rank, iif(value, 'P' || property, 'P') AS scope,
        iif(value, 'Q' || value, 'P' || property) AS entity
    FROM terms
) LEFT JOIN labels ON labels.id = entity
ORDER BY rank;
INSERT INTO item_search (rowid, words) SELECT id, label FROM sample WHERE label IS NOT NULL;
"""
"""Fills the search tables from `terms`, `labels` and `sample`."""
