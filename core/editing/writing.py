"""Statements that a user has completed, with values as QuickStatements spells them."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime
from typing import Annotated

import msgspec

from propsuggest.core.errors import UsageError
from propsuggest.core.terms import ID_NUMBER, MAX_PROPERTY, Term, make_term, parse_id
from propsuggest.core.text import printable

ITEM, QUANTITY = "wikibase-item", "quantity"
_NUMBER = r"[-+]?[0-9]+(?:\.[0-9]+)?"
_DATE = re.compile(r"([-+]?)([0-9]{1,4})(?:-([0-9]{1,2})(?:-([0-9]{1,2}))?)?")
_TIME = re.compile(r"[-+][0-9]{4,16}-[0-9]{2}-[0-9]{2}T[0-9:]{8}Z/[0-9]{1,2}(?:/J)?")
_LONGEST_TEXT = 1500
"""Wikidata's limit."""


class Snak(msgspec.Struct, frozen=True):
    property: Annotated[int, msgspec.Meta(gt=0, le=MAX_PROPERTY)]
    value: str = ""
    """Empty if the user gave none. Nothing is ever guessed in its place."""


class Written(msgspec.Struct, frozen=True):
    subject: int
    """The item's number. Each item that has none yet has a negative number of its own."""
    main: Snak
    qualifiers: tuple[Snak, ...] = ()
    reference: tuple[Snak, ...] = ()
    typed: bool = False
    """It was typed as a term of a new item, and not completed."""

    @property
    def term(self) -> Term:
        return make_term(self.main.property, parse_id(self.main.value, "Q") or 0)


def how_to_type(datatype: str) -> str:
    return _DATATYPES.get(datatype, _UNKNOWN)[1]


def spelled(text: str, datatype: str, unit: int = 0) -> str:
    """What was typed, as a value of this datatype."""
    text = printable(text).strip()
    if text.lower().replace(" ", "") in ("somevalue", "novalue"):
        return text.lower().replace(" ", "")
    spell, advice = _DATATYPES.get(datatype, _UNKNOWN)
    # QuickStatements has no way to escape its separator of commands.
    if "||" in text or len(text) > _LONGEST_TEXT:
        raise UsageError(
            f"A value cannot hold || or be over {_LONGEST_TEXT:,} characters. Enter it on the wiki."
        )
    if not (value := spell(text)):
        raise UsageError(f"{text!r} is not a value of this property. Type {advice}.")
    return f"{value}U{unit}" if unit and datatype == QUANTITY else value


def _time(text: str) -> str | None:
    text = datetime.now(UTC).date().isoformat() if text.lower() == "today" else text
    if not (match := _DATE.fullmatch(text)):
        return text if _TIME.fullmatch(text) else None
    year, month, day = (int(part or 0) for part in match.groups()[1:])
    try:
        date(year, month if match[3] else 1, day if match[4] else 1)
    except ValueError:
        return None
    return f"{match[1] or '+'}{year:04}-{month:02}-{day:02}T00:00:00Z/{9 + bool(month) + bool(day)}"


def _quantity(text: str) -> str | None:
    match = re.fullmatch(rf"({_NUMBER})(?: *(?:~|±|\+-) *([0-9]+(?:\.[0-9]+)?))?", text)
    return "~".join(filter(None, match.groups())) if match else None


def _coordinate(text: str) -> str | None:
    """A bare comma between whole numbers may be a decimal point."""
    match = re.fullmatch(rf"@?({_NUMBER})(?: */ *|,? +|,(?=[-+]?[0-9]+\.))({_NUMBER})", text)
    return (
        f"@{match[1]}/{match[2]}"
        if match and abs(float(match[1])) <= 90 and abs(float(match[2])) <= 360
        else None
    )


def _string(text: str) -> str | None:
    """Quotes are optional."""
    inner = text[1:-1].strip() if re.fullmatch('"[^"]*"', text) else text
    return f'"{inner}"' if inner else None


def _monolingual(text: str) -> str | None:
    match = re.fullmatch(r"([a-z]{2,3}(?:-[a-z]+)*): *(.+)", text)
    return f"{match[1]}:{quoted}" if match and (quoted := _string(match[2])) else None


def _url(text: str) -> str | None:
    return _string(text) if re.fullmatch(r'"?(?:[a-z]+://|mailto:)\S+', text) else None


def _entity(pattern: str) -> Callable[[str], str | None]:
    return lambda text: text.upper() if re.fullmatch(pattern, text.upper()) else None


def _any(text: str) -> str | None:
    """With no datatype to go by, 1990 could be a year, an amount or an identifier."""
    if text.startswith('"'):
        return _string(text) if text.endswith('"') and len(text) > 1 else None
    if text.startswith("@"):
        return _coordinate(text)
    return _entity(f"[QPL]{ID_NUMBER}")(text) or (text if _TIME.fullmatch(text) else None)


_UNKNOWN = (
    _any,
    'an id, "text in quotes", @52.5/13.4 or +2001-01-15T00:00:00Z/11, as its datatype is not known',
)
_TEXTS = "string", "external-id", "commonsMedia", "math", "musical-notation", "geo-shape", "tabular-data"
_DATATYPES: dict[str, tuple[Callable[[str], str | None], str]] = {
    ITEM: (_entity(f"Q{ID_NUMBER}"), "a name or an id"),
    "wikibase-property": (_entity(f"P{ID_NUMBER}"), "a property's id, such as P31"),
    "wikibase-lexeme": (_entity(f"L{ID_NUMBER}"), "a lexeme's id, such as L1"),
    "wikibase-form": (_entity(f"L{ID_NUMBER}-F{ID_NUMBER}"), "a form's id, such as L1-F1"),
    "wikibase-sense": (_entity(f"L{ID_NUMBER}-S{ID_NUMBER}"), "a sense's id, such as L1-S1"),
    "time": (_time, "a date: 1990, 1990-01, 1990-01-31 or today"),
    QUANTITY: (_quantity, "an amount: 1200, 12.5 or 12.5~0.1"),
    "globe-coordinate": (_coordinate, "latitude and longitude: 52.5, 13.4"),
    "monolingualtext": (_monolingual, "a language's code and the text: en:Some text"),
    "url": (_url, "an address: https://example.org"),
    **dict.fromkeys(_TEXTS, (_string, "the text")),
}
NOT_ITEMS = frozenset(_DATATYPES) - {ITEM}
"""A table of labels may call a datatype anything, so only these are known to hold no items."""
