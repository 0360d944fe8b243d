"""Read the parts of an entity in Wikibase's JSON."""


def statements_of(entity):
    return [statement for group in entity["claims"].values() for statement in group]


def snaks_of(statement):
    """Its main snak, its qualifiers and those of its references."""
    parts = [statement.get("qualifiers", {}), *(one["snaks"] for one in statement.get("references", ()))]
    return [statement["mainsnak"], *(snak for part in parts for group in part.values() for snak in group)]


def item_value(snak):
    """The id of the item or property that the snak names, if it names one."""
    value = snak.get("datavalue", {})
    return value["value"]["id"] if value.get("type") == "wikibase-entityid" else None


def ids_of(entity, id_):
    return {item_value(statement["mainsnak"]) for statement in entity["claims"].get(id_, ())}


def year_of(snak):
    return int(snak["datavalue"]["value"]["time"][:5])
