"""Property sets: one item a line, as terms with no id."""

import re
from functools import lru_cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from propsuggest.core.terms import parse_term
from propsuggest.store.readers.formats import Head, InputFormat
from propsuggest.store.readers.ids import entity_of
from propsuggest.store.readers.parsed import Parsed, Wanted, item_table
from propsuggest.store.readers.tables.table import HEADER_WITHIN, is_remark
from propsuggest.store.sources.broken import BrokenLine, excerpt

_TO_SPACES = bytes.maketrans(b",;|\"'[]", b"       ")
_BROKEN = -1


def recognise(head: Head) -> InputFormat | None:
    for titles, line in enumerate([] if head.as_labels else head.lines[:HEADER_WITHIN]):
        terms = [_term(word) > 0 for word in _spaced(line.encode()).split()]
        if any(terms) and (terms[0] or 2 * sum(terms) > len(terms)) and not is_remark(line):
            if not terms[0] and _has_ids(head.lines[titles + 1 :]):
                return None
            return InputFormat("property sets", partial(parse_sets, wanted=head.wanted), lines_before=titles)
    return None


def _has_ids(lines: list[str]) -> bool:
    """Whether the lines start with an item, as a table's do and those of property sets never."""
    firsts = [words[0].decode() for line in lines if (words := _spaced(line.encode()).split())]
    return 2 * sum(entity_of(word) > 0 for word in firsts) > len(firsts)


def parse_sets(block: bytes, wanted: Wanted) -> Parsed:
    """The items are numbered from 1 within the block."""
    lines = _spaced(block).splitlines()
    parsed = Parsed(lines=len(lines))
    if b"#" in block or b"`" in block:
        lines = [
            b"" if line[:1] in b"#`" and is_remark(line.decode("utf-8", "replace")) else line
            for line in lines
        ]
    words = pc.ascii_split_whitespace(pa.array(lines, pa.binary()).view(pa.string()))
    coded = words.flatten().view(pa.binary()).dictionary_encode()
    known = np.array([_term(word) for word in coded.dictionary.to_pylist()], np.int64)
    terms, line_of = known[coded.indices.to_numpy()], pc.list_parent_indices(words).to_numpy()

    good = np.zeros(len(lines), dtype=bool)
    good[line_of[terms > 0]] = True
    if len(broken := np.flatnonzero(terms == _BROKEN)):
        word = coded[broken[0]].as_py().decode("utf-8", "replace")
        reason = f"{excerpt(word)} is not a term such as P569 or P31=Q5"
        parsed.add_broken(BrokenLine(int(line_of[broken[0]]) + 1, reason), len(np.unique(line_of[broken])))
        good[line_of[broken]] = False
    keep = good[line_of] & (terms > 0)
    owners = (np.cumsum(good) - 1)[line_of[keep]]
    ids = np.arange(1, good.sum() + 1)
    parsed.tables["items"] = item_table(ids, owners, terms[keep], wanted.classifiers, whole=True)
    return parsed


def _spaced(text: bytes) -> bytes:
    text = text.translate(_TO_SPACES).replace("\N{NO-BREAK SPACE}".encode(), b" ")
    return re.sub(rb"(?<! ) *+= *", b"=", text) if b" =" in text or b"= " in text else text


@lru_cache(maxsize=1 << 18)
def _term(word: bytes) -> int:
    return (parse_term(word.decode("utf-8-sig", "replace")) or _BROKEN) if word else 0
