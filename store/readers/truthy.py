"""Wikibase's truthy N-Triples, under any base IRI."""

import re
from enum import IntEnum
from functools import lru_cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from propsuggest.core.arrays import Bools, Ints
from propsuggest.core.terms import ID_NUMBER, MAX_PROPERTY, PROPERTY_BITS
from propsuggest.store.readers.births import BIRTH, birth_table
from propsuggest.store.readers.formats import Head, InputFormat
from propsuggest.store.readers.parsed import LabelRow, Parsed, Wanted, label_table, part_table
from propsuggest.store.readers.tables.columns import as_bools, is_foreign, lengths
from propsuggest.store.readers.triples import is_blank, not_a_triple, parse_triple, text_of

NOTE = (
    "Truthy triples hold only the best-ranked values, so items can have fewer classes than in the JSON dump."
)

_ENTITY = re.compile(rb"(<(?!.*Special:EntityData)\S*[/#:])([PQ])(%b)>" % ID_NUMBER.encode())
_DIRECT = re.compile(rb"<\S*/prop/direct/P(%b)>" % ID_NUMBER.encode())
_NO_VALUE = re.compile(rb"<\S*/prop/novalue/P(%b)>" % ID_NUMBER.encode())
_DATATYPES = {"CommonsMedia": "commonsMedia"}


class Role(IntEnum):
    """What a predicate says. A direct statement's role is its property's number."""

    OTHER = 0
    TYPE = -1
    REDIRECT = -2
    DATATYPE = -3
    LABEL = -4
    DESCRIPTION = -5
    ALIAS = -6


_ROLES = {
    b"22-rdf-syntax-ns#type>": Role.TYPE,
    b"owl#sameAs>": Role.REDIRECT,
    b"#propertyType>": Role.DATATYPE,
    b"rdf-schema#label>": Role.LABEL,
    b"schema.org/description>": Role.DESCRIPTION,
    b"skos/core#altLabel>": Role.ALIAS,
}


def recognise(head: Head) -> InputFormat | None:
    first = next((line for line in head.lines if not is_blank(line)), "")
    return InputFormat("items", partial(parse_truthy, wanted=head.wanted)) if parse_triple(first) else None


def parse_truthy(block: bytes, wanted: Wanted) -> Parsed:
    parsed = Parsed(notes=[NOTE])
    subjects, predicates, objects = _split(block, parsed)
    subjects, predicates = subjects.dictionary_encode(), predicates.dictionary_encode()
    named = [_ENTITY.fullmatch(subject) for subject in subjects.dictionary.to_pylist()]
    entities = np.array([_entity(match) for match in named], np.int64)[subjects.indices.to_numpy()]
    roles = np.array([_role(iri) for iri in predicates.dictionary.to_pylist()], np.int64)
    roles = roles[predicates.indices.to_numpy()]
    is_item = entities > 0

    terms = roles * (roles > 0)
    stated = is_item & (roles > 0)
    # Sitelinks can end in something like an id too, but only entities have statements or a datatype.
    certain = subjects.indices.to_numpy()[(entities != 0) & ((roles > 0) | (roles == Role.DATATYPE))]
    bases = {match[1] for match in map(named.__getitem__, np.unique(certain)) if match}
    for base in bases:
        terms[stated] |= _items_under(base, objects.filter(stated)) << PROPERTY_BITS
        parsed.foreign |= is_foreign(base.decode("utf-8", "replace"))

    typed = np.flatnonzero(is_item & (roles == Role.TYPE))
    for row, kind in zip(typed, objects.take(typed).to_pylist(), strict=True):
        no_value = _NO_VALUE.fullmatch(kind)
        terms[row] = _property(no_value)
        stated[row] = bool(no_value) or kind.endswith(b"#Item>")
    parsed.skip("redirects", np.count_nonzero(is_item & (roles == Role.REDIRECT)))
    parsed.skip("property entities (labels only)", len(np.unique(entities[roles == Role.DATATYPE])))
    parsed.tables["items"] = part_table(entities[stated], terms[stated], wanted.classifiers)
    parsed.tables["details"] = birth_table(entities, objects, stated & (terms == BIRTH))
    parsed.tables["labels"] = label_table(_labels(entities, roles, objects, wanted))
    return parsed


