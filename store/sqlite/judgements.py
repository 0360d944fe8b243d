"""The judgements that a store keeps."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from propsuggest.core.comparison.judging import Judgement
from propsuggest.store.sqlite.connection import damaged, reading, writing
from propsuggest.store.sqlite.schema import timestamp

_KEY = "judge = ? AND item = ? AND property = ?"
_EITHER = "SELECT value FROM json_each(rankers) UNION SELECT value FROM json_each(?)"
_MERGED = f"(SELECT json_group_array(value) FROM ({_EITHER}))"
_COLUMNS = "judge, item, property, useful, rankers, created"


class Judgements:
    def __init__(self, store: Path) -> None:
        self._store = store

    def save(self, judgement: Judgement) -> None:
        """A judge's later mark replaces the earlier one. Rankers that offered it before stay credited."""
        judge, item, prop, useful, rankers, _ = judgement
        created, offered = timestamp(), json.dumps(sorted(rankers))
        with writing(self._store) as db:
            db.execute(
                f"INSERT INTO judgements ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?) "
                "ON CONFLICT DO UPDATE SET useful = excluded.useful, "
                f"created = excluded.created, rankers = {_MERGED}",
                [judge, item, prop, useful, offered, created, offered],
            )

    def credit(self, judge: str, item: str, offered: Mapping[str, Sequence[str]]) -> None:
        """Add rankers to marks that are there already.

        A ranker that joins later would otherwise be judged only on what no other had offered.
        """
        with writing(self._store) as db:
            for prop, rankers in offered.items():
                query = f"UPDATE judgements SET rankers = {_MERGED} WHERE {_KEY}"
                db.execute(query, [json.dumps(list(rankers)), judge, item, prop])

    def remove(self, judge: str, item: str, prop: str) -> None:
        with writing(self._store) as db:
            db.execute(f"DELETE FROM judgements WHERE {_KEY}", [judge, item, prop])

    def of_item(self, judge: str, item: str) -> list[Judgement]:
        return self._read("WHERE judge = ? AND item = ?", judge, item)

    def all(self) -> list[Judgement]:
        return self._read("")

    def _read(self, condition: str, *parameters: str) -> list[Judgement]:
        query = f"SELECT {_COLUMNS} FROM judgements {condition} ORDER BY rowid"
        with reading(self._store) as connection:
            rows = connection.execute(query, parameters).fetchall()
        try:
            return [
                Judgement(
                    judge, item, prop, bool(useful), msgspec.json.decode(rankers, type=tuple[str, ...]), made
                )
                for judge, item, prop, useful, rankers, made in rows
            ]
        except msgspec.DecodeError as error:
            raise damaged(self._store) from error
