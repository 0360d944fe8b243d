"""The synthetic entities on which the app is tested."""

ITEMS = 300
HOSTILE = "[bold red]漢字[/] \x1b[2J\x1b]0;x\x07 [@click=app.quit]$x[/"
CLASSES = {
    5: {21: 0.95, 569: 0.9, 19: 0.7, 27: 0.8, 735: 0.6, 570: 0.4, 20: 0.3, 214: 0.5, 18: 0.3, 227: 0.2},
    16970: {17: 0.95, 625: 0.9, 131: 0.8, 18: 0.6, 84: 0.3, 149: 0.4, 571: 0.5, 9001: 0.85, 9002: 0.2},
    482994: {175: 0.95, 577: 0.9, 136: 0.7, 264: 0.5, 436: 0.6, 18: 0.1, 407: 0.3},
}
LABELS = {
    "P569": ("date of birth", "time", "when someone came into the world", "birthday"),
    "P9001": (HOSTILE, "string", HOSTILE, HOSTILE),
    "P9002": ("=1+1 " + "広い" * 60, "string"),
    "Q667": (HOSTILE,),
    "Q5": ("human",),
    "Q16970": ("church building",),
    "Q482994": ("album",),
    "Q1028181": ("painter",),
    "Q937857": ("footballer",),
}


def entity(name, label, claims, datatype=None, description=None, alias=None):
    def statement(prop, value):
        snak = {"snaktype": "somevalue", "property": f"P{prop}"}
        if value:
            held = {"entity-type": "item", "numeric-id": value, "id": f"Q{value}"}
            snak |= {"snaktype": "value", "datavalue": {"type": "wikibase-entityid", "value": held}}
        return [{"mainsnak": snak, "rank": "normal"}]

    def english(text):
        return {"language": "en", "value": text}

    return {
        "id": name,
        "labels": {"en": english(label)},
        "descriptions": {"en": english(description)} if description else {},
        "aliases": {"en": [english(alias)]} if alias else {},
        "claims": {f"P{prop}": statement(prop, value) for prop, value in claims.items()},
    } | ({"datatype": datatype} if datatype else {})
