"""Opening a store's file.

Connections last for one read or write. A rebuild can then rename over the file on any system, and threads
share nothing. The journal is SQLite's rollback journal, unless the user has chosen a write-ahead log.
"""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import TYPE_CHECKING
from urllib.parse import quote

import msgspec

from propsuggest.core.errors import StoreError
from propsuggest.store.sqlite.schema import APPLICATION_ID, FORMAT_VERSION
from propsuggest.store.sqlite.summary import Summary

if TYPE_CHECKING:
    from sqlite_utils import Database

LOCK_SECONDS = 15.0
_STEP_PAGES = 16
"""Fewer than the tables and indexes of an empty store, so that a copy's first step is never its last."""

_DAMAGED = "is damaged. Copy it again from where it came, or move it away and build it anew."
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Let that finish or close it, and try again.",
    sqlite3.SQLITE_READONLY: "is read-only. Copy it to a folder where you can write.",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check that its disk is there and has space.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that it exists, and your rights to it and its folder.",
    sqlite3.SQLITE_NOTADB: "is not a propsuggest store. Make one from it with `propsuggest build`.",
}


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors about this file into a cause and a next step."""
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except sqlite3.DatabaseError as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"{_DAMAGED} ({error})")
        raise StoreError(f"{path} {cause}") from error


def damaged(path: Path) -> StoreError:
    return StoreError(f"{path} {_DAMAGED}")


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One consistent view of a store."""
    with explained(path), closing(_connect(path)) as connection:
        connection.execute("BEGIN")
        _check_format(path, connection)
        yield connection


@contextmanager
def writing(path: Path) -> Iterator[Database]:
    """One transaction, under the store's write lock. It is rolled back unless the block ends well."""
    from sqlite_utils import Database

    from propsuggest.store.sqlite.migrations import migrate

    with explained(path), closing(_locked(path)) as connection:
        db = Database(connection, execute_plugins=False)
        migrate(db, _check_format(path, connection))
        yield db
        connection.commit()


def overwrite(path: Path, new: Path, under_lock: Callable[[], None]) -> None:
    """Copy another database into a store, in one transaction that its open connections will see.

    `under_lock` may still change `new`: the copy then starts again, and keeps the store's write lock.
    """
    pending = [under_lock]

    def after_step(status: int, _left: int, _pages: int) -> None:
        if status == sqlite3.SQLITE_BUSY:
            raise StoreError(f"{path} {_CAUSES[status]}")
        while pending:
            pending.pop()()

    with explained(path), closing(_connect(path)) as store, closing(sqlite3.connect(new)) as source:
        # A write-ahead log fixes the size of a page.
        (size,) = store.execute("PRAGMA page_size").fetchone()
        if source.execute("PRAGMA page_size").fetchone() != (size,):
            source.executescript(f"PRAGMA page_size = {size}; VACUUM")
        source.backup(store, pages=_STEP_PAGES, progress=after_step)


def read_summary(path: Path) -> Summary:
    with reading(path) as connection:
        row = connection.execute("SELECT value FROM meta WHERE key = 'summary'").fetchone()
    try:
        return msgspec.json.decode(row[0] if row else "", type=Summary)
    except msgspec.DecodeError as error:
        raise damaged(path) from error


class Built:
    """One build of a store. What is read lazily must not come from a later one."""

    def __init__(self, path: Path) -> None:
        self.summary = read_summary(path)
        self.path = path.absolute()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with reading(self.path) as connection:
            query = "SELECT json_extract(value, '$.build_id') FROM meta WHERE key = 'summary'"
            if connection.execute(query).fetchone() != (self.summary.build_id,):
                raise StoreError(f"{self.path} was rebuilt while it was open. Open it again.")
            yield connection


def _connect(path: Path) -> sqlite3.Connection:
    if not path.is_file():
        found = "is a folder, not a store" if path.is_dir() else "does not exist"
        raise StoreError(f"{path} {found}. Make a store with `propsuggest build SOURCE --store FILE`.")
    # "rw" falls back to reading on a read-only file, and can undo a killed writer's half transaction.
    return sqlite3.connect(f"{uri_of(path.absolute())}?mode=rw", timeout=LOCK_SECONDS, uri=True)


def uri_of(path: PurePath) -> str:
    """Not `as_uri`, which makes the server of a Windows network path the URI's host. SQLite takes no host."""
    name = path.as_posix()
    return f"file://{'' if name.startswith('/') else '/'}{quote(os.fsencode(name), safe='/:')}"


def _locked(path: Path) -> sqlite3.Connection:
    """A rebuild may replace the file while this waits for the lock; a write to the old one would be lost."""
    while True:
        before = path.stat().st_ino if path.exists() else None
        connection = _connect(path)
        try:
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("BEGIN IMMEDIATE")
        except BaseException:
            connection.close()
            raise
        if path.stat().st_ino == before:
            return connection
        connection.close()


def _check_format(path: Path, connection: sqlite3.Connection) -> int:
    if connection.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise StoreError(f"{path} is not a propsuggest store. Name a file that `propsuggest build` made.")
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise StoreError(
            f"{path} has format version {version}, and this propsuggest reads up to {FORMAT_VERSION}. "
            "Upgrade propsuggest."
        )
    if version < 1:
        raise damaged(path)
    return int(version)