def _split(block: bytes, parsed: Parsed) -> list[pa.Array]:
    """Subjects, predicates and objects. Lines in the dump's own spacing never reach a regular expression."""
    lines = pa.array(block.splitlines(), pa.binary())
    parsed.lines = len(lines)
    regular, cells = _split_regular(lines)
    respaced = []
    for row in np.flatnonzero(~regular).tolist():
        line = lines[row].as_py().decode("utf-8-sig", "replace")
        if triple := parse_triple(line):
            respaced.append([term.encode() for term in triple])
        elif not is_blank(line):
            parsed.add_broken(not_a_triple(row + 1, line))
            parsed.cut = row + 1 == len(lines) and not block.endswith(b"\n")
    if not respaced:
        return cells
    return [pa.concat_arrays([cells[n], pa.array([t[n] for t in respaced], pa.binary())]) for n in range(3)]


def _split_regular(lines: pa.Array) -> tuple[Bools, list[pa.Array]]:
    parts = pc.split_pattern(lines, " ", max_splits=2)
    regular = as_bools(pc.ends_with(lines, " .")) & (np.asarray(pc.list_value_length(parts)) == 3)
    starts = parts.offsets.to_numpy()[:-1][regular]
    cells = [parts.values.take(starts + n) for n in range(3)]
    sound = lengths(cells[2]) > 3
    for iris in cells[:2]:
        sound &= as_bools(pc.starts_with(iris, "<")) & as_bools(pc.ends_with(iris, ">"))
    sound &= as_bools(pc.or_(pc.starts_with(cells[2], "<"), pc.starts_with(cells[2], '"')))
    regular[regular] = sound
    cells[2] = pc.binary_replace_slice(cells[2], -2, 2**31, "")
    return regular, cells if sound.all() else [column.filter(sound) for column in cells]


def _items_under(base: bytes, objects: pa.Array) -> Ints:
    """The number of each object that is an item of this Wikibase, and 0 for the others."""
    numbers = np.zeros(len(objects), np.int64)
    inside = as_bools(pc.starts_with(objects, base + b"Q"))
    digits = pc.binary_slice(objects.filter(inside), len(base) + 1, -1).view(pa.string())
    valid = as_bools(pc.ascii_is_decimal(digits)) & (lengths(digits) <= 10)
    inside[inside] = valid
    numbers[inside] = digits.filter(valid).cast(pa.int64()).to_numpy()
    return numbers


def _labels(entities: Ints, roles: Ints, objects: pa.Array, wanted: Wanted) -> list[LabelRow]:
    def texts(rows: Bools) -> list[str]:
        return [text_of(term.decode("utf-8", "replace")) for term in objects.filter(rows).to_pylist()]

    found: list[LabelRow] = []
    for rank, language in enumerate(wanted.languages):
        rows = (entities != 0) & (roles <= Role.LABEL) & as_bools(pc.ends_with(objects, f'"@{language}'))
        for entity, role, text in zip(
            entities[rows].tolist(), roles[rows].tolist(), texts(rows), strict=True
        ):
            label, description, alias = (
                text if role == r else None for r in (Role.LABEL, Role.DESCRIPTION, Role.ALIAS)
            )
            found.append((entity, rank, label, description, alias, None))
    rows = (entities < 0) & (roles == Role.DATATYPE)
    for entity, iri in zip(entities[rows].tolist(), texts(rows), strict=True):
        name = iri.rpartition("#")[2]
        found.append(
            (entity, 0, None, None, None, _DATATYPES.get(name) or re.sub(r"\B([A-Z])", r"-\1", name).lower())
        )
    return found


def _entity(match: re.Match[bytes] | None) -> int:
    return 0 if match is None else int(match[3]) if match[2] == b"Q" else -int(match[3])


def _property(match: re.Match[bytes] | None) -> int:
    return int(match[1]) if match and int(match[1]) <= MAX_PROPERTY else 0


@lru_cache(maxsize=1 << 16)
def _role(predicate: bytes) -> int:
    other = next((role for ending, role in _ROLES.items() if predicate.endswith(ending)), Role.OTHER)
    return _property(_DIRECT.fullmatch(predicate)) or other
