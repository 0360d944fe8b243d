"""The terms in what someone pastes: a list of ids or names, or an entity's JSON."""

from typing import NamedTuple

from propsuggest.core.errors import UsageError
from propsuggest.core.terms import Term, parse_term
from propsuggest.core.text import printable
from propsuggest.store.lookup.batch import split_terms
from propsuggest.store.lookup.items import StoredItem
from propsuggest.store.lookup.names import Names

MOST_TERMS = 20_000
_MOST_PROBLEMS = 5


class Pasted(NamedTuple):
    terms: list[Term]
    problems: list[str]
    """Why some names gave no term."""


def is_entity(text: str) -> bool:
    """JSON with an object in it, as against a list of ids that happens to be in brackets."""
    return text.lstrip("\ufeff[ \t\r\n").startswith("{")


def is_list(text: str) -> bool:
    """Several lines, or ids alone. Anything else may be one name with commas in it."""
    cells = _cells(text)
    return len(text.strip().splitlines()) > 1 or (bool(cells) and all(map(parse_term, cells)))


def read_entity(text: str, language: str) -> StoredItem:
    from propsuggest.store.readers.entities import entity_terms

    number, label, terms = entity_terms(text, language)
    if len(terms) > MOST_TERMS:
        raise UsageError(f"An item can have {MOST_TERMS:,} terms here. Paste its properties' ids instead.")
    return StoredItem(number, f"Q{number}", printable(label or f"Q{number}"), terms)


def read_list(text: str, names: Names) -> Pasted:
    cells = _cells(text)
    if len(cells) > MOST_TERMS:
        raise UsageError(
            f"An item can have {MOST_TERMS:,} terms here, and this has {len(cells):,}. Paste fewer."
        )
    terms, problems = [], []
    for cell in cells:
        try:
            terms.append(names.resolve(cell))
        except UsageError as error:
            problems.append(str(error))
        if len(problems) > _MOST_PROBLEMS:
            raise UsageError("\n".join(["This is not a list of terms, so nothing was added.", *problems[:2]]))
    return Pasted(terms, problems)


def _cells(text: str) -> list[str]:
    cells = (cell.strip("'") for line in text.strip().strip("[]").splitlines() for cell in split_terms(line))
    return list(dict.fromkeys(filter(None, cells)))
