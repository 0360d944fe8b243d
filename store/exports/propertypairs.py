"""Writes the rules as `wbs_propertypairs`, the table that the PropertySuggester extension imports."""

import csv
import warnings
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import TextIO

from propsuggest.core.errors import Notice, UsageError
from propsuggest.store.exports.files import replacing
from propsuggest.store.sqlite.connection import Built

HEADER = ("pid1", "qid1", "pid2", "count", "probability", "context")
MIN_PROBABILITY = 0.01
_PACKED = (".gz", ".gzip", ".tgz", ".bz2", ".zst", ".xz", ".zip", ".7z")

# An imported table goes out as it came in: what was derived or estimated from it stays in the store.
_IMPORTED = "SELECT * FROM property_pairs WHERE probability > ? ORDER BY rowid"
_COUNTED = """
SELECT property, nullif(value, 0), consequent, count, 1.0 * count / support AS probability, 'item'
FROM rules CROSS JOIN antecedents USING (property, value)
WHERE probability > ? AND (value OR property NOT IN ({classifiers}))
ORDER BY property, value, consequent
"""
_OF_STATEMENTS = """
SELECT property, NULL, consequent, count, 1.0 * count / support AS probability, context
FROM statement_rules WHERE probability > ? ORDER BY context, property, consequent
"""
CONTEXTS = ("item", "qualifier", "reference")


def export_rules(store: Path, output: Path | TextIO, min_probability: float = MIN_PROBABILITY) -> int:
    """Write the rules above this probability, and return their number."""
    if not 0 <= min_probability < 1:
        raise UsageError(f"--min-probability is at least 0 and below 1, such as 0.01, not {min_probability}.")
    if isinstance(output, Path) and output.suffix.lower() in _PACKED:
        raise UsageError(
            "PropertySuggester's importer takes plain CSV, and a compressed file would leave its table "
            f"empty. Name the file without {output.suffix}."
        )
    built = Built(store)
    classifiers = ", ".join(str(int(name[1:])) for name in built.summary.classifiers)
    queries = [_IMPORTED if built.summary.items is None else _COUNTED.format(classifiers=classifiers)]
    queries += [_OF_STATEMENTS] if built.summary.statements else []
    written: Counter[str] = Counter()
    opened = replacing(output) if isinstance(output, Path) else nullcontext(output)
    with built.reading() as connection, opened as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(HEADER)
        for query in queries:
            cursor = connection.execute(query, [min_probability])
            while rows := cursor.fetchmany(10_000):
                writer.writerows(rows)
                written.update(row[-1] for row in rows)
    if lacking := [context for context in CONTEXTS[1:] if not written[context]]:
        held = "only items' rules" if len(lacking) > 1 else f"no {lacking[0]} rules"
        warnings.warn(
            f"This store has {held}. Importing the file replaces a wiki's whole table, and so ends its "
            f"{' and '.join(lacking)} suggestions. To have those too, build from entity JSON that has them.",
            Notice,
            stacklevel=2,
        )
    return written.total()
