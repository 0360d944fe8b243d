"""What a property's entity says of its use: its constraints, and its classes, such as "obsolete"."""

import json
from collections.abc import Mapping, Sequence

import msgspec

from propsuggest.core.terms import parse_id
from propsuggest.store.readers.entity_json import SnakJson, Statement, Value

_SAYING = ("P2302", "P31")


class _Parameter(SnakJson, frozen=True):
    snaktype: str = "value"


_SNAKS = msgspec.json.Decoder(list[_Parameter])


def constraints_of(claims: Mapping[str, Sequence[Statement]]) -> str:
    """JSON: the number of each kind, with its qualifiers' values as ids, "novalue" or "somevalue"."""
    found = []
    for statement in (statement for prop in _SAYING for statement in claims.get(prop, ())):
        if statement.rank != "deprecated" and (kind := parse_id(_id(statement.mainsnak), "Q")):
            qualifiers = {p: _SNAKS.decode(snaks) for p, snaks in (statement.qualifiers or {}).items()}
            values = {p: [_id(s) or s.snaktype for s in snaks] for p, snaks in qualifiers.items()}
            found.append((kind, {p: ids for p, ids in values.items() if "value" not in ids}))
    return json.dumps(found)


def _id(snak: SnakJson) -> str:
    value = snak.datavalue.value
    if not isinstance(value, Value) or not (value.id or value.number):
        return ""
    return str(value.id or f"{'P' if value.kind == 'property' else 'Q'}{value.number}")
