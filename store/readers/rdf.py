"""Turtle, TriG, RDF/XML and JSON-LD. They become N-Triples, and a position in one is a number of triples."""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from propsuggest.core.errors import InputError
from propsuggest.store.readers.formats import Head, InputFormat
from propsuggest.store.readers.truthy import parse_truthy
from propsuggest.store.sources import blocks
from propsuggest.store.sources.blocks import Block, result_blocks, whole_block
from propsuggest.store.sources.streams import CutOffError, Stream

_STARTS = {
    # TriG is Turtle with graphs. With no prefixes, it shows by a statement that goes on in the next line.
    "TRIG": rb"(?i)\s*+(?:#.*+\s*+)*+(?:@?(?:prefix\s+[\w.-]*:\s*|base\s+)<"
    rb"|<\S+>(?:\s*\{|\s+(?:a|<\S+>) .*[;,] *\r?\n\s*(?:[<\"]|a )))",
    # With no DOCTYPE, whose entities could grow without limit.
    "RDF_XML": rb"\s*+(?:<\?xml[^>]*>\s*+)?(?:<!--[^>]*>\s*+)*+<rdf:RDF\b",
    "JSON_LD": rb'[\s\[]*+\{\s*"@(?:context|graph|id)"',
}
_JSON_LD_GROWTH = 4
"""Its parser holds the whole document, in a form this many times dearer than an entity's."""


def recognise(head: Head) -> InputFormat | None:
    syntax = next((name for name, start in _STARTS.items() if re.match(start, head.data)), None)
    if syntax is None:
        return None
    cut = partial(triple_blocks, syntax=syntax, longest=head.longest // _JSON_LD_GROWTH)
    return InputFormat("items", partial(parse_truthy, wanted=head.wanted), cut, by_line=False)


def triple_blocks(stream: Stream, start: int, syntax: str, longest: int) -> Iterator[Block]:
    import pyoxigraph

    source = _Text(whole_block(stream, 0, longest) if syntax == "JSON_LD" else result_blocks(stream, 0))
    form = getattr(pyoxigraph.RdfFormat, syntax)
    quads = pyoxigraph.parse(io.BufferedReader(source), form, base_iri="file:///", lenient=True)
    lines: list[str] = []
    size, sound, failure = 0, 0, None
    try:
        for quad in islice(quads, start, None):
            lines.append(f"{quad.triple} .\n")
            size += len(lines[-1])
            if source.in_open_line:
                continue
            sound = len(lines)
            if size >= blocks.BLOCK_BYTES:
                start += len(lines)
                yield Block("".join(lines).encode(), start)
                lines, size, sound = [], 0, 0
    except (SyntaxError, MemoryError) as error:
        said = str(getattr(error, "msg", error))[:300]
        name = "Turtle" if syntax == "TRIG" else form.name
        failure = InputError(f"{stream.name} is not valid {name}: {said}. Correct it, or export it again.")
        if re.search("(?i)unexpected end", said) or source.in_open_line:
            del lines[sound:]  # Q515 may have been cut to Q51.
            failure = CutOffError(f"{stream.name} is cut off in the middle of a statement.")
    if lines:
        yield Block("".join(lines).encode(), start + len(lines))
    if failure := source.failure or failure:
        raise failure


class _Text(io.RawIOBase):
    """Blocks as a file. It ends at a failure to read, so that the triples before it are not lost."""

    def __init__(self, pieces: Iterator[Block]) -> None:
        self._pieces = pieces
        self._piece = io.BytesIO()
        self.failure: InputError | None = None
        self.in_open_line = False
        """Whether a last line with no newline is being read, after others."""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            while not (size := self._piece.readinto(buffer)):
                data = next(self._pieces).data.removeprefix(BOM_UTF8)
                self.in_open_line = self._piece.tell() > 0 and not data.endswith(b"\n")
                self._piece = io.BytesIO(data)
        except StopIteration:
            return 0
        except InputError as error:
            self.failure = error
            return 0
        return size
