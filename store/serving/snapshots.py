"""The server's own copies of a store.

Rankers read a store lazily, so they need a file that no rebuild replaces. Models are trained into the copy,
and the store itself is never written.
"""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from hashlib import sha256
from itertools import count
from os import fsencode
from pathlib import Path

from filelock import FileLock, Timeout

from propsuggest.core.errors import StoreError
from propsuggest.store.home import home_folder
from propsuggest.store.sqlite.connection import read_summary, reading

_MODEL = "key, ranker, held_out, fit_seconds, arrays"


@contextmanager
def own_folder(store: Path) -> Iterator[Path]:
    """For one server's snapshots. The next server of this store gets it again, with the models in it."""
    with ExitStack() as stack:
        try:
            folder = _claim(store, stack)
        except OSError:
            # A service's account often has no home.
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="propsuggest-")))
        snapshots = folder / "snapshots"
        shutil.rmtree(snapshots, ignore_errors=True)  # Those of a server that was killed.
        snapshots.mkdir(exist_ok=True)
        stack.callback(shutil.rmtree, snapshots, ignore_errors=True)
        yield snapshots


def _claim(store: Path, stack: ExitStack) -> Path:
    name = sha256(fsencode(store)).hexdigest()[:16]
    for place in count():
        folder = home_folder() / "serving" / f"{name}-{place}"
        folder.mkdir(0o700, parents=True, exist_ok=True)
        with suppress(Timeout):
            stack.enter_context(FileLock(folder / "lock", timeout=0))
            break
    return folder


def take_snapshot(store: Path, snapshot: Path) -> None:
    with reading(store) as source:
        try:
            with closing(sqlite3.connect(snapshot)) as copy:
                copy.execute("PRAGMA synchronous = OFF")
                source.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
        except sqlite3.OperationalError as error:
            raise StoreError(
                f"Cannot copy {store} to {snapshot.parent}: {error}. "
                "Free some space there, or set PROPSUGGEST_HOME to another folder."
            ) from error


@contextmanager
def keeping_models(snapshot: Path) -> Iterator[None]:
    """Give a snapshot the models that were trained for the same contents, and keep those that it gains."""
    summary = read_summary(snapshot)
    name = sha256((summary.fingerprint + summary.details).encode()).hexdigest()[:16]
    kept = snapshot.parent.parent / f"models-{name}.db"
    for other in set(kept.parent.glob("models-*.db")) - {kept}:
        other.unlink()
    _copy_models(snapshot, kept, "kept", "main")
    yield
    _copy_models(snapshot, kept, "main", "kept")


def _copy_models(snapshot: Path, kept: Path, source: str, target: str) -> None:
    try:
        with closing(sqlite3.connect(snapshot)) as db, db:
            db.execute("ATTACH ? AS kept", [str(kept)])
            db.execute(f"CREATE TABLE IF NOT EXISTS kept.models ({_MODEL}, UNIQUE (key))")
            rows = f"SELECT {_MODEL} FROM {source}.models WHERE NOT held_out"
            db.execute(f"INSERT OR IGNORE INTO {target}.models ({_MODEL}) {rows}")
    except sqlite3.DatabaseError:
        # They only save time, and can be trained again.
        kept.unlink(missing_ok=True)
