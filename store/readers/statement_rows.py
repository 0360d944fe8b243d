"""What the rows of a statement table count for."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from propsuggest.core.arrays import Bools, Ints
from propsuggest.core.editing.births import DATE_OF_BIRTH
from propsuggest.core.terms import ID_NUMBER, PROPERTY_BITS
from propsuggest.store.readers.births import birth_table
from propsuggest.store.readers.claims import with_qualified_rows
from propsuggest.store.readers.ids import Ids, on_wikidata, parse_ids
from propsuggest.store.readers.labels import column_labels, edge_labels
from propsuggest.store.readers.nodes import follow_nodes
from propsuggest.store.readers.parsed import LabelRow, Parsed, Wanted, label_table, part_table
from propsuggest.store.readers.predicates import Role, no_value, parse_predicates
from propsuggest.store.readers.tables.columns import as_bools, lengths, matches, reject

NO_VALUES = (
    "The table has no column of the values' ids, so it gives no classes. Export ?value, not only its label."
)

_UNKNOWN = r"(?:some|no|unknown)[ _-]?value|unknown|none|null|nan?|n/a|\\N|t[0-9]+|-"
_RANK = rf"^\s*(?:(?:\S*[#:])?(?:normal|preferred|deprecated)(?:[ _]?rank)?>?|{_UNKNOWN})?\s*$"
AFTER_VALUE = rf"{_RANK}|^(?:(?:\S*[/:])?P{ID_NUMBER}>?\t[^\t]+(?:\t|$))+$"
"""With no header, a row goes on with a rank or, as in WD50K, with pairs of a qualifier and its value."""

# An export of triples also holds statement nodes, blank nodes and other vocabularies. They are no mistakes.
_NODE = r"^\s*<?(?:https?://|\w+:\w|[PQLM][0-9]+[-$])"
_PREDICATE = r"^\s*<?(?:\w+:|a$)"
_NO_CLASS = rf"{_NODE}[^\s|,;]*\s*$|^\s*(?:{_UNKNOWN})?\s*$"
_HIDDEN_ITEM = rf"\bQ{ID_NUMBER}(?:$|[^\w$-])"
_HIDDEN_PROPERTY = rf"\bP{ID_NUMBER}"


def interpret_statements(
    columns: list[pa.Array], wanted: Wanted, kgtk: bool = False, headless: bool = False, valued: bool = True
) -> Parsed:
    """The columns are item, property, value and rank, and perhaps the labels of the first three."""
    subjects, written, values, ranks = columns[:4]
    parsed = Parsed()
    subject_ids, value_ids = _parse_runs(subjects), parse_ids(values)
    roles, properties = predicates = parse_predicates(written)
    items, classes = subject_ids.of("Q"), value_ids.of("Q")
    parsed.on_wikidata = on_wikidata(subjects[int((items > 0).argmax())].as_py())
    items, spent = follow_nodes(parsed, subjects, predicates, values, items)
    is_item = items > 0
    typed = is_item & (roles == Role.TYPE)
    properties[typed] = [no_value(kind) for kind in values.filter(typed).to_pylist()]
    not_property = is_item & (properties == 0) & (lengths(written) + lengths(values) > 0)
    classifying = is_item & np.isin(properties, wanted.classifiers, kind="sort") & ~typed & ~spent

    labels: list[LabelRow] = []
    if kgtk:
        written = pc.ascii_trim_whitespace(written)
        aside = as_bools(pc.is_in(written, pa.array(["label", "description", "alias"])))
        labels = edge_labels(subject_ids.entities, written, values, aside, wanted)
        aside |= reject(parsed, lengths(subjects) == 0, subjects, "a node")
        listed = matches(values, rf"^\s*Q{ID_NUMBER}\|", classifying & (classes == 0))
        aside |= reject(parsed, listed, values, "an item id, as a class must be")
    else:
        aside = np.zeros(len(items), dtype=bool)
        # On another Wikibase, P31 may well take text.
        classless = classifying & (classes == 0) & (parsed.on_wikidata is not False)
        nameless = (subject_ids.letters == 0) & ~is_item & ~spent
        unknown = not_property & (roles == Role.OTHER)
        for cells, odd, harmless, hidden, expected in (
            (subjects, nameless, _NODE, _HIDDEN_ITEM, "an item id such as Q42"),
            (written, unknown, _PREDICATE, _HIDDEN_PROPERTY, "a property id such as P31"),
            (values, classless, _NO_CLASS, _HIDDEN_ITEM, "an item id, as a class must be"),
        ):
            if not odd.any():
                continue
            # A statement whose id is there, in a form that is not known, must not vanish.
            lost = matches(cells, hidden, odd & (roles <= Role.DIRECT) & (is_item | (properties > 0)))
            aside |= reject(parsed, odd & ~aside & (lost | ~matches(cells, harmless, odd)), cells, expected)
    deprecated, misranked = _ranks(parsed, ranks, ~aside, headless)
    aside |= misranked

    qualifying = (roles == Role.ASIDE) & ~aside
    parsed.skip("rows of qualifiers, references and normalised values", np.count_nonzero(qualifying))
    aside |= qualifying
    parsed.skip("rows that are not about an item", np.count_nonzero(~is_item & ~aside & ~spent))
    parsed.skip("rows whose predicate is not a property", np.count_nonzero(not_property & ~aside))
    terms = (classes << PROPERTY_BITS | properties) * ((properties > 0) & ~deprecated & ~spent)
    keep = is_item & ~aside
    parsed.tables["items"] = part_table(items[keep], terms[keep], wanted.classifiers)
    if headless and not (lengths(ranks) == 0).all():
        tails = ranks.filter(keep)
        parsed.tables["items"] = with_qualified_rows(parsed.tables["items"], items[keep], terms[keep], tails)
    parsed.tables["details"] = birth_table(items, values, keep & (terms == DATE_OF_BIRTH))
    if "nodes" in parsed.tables and deprecated.any():
        parsed.tables["nodes"] = _without(parsed.tables["nodes"], values.filter(deprecated & spent))
    if columns[4:]:
        named: list[Ints] = [subject_ids.entities, -properties * ~typed, value_ids.entities]
        for entities, texts in zip(named, columns[4:], strict=True):
            labels += column_labels(entities, texts, wanted, parsed)
    parsed.tables["labels"] = label_table(labels)
    if not valued and classifying.any():
        parsed.notes.append(NO_VALUES)
    return parsed


def _ranks(parsed: Parsed, ranks: pa.Array, among: Bools, headless: bool) -> tuple[Bools, Bools]:
    """The deprecated rows, and those with something else where the rank should be."""
    filled = among & (lengths(ranks) > 0)
    known = matches(ranks, AFTER_VALUE if headless else _RANK, filled)
    expected = "a rank, nor qualifiers with their values" if headless else "normal, preferred or deprecated"
    return matches(ranks, r"^[^\t]*deprecated", known), reject(parsed, filled & ~known, ranks, expected)


def _without(nodes: pa.Table, names: pa.Array) -> pa.Table:
    return nodes.filter(pc.invert(pc.is_in(nodes["node"], names.view(pa.binary()))))


def _parse_runs(texts: pa.Array) -> Ids:
    """An item's rows are mostly adjacent, so each run's id is parsed once."""
    runs = pc.run_end_encode(texts)
    sizes = np.diff(runs.run_ends.to_numpy(), prepend=0)
    return Ids(*(np.repeat(column, sizes) for column in parse_ids(runs.values)))
