"""An item's year of birth. No ranker sees it, but it tells who may be living."""

import re

from propsuggest.core.terms import Item, Term

DATE_OF_BIRTH = 569

_YEAR_FIRST = re.compile(r"([-+]?[0-9]{1,4})(?:-[0-9]{1,2}){0,2}(?:T[0-9:]+Z?)?(?:/[0-9]{1,2}(?:/J)?)?")
_YEAR_LAST = re.compile(r"(?:\w{1,12}[ ./,-]{1,2}){1,2}([0-9]{4})")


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


def year_in(date: str) -> int | None:
    """Of 1990, 1990-01-31, Wikibase's +1990-01-31T00:00:00Z/11, 31.1.1990 or 31 January 1990."""
    match = _YEAR_FIRST.fullmatch(date.strip()) or _YEAR_LAST.fullmatch(date.strip())
    return int(match[1]) if match else None
