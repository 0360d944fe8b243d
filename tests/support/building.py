"""Small inputs for the builder, and plain readings of the stores that it makes."""

import json
import random
import sqlite3
from collections import Counter
from contextlib import closing

import numpy as np

from propsuggest.core.terms import format_term
from propsuggest.store.readers.detect import detect
from propsuggest.store.readers.parsed import Wanted
from propsuggest.store.sources.streams import MAX_LINE_BYTES, open_source

ITEMS = {
    "Q1": {"P31", "P31=Q5", "P21", "P21=Q6581097", "P569"},
    "Q2": {"P31", "P31=Q5", "P31=Q215627", "P569", "P570"},
    "Q3": {"P279", "P279=Q5", "P18"},
}
WD = "http://www.wikidata.org"


def statement(prop, value=None, rank="normal"):
    content = {"entity-type": "item", "numeric-id": int(value[1:]), "id": value} if value else "text"
    snak = {"snaktype": "value", "property": prop, "datavalue": {"value": content, "type": "any"}}
    return {"mainsnak": snak, "type": "statement", "rank": rank}


def pairs(terms):
    """(property, value) for each statement that these terms need."""
    split = [term.partition("=")[::2] for term in sorted(terms)]
    valued = {prop for prop, value in split if value}
    return [(prop, value) for prop, value in split if value or prop not in valued]


def entity(name, terms=(), **more):
    claims = {}
    for prop, value in pairs(terms):
        claims.setdefault(prop, []).append(statement(prop, value))
    return {"type": "item", "id": name, "claims": claims} | more


def texts(**by_language):
    return {code.replace("_", "-"): {"language": code, "value": text} for code, text in by_language.items()}


def entities(items=ITEMS):
    return [entity(name, terms) for name, terms in items.items()]


def dump(members=None):
    return "[\n" + ",\n".join(map(json.dumps, entities() if members is None else members)) + "\n]\n"


def rows(items=ITEMS):
    return [(name, prop, value) for name, terms in items.items() for prop, value in pairs(terms)]


def table(items=ITEMS, separator="\t", header=("item", "property", "value")):
    return "".join(separator.join(row) + "\n" for row in ([header] if header else []) + rows(items))


def triples(items=ITEMS, base=WD):
    return "".join(
        f"<{base}/entity/{name}> <{base}/prop/direct/{prop}> "
        + (f"<{base}/entity/{value}> .\n" if value else '"some text" .\n')
        for name, prop, value in rows(items)
    )


def random_items(count, seed=0):
    draw = random.Random(seed)
    return {
        f"Q{number}": {"P31", f"P31=Q{draw.randint(5, 9)}", "P17", f"P17=Q{draw.randint(20, 40)}"}
        | {f"P{prop}" for prop in draw.sample(range(200, 215), draw.randint(0, 4))}
        for number in draw.sample(range(1, 10 * count), count)
    }


def write(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(path, as_labels=False, longest=MAX_LINE_BYTES, **wanted):
    """What the readers make of a file: each item's terms, and each block's result."""
    with open_source(path) as stream:
        form = detect(stream, Wanted(**wanted), path.parent, as_labels, longest)
        results = [form.parse(block.data) for block in form.blocks(stream, form.start)]
    items = {}
    for parsed in results:
        before = len(items) if form.kind == "property sets" else 0
        for row in parsed.tables["items"].to_pylist() if "items" in parsed.tables else ():
            items.setdefault(f"Q{before + row['item']}", set()).update(
                spelled(row["members"] + row["others"])
            )
    return items, results


def read_clean(path, **wanted):
    items, results = read(path, **wanted)
    assert [parsed.first_broken for parsed in results if parsed.broken] == []
    return items


def spelled(blob):
    return {format_term(term) for term in np.frombuffer(blob, "<i8").tolist()}


def query(store, sql):
    with closing(sqlite3.connect(store)) as connection:
        return connection.execute(sql).fetchall()


def sample_of(store):
    return {f"Q{number}": spelled(terms) for number, terms in query(store, "SELECT id, terms FROM sample")}


def rules_of(store):
    return {(a, b): n for a, b, n in query(store, "SELECT antecedent, consequent, count FROM named_rules")}


def labels_of(store):
    return dict(query(store, "SELECT id, label FROM labels"))


def antecedents(terms, classifiers=("P31", "P279")):
    return {term for term in terms if "=" not in term or term.partition("=")[0] in classifiers}


def plain_rules(items, classifiers=("P31", "P279")):
    return Counter(
        (a, b)
        for terms in items.values()
        for a in antecedents(terms, classifiers)
        for b in terms
        if "=" not in b and b != a.partition("=")[0]
    )


def derived(store):
    names = ("antecedents", "rules", "set_chunks", "sample", "labels", "terms")
    return {name: query(store, f"SELECT * FROM {name}") for name in names}
