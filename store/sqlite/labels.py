"""Reading labels, and searching them."""

import re
from typing import Any, NamedTuple

from propsuggest.core.terms import Term, make_term
from propsuggest.store.sqlite.connection import Built

_COLUMNS = "label, description, aliases, datatype, possibly_deleted"
_ENTITY = "iif(value, 'Q' || value, 'P' || property)"
_TERMS = f"SELECT property, value, count, {_ENTITY}, {_COLUMNS} FROM terms LEFT JOIN labels ON id = {_ENTITY}"


class Entity(NamedTuple):
    """What the store knows of a property or an item. Its label is its id where it has no other."""

    id: str
    label: str
    description: str = ""
    aliases: tuple[str, ...] = ()
    datatype: str = ""
    possibly_deleted: bool = False

    @property
    def is_identifier(self) -> bool:
        return self.datatype == "external-id"


class Match(NamedTuple):
    term: Term
    count: int  # type: ignore[assignment]
    """Items with the term; for a value that is no class, an estimate from the sample."""
    entity: Entity
    """The value, or the property if the term is plain."""


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)


class Labels:
    def __init__(self, built: Built) -> None:
        self._built = built

    def entity(self, entity_id: str) -> Entity:
        rows = self._rows(f"SELECT id, {_COLUMNS} FROM labels WHERE id = ?", entity_id)
        return _entity(*rows[0]) if rows else Entity(entity_id, entity_id)

    def property_labels(self) -> dict[int, tuple[str, bool, bool]]:
        """By number: the label, whether it is an identifier, and whether it is possibly deleted."""
        query = "SELECT id, label, datatype = 'external-id', possibly_deleted FROM labels WHERE id GLOB 'P*'"
        return {
            int(i[1:]): (label or i, bool(external), bool(gone))
            for i, label, external, gone in self._rows(query)
        }

    def items_labelled(self, label: str) -> list[Entity]:
        query = f"SELECT id, {_COLUMNS} FROM labels WHERE id GLOB 'Q*' AND label = ? COLLATE NOCASE"
        # A store in another language has the English label as the first alias.
        english = query.replace("label = ?", "substr(aliases, 1, instr(aliases || '|', '|') - 1) = ?")
        rows = self._rows(query, label)
        if not rows and self._built.summary.language != "en":
            rows = self._rows(english, label)
        return [_entity(*row) for row in rows]

    def search(self, text: str, scope: str | None, limit: int = -1, *, phrase: bool = False) -> list[Match]:
        """Terms whose names have words that start with these, or this very phrase; the commonest first.

        The scope is "P" for properties, a property's id for its values, or None for both.
        """
        # Only runs of letters and digits get into the query, each in quotes, so no text acts as its syntax.
        wanted = [f'"{" ".join(words(text))}"'] if phrase else [f'"{word}"*' for word in words(text)]
        filters = [f"words: {each}" for each in wanted] + ([f'scope: "{scope}"'] if scope else [])
        found = "SELECT rowid FROM term_search WHERE term_search MATCH ? ORDER BY rowid LIMIT ?"
        if filters:
            rows = self._rows(f"{_TERMS} WHERE rank IN ({found}) ORDER BY rank", " AND ".join(filters), limit)
        else:
            rows = self._rows(f"{_TERMS} ORDER BY rank LIMIT ?", limit)
        return [
            Match(make_term(prop, value), count, _entity(*entity)) for prop, value, count, *entity in rows
        ]

    def search_items(self, text: str, limit: int, *, phrase: bool = False) -> list[tuple[int, str]]:
        """The ids and labels of sampled items."""
        if not words(text):
            return []
        wanted = f'"{" ".join(words(text))}"' if phrase else " ".join(f'"{word}"*' for word in words(text))
        found = "SELECT rowid FROM item_search WHERE item_search MATCH ? ORDER BY rowid LIMIT ?"
        return self._rows(f"SELECT id, label FROM sample WHERE id IN ({found}) ORDER BY id", wanted, limit)

    def _rows(self, query: str, *parameters: str | int) -> list[Any]:
        with self._built.reading() as connection:
            return connection.execute(query, parameters).fetchall()


def _entity(entity_id: str, *columns: Any) -> Entity:
    label, description, aliases, datatype, deleted = columns
    alias_list = tuple(aliases.split("|")) if aliases else ()
    return Entity(entity_id, label or entity_id, description or "", alias_list, datatype or "", bool(deleted))
