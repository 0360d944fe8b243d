"""The parts of Wikibase's entity JSON that a build needs. The decoder passes over the rest unread."""

from functools import cache
from operator import attrgetter
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np
import pyarrow as pa

from propsuggest.store.readers.parsed import SCHEMAS

Texts = TypeVar("Texts")
Aliases = TypeVar("Aliases")
NoEntries = tuple[()] | None
"""PHP wrote an empty map as `[]` until 2019."""


class Value(msgspec.Struct, gc=False, frozen=True, rename={"kind": "entity-type", "number": "numeric-id"}):
    kind: Any = None
    number: Any = None
    id: Any = None
    time: Any = None
    unit: Any = None


class DataValue(msgspec.Struct, gc=False, frozen=True):
    value: Value | str | float | bool | list[Any] | None = None


class SnakJson(msgspec.Struct, gc=False, frozen=True):
    datavalue: DataValue = DataValue()


class Reference(msgspec.Struct, gc=False):
    snaks: dict[str, msgspec.Raw] | NoEntries = None


class Statement(msgspec.Struct, gc=False):
    mainsnak: SnakJson
    rank: str = "normal"
    qualifiers: dict[str, msgspec.Raw] | NoEntries = None
    references: list[Reference] | None = None


class Text(msgspec.Struct, gc=False):
    value: str | None = None


class EntityJson(msgspec.Struct, Generic[Texts, Aliases], gc=False):
    """An entity, or an API reply that wraps some."""

    id: str = ""
    claims: dict[str, list[Statement]] | NoEntries = None
    statements: NoEntries = None
    """Where the REST API has them. Any there fail to decode, and go by way of `dialects`."""
    labels: Texts | NoEntries = None
    descriptions: Texts | NoEntries = None
    aliases: Aliases | NoEntries = None
    datatype: str | None = None
    entities: "dict[str, EntityJson[Texts, Aliases]] | list[EntityJson[Texts, Aliases]] | None" = None
    missing: Any = None
    title: Any = None
    redirects: Any = None
    error: Any = None


@cache
def decoder(languages: tuple[str, ...]) -> msgspec.json.Decoder[Any]:
    """For one entity. Its texts have a field for each language, in order."""
    names = {f"language{rank}": language for rank, language in enumerate(languages)}

    def by_language(kind: Any) -> Any:
        return msgspec.defstruct("Languages", [(name, kind, None) for name in names], rename=names, gc=False)

    entity: Any = EntityJson.__class_getitem__(  # type: ignore[attr-defined]
        (by_language(Text | None), by_language(list[Text] | None))
    )
    return msgspec.json.Decoder(entity)


def text_table(named: list[tuple[Any, ...]], languages: int) -> pa.Table:
    """Label rows from each entity's number, labels, descriptions, aliases and datatype."""
    numbers, *by_language, datatypes = zip(*named, strict=True) if named else [()] * 5
    entities, kinds = np.array(numbers, np.int64), pa.array(datatypes, pa.string())
    tables = []
    for rank in range(languages):
        chosen = attrgetter(f"language{rank}")
        labels, descriptions, aliases = ([chosen(t) if t else None for t in texts] for texts in by_language)
        if rank and not any(map(any, (labels, descriptions, aliases))):
            continue
        columns = [
            pa.array([text and text.value for text in labels], pa.string()),
            pa.array([text and text.value for text in descriptions], pa.string()),
            pa.array(
                ["|".join([t.value or "" for t in texts]) if texts else None for texts in aliases],
                pa.string(),
            ),
            kinds,
        ]
        table = pa.table(
            [entities, np.full(len(entities), rank, np.int8), *columns], schema=SCHEMAS["labels"]
        )
        tables.append(table.filter(np.any([np.asarray(column.is_valid()) for column in columns], axis=0)))
    return pa.concat_tables(tables)
