"""A small synthetic wiki in which a statement's parts follow from its value and its item."""

import json
import random

from wiki_data import constrained

from propsuggest.store import build_store, open_store

MAYOR, SENATOR, METRE, FOOT, CUBIT, FRANCE, USA = 30185, 4416090, 11573, 3710, 208788, 142, 30
CITIES = {city: (FRANCE, USA, 183, 38)[city % 4] for city in range(500, 560)}
FIRST_PERSON = 1000


def snak(value=None, unit=None):
    content = {"amount": "+1", "unit": unit} if unit else {"id": f"Q{value}"} if value else "text"
    return {"snaktype": "value", "datavalue": {"value": content}}


def statement(value=None, qualifiers=(), references=(), unit=None, rank="normal"):
    made = {
        "mainsnak": snak(value, unit and (unit if unit == "1" else f"http://x.org/entity/Q{unit}")),
        "rank": rank,
    }
    if qualifiers:
        made["qualifiers"] = {f"P{prop}": [snak(), snak()] for prop in qualifiers}
    if references:
        made["references"] = [{"snaks": {f"P{prop}": [snak()] for prop in each}} for each in references]
    return made


def item(number, claims, label=None):
    labels = {"en": {"value": label}} if label else {}
    return {"id": f"Q{number}", "labels": labels, "claims": {f"P{p}": s for p, s in claims.items()}}


def people(count=240):
    """A citizenship is the birthplace's country, spouses point back, and Americans are measured in feet."""
    draw, made = random.Random(3), []
    for number in range(FIRST_PERSON, FIRST_PERSON + count):
        city, office = draw.choice(list(CITIES)), draw.choice([MAYOR, MAYOR, SENATOR])
        country = CITIES[city]
        unit = CUBIT if number % 40 == 0 else FOOT if country == USA else METRE
        source = [248, 813] if country == USA else [143] if draw.random() < 0.6 else [854, 813]
        qualifiers = [580, 1534] if office == MAYOR else [580, 768]
        claims = {
            31: [statement(5)],
            19: [statement(city)],
            27: [statement(country)],
            26: [statement(number ^ 1)],
            39: [statement(office, qualifiers + [1545] * (number % 20 == 0), [source])],
            2048: [statement(unit=unit)],
        }
        made.append(item(number, claims, f"Person {number}"))
    return made


def entities():
    names = {
        MAYOR: "mayor",
        SENATOR: "senator",
        METRE: "metre",
        FOOT: "foot",
        CUBIT: "cubit",
        FRANCE: "France",
    }
    return [
        *people(),
        *(item(n, {31: [statement(515)], 17: [statement(c)]}, f"City {n}") for n, c in CITIES.items()),
        # Nobody's spouse yet, but somebody's.
        item(2000, {31: [statement(5)], 26: [statement(2001)]}, "Ann"),
        item(2001, {31: [statement(5)]}, "Bo"),
        item(2002, {31: [statement(5)], 26: [statement(2003)]}),
        *(item(number, {}, label) for number, label in names.items()),
        constrained("P39", ("Q21510851", {"P2306": ["P580", "P1534", "P768", "P248"], "P2303": ["Q1020"]})),
        constrained("P2048", ("Q21514353", {"P2305": [f"Q{METRE}", f"Q{FOOT}"]})),
        constrained("P580", ("Q53869507", {"P5314": ["Q54828449"]})),
        constrained("P854", ("Q53869507", {"P5314": ["Q54828448"]})),
    ]


def built(folder, members, name="store", **options):
    source = folder / f"{name}.json"
    source.write_text("".join(json.dumps(member) + "\n" for member in members))
    build_store(source, folder / f"{name}.db", wikidata=True, force=True, **options)
    return open_store(folder / f"{name}.db")
