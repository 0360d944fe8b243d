"""Small made-up catalogues and ratings, as arrays and as files."""

import numpy as np

from propsuggest.core.challenge.catalogue import Catalogue, LinkedData
from propsuggest.core.challenge.feedback import Feedback, Pairs
from propsuggest.core.challenge.scorers.base import TrainingData

PREDICATES = {
    "a": "http://dbpedia.org/ontology/author",
    "s": "http://purl.org/dc/terms/subject",
    "g": "http://dbpedia.org/ontology/literaryGenre",
    "x": "http://dbpedia.org/ontology/abstract",
}


def catalogue(*books, links=()):
    """A book is its values, such as "a1 s1 s2": the first letter gives the predicate. Book n is node n."""
    nodes, predicates = {f"book{n}": n for n in range(len(books))}, {}
    triples = [(f"book{n}", PREDICATES[v[0]], v) for n, book in enumerate(books) for v in book.split()]
    rows = [
        (
            nodes.setdefault(s, len(nodes)),
            predicates.setdefault(p, len(predicates)),
            nodes.setdefault(o, len(nodes)),
        )
        for s, p, o in [*triples, *links]
    ]
    graph = LinkedData(list(nodes), list(predicates), *np.array(rows, int).reshape(-1, 3).T)
    ids = [str(n) for n in range(len(books))]
    return Catalogue(ids, ids, np.arange(len(books)), graph)


def feedback(items, *users):
    """A user is {item: rating}."""
    rows = np.array([(u, i, v) for u, rated in enumerate(users) for i, v in rated.items()], float).reshape(
        -1, 3
    )
    return Feedback.of(rows[:, 0].astype(int), rows[:, 1].astype(int), rows[:, 2], len(users), items)


def fitted(part, books, *users):
    """Fit a scorer or a diversifier, and return the training data."""
    train = feedback(len(books), *users)
    part.fit(TrainingData(train, books))
    return train


def pairs(*listed):
    return Pairs(*np.array(listed).T)


def table(path, rows, header=""):
    lines = [header.split(), *rows] if header else rows
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in lines), "utf-8")
    return path


def library_files(folder, *books):
    """The options for a mapping and features, with books written as for `catalogue` and numbered from 1."""
    uris = {n: f"http://example.org/resource/Book_{n}" for n in range(1, len(books) + 1)}
    mapping = table(
        folder / "mapping.tsv", [(n, f"Book {n}", uri) for n, uri in uris.items()], "item name uri"
    )
    triples = [
        (uris[n], PREDICATES[v[0]], f"http://example.org/{v}") for n in uris for v in books[n - 1].split()
    ]
    features = table(folder / "features.tsv", triples, "subject predicate object")
    return "--mapping", mapping, "--features", features
