"""One ranked list, and how it is drawn in the space that it gets."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from textual.content import Content

from propsuggest.tui.text import MUTED, bar, fitted, plain, spread

_BORDER = "$foreground 28%"
_ROOMY = 44
ONE_LINE_WIDTH = _ROOMY + 2
"""In a column this wide, one line holds all of a row."""


@dataclass(frozen=True)
class Row:
    key: Hashable
    """Rows with equal keys light up together."""
    label: str
    id: str = ""
    share: float | None = None
    """The length of the bar, from 0 to 1."""
    figure: str = ""
    mark: str = ""
    """One character before the label."""
    style: str = ""
    """Of the mark and the label."""
    tag: str = ""
    """Stays visible after a label that is cut short."""


@dataclass(frozen=True)
class Column:
    title: str
    rows: Sequence[Row] = ()
    ranks: Mapping[Any, int] | None = None
    """Where keys stand in the whole ranking, of which the rows are the top."""
    footer: str | None = None
    """By default, the rank of the highlighted key."""
    message: str = ""
    """Shown when there are no rows."""
    progress: float | None = None
    unit: str = ""
    """What the figures count."""

    def rank(self, key: Hashable) -> int | None:
        if self.ranks is not None:
            return self.ranks.get(key)
        return next((n for n, row in enumerate(self.rows, 1) if row.key == key), None)


@dataclass(frozen=True)
class Frame:
    """The space and the state in which a column is drawn."""

    width: int
    height: int
    row_height: int
    first_row: int
    key: Hashable
    current: bool
    before: str = ""
    after: str = ""


def draw(column: Column, frame: Frame) -> list[Content]:
    """The column's lines, border and all. The current one has a heavy border."""
    style = "$primary" if frame.current else _BORDER
    corners, level, upright = ("┏┓┗┛", "━", "┃") if frame.current else ("╭╮╰╯", "─", "│")
    inner, side = frame.width - 2, Content.styled(upright, style)

    def edge(ends: str, left: Content, right: Content) -> Content:
        left = left.truncate(max(1, inner - right.cell_length - 1), ellipsis=True)
        fill = level * (inner - 1 - left.cell_length - right.cell_length)
        return Content.assemble((ends[0] + level, style), left, (fill, style), right, (ends[1], style))

    body = [] if column.rows else [side + line + side for line in _message(column, inner, frame.height - 2)]
    for rank, row in list(enumerate(column.rows, 1))[frame.first_row : frame.first_row + frame.height]:
        lit = row.key == frame.key
        pointer = Content.styled("▶" if frame.current else "▷", "$primary") if lit else side
        tint = "on $primary 32%" if frame.current else "on $primary 14%"
        texts = _row(row, rank, inner, frame.row_height)
        for number, text in enumerate(texts):
            body.append((side if number else pointer) + (text.stylize_before(tint) if lit else text) + side)
        body += [side + Content.blank(inner) + side] * (frame.row_height - len(texts))
    body += [side + Content.blank(inner) + side] * frame.height
    title = plain(f" {column.title} ", "bold $primary" if frame.current else "bold")
    unit = plain(column.unit and f" {column.unit} ", MUTED)
    more = Content.styled(frame.before + frame.after, "bold $accent")
    footer = _footer(column, frame.key)
    return [
        edge(corners[:2], title, unit if title.cell_length + unit.cell_length < inner else Content()),
        *body[: frame.height - 2],
        edge(corners[2:], plain(footer and f" {footer} ", "" if frame.current else MUTED), more),
    ]


def _footer(column: Column, key: Hashable) -> str:
    if column.footer is not None or key is None or not column.rows:
        return column.footer or ""
    rank = column.rank(key)
    return f"rank {rank}" if rank else "not ranked"


def _row(row: Row, rank: int, width: int, height: int) -> list[Content]:
    number = Content.styled(f"{rank:>2}" if height > 1 or width >= _ROOMY else "", MUTED)
    start = number + plain(row.mark or " ", row.style)
    if number:
        start = Content.assemble(number, " ", plain(f"{row.mark} " if row.mark else "", row.style))

    def named(room: int) -> Content:
        tag = plain(row.tag and f" {row.tag}", "$secondary")
        label = plain(row.label, row.style).truncate(
            room - start.cell_length - tag.cell_length, ellipsis=True
        )
        return fitted(start + label + tag, room)

    def scored(cells: int) -> Content:
        return Content.blank(cells) if row.share is None else bar(row.share, cells)

    figure = plain(f"{row.figure:>6} " if row.figure else " ", MUTED)
    if height > 1:
        name = plain(f"   {row.id:<7}" if row.id else "   ", MUTED)
        cells = max(2, min(24, width - name.cell_length - figure.cell_length))
        return [named(width), spread(name + scored(cells), figure, width)]
    end = plain(f" {row.id}" if row.id and (width >= _ROOMY or not row.figure) else "", MUTED)
    if row.share is not None and width >= _ROOMY:
        end += Content(" ") + scored(6 if width < 60 else 12) + figure
    elif row.share is not None:
        end += Content(" ") + scored(1 if width < 28 else 3) + plain(row.figure and f"{row.figure:>5}", MUTED)
    return [named(width - end.cell_length) + end]


def _message(column: Column, width: int, height: int) -> list[Content]:
    texts = [line.rstrip() for line in plain(column.message, MUTED).wrap(width - 2)]
    if column.progress is not None:
        texts += [bar(column.progress, width - 4), plain(f"{column.progress:.0%}", MUTED)]
    above = [Content()] * max(0, (height - len(texts)) // 2)
    return [fitted(text.pad_left((width - text.cell_length) // 2), width) for text in above + texts]
