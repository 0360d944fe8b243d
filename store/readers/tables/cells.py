"""Ids and numbers as spreadsheets respell them."""

import re
from unicodedata import normalize

import numpy as np

from propsuggest.core.arrays import Floats
from propsuggest.store.sources.broken import BrokenLine, excerpt

MAX_ID = 500

_GAPS = " '’\u00a0\u202f"
_TRUTH = {"true": "1", "yes": "1", "false": "0", "no": "0"}

ID_CELL = re.compile(rf"(?=.*\d)[^\s;|,]+|\d{{1,3}}([,{_GAPS}]\d{{3}})+|\d+,00?")
"""What passes for an id in a table with no header. The digit tells it from a word of a title."""
NUMBER_CELL = re.compile(rf"[-+−]?[.,]?\d[\d.,{_GAPS}]*(e[-+]?\d+)?%?|{'|'.join(_TRUTH)}", re.IGNORECASE)

_ABSENT = re.compile(r"n/?a|nan|-?inf|null|#+|#n/a|#[a-z/0]+[!?]", re.IGNORECASE)
_PLAIN = re.compile(r"[-+]?(\d++\.?\d*+|\.\d+)(e[-+]?\d+)?")


def identifiers(cells: dict[str, int], kind: str, name: str) -> list[str]:
    """The ids of a column's distinct cells, each given with its line.

    `6873`, whether it was saved as `6873.0`, `6,873` or `'6873`. Any other text stays as it is.
    """
    # Only the whole column tells a point that groups thousands from one that is part of an id.
    if all(re.fullmatch(r"\d+[.,]0{3,}", cell) for cell in cells):
        return [_identifier(re.split("[.,]", cell)[0], kind, name, line) for cell, line in cells.items()]
    if all(re.fullmatch(r"\d{1,3}(\.\d{3})*(,00?)?", cell) for cell in cells):
        return [_identifier(cell.replace(".", ""), kind, name, line) for cell, line in cells.items()]
    return [_identifier(cell, kind, name, line) for cell, line in cells.items()]


def _identifier(cell: str, kind: str, name: str, line: int) -> str:
    if not cell or _ABSENT.fullmatch(cell):
        found = f" (it is {excerpt(cell)})" if cell else ""
        raise BrokenLine(line, f"the {kind} is missing{found}").error(name, "Fill it in, or remove the row.")
    if len(cell) > MAX_ID or re.search(r"[\x00-\x1f\x7f-\x9f]", cell):
        fault = f"over {MAX_ID} characters" if len(cell) > MAX_ID else "a tab, a line break or a control code"
        reason = f"{excerpt(cell)} is no {kind} id: it has {fault}"
        raise BrokenLine(line, reason).error(name)
    plain = normalize("NFKC", cell)
    if re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+", plain):
        return _from_exponent(plain, kind, name, line)
    if whole := re.fullmatch(rf"'?(\d+|[1-9]\d{{0,2}}(?:[,{_GAPS}]\d{{3}})+)(?:[.,]00?)?", plain):
        return re.sub(r"\D", "", whole[1])
    return normalize("NFC", cell)


def _from_exponent(cell: str, kind: str, name: str, line: int) -> str:
    """As NumPy saves whole numbers. A spreadsheet's short form has lost digits."""
    digits, exponent = re.sub("[.,]", "", cell.lower()).split("e+")
    length = int(exponent[:4]) + 1
    if len(digits) < length or digits[length:].strip("0"):
        advice = "Format the column as text, and save it again from the original."
        raise BrokenLine(line, f"the {kind} id {excerpt(cell)} has been rounded").error(name, advice)
    return digits[:length]


def numbers(cells: dict[str, int], kind: str, name: str, bounded: bool) -> Floats:
    """The values of a column's distinct cells, each given with its line.

    The whole column decides whether a comma is a decimal mark. `bounded` values never reach a thousand.
    """
    texts = [_tidy(cell) for cell in cells]
    comma = _decimal_comma(dict(zip(texts, cells.values(), strict=True)), name, bounded)
    mark, grouping = (",", ".") if comma else (".", ",")
    grouped = re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{grouping}\d{{3}})+(\{mark}\d*)?")
    values = np.full(len(texts), np.nan)
    for at, text in enumerate(texts):
        plain = text.removesuffix("%")
        if grouping in plain and not bounded and grouped.fullmatch(plain):
            plain = plain.replace(grouping, "")
        elif grouping in plain and not bounded:
            continue
        if _PLAIN.fullmatch(plain := plain.replace(",", ".")):
            values[at] = float(plain) / (100 if text.endswith("%") else 1)
    for (cell, line), value in zip(cells.items(), values, strict=True):
        if not abs(value) < 1e100:
            reason = (
                f"the {kind} {excerpt(cell)} is not a usable number" if cell else f"the {kind} is missing"
            )
            raise BrokenLine(line, reason).error(name, "Correct it, or remove the row.")
    return values


def _tidy(cell: str) -> str:
    text = normalize("NFKC", cell).lower().replace("−", "-").removeprefix("'")
    return _TRUTH.get(text) or re.sub(rf"(?<=\d)[{_GAPS}](?=\d{{3}}(?!\d)|%)", "", text)


def _decimal_comma(lines: dict[str, int], name: str, bounded: bool) -> bool:
    with_comma = [text for text in lines if "," in text]
    if not with_comma or bounded:
        return False
    if any(
        re.search(r",\d*$", text.rstrip("%").partition("e")[0]) and not _could_group(text)
        for text in with_comma
    ):
        return True
    if any("." in text for text in lines) or any(text.count(",") > 1 for text in with_comma):
        return False
    if len(with_comma) < len(lines):
        reason = f"the comma in {excerpt(with_comma[0])} could mark decimals or thousands"
        advice = "Save the numbers with a decimal point and no grouping."
        raise BrokenLine(lines[with_comma[0]], reason).error(name, advice)
    return True


def _could_group(text: str) -> bool:
    return re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+", text) is not None
