"""Puts the new store in place of the old, with the user's runs and judgements."""

import os
import sys
from pathlib import Path

from propsuggest.core.errors import StoreError
from propsuggest.store.sqlite.carrying import carry_over
from propsuggest.store.sqlite.connection import overwrite, reading, writing
from propsuggest.store.sqlite.rights import is_read_only, take_rights
from propsuggest.store.sqlite.schema import USER_TABLES


def check_target(store: Path, force: bool) -> bool:
    """Whether there is a store to replace. Any other file is refused, even with `force`."""
    if not store.exists() or (store.is_file() and store.stat().st_size == 0):
        return False
    if store.is_dir():
        raise StoreError(
            f"{store} is a folder. Give --store the name of a file, such as {store / 'wikidata.db'}."
        )
    try:
        with reading(store) as old:
            for table in USER_TABLES:
                old.execute(f"SELECT count(*) FROM {table}")
    except StoreError as error:
        cause = str(error).partition(". ")[0]
        raise StoreError(f"{cause}, so it was left alone. Give --store another name, or move it.") from error
    if not force:
        raise StoreError(f"{store} exists. Replace it with --force, which keeps its runs and judgements.")
    if is_read_only(store):
        raise StoreError(f"{store} is read-only. Make it writable, or give --store another name.")
    return True


def publish(new: Path, store: Path, force: bool) -> None:
    _flush(new)
    if not check_target(store, force):
        # SQLite would play a deleted store's journal or log into the new file.
        for suffix in ("journal", "wal", "shm"):
            store.with_name(f"{store.name}-{suffix}").unlink(missing_ok=True)
        new.replace(store)
        return
    with writing(store):
        pass  # An old format is migrated now, since a journal must not outlive the rename.
    with writing(store) as old:
        logged = old.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        if not logged:
            carry_over(old.conn, new)
            take_rights(new, store.stat())
            if sys.platform != "win32":
                new.replace(store)
                return
    if logged:
        # A write-ahead log would outlive a rename, and bring the old pages back.
        overwrite(store, new, lambda: _carry_from(store, new))
        new.unlink()
        return
    # Windows renames over no open file, ours included. Another writer's makes this fail, and loses nothing.
    new.replace(store)


def _carry_from(store: Path, new: Path) -> None:
    with reading(store) as old:
        carry_over(old, new)


def _flush(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
