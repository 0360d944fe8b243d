"""Wikibase's RDF as N-Triples or N-Quads, truthy or in full, under any base IRI."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from propsuggest.core.arrays import Array, Bools, Ints
from propsuggest.core.editing.births import DATE_OF_BIRTH
from propsuggest.core.terms import PROPERTY_BITS
from propsuggest.store.readers.births import birth_table
from propsuggest.store.readers.formats import Head, InputFormat
from propsuggest.store.readers.ids import ENTITY_IRI, on_wikidata, parse_ids
from propsuggest.store.readers.labels import datatype_name
from propsuggest.store.readers.nodes import follow_nodes
from propsuggest.store.readers.parsed import LabelRow, Parsed, Wanted, label_table, part_table
from propsuggest.store.readers.predicates import Role, no_value, parse_predicates
from propsuggest.store.readers.tables.columns import as_bools, lengths
from propsuggest.store.readers.triples import is_blank, not_a_triple, parse_triple, text_of

NOTE = (
    "Truthy triples hold only the best-ranked values, so items can have fewer classes than in the JSON dump."
)
_ONE_OBJECT = r'^(?:<[^>]*>|".*"(?:@[\w-]+|\^\^<[^>]*>)?)$'
"""As against an object and its graph, or a list of objects."""


def recognise(head: Head) -> InputFormat | None:
    first = next((line for line in head.lines if not is_blank(line)), "")
    return InputFormat("items", partial(parse_truthy, wanted=head.wanted)) if parse_triple(first) else None


def parse_truthy(block: bytes, wanted: Wanted) -> Parsed:
    parsed = Parsed()
    subjects, written, objects = _split(block, parsed)
    coded = subjects.dictionary_encode()
    named = [ENTITY_IRI.fullmatch(subject) for subject in coded.dictionary.to_pylist()]
    numbers = [int(m[3]) * (1 if m[2] == b"Q" else -1) if m else 0 for m in named]
    entities = np.array(numbers, np.int64)[coded.indices.to_numpy()]
    roles, terms = predicates = parse_predicates(written)
    items, spent = follow_nodes(parsed, subjects, predicates, objects, entities.clip(min=0))
    is_item = items > 0
    stated = is_item & (terms > 0)
    if stated.any() and "nodes" not in parsed.tables:
        parsed.notes.append(NOTE)

    # Sitelinks can end in something like an id too, but only entities have statements or a datatype.
    certain = coded.indices.to_numpy()[(entities != 0) & ((terms > 0) | (roles == Role.DATATYPE))]
    bases = {match[1] for match in map(named.__getitem__, np.unique(certain)) if match}
    terms[spent] = 0
    valued = stated & ~spent
    for base in bases:
        terms[valued] |= _items_under(base, objects.filter(valued)) << PROPERTY_BITS
        if parsed.on_wikidata is not False:
            parsed.on_wikidata = on_wikidata(base.decode("utf-8", "replace"))
    # A class may be written under another base than its item, as with https for http.
    classless = valued & np.isin(terms, wanted.classifiers, kind="sort")
    terms[classless] |= parse_ids(objects.filter(classless)).of("Q") << PROPERTY_BITS

    typed = np.flatnonzero(is_item & (roles == Role.TYPE))
    for row, kind in zip(typed, objects.take(typed).to_pylist(), strict=True):
        terms[row] = no_value(kind.decode("utf-8", "replace"))
        stated[row] = terms[row] > 0 or kind.endswith(b"#Item>")
    parsed.skip("redirects", np.count_nonzero(is_item & (roles == Role.REDIRECT)))
    parsed.skip("property entities (labels only)", len(np.unique(entities[roles == Role.DATATYPE])))
    parsed.tables["items"] = part_table(items[stated], terms[stated], wanted.classifiers)
    parsed.tables["details"] = birth_table(items, objects, stated & (terms == DATE_OF_BIRTH))
    parsed.tables["labels"] = label_table(_labels(entities, roles, objects, wanted))
    return parsed


def _split(block: bytes, parsed: Parsed) -> list[pa.Array]:
    """Subjects, predicates and objects. Lines in the dump's own spacing never reach a regular expression."""
    lines = pa.array(block.splitlines(), pa.binary())
    parsed.lines = len(lines)
    regular, cells = _split_regular(lines)
    respaced, rows = [], np.flatnonzero(regular)
    others = []
    for row in np.flatnonzero(~regular).tolist():
        line = lines[row].as_py().decode("utf-8-sig", "replace")
        if triple := parse_triple(line):
            respaced.append([term.encode() for term in triple])
            others.append(row)
        elif not is_blank(line):
            parsed.add_broken(not_a_triple(row + 1, line))
            parsed.cut = row + 1 == len(lines) and not block.endswith(b"\n")
    if not respaced:
        return cells
    order = np.argsort(np.concatenate([rows, others]))
    return [
        pa.concat_arrays([cells[n], pa.array([t[n] for t in respaced], pa.binary())]).take(order)
        for n in range(3)
    ]


def _split_regular(lines: pa.Array) -> tuple[Bools, list[pa.Array]]:
    parts = pc.split_pattern(lines, " ", max_splits=2)
    regular = as_bools(pc.ends_with(lines, " .")) & (np.asarray(pc.list_value_length(parts)) == 3)
    starts = parts.offsets.to_numpy()[:-1][regular]
    cells = [parts.values.take(starts + n) for n in range(3)]
    sound = lengths(cells[2]) > 3
    for iris in cells[:2]:
        sound &= as_bools(pc.starts_with(iris, "<")) & as_bools(pc.ends_with(iris, ">"))
    cells[2] = pc.binary_replace_slice(cells[2], -2, 2**31, "")
    sound &= as_bools(pc.match_substring_regex(cells[2], _ONE_OBJECT))
    regular[regular] = sound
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


def _labels(entities: Ints, roles: Array, objects: pa.Array, wanted: Wanted) -> list[LabelRow]:
    def texts(rows: Bools) -> list[str]:
        return [text_of(term.decode("utf-8", "replace")) for term in objects.filter(rows).to_pylist()]

    found: list[LabelRow] = []
    for rank, language in enumerate(wanted.languages):
        rows = (entities != 0) & (roles >= Role.LABEL) & as_bools(pc.ends_with(objects, f'"@{language}'))
        for entity, role, text in zip(
            entities[rows].tolist(), roles[rows].tolist(), texts(rows), strict=True
        ):
            label, description, alias = (
                text if role == r else None for r in (Role.LABEL, Role.DESCRIPTION, Role.ALIAS)
            )
            found.append((entity, rank, label, description, alias, None))
    rows = (entities < 0) & (roles == Role.DATATYPE)
    for entity, iri in zip(entities[rows].tolist(), texts(rows), strict=True):
        found.append((entity, 0, None, None, None, datatype_name(iri)))
    return found
