"""From what a reader made of some entities to items."""

import numpy as np

from propsuggest.core.editing.births import dated
from propsuggest.core.text import printable
from propsuggest.store.lookup.items import StoredItem
from propsuggest.store.readers.parsed import Parsed


def labels_in(parsed: Parsed) -> dict[int, tuple[int, str]]:
    """By item, the rank of the most wanted language in which it has a label, and that label."""
    if (table := parsed.tables.get("labels")) is None:
        return {}
    table = table.sort_by([("language", "descending")])
    rows = zip(*(table[name].to_pylist() for name in ("entity", "language", "label")), strict=True)
    return {entity: (language, label) for entity, language, label in rows if label and entity > 0}


def births_in(parsed: Parsed) -> dict[int, int]:
    if (table := parsed.tables.get("details")) is None:
        return {}
    rows = zip(table["item"].to_pylist(), table["born"].to_pylist(), strict=True)
    return {item: born for item, born in rows if born is not None}


def items_in(parsed: Parsed) -> list[StoredItem]:
    """Each row as a whole item, be it one with no statement."""
    if (table := parsed.tables.get("items")) is None:
        return []
    labels, births = labels_in(parsed), births_in(parsed)
    rows = zip(*(table[name].to_pylist() for name in ("item", "members", "others")), strict=True)
    return [
        StoredItem(
            number,
            f"Q{number}",
            printable(labels[number][1]) if number in labels else f"Q{number}",
            dated(tuple(sorted(np.frombuffer(members + others, "<i8").tolist())), births.get(number)),
        )
        for number, members, others in rows
    ]
