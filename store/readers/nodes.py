"""Statements as RDF spells them in full: an item links to a node, which has the value and the rank."""

import numpy as np
import pyarrow as pa

from propsuggest.core.arrays import Bools, Ints
from propsuggest.core.editing.births import DATE_OF_BIRTH
from propsuggest.core.terms import PROPERTY_BITS
from propsuggest.store.readers.births import years_of
from propsuggest.store.readers.ids import parse_ids
from propsuggest.store.readers.parsed import SCHEMAS, Parsed
from propsuggest.store.readers.predicates import Predicates, Role
from propsuggest.store.readers.tables.columns import matches

NODE = r"/statement/|^\s*(?:_:|\w*s:[PQ][0-9]+-|[PQ][0-9]+[-$])"
RANKED, DEPRECATED = 1, 2


def follow_nodes(
    parsed: Parsed, subjects: pa.Array, predicates: Predicates, objects: pa.Array, items: Ints
) -> tuple[Ints, Bools]:
    """Each row's item, and whether the row is no statement of its own.

    A node's value goes to its item if the block has both, and the rank. Any other node is left in
    `parsed`, to be joined once all is read.
    """
    roles, properties = predicates
    links = matches(objects, NODE, (roles == Role.LINK) & (items > 0))
    values, ranks = ((roles == role) & (items == 0) for role in (Role.VALUE, Role.RANK))
    if not (links.any() or values.any() or ranks.any()):
        return items, links
    about = values | ranks | matches(objects, "/novalue/|wdno:", (roles == Role.TYPE) & (items == 0))
    rows = np.concatenate([np.flatnonzero(links), np.flatnonzero(about)])
    names = pa.concat_arrays([objects.filter(links), subjects.filter(about)]).view(pa.binary())
    nodes = names.dictionary_encode().indices.to_numpy()
    rank = np.where(matches(objects, "deprecated", ranks), DEPRECATED, ranks * RANKED)[rows]

    owner, ranked, valued = (_highest(column, nodes) for column in (items[rows], rank, values[rows]))
    whole = (owner > 0) & (ranked > 0) & (valued > 0)
    left, texts = rows[~whole], objects.take(rows[~whole])
    terms = parse_ids(texts).of("Q") * values[left] << PROPERTY_BITS | properties[left]
    born = years_of(texts, values[left] & (terms == DATE_OF_BIRTH))
    columns = [names.filter(~whole), items[left], terms, rank[~whole], born]
    parsed.tables["nodes"] = pa.table(columns, schema=SCHEMAS["nodes"])

    adopted = whole & values[rows] & (ranked != DEPRECATED)
    items, spent = items.copy(), links | about
    items[rows[adopted]], spent[rows[adopted]] = owner[adopted], False
    return items, spent


def _highest(column: Ints | Bools, nodes: Ints) -> Ints:
    """For each row, over all rows of its node."""
    highest = np.zeros(len(nodes), np.int64)
    np.maximum.at(highest, nodes, column.astype(np.int64))
    return highest[nodes]
