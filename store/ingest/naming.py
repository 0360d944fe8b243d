"""Labels, and the terms that a user can type."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

import numpy as np

from propsuggest import sample_data
from propsuggest.core.arrays import Ints
from propsuggest.core.terms import MAX_PROPERTY, PROPERTY_BITS
from propsuggest.store.ingest.aliases import EnglishNames, Named, Texts
from propsuggest.store.ingest.counting import Counts
from propsuggest.store.ingest.engine import BATCH_ROWS, Engine
from propsuggest.store.ingest.sampling import Sampled
from propsuggest.store.ingest.staging import GIVEN
from propsuggest.store.ingest.writer import Writer
from propsuggest.store.readers.labels import read_labels
from propsuggest.store.readers.parsed import Wanted


@cache
def bundled_labels() -> Mapping[str, Texts]:
    return read_labels(sample_data.PROPERTY_LABELS) | read_labels(sample_data.ITEM_LABELS)


def write_names(
    engine: Engine, writer: Writer, counts: Counts, sampled: Sampled, wanted: Wanted, wikidata: bool
) -> None:
    beneath = dict(bundled_labels()) if wikidata else {}
    used = counts.terms[counts.terms <= MAX_PROPERTY]
    # A rule table is often years old, and says nothing of which properties are still there.
    doubtful = {f"P{n}" for n in used} - beneath.keys() if wikidata and counts.sizes is None else set()
    beneath |= {name: [None] * 4 for name in doubtful}

    bundled_items = np.array([int(name[1:]) for name in beneath if name[0] == "Q"], np.int64)
    valued = np.concatenate([counts.terms[len(used) :], sampled.values])
    engine.append("wanted", entity=np.concatenate([valued >> PROPERTY_BITS, bundled_items]))
    english = EnglishNames(_merged(engine, beneath, wanted), valued) if wanted.language != "en" else None
    merged = (
        (entity.id, english.texts(entity) if english else entity.texts)
        for entity in _merged(engine, beneath, wanted)
    )
    labelled = []
    while batch := list(islice(merged, BATCH_ROWS)):
        rows = [(name, *texts, name in doubtful) for name, texts in batch]
        writer.insert("labels", list(zip(*rows, strict=True)))
        labelled += [int(name[1:]) for name, texts in batch if texts[0] and name[0] == "P"]
    unused = np.setdiff1d(np.array(labelled, np.int64), used)
    _write_terms(writer, counts, sampled, unused[unused <= MAX_PROPERTY])


def _merged(engine: Engine, bundled: dict[str, Texts], wanted: Wanted) -> Iterator[Named]:
    beneath = dict(bundled)
    english = [wanted.languages.index(language) for language in Wanted().languages]
    rows = (
        row
        for batch in engine.batches("labels.sql", given=GIVEN)
        for row in zip(*(column.to_pylist() for column in batch.columns), strict=True)
    )
    for entity, group in groupby(rows, itemgetter(0)):
        name = f"Q{entity}" if entity > 0 else f"P{-entity}"
        found, last = list(group), beneath.pop(name, [None] * 4)
        texts = in_english = _preferred(found, last)
        if wanted.language != "en":
            in_english = _preferred([row for rank in english for row in found if row[1] == rank], last)
        yield Named(name, texts, in_english)
    yield from (Named(name, texts, texts) for name, texts in beneath.items())


def _preferred(rows: list[tuple[Any, ...]], bundled: Texts) -> Texts:
    """Each field from the first row that has it, and from the bundled table last."""
    texts = [
        next(filter(None, field), None) for field in zip(*(row[3:] for row in rows), bundled, strict=True)
    ]
    if len(rows) > 1:
        texts[2] = _aliases(rows) or texts[2]
    if texts[3] == "string":
        # Identifiers were strings until 2016.
        texts[3] = bundled[3] or texts[3]
    return texts


def _aliases(rows: list[tuple[Any, ...]]) -> str:
    """Triples give one alias a row, so all rows of the best language and source count."""
    rows = [row for row in rows if row[5]]
    best = [row[5] for row in reversed(rows) if row[1:3] == rows[0][1:3]]
    return "|".join(dict.fromkeys("|".join(best).split("|")))


def _write_terms(writer: Writer, counts: Counts, sampled: Sampled, unused: Ints) -> None:
    other = ~np.isin(sampled.values, counts.terms, assume_unique=True, kind="sort")
    scale = sum((counts.sizes or {}).values()) / max(len(sampled.ids), 1)
    terms = np.concatenate([counts.terms, sampled.values[other], unused])
    scaled = np.rint(sampled.counts[other] * scale).astype(np.int64)
    items = np.concatenate([counts.supports, scaled, np.zeros_like(unused)])
    order = np.lexsort((terms, -items))
    terms = terms[order]
    writer.insert_numbers(
        "terms", np.arange(1, len(terms) + 1), terms & MAX_PROPERTY, terms >> PROPERTY_BITS, items[order]
    )
