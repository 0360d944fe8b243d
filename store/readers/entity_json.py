"""The parts of Wikibase's entity JSON that a build needs. The decoder passes over the rest unread."""

from functools import cache
from typing import Any, Generic, TypeVar

import msgspec

Texts = TypeVar("Texts")
Aliases = TypeVar("Aliases")
NoEntries = tuple[()] | None
"""PHP wrote an empty map as `[]` until 2019."""


class Value(msgspec.Struct, gc=False, frozen=True, rename={"kind": "entity-type", "number": "numeric-id"}):
    kind: Any = None
    number: Any = None
    id: Any = None


class DataValue(msgspec.Struct, gc=False, frozen=True):
    value: Value | str | float | bool | list[Any] | None = None


class Snak(msgspec.Struct, gc=False, frozen=True):
    datavalue: DataValue = DataValue()


class Statement(msgspec.Struct, gc=False):
    mainsnak: Snak = Snak()
    rank: str = "normal"


class Text(msgspec.Struct, gc=False):
    value: str = ""


class Entity(msgspec.Struct, Generic[Texts, Aliases], gc=False):
    """An entity, or an API reply that wraps some."""

    id: str = ""
    claims: dict[str, list[Statement]] | NoEntries = None
    labels: Texts | NoEntries = None
    descriptions: Texts | NoEntries = None
    aliases: Aliases | NoEntries = None
    datatype: str | None = None
    entities: "dict[str, Entity[Texts, Aliases]] | list[Entity[Texts, Aliases]] | None" = None
    missing: Any = None
    title: Any = None
    redirects: Any = None
    error: Any = None


@cache
def decoders(languages: tuple[str, ...]) -> tuple[msgspec.json.Decoder[Any], msgspec.json.Decoder[Any]]:
    """For one entity, and for one or a list of them. Their texts have a field for each language, in order."""
    names = {f"language{rank}": language for rank, language in enumerate(languages)}

    def by_language(kind: Any) -> Any:
        return msgspec.defstruct("Languages", [(name, kind, None) for name in names], rename=names, gc=False)

    entity: Any = Entity.__class_getitem__(  # type: ignore[attr-defined]
        (by_language(Text | str | None), by_language(list[Text | str] | None))
    )
    return msgspec.json.Decoder(entity), msgspec.json.Decoder(entity | list[entity])
