"""The ids in a source's cells, one at a time and by the column."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from propsuggest.core.arrays import Array, Ints
from propsuggest.core.terms import ID_IN_DATA, ID_NUMBER, MAX_ITEM, MAX_PROPERTY
from propsuggest.store.readers.tables.columns import as_bools, lengths

_ONE = re.compile(ID_IN_DATA, re.ASCII)
_IS_LETTER = np.isin(np.arange(256), list(b"PQLM"))

ENTITY_IRI = re.compile(rb"(<\S*[/#:])(?<!Special:EntityData/)([PQ])(%b)>" % ID_NUMBER.encode())
"""A base, a letter and a number. In RDF any base will do, since the predicates tell what is an entity."""


def split_id(text: str) -> tuple[str, int]:
    """What stands before the id, and an item's number or minus a property's: 0 for anything else."""
    match = _ONE.match(text) if len(text) < 1000 else None
    if match is None:
        return "", 0
    letter, number = match["id"][0].upper(), int(match["id"][1:])
    return match["namespace"], number if letter == "Q" else -number * (
        letter == "P" and number <= MAX_PROPERTY
    )


def entity_of(text: str) -> int:
    return split_id(text)[1]


def on_wikidata(entity: str) -> bool | None:
    """Whether this entity's URL is one of Wikidata's. None if it is no URL."""
    host = re.match(r"\s*<?https?://([^/]*)", entity.lower())
    return host[1] in ("wikidata.org", "www.wikidata.org", "m.wikidata.org") if host else None


class Ids(NamedTuple):
    letters: Array
    """Upper-case bytes; 0 where the text is no id."""
    numbers: Ints

    def of(self, letter: str) -> Ints:
        """The numbers of the ids with this letter, and 0 for all else."""
        most = MAX_PROPERTY if letter == "P" else MAX_ITEM
        return np.where((self.letters == ord(letter)) & (self.numbers <= most), self.numbers, 0)

    @property
    def entities(self) -> Ints:
        return self.of("Q") - self.of("P")


def parse_ids(texts: pa.Array) -> Ids:
    texts = texts.view(pa.string())
    ids = _bare_ids(texts)
    rest = np.flatnonzero((ids.letters == 0) & (lengths(texts) > 0))
    if len(rest):
        # Values repeat, and capturing is the slow part of a regular expression.
        coded = texts.take(rest).dictionary_encode()
        found = _bare_ids(pc.struct_field(pc.extract_regex(coded.dictionary, ID_IN_DATA), "id").fill_null(""))
        ids.letters[rest], ids.numbers[rest] = (column[coded.indices.to_numpy()] for column in found)
    return ids


def _bare_ids(texts: pa.Array) -> Ids:
    ids = Ids(np.zeros(len(texts), np.uint8), np.zeros(len(texts), np.int64))
    size = lengths(texts)
    rows = np.flatnonzero((size > 1) & (size <= 11))
    if len(rows):
        _, offsets, data = texts.buffers()
        starts = np.frombuffer(offsets, np.int32)[texts.offset + rows]
        letters = np.frombuffer(data, np.uint8)[starts] & 0xDF
        digits = pc.binary_replace_slice(texts if len(rows) == len(texts) else texts.take(rows), 0, 1, "")
        valid = as_bools(pc.ascii_is_decimal(digits)) & _IS_LETTER[letters]
        valid &= np.frombuffer(data, np.uint8)[starts + 1] != ord("0")
        ids.letters[rows[valid]] = letters[valid]
        ids.numbers[rows[valid]] = (
            (digits if valid.all() else digits.filter(valid)).cast(pa.int64()).to_numpy()
        )
    return ids
