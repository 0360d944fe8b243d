"""Reading chosen items of the sample, with their labels and years of birth."""

import json
from collections.abc import Sequence

import numpy as np

from propsuggest.core.editing.births import dated
from propsuggest.core.terms import Item
from propsuggest.store.sqlite.connection import Built, damaged


def read_sampled(built: Built, numbers: Sequence[int]) -> dict[int, tuple[str | None, Item]]:
    """Those of them that the sample has."""
    year = "(SELECT year FROM sample_births WHERE id = sample.id)" if built.summary.format > 1 else "NULL"
    query = f"SELECT id, label, terms, {year} FROM sample WHERE id IN (SELECT value FROM json_each(?))"
    with built.reading() as connection:
        rows = connection.execute(query, (json.dumps(list(numbers)),)).fetchall()
    try:
        return {
            number: (label, dated(tuple(np.frombuffer(terms, "<i8").tolist()), born and int(born)))
            for number, label, terms, born in rows
        }
    except (ValueError, TypeError) as error:
        raise damaged(built.path) from error
