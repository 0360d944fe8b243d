"""A small store whose labels include awkward ones."""

import csv

from corpora import generate, item, store_of

AWKWARD = '=[bold]<b>&"50%"_\\x|$ 漢\x1b[31m'
LABELS = [
    ("P1000", "widget code", "a code", "gadget number|WC", "external-id"),
    ("P1001", "café hours", "", "", "string"),
    ("P1002", "twin name", "the first", "", "string"),
    ("P1003", "twin name", "the second", "", "string"),
    ("Q11", "market town", "", "borough", ""),
    ("Q12", AWKWARD, "", "", ""),
    ("Q13", "town", "", "", ""),
    ("Q20", "lamplighter", "", "", ""),
]


def labelled_store(folder):
    with (folder / "labels.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(entity, "en", *rest) for entity, *rest in LABELS]
        csv.writer(file).writerows([("id", "language", "label", "description", "aliases", "datatype"), *rows])
    return store_of(
        folder, [*generate(3, 300), item("P1000 P1001 P1002 P1003")], labels=[folder / "labels.csv"]
    )
