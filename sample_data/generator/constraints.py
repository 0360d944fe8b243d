"""Spell the declared constraints as the statements of property entities."""

from collections.abc import Iterator

import msgspec

from propsuggest.sample_data.generator.recipes import load_toml
from propsuggest.sample_data.generator.snaks import Json, entity_value
from propsuggest.sample_data.generator.vocabulary import Lexicon

PROPERTY, ITEM = "property", "item of property constraint"


class Constraints(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    scope: tuple[str, ...] = ()
    conflicts: dict[str, tuple[str, ...]] = {}
    requires: tuple[str, ...] = ()
    qualifiers: tuple[str, ...] | None = None
    units: tuple[str, ...] | None = None

    def declared(self) -> Iterator[tuple[str, dict[str, tuple[str, ...]]]]:
        """Each constraint's kind, and the labels of its parameters' values."""
        if self.scope:
            yield "property scope constraint", {"property scope": self.scope}
        for name, values in self.conflicts.items():
            yield "conflicts-with constraint", {PROPERTY: (name,)} | ({ITEM: values} if values else {})
        for name in self.requires:
            yield "item-requires-statement constraint", {PROPERTY: (name,)}
        if self.qualifiers is not None:
            yield "allowed qualifiers constraint", {PROPERTY: self.qualifiers}
        if self.units is not None:
            yield "allowed units constraint", {ITEM: self.units}


def property_entities(vocabulary: Lexicon) -> Iterator[Json]:
    for name, constraints in load_toml("constraints.toml", dict[str, Constraints]).items():
        description, aliases = vocabulary.wording[name]
        statements = [_statement(kind, parameters, vocabulary) for kind, parameters in constraints.declared()]
        yield {
            "type": "property",
            "datatype": vocabulary.datatypes[name],
            "id": vocabulary.properties[name],
            "labels": {"en": {"language": "en", "value": name}},
            "descriptions": {"en": {"language": "en", "value": description}},
            "aliases": {"en": [{"language": "en", "value": alias} for alias in aliases]} if aliases else {},
            "claims": {vocabulary.properties["property constraint"]: statements},
        }


def _statement(kind: str, parameters: dict[str, tuple[str, ...]], vocabulary: Lexicon) -> Json:
    # Wikibase spells an empty list as a single "no value".
    qualifiers = {
        vocabulary.properties[name]: [_snak(name, label, vocabulary) for label in labels or (None,)]
        for name, labels in parameters.items()
    }
    return {
        "mainsnak": _snak("property constraint", kind, vocabulary),
        "type": "statement",
        "rank": "normal",
        "qualifiers": qualifiers,
        "qualifiers-order": list(qualifiers),
    }


def _snak(name: str, label: str | None, vocabulary: Lexicon) -> Json:
    snak = {
        "snaktype": "novalue",
        "property": vocabulary.properties[name],
        "datatype": vocabulary.datatypes[name],
    }
    if label is None:
        return snak
    id_ = (vocabulary.properties if name == PROPERTY else vocabulary.items)[label]
    return snak | {
        "snaktype": "value",
        "datavalue": {"value": entity_value(id_), "type": "wikibase-entityid"},
    }
