"""A small synthetic Wikidata with constraints, and a server on loopback that answers as its API does."""

import json
import random
import threading
from datetime import date
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

from propsuggest.store import build_store, open_store

YOUNG, OLD = date.today().year - 30, 1800
QUICK = "neural,effort=0.2"
AWKWARD = "=[[x]] {{y}} | <b>~~~~ ''\x1b"
LIVING, DEAD, ANCIENT, STUB, MIXED, EXEMPT = range(901, 907)


def snak(value):
    if value is None:
        return {"snaktype": "somevalue"}
    held = {"time": f"+{value}-01-01T00:00:00Z"} if isinstance(value, int) else {"id": value}
    return {"snaktype": "value", "datavalue": {"value": held}}


def entity(name, claims, label=None):
    statements = {prop: [{"mainsnak": snak(value)}] for prop, value in claims.items()}
    return {"id": name, "labels": {"en": {"value": label}} if label else {}, "claims": statements}


def constrained(prop, *constraints):
    def statement(kind, qualifiers):
        snaks = {name: list(map(snak, values)) for name, values in qualifiers.items()}
        return {"mainsnak": snak(kind), "qualifiers": snaks}

    return {"id": prop, "claims": {"P2302": [statement(*each) for each in constraints]}}


PROPERTIES = [
    constrained("P17", ("Q21502838", {"P2306": ["P31"], "P2305": ["Q5"], "P2303": [f"Q{EXEMPT}"]})),
    constrained("P21", ("Q21502838", {"P2306": ["P625"]})),
    constrained("P580", ("Q53869507", {"P5314": ["Q54828449"]})),
    constrained("P18", ("Q53869507", {"P5314": ["Q54828448", "Q54828449"]})),
    constrained(
        "P106",
        ("Q21503247", {"P2306": ["P1559"]}),
        ("Q21503247", {"P2306": ["P1477"], "P2316": ["Q62026391"]}),
    ),
    entity("P373", {"P31": "Q18644427"}),
    entity("Q5", {}, "human"),
    entity("Q515", {}, "city"),
    entity("Q82955", {}, "politician"),
]
_KINDS = {
    "Q5": {21: 1, 569: 1, 570: 0.8, 20: 0.7, 19: 0.6, 646: 0.9, 214: 0.5, 18: 0.5, 373: 0.5, 106: 0.5},
    "Q515": {17: 1, 625: 1, 1082: 0.8, 131: 0.9, 646: 0.9, 18: 0.5, 580: 0.03},
    "Q16521": {225: 1, 105: 1, 171: 0.9, 18: 0.3},
}


def entities():
    generator, made = random.Random(5), []
    for number in range(1001, 1601):
        kind = generator.choice([*_KINDS, "Q5"])
        claims = {f"P{prop}": None for prop, share in _KINDS[kind].items() if generator.random() < share}
        claims |= {prop: value for prop, value in (("P569", OLD), ("P106", "Q82955")) if prop in claims}
        made.append(entity(f"Q{number}", {"P31": kind} | claims, f"Thing {number}"))
    person = {"P31": "Q5", "P21": None}
    return [
        *made,
        entity(f"Q{LIVING}", person | {"P569": YOUNG}, "Liv Young"),
        entity(f"Q{DEAD}", person | {"P569": YOUNG, "P570": None}, "Late Young"),
        entity(f"Q{ANCIENT}", person | {"P569": OLD}, AWKWARD),
        entity(f"Q{STUB}", {"P31": "Q515"}, "Stubton"),
        entity(f"Q{MIXED}", person | {"P106": "Q82955", "P625": None, "P225": None, "P1082": None}, "Mix Up"),
        entity(f"Q{EXEMPT}", person | {"P17": None}, "Known Exception"),
    ]


def write_entities(path, listed):
    path.write_text("".join(json.dumps(each) + "\n" for each in listed), "utf-8")
    return path


def wiki_store(folder, name="wiki.db", wikidata=True):
    dump, labels = write_entities(folder / "dump.json", entities()), folder / "properties.json"
    build_store(dump, folder / name, labels=[write_entities(labels, PROPERTIES)], wikidata=wikidata)
    return open_store(folder / name)


class WikiServer(HTTPServer):
    def __init__(self, listed):
        super().__init__(("127.0.0.1", 0), _Api)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.entities = {each["id"]: each for each in listed}
        self.redirects, self.asked, self.reply = {}, [], None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, ids):
        if beyond := [each for each in ids if len(each) > 10]:
            return {"error": {"code": "no-such-entity", "id": beyond[0], "info": "Could not find it."}}
        found = {}
        for name in ids:
            target = self.redirects.get(name, name)
            found[name] = self.entities.get(target, {"id": name, "missing": ""})
            found[name] = found[name] | (
                {"redirects": {"from": name, "to": target}} if target != name else {}
            )
        return {"entities": found, "success": 1}


class _Api(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        query = parse_qs(parts.query)
        if parts.path != "/w/api.php" or query["action"] != ["wbgetentities"]:
            self.send_error(404)
            return
        self.server.asked.append(ids := query["ids"][0].split("|"))
        body = self.server.reply or json.dumps(self.server.answer(ids)).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
