"""Completed statements as QuickStatements' version 1 commands."""

from collections.abc import Iterable, Iterator

from propsuggest.core.editing.writing import Snak, Written
from propsuggest.core.text import printable


def quickstatements(statements: Iterable[Written]) -> str:
    """A line for each that has a value. A qualifier or a part of a reference that has none is left out.

    An item with no id is created. Its commands stand together, since LAST means the item created last.
    """
    by_subject: dict[int, list[Written]] = {}
    for statement in statements:
        if statement.main.value:
            by_subject.setdefault(statement.subject, []).append(statement)
    lines = []
    for subject, own in by_subject.items():
        lines += [] if subject > 0 else ["CREATE"]
        for each in own:
            cells = *_cells("P", [each.main, *each.qualifiers]), *_cells("S", each.reference)
            lines.append("\t".join([f"Q{subject}" if subject > 0 else "LAST", *cells]))
    return "".join(f"{line}\n" for line in lines)


def _cells(letter: str, snaks: Iterable[Snak]) -> Iterator[str]:
    return (
        cell for snak in snaks if snak.value for cell in (f"{letter}{snak.property}", printable(snak.value))
    )
