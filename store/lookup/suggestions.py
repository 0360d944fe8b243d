"""Suggestions with their labels, as Python callers get them."""

from __future__ import annotations

from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from propsuggest.core.errors import UsageError
from propsuggest.core.notebooks import Tabular, html_table
from propsuggest.core.text import printable, some_of

if TYPE_CHECKING:
    import pyarrow as pa

_IN_TEXT = 7
_IN_HTML = 50


class Suggestion(NamedTuple):
    property: str
    label: str
    score: float
    rules: int | None = None
    """How many rules fired, for the context rankers."""
    identifier: bool = False
    possibly_deleted: bool = False

    def record(self) -> dict[str, object]:
        """As the commands print it."""
        record: dict[str, object] = {"property": self.property, "label": self.label, "score": self.score}
        if self.rules is not None:
            record["rules"] = self.rules
        return record | ({"possibly_deleted": True} if self.possibly_deleted else {})


class NotAskedError(UsageError, KeyError):
    """A KeyError too, since that is what callers expect of a dict."""

    __str__ = UsageError.__str__


class Suggestions(dict[str, list[Suggestion]], Tabular):
    """Each ranker's list, best first."""

    def __missing__(self, ranker: str) -> list[Suggestion]:
        raise NotAskedError(f"These suggestions are not by {ranker!r}. Choose from: {', '.join(self)}.")

    def __repr__(self) -> str:
        lists = (
            f"{name}: {some_of([*map(_text, listed)], _IN_TEXT) or 'none'}" for name, listed in self.items()
        )
        return f"<Suggestions {'; '.join(lists)}>"

    def _repr_html_(self) -> str:
        places = list(zip_longest(*([*map(_text, listed)] for listed in self.values()), fillvalue=""))
        caption = f"The first {_IN_HTML} of {len(places):,}" if len(places) > _IN_HTML else "Suggestions"
        rows = ([str(rank), *cells] for rank, cells in enumerate(places[:_IN_HTML], 1))
        return html_table(caption, ["rank", *self], rows)

    def to_arrow(self) -> pa.Table:
        """A row for each ranker and suggestion."""
        import pyarrow as pa

        names = "ranker", "rank", *Suggestion._fields
        text, whole, truth = pa.string(), pa.int64(), pa.bool_()
        schema = pa.schema(
            zip(names, (text, whole, text, text, pa.float64(), whole, truth, truth), strict=True)
        )
        rows = [(name, rank, *each) for name, listed in self.items() for rank, each in enumerate(listed, 1)]
        return pa.Table.from_pylist([dict(zip(names, row, strict=True)) for row in rows], schema)


def _text(suggestion: Suggestion) -> str:
    named = dict.fromkeys((suggestion.property, printable(suggestion.label)))
    return f"{' '.join(named)} ({suggestion.score:.3f})"
