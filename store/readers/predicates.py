"""What a predicate says, in RDF and in the tables that are exported from it."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from propsuggest.core.arrays import Array, Ints
from propsuggest.store.readers.ids import split_id


class Role:
    """Plain numbers: against an IntEnum, NumPy would widen a whole column before comparing it."""

    OTHER = 0
    DIRECT = 1
    """`wdt:P31`, or the property itself."""
    VALUE = 2
    """`ps:P31`, from a statement's node to its value."""
    LINK = 3
    """`p:P31`, from an item to a statement's node."""
    ASIDE = 4
    """A qualifier, a reference, or a value over again in normalised form."""
    TYPE = 5
    RANK = 6
    REDIRECT = 7
    DATATYPE = 8
    LABEL = 9
    DESCRIPTION = 10
    ALIAS = 11


_NAMESPACES = {
    Role.ASIDE: r"/prop/(?:qualifier/|reference/|.*normalized/)|^(?:\w*pq[vn]?|pr[vn]?|psn|wdtn):$",
    Role.VALUE: r"/prop/statement/|^psv?:$",
    Role.LINK: r"/prop/$|^p:$",
}
_VOCABULARY = {
    Role.TYPE: r"22-rdf-syntax-ns#type|^rdf:type|^a",
    Role.RANK: r"ontology(?:-beta)?#rank|^wikibase:rank",
    Role.REDIRECT: r"owl[#:]sameAs",
    Role.DATATYPE: r"[#:]propertyType",
    Role.LABEL: r"rdf-schema#label",
    Role.DESCRIPTION: r"schema\.org/description",
    Role.ALIAS: r"skos/core#altLabel",
}


class Predicates(NamedTuple):
    roles: Array
    properties: Ints
    """0 where the predicate is none of a statement's own."""


def parse_predicates(texts: pa.Array) -> Predicates:
    coded = texts.view(pa.binary()).dictionary_encode()
    distinct = np.array([_predicate(text) for text in coded.dictionary.to_pylist()], np.int64).reshape(-1, 2)
    rows = coded.indices.to_numpy().astype(np.intp)
    return Predicates(distinct[:, 0].astype(np.int8).take(rows), distinct[:, 1].take(rows))


@lru_cache(maxsize=1 << 16)
def no_value(kind: str) -> int:
    """The property that this class says an item has no value for, or 0."""
    namespace, entity = split_id(kind)
    return -entity if entity < 0 and namespace.lower().endswith(("/novalue/", "wdno:")) else 0


@lru_cache(maxsize=1 << 17)
def _predicate(written: bytes) -> tuple[int, int]:
    text = written.decode("utf-8", "replace").strip()
    namespace, entity = split_id(text)
    if entity >= 0:
        known = (role for role, name in _VOCABULARY.items() if re.search(f"(?i)(?:{name})>?$", text))
        return next(known, Role.OTHER), 0
    found = (role for role, pattern in _NAMESPACES.items() if re.search(pattern, namespace.lower()))
    role = next(found, Role.DIRECT) if namespace else Role.DIRECT
    return role, 0 if role == Role.ASIDE else -entity
