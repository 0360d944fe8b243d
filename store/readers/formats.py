"""What a reader is shown of a source, and what it answers if the source is its own."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, Self

from propsuggest.store.readers.parsed import Parse, Wanted
from propsuggest.store.readers.tables.columns import Interpret, parse_table
from propsuggest.store.readers.tables.table import Layout
from propsuggest.store.sources.blocks import Block, result_blocks
from propsuggest.store.sources.streams import Stream

Kind = Literal["items", "property sets", "rules", "labels"]


@dataclass(frozen=True)
class InputFormat:
    kind: Kind
    parse: Parse
    """Sent to other processes, so it must pickle."""
    blocks: Callable[[Stream, int], Iterator[Block]] = result_blocks
    start: int = 0
    """The position of the first data, after a byte-order mark, titles and the header."""
    lines_before: int = 0
    by_line: bool = True
    """Whether positions are bytes, and a broken line can be passed over."""

    @classmethod
    def by_row(cls, kind: Kind, layout: Layout, parse: Parse) -> Self:
        return cls(kind, parse, partial(result_blocks, quoted=layout.quoting), lines_before=layout.skip)

    @classmethod
    def by_column(cls, kind: Kind, layout: Layout, interpret: Interpret) -> Self:
        return cls.by_row(kind, layout, partial(parse_table, layout=layout, interpret=interpret))


@dataclass(frozen=True)
class Head:
    name: str
    data: bytes
    lines: list[str]
    wanted: Wanted
    as_labels: bool
    scratch: Path
    longest: int
    """The most bytes of JSON that the memory allows to decode at once."""
