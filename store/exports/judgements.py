"""Judgements as CSV."""

from pathlib import Path

from propsuggest.store.exports.delimited import csv_text
from propsuggest.store.exports.files import replacing
from propsuggest.store.lookup.contents import Contents
from propsuggest.store.sqlite.judgements import Judgements

_COLUMNS = ("judge", "item", "property", "label", "useful", "rankers", "created")


def export_judgements(store: Contents, path: Path) -> int:
    """A row a judgement, with a vertical bar between rankers. Returns how many there are."""
    rows = [
        (judge, item, prop, store.names.entity(prop).label, int(useful), "|".join(rankers), created)
        for judge, item, prop, useful, rankers, created in Judgements(store.path).all()
    ]
    with replacing(path.expanduser()) as file:
        file.write(csv_text([_COLUMNS, *rows]))
    return len(rows)
