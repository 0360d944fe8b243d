"""Lists of items: ids one a line or in a row, or a column of a query's CSV or TSV."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from itertools import chain, islice

from propsuggest.core.errors import InputError
from propsuggest.core.terms import parse_id
from propsuggest.store.sources.broken import excerpt
from propsuggest.store.sources.streams import Stream, not_utf8

MOST_BYTES = 128 << 20
_LOOKED_AT = 50
_ITEM_COLUMNS = ("item", "qid", "wikidata", "entity", "id", "q", "title")
_WIKI_LINK = re.compile(r"[*#\s]*(?:\[\[(?:\w*:)*|\{\{Q\|)Q?([1-9][0-9]{0,9})(?:\|[^]}]*)?[]}]{2}.*")
_NUMBERED = re.compile(r"(?<![\w.#])#?([0-9]+)(?![\w.])")
_SEPARATORS = re.compile(r"[\s,;|\"'\[\]]+")


def looks_like_a_list(head: bytes) -> bool:
    """It names items, and no property as a table of statements would."""
    lines = head.decode("utf-8-sig", "replace").splitlines()[:_LOOKED_AT]
    if any(line.lstrip("[ ").startswith(('{"', "<?", "<!", "@")) or line.strip() == "{" for line in lines):
        return False
    words = [word for line in lines for word in _SEPARATORS.split(line)]
    named = any(map(_item, chain(words, lines)))
    return named and not any(parse_id(word, "P") for line in lines[1:] for word in re.split("[\t,;]", line))


def read_ids(stream: Stream, notes: list[str], numbered: bool = False) -> list[int]:
    """In a store whose items are `numbered`, they are written 42 or #42."""
    data = bytearray()
    while chunk := stream.read():
        data += chunk
        if len(data) > MOST_BYTES:
            raise InputError(f"{stream.name} is a list of more than {MOST_BYTES >> 20} MB. Split it.")
    try:
        text = data.decode("utf-8-sig")
        numbers = list(_numbers(_NUMBERED.sub(r"Q\1", text) if numbered else text, stream.name))
    except UnicodeDecodeError as error:
        raise not_utf8(stream.name) from error
    except csv.Error as error:
        raise InputError(f"{stream.name} is not a valid table: {error}. Save it again as CSV.") from error
    if others := [cell for cell in numbers if isinstance(cell, str)]:
        notes.append(
            f"Rows of {stream.short_name} that name no item were passed over: {len(others):,}, "
            f"the first being {excerpt(others[0])}."
        )
    return [number for number in numbers if isinstance(number, int)]


def _item(cell: str) -> int | None:
    link = _WIKI_LINK.fullmatch(cell)
    return int(link[1]) if link else parse_id(cell.strip().strip("\"'").removeprefix("Item:"), "Q")


def _numbers(text: str, name: str) -> Iterator[int | str]:
    """An item's number, or the text that stands where one should."""
    lines = [line for line in text.splitlines() if line.strip() and (line[0] != "#" or _item(line))]
    words = [word for line in lines for word in _SEPARATORS.split(line) if word]
    if all(map(_item, words)):
        yield from filter(None, map(_item, words))
        return
    separator = max("\t,;", key=lines[0].count)
    table = StringIO("\n".join(lines))
    reader = csv.reader(table, delimiter=separator, quotechar=None if separator == "\t" else '"')
    head = list(islice(reader, _LOOKED_AT))

    def item_in(row: list[str], column: int) -> int | None:
        cell = row[column] if column < len(row) else ""
        # As in "Q42 Douglas Adams".
        return _item(cell) or (_item(cell.split()[0]) if not column and cell.strip() else None)

    filled = [n for n in range(max(map(len, head))) if any(item_in(row, n) for row in head)]
    if not filled:
        raise InputError(f"{name} has no column of items. Give ids such as Q42, one a line.")
    has_header = not any(item_in(head[0], n) for n in filled)
    named = {
        cell.strip().lstrip("?").lower(): n for n, cell in enumerate(head[0]) if has_header and n in filled
    }
    column = next((named[each] for each in _ITEM_COLUMNS if each in named), filled[0])
    for row in chain(head[has_header:], reader):
        if any(row):
            yield item_in(row, column) or separator.join(row)
