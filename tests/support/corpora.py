"""Synthetic corpora, and real stores built from them."""

import random

from propsuggest.core.terms import format_term
from propsuggest.store import build_store, open_store


def item(text):
    terms = set(text.split())
    return frozenset(terms | {term.split("=")[0] for term in terms})


def spelled(terms):
    return frozenset(map(format_term, terms))


def generate(seed, size, properties=24):
    """Items of a few kinds, with twins, several classes, no class, rare classes and occupations."""
    rng = random.Random(seed)
    pool = list(range(1000, 1000 + properties))
    kinds = [(f"P31=Q{number}", rng.sample(pool, properties // 3)) for number in (5, 11, 12, 13)]
    kinds += [
        ("P279=Q14", rng.sample(pool, 6)),
        ("P31", rng.sample(pool, 6)),
        ("P17=Q30", rng.sample(pool, 5)),
    ]
    items = []
    while len(items) < size:
        first, usual = rng.choice(kinds)
        terms = [
            first,
            *(f"P{prop}" for n, prop in enumerate(usual) if rng.random() < 0.9 - 0.7 * n / len(usual)),
        ]
        terms += [f"P{rng.choice(pool)}"] if rng.random() < 0.3 else []
        terms += [f"P31=Q{rng.choice([11, 12, rng.randrange(100, 140)])}"] if rng.random() < 0.15 else []
        if first == "P31=Q5":
            for job in rng.sample(range(3), rng.randrange(3)):
                terms += [f"P106=Q{20 + job}", f"P{2000 + job}"][: rng.choice([1, 2, 2, 2])]
        items += [item(" ".join(terms))] * rng.choice([1, 1, 1, 2])
    return items[:size]


def write_table(path, items):
    """`items` is a list, numbered from 1, or a dict by number."""
    numbered = items.items() if isinstance(items, dict) else enumerate(items, 1)
    rows = [
        f"Q{n}\t{term.partition('=')[0]}\t{term.partition('=')[2]}\n"
        for n, terms in numbered
        for term in sorted(terms)
    ]
    path.write_text("item\tproperty\tvalue\n" + "".join(rows), "utf-8")
    return path


def store_of(folder, items, name="store", **options):
    build_store([write_table(folder / f"{name}.tsv", items)], folder / f"{name}.db", **options)
    return open_store(folder / f"{name}.db")
