"""Entities as the REST API and the simplifying tools write them, respelled as the dump's JSON."""

from typing import Any

from propsuggest.core.terms import parse_id
from propsuggest.store.readers.ids import entity_of


def as_in_dump(entity: Any) -> Any:
    """Keys keep their order. What fits no dialect stays as it is, for the decoder to refuse."""
    if isinstance(entity, list):
        return [as_in_dump(member) for member in entity]
    if not isinstance(entity, dict):
        return entity
    if isinstance(inner := entity.get("entities"), dict | list):
        entity["entities"] = as_in_dump(list(inner.values()) if isinstance(inner, dict) else inner)
    stated = entity.pop("statements", None)
    claims = stated or entity.get("claims", stated)
    if isinstance(claims, dict):
        listed, claims = claims, {}
        for key, some in listed.items():
            bare = f"P{number}" if (number := parse_id(key, "P")) else key
            claims.setdefault(bare, []).extend(map(_statement, _listed(some)))
        # A constraint whose parameters were left out would seem to allow nothing.
        if str(entity.get("id")).startswith("P") and "P2302" in claims:
            claims["P2302"] = [one for one in claims["P2302"] if "qualifiers" in one]
    entity["claims"] = claims
    entity.setdefault("datatype", entity.get("data_type") or entity.get("data-type"))
    for field in ("labels", "descriptions", "aliases"):
        if isinstance(texts := entity.get(field), dict):
            entity[field] = {language: _text(text) for language, text in texts.items()}
        elif texts:
            # The tool has picked one language, and does not say which.
            entity[field] = {"mul": _text(_listed(texts) if field == "aliases" else texts)}
    return entity


def _listed(some: Any) -> list[Any]:
    return some if isinstance(some, list) else [some]


def _text(text: Any) -> Any:
    if isinstance(text, list):
        return [_text(one) for one in text]
    return {"value": text} if isinstance(text, str) else text


def _statement(statement: Any) -> dict[str, Any]:
    if not isinstance(statement, dict):
        return {"mainsnak": _snak(statement)}
    if "mainsnak" in statement:
        return statement
    respelled = {"mainsnak": _snak(statement), "rank": statement.get("rank") or "normal"}
    if isinstance(qualifiers := statement.get("qualifiers"), dict | list):
        respelled["qualifiers"] = _by_property(qualifiers)
    if isinstance(references := statement.get("references"), list):
        parts = (_field(each, "parts") or _field(each, "snaks") or each for each in references)
        respelled["references"] = [{"snaks": _by_property(p)} for p in parts if isinstance(p, dict | list)]
    return respelled


def _by_property(snaks: dict[str, Any] | list[Any]) -> dict[str, list[Any]]:
    if isinstance(snaks, dict):
        return {key: [*map(_snak, _listed(some))] for key, some in snaks.items()}
    grouped: dict[str, list[Any]] = {}
    for one in snaks:
        grouped.setdefault(str(_field(_field(one, "property"), "id")), []).append(_snak(one))
    return grouped


def _snak(value: Any) -> dict[str, Any]:
    """From a bare value, from `{"value": …}`, or from REST's `{"value": {"type": …, "content": …}}`."""
    if _field(value, "datavalue"):
        return dict(value)
    prop = _field(value, "property")
    datatype = _field(prop, "data_type") or _field(prop, "data-type") or _field(value, "type")
    snaktype = _field(value, "snaktype") or "value"
    if isinstance(value, dict) and "value" in value:
        value = value["value"]
        if _field(value, "type") in ("value", "somevalue", "novalue"):
            snaktype, value = value["type"], value.get("content")
    if isinstance(value, str) and datatype not in ("string", "external-id", "url", "monolingualtext"):
        entity = entity_of(value)
        value = {"id": f"Q{entity}" if entity > 0 else f"P{-entity}"} if entity else value
    return {"snaktype": snaktype, "datavalue": {"value": value}}


def _field(mapping: Any, key: str) -> Any:
    return mapping.get(key) if isinstance(mapping, dict) else None
