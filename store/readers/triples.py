"""N-Triples and N-Quads, a line at a time. Terms are kept as written, so an invalid IRI stops nothing."""

import re
from typing import NamedTuple

from propsuggest.store.sources.broken import BrokenLine, excerpt

_TRIPLE = re.compile(
    r"\s*(<[^>]*>|_:[^\s<]+)\s*(<[^>]*>)\s*"
    r'("(?:[^"\\]++|\\.)*+"(?:@[\w-]+|\^\^<[^>]*>)?|<(?:[^>]|>(?![\s,;<]))*?>|_:\S*[^\s.]'
    # QLever writes numbers and truth values bare, and N-Quads end with a graph.
    r"|[-+]?[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?|true|false)(?:\s*<[^>]*>|\s+_:\S*[^\s.])?\s*\.\s*(?:#.*)?\s*"
)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|U(00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})|([tbnrf\"'\\]))")
_CONTROLS = {"t": "\t", "b": "\b", "n": "\n", "r": "\r", "f": "\f"}


class Triple(NamedTuple):
    """Three terms as written: `<iri>`, `_:blank` or `"literal"@en`."""

    subject: str
    predicate: str
    object: str


def parse_triple(line: str) -> Triple | None:
    match = _TRIPLE.fullmatch(line)
    return Triple(*match.groups()) if match else None


def is_blank(line: str) -> bool:
    """Whether the line is empty or a comment."""
    return line.lstrip()[:1] in ("", "#")


def not_a_triple(number: int, line: str) -> BrokenLine:
    return BrokenLine(number, f"{excerpt(line)} is not a triple")


def text_of(term: str) -> str:
    """An IRI without its brackets, or a literal without its quotes, language and type; unescaped."""
    if term.startswith("<"):
        return unescape(term[1:-1])
    return unescape(term[1 : term.rfind('"')]) if term.startswith('"') else term


def unescape(text: str) -> str:
    if "\\" not in text:
        return text
    text = _ESCAPE.sub(lambda m: _CONTROLS.get(m[3], m[3]) or chr(int(m[1] or m[2], 16)), text)
    # Some writers spell a character beyond U+FFFF as two surrogates.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
