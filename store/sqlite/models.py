"""The table of trained models."""

from pathlib import Path

from propsuggest.core.arrays import Array
from propsuggest.store.sqlite.arrays import pack, unpack
from propsuggest.store.sqlite.connection import reading, writing

KEPT_HELD_OUT = 8
"""Every seed and size of an evaluation trains its own models, so only the latest stay."""


def has_model(store: Path, key: str) -> bool:
    with reading(store) as connection:
        return connection.execute("SELECT 1 FROM models WHERE key = ?", (key,)).fetchone() is not None


def load_model(store: Path, key: str) -> tuple[dict[str, Array], float] | None:
    """The arrays, and the seconds that fitting took."""
    with reading(store) as connection:
        row = connection.execute("SELECT arrays, fit_seconds FROM models WHERE key = ?", (key,)).fetchone()
    return None if row is None else (unpack(row[0], store), row[1])


def save_model(
    store: Path, key: str, ranker: str, held_out: int, seconds: float, state: dict[str, Array]
) -> None:
    arrays = pack(state, compress=False)
    with writing(store) as db:
        row = {"key": key, "ranker": ranker, "held_out": held_out, "fit_seconds": seconds, "arrays": arrays}
        db.table("models").insert(row, replace=True)
        older = "SELECT id FROM models WHERE held_out AND ranker = ? ORDER BY id DESC LIMIT -1 OFFSET ?"
        db.execute(f"DELETE FROM models WHERE id IN ({older})", [ranker, KEPT_HELD_OUT])
