"""The input of `suggest --batch`: one item a line, as its terms or as a JSON object."""

import re
from collections.abc import Iterator

from propsuggest.core.errors import InputError, UsageError
from propsuggest.core.terms import parse_term
from propsuggest.store.lookup.requests import Request, read_request
from propsuggest.store.sources.streams import Source, read_lines

_CELL = re.compile(r'\s*"((?:[^"]|"")*+)"\s*(?=[\t,;]|$)|([^\t,;]+)')
_TAB_CELL = re.compile(r' *"((?:[^"\t]|"")*+)"\s*(?=\t|$)|([^\t]+)')


def read_batch(source: Source) -> Iterator[tuple[int, Request]]:
    """Each line's number and item, as the line arrives.

    A blank line is an item with no terms, so that line n of the output always answers line n of the input.
    """
    for number, line in enumerate(read_lines(source), 1):
        try:
            asked = read_request(line) if line.lstrip().startswith("{") else Request(split_terms(line))
        except UsageError as error:
            raise InputError(f"{source}, line {number}: {error}") from error
        if asked.statement or asked.given:
            raise InputError(
                f"{source}, line {number} has a statement. Add --target value, unit, qualifier or reference."
            )
        yield number, asked


def split_terms(line: str) -> list[str]:
    """Tabs, commas and semicolons separate terms, and so do spaces between ids.

    A name that holds a comma or a semicolon goes in double quotes, or on a line with tabs.
    """
    cells = (_TAB_CELL if "\t" in line else _CELL).findall(line.rstrip("\n"))
    return [term for quoted, bare in cells for term in _terms(quoted.replace('""', '"') or bare)]


def _terms(cell: str) -> list[str]:
    words = re.findall(r'[^\s,;"]+', "=".join(side.strip() for side in cell.split("=")))
    return words if all(parse_term(word) for word in words) else [cell.strip()]
