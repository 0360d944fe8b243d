"""The folder beside the store where a build keeps its lock, its checkpoint and its shards."""

import hashlib
import os
import shutil
import sqlite3
from pathlib import Path

import msgspec

from propsuggest.core.errors import StoreError
from propsuggest.store.readers.formats import Kind
from propsuggest.store.sqlite.connection import explained

_LEDGER = "checkpoint.sqlite"


class Checkpoint(msgspec.Struct):
    """How far reading has come, and what it has found."""

    request: str = ""
    """The sources and options that the shards depend on."""
    shard_folder: str = ""
    shards: int = 0
    versions: list[str | None] = []
    """Of each source opened so far."""
    source: int = 0
    position: int | None = None
    """Within that source; None before its first block."""
    line: int = 0
    array_open: bool = False
    rows: dict[str, int] = {}
    """Staged so far, by table."""
    labels_before: int = 0
    """Label rows staged before this source."""
    details_before: int = 0
    keys: int = 0
    sorted_keys: int = 0
    """Of this source, as in `Parsed`."""
    unordered: list[tuple[int, int]] = []
    """The ranges of staged details whose source had its keys sorted."""
    thinned_for: int = 0
    """The size of sample beyond which some statements' values were not staged; 0 if all were."""
    kind: Kind | None = None
    skipped: dict[str, int] = {}
    notes: list[str] = []
    partial: bool = False
    on_wikidata: bool | None = None
    """False once any URL is of another Wikibase."""
    passed_cut: bool = False
    passed_broken: bool = False


def workspace_of(store: Path) -> Path:
    return store.with_name(f"{store.name}.building")


class Workspace:
    """The checkpoint is a row in SQLite, for an atomic write and a lock that dies with its process."""

    def __init__(self, store: Path, temp_dir: Path | None) -> None:
        self.folder = workspace_of(store)
        self.new_store = self.folder / "store.sqlite"
        digest = hashlib.sha256(os.fsencode(store)).hexdigest()[:12]
        self.shards = (temp_dir or self.folder) / f"propsuggest-shards-{digest}"
        self.scratch = self.shards / "scratch"
        self.folder.mkdir(parents=True, exist_ok=True)
        if not (self.folder / _LEDGER).exists() and any(self.folder.iterdir()):
            raise StoreError(
                f"{self.folder} is in the way of the build. Move it, or give --store another name."
            )
        self._ledger = sqlite3.connect(self.folder / _LEDGER, timeout=0, isolation_level=None)
        try:
            self._lock(store)
        except BaseException:
            self._ledger.close()
            raise

    def _lock(self, store: Path) -> None:
        with explained(self.folder / _LEDGER):
            try:
                self._ledger.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                raise StoreError(f"Another build is writing {store}. Let it finish, or stop it.") from error
            self._ledger.execute("CREATE TABLE IF NOT EXISTS checkpoint (id INTEGER PRIMARY KEY, state BLOB)")

    def load(self) -> Checkpoint | None:
        row = self._ledger.execute("SELECT state FROM checkpoint").fetchone()
        try:
            return msgspec.json.decode(row[0], type=Checkpoint) if row else None
        except msgspec.DecodeError:
            return None

    def save(self, checkpoint: Checkpoint) -> None:
        with explained(self.folder / _LEDGER):
            self._ledger.execute("REPLACE INTO checkpoint VALUES (1, ?)", [msgspec.json.encode(checkpoint)])

    def start_afresh(self, request: str) -> Checkpoint:
        earlier = self.load()
        checkpoint = Checkpoint(request, self.shard_folder)
        self.save(checkpoint)
        if (
            earlier
            and (elsewhere := Path(os.fsdecode(bytes.fromhex(earlier.shard_folder)))).name == self.shards.name
        ):
            shutil.rmtree(elsewhere, ignore_errors=True)
        shutil.rmtree(self.shards, ignore_errors=True)
        return checkpoint

    @property
    def shard_folder(self) -> str:
        """In hexadecimal, since a path need not be valid text."""
        return os.fsencode(self.shards).hex()

    def clear_scratch(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.new_store.unlink(missing_ok=True)

    def close(self, keep_checkpoint: bool) -> None:
        self.clear_scratch()
        if not keep_checkpoint:
            shutil.rmtree(self.shards, ignore_errors=True)
        self._ledger.close()
        if not keep_checkpoint:
            shutil.rmtree(self.folder, ignore_errors=True)
