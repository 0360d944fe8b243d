"""Turns `shelves.toml` into the challenge's four files. The readers and their ratings are synthetic."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from propsuggest.sample_data.books import FOLDER

READERS = 600
SEED = 2014


@dataclass(frozen=True)
class Book:
    title: str
    authors: tuple[str, ...]
    subjects: tuple[str, ...]
    series: str
    genre: str
    fame: float
    quality: float

    @property
    def traits(self) -> tuple[str, ...]:
        return (self.genre, *self.authors, *self.subjects)


def generate() -> dict[str, str]:
    """Each file's name and text."""
    source = tomllib.loads((FOLDER / "shelves.toml").read_text("utf-8"))
    rng = Random(SEED)
    books = list(_books(source["shelves"], rng))
    ratings = [(user, *rated) for user in range(1, READERS + 1) for rated in _reader(books, rng)]
    mapping = [(number, book.title, _uri(book.title)) for number, book in enumerate(books, 1)]
    return {
        "mapping.tsv": _table("item name uri", mapping),
        "features.tsv": _table("subject predicate object", list(_triples(books, source))),
        "train-ratings.tsv": _table("user item rating", ratings),
        "train-binary.tsv": _table("user item rating", [(u, i, int(stars >= 4)) for u, i, stars in ratings]),
    }


def _books(shelves: dict[str, list[str]], rng: Random) -> Iterator[Book]:
    for genre, lines in shelves.items():
        for place, line in enumerate(lines):
            title, authors, subjects, series, *_ = (*line.split(" | "), "")
            people, topics = tuple(authors.split("; ")), tuple(subjects.split(", "))
            yield Book(title, people, topics, series, genre, 1 / (place + 3), _noise(rng, 0.35))


def _reader(books: list[Book], rng: Random) -> Iterator[tuple[int, int]]:
    """A reader has two favourite books, leans to what they have, and follows up the authors they enjoy."""
    taste = {trait: _noise(rng, 0.25) for book in books for trait in book.traits}
    appeal = [book.fame for book in books]
    for favourite in rng.choices(books, appeal, k=2):
        for trait in favourite.traits:
            taste[trait] += 0.3
        for at, book in enumerate(books):
            shared = len(set(book.subjects) & set(favourite.subjects))
            appeal[at] *= (12 if book.genre == favourite.genre else 1) * 3**shared
    generosity = 3.2 + _noise(rng, 0.3)
    for _ in range(8 + int(rng.random() * 20)):
        (chosen,) = rng.choices(range(len(books)), appeal)
        book, appeal[chosen] = books[chosen], 0
        felt = generosity + book.quality + sum(taste[trait] for trait in book.traits) + _noise(rng, 0.4)
        stars = min(5, max(1, round(felt)))
        yield chosen + 1, stars
        for at, other in enumerate(books):
            if stars >= 4 and other.authors == book.authors:
                appeal[at] *= 8 if book.series and other.series == book.series else 3


def _noise(rng: Random, spread: float) -> float:
    """Bell-shaped, from `random()` alone, which is the same in every Python."""
    return 2 * spread * (rng.random() + rng.random() + rng.random() - 1.5)


def _triples(books: list[Book], source: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    latest: dict[str, str] = {}
    for book in books:
        uri = _uri(book.title)
        yield from ((uri, "dbo:author", _uri(author)) for author in book.authors)
        yield uri, "dbo:literaryGenre", _uri(book.genre)
        yield from ((uri, "dct:subject", _uri(f"Category:{subject}")) for subject in book.subjects)
        if book.series:
            yield uri, "dbo:series", _uri(book.series)
            if book.series in latest:
                yield uri, "dbo:previousWork", latest[book.series]
            latest[book.series] = uri
    for wide, subjects in source["broader"].items():
        yield from ((_uri(f"Category:{s}"), "skos:broader", _uri(f"Category:{wide}")) for s in subjects)
    for elder, heirs in source["influenced"].items():
        yield from ((_uri(heir), "dbo:influencedBy", _uri(elder)) for heir in heirs)


def _uri(name: str) -> str:
    return f"http://example.org/resource/{name.replace(' ', '_')}"


def _table(header: str, rows: list[Any]) -> str:
    return "".join("\t".join(map(str, row)) + "\n" for row in [header.split(), *rows])
