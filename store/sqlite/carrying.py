"""Carrying all that is the user's from an old store into its rebuild."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlite_utils.db import quote_identifier as quoted

from propsuggest.core.errors import StoreError
from propsuggest.store.sqlite.connection import explained
from propsuggest.store.sqlite.schema import USER_TABLES, own_objects

_OBJECTS = (
    "SELECT type, name, sql FROM sqlite_master WHERE name NOT GLOB 'sqlite_*' ORDER BY rootpage > 0, rowid"
)
_COLUMNS = "SELECT name, type FROM pragma_table_xinfo(?) WHERE NOT hidden"


def carry_over(old: sqlite3.Connection, new: Path) -> None:
    """Runs and judgements, and the tables, columns, views, indexes and triggers that the user added."""
    own = own_objects()
    added = [row for row in old.execute(_OBJECTS) if row[1] not in own]
    tables = {name: sql for kind, name, sql in added if kind == "table"}
    with explained(new), closing(sqlite3.connect(new)) as connection, connection:
        try:
            for name in (*USER_TABLES, *tables):
                # A virtual table comes first, and makes the tables that hold its rows.
                if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchone():
                    connection.execute(tables[name])
                if not tables.get(name, "").upper().startswith("CREATE VIRTUAL"):
                    _copy(old, connection, name)
            for name, sql in (row[1:] for row in added if row[0] != "table"):  # noqa: B007
                connection.execute(sql)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT):
                raise
            advice = "The old store is unchanged. Drop that from it, or give --store another name."
            raise StoreError(f"Cannot carry your {name!r} into the new store: {error}. {advice}") from error


def _copy(old: sqlite3.Connection, new: sqlite3.Connection, name: str) -> None:
    table, columns, there = quoted(name), *(dict(db.execute(_COLUMNS, [name])) for db in (old, new))
    for column in (column for column in columns if column not in there):
        new.execute(f"ALTER TABLE {table} ADD {quoted(column)} {quoted(columns[column])}")
    # A full-text index names its rows by their rowid.
    numbered = not old.execute("SELECT wr FROM pragma_table_list(?)", [name]).fetchone()[0]
    names = ["_rowid_"] * numbered + list(map(quoted, columns))
    rows = old.execute(f"SELECT {', '.join(names)} FROM {table}")
    new.executemany(f"REPLACE INTO {table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})", rows)
