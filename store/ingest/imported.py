"""A store from a `wbs_propertypairs` table, which has rules and no items."""

from propsuggest.core.errors import InputError
from propsuggest.core.terms import PROPERTY_BITS, format_term, make_term
from propsuggest.store.ingest.counting import Counts
from propsuggest.store.ingest.engine import Engine
from propsuggest.store.ingest.writer import Writer

NOTE = "The table does not say how many items have a classifying property, so that number is an estimate."
_CLASH = """
SELECT pid1, qid1, pid2, min(count), max(count) FROM staged_pairs
GROUP BY pid1, qid1, pid2, context
HAVING min(count) < max(count) OR max(probability) > 1.0001 * min(probability)
ORDER BY min(position) LIMIT 1
"""


def import_rules(engine: Engine, writer: Writer) -> Counts:
    if clashes := engine.run(_CLASH).fetchall():
        first, value, second, least, most = clashes[0]
        rule = f"{format_term(make_term(first, value or 0))} → P{second}"
        raise InputError(
            f"The rule {rule} comes twice with different figures (counts {least:,} and {most:,}). "
            "Rule tables of two dates cannot be added, so build a store from each."
        )
    engine.run("imported_rules.sql")
    rules = engine.number("SELECT count(*) FROM rules")
    if not rules:
        raise InputError("The rule table has no rows with the context 'item', so it can suggest nothing.")
    query = "SELECT pid1, qid1, pid2, count, probability, context FROM pairs ORDER BY position"
    for batch in engine.batches(query):
        writer.insert("property_pairs", [column.to_pylist() for column in batch.columns])
    for batch in engine.batches("SELECT property, value, consequent, count FROM rules ORDER BY ALL"):
        writer.rules(*(column.to_numpy() for column in batch.columns))
    found = engine.run("FROM antecedents ORDER BY value, property").fetchnumpy()
    terms = found["value"] << PROPERTY_BITS | found["property"]
    writer.antecedents(terms, found["support"], found["estimated"])
    return Counts(terms, found["support"], rules)
