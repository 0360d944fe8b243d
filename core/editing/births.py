"""An item's year of birth. No ranker sees it, but it tells who may be living."""

import re

from propsuggest.core.terms import Item, Term

DATE_OF_BIRTH = 569

DATE = (
    r"""^\s*["'^+]*(?:(?P<first>-0{0,12}[0-9]{1,4}|0{0,12}[0-9]{3,4})"""
    r"|(?:(?:[0-9]{1,2}[^0-9./, -]{0,2}|[^0-9./, -]{1,20})[./, -]+){1,2}(?P<last>[0-9]{4}))"
    r"""(?:$|[-/.T"]| +(?:$|[^ Bb]))"""
)
"""The year comes first, or after day and month in either order. Python and Arrow read it alike.

A year of two digits is ambiguous, and gives none. Nor does one with BC after it.
"""


class _Dated(tuple[Term, ...]):
    """To all else it is the plain tuple, so an item's `terms` keep their year wherever they are passed."""

    born: int


def dated(item: Item, born: int | None) -> Item:
    if born is None or DATE_OF_BIRTH not in item:
        return item
    with_year = _Dated(item)
    with_year.born = born
    return with_year


def birth_year(item: object) -> int | None:
    return item.born if isinstance(item, _Dated) else None


def year_of(date: str) -> int | None:
    """Of 1990, 1990-01-31, Wikibase's +1990-01-31T00:00:00Z/11, 31.1.1990 or 31 January 1990."""
    match = re.match(DATE, date)
    return int(match["first"] or match["last"]) if match else None


def year_in(typed: str) -> int | None:
    """A number that is typed alone is the year, however short."""
    return year_of(typed.strip().removeprefix("+").zfill(4)) if re.search("[0-9]", typed) else None
