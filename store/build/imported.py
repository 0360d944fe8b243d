"""A store from a `wbs_propertypairs` table, which has rules and no items."""

from propsuggest.core.errors import InputError
from propsuggest.core.terms import PROPERTY_BITS
from propsuggest.store.build.counting import Counts
from propsuggest.store.build.engine import Engine
from propsuggest.store.build.writer import Writer

NOTE = (
    "Rare rules were pruned from this table, so the context rankers are approximate. "
    "The supports of the classifying properties are estimates."
)


def import_rules(engine: Engine, writer: Writer) -> Counts:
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
