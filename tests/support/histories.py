"""Synthetic items with an order, of which P1000 to P1004 are identifiers."""

import random

import reference
from building import dump, entity
from corpora import generate

from propsuggest.store import build_store, open_store

ITEMS = dict(enumerate(generate(5, 150), 1))
ORDERS = {
    n: random.Random(n).sample(sorted(reference.plain(t)), len(reference.plain(t))) for n, t in ITEMS.items()
}


def in_order(number, terms, order):
    claims = entity(f"Q{number}", terms)["claims"]
    return {"id": f"Q{number}", "claims": {prop: claims[prop] for prop in order}}


def ordered_store(folder):
    (folder / "items.json").write_text(dump([in_order(n, terms, ORDERS[n]) for n, terms in ITEMS.items()]))
    rows = "".join(f"P{prop},en,code {prop},external-id\n" for prop in range(1000, 1005))
    (folder / "labels.csv").write_text("id,language,label,datatype\n" + rows)
    build_store([folder / "items.json"], folder / "store.db", labels=[folder / "labels.csv"])
    return open_store(folder / "store.db")
