"""How results show in a notebook, and leave for pandas and Polars."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING

from propsuggest.core.text import printable

if TYPE_CHECKING:
    import pyarrow as pa


class Tabular(ABC):
    @abstractmethod
    def to_arrow(self) -> pa.Table: ...

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Arrow's PyCapsule interface, by which other libraries take a table."""
        return self.to_arrow().__arrow_c_stream__(requested_schema)


def html_table(caption: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(printable(cell))}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row("td", cells) for cells in rows)
    # Without these classes, MathJax takes the text between two dollar signs for a formula.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(printable(caption))}</caption>'
        f"<thead>{row('th', columns)}</thead><tbody>{body}</tbody></table>"
    )
