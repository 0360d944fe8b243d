"""From the shards to every derived table of a new store."""

import uuid

from propsuggest.core.arrays import Ints
from propsuggest.core.errors import InputError
from propsuggest.core.progress import Progress, Update
from propsuggest.core.terms import MAX_PROPERTY
from propsuggest.store.ingest import imported, wikibase
from propsuggest.store.ingest.claims import write_claims
from propsuggest.store.ingest.counting import count_rules
from propsuggest.store.ingest.details import write_constraints, write_details
from propsuggest.store.ingest.engine import Engine
from propsuggest.store.ingest.grouping import group_items, group_sets
from propsuggest.store.ingest.languages import without_labels
from propsuggest.store.ingest.naming import write_names
from propsuggest.store.ingest.options import BuildOptions
from propsuggest.store.ingest.restaging import BARE_NODES, join_nodes, reclassify
from propsuggest.store.ingest.sampling import Sampled, count_values, draw_sample, write_sample
from propsuggest.store.ingest.workspace import Checkpoint
from propsuggest.store.ingest.writer import Writer
from propsuggest.store.readers.refusals import QUERY
from propsuggest.store.readers.statement_rows import NO_VALUES
from propsuggest.store.sources.streams import name_of, short_name
from propsuggest.store.sqlite.schema import FORMAT_VERSION
from propsuggest.store.sqlite.summary import Summary


class NoItemsError(InputError):
    """The sources were read to the end, and there is nothing to count."""


def derive(
    engine: Engine,
    writer: Writer,
    options: BuildOptions,
    state: Checkpoint,
    wikidata: bool | None,
    progress: Progress,
) -> Summary:
    skipped, notes = dict(state.skipped), [*options.notes, *state.notes]
    language, numbered = options.wanted.language, state.kind == "property sets"
    if language != "en" and not engine.number("SELECT count(label) FROM staged_labels WHERE language = 0"):
        notes.append(without_labels(language))
    if state.rows.get("nodes"):
        progress(Update("Joining statements"))
        notes += join_nodes(engine, options.wanted.classifiers)
    wikidata, classifiers, about_wikibase = wikibase.identify(engine, options, state, wikidata)
    ordered = lost = 0
    statements: dict[str, int] = {}
    if state.kind == "rules":
        progress(Update("Importing rules"))
        counts, sampled, items, values = imported.import_rules(engine, writer), Sampled(), None, 0
        found = {int(term) & MAX_PROPERTY for term in counts.terms[counts.terms > MAX_PROPERTY]}
        classifiers = tuple(sorted(found)) or classifiers
        notes.append(imported.NOTE)
    else:
        progress(Update("Grouping items"))
        if classifiers != options.wanted.classifiers:
            reclassify(engine, classifiers)
        skipped["entities replaced by a later one"] = group_items(engine, classifiers)
        items, skipped["items with no statement"] = group_sets(engine, progress)
        if not items:
            raise _no_items(options, state, skipped)
        counts = count_rules(engine, writer, progress)
        sampled = write_sample(engine, writer, draw_sample(engine, options.sample, items, progress), numbered)
        ordered, lost = write_details(engine, writer, sampled, state.unordered)
        progress(Update("Counting qualifiers and references"))
        statements = write_claims(engine, writer, sampled)
        values = count_values(engine, counts.terms[counts.terms > MAX_PROPERTY])
        if classifiers and counts.terms[-1] <= MAX_PROPERTY and not {NO_VALUES, BARE_NODES} & set(notes):
            notes.append(_no_classes(classifiers, counts.terms))

    progress(Update("Indexing labels"))
    write_names(engine, writer, counts, sampled, options.wanted, wikidata)
    writer.index_names(numbered)

    properties = int((counts.terms <= MAX_PROPERTY).sum())
    return Summary(
        build_id=uuid.uuid4().hex,
        fingerprint=writer.fingerprint,
        sources=[short_name(source) for source in options.sources],
        items=items,
        properties=properties,
        classes=len(counts.terms) - properties,
        rules=counts.rules,
        sets=counts.sets,
        sample=len(sampled.ids),
        format=FORMAT_VERSION,
        ordered=ordered,
        sorted_keys=lost,
        statements=statements,
        details=writer.details,
        constrained=write_constraints(engine, writer),
        classifiers=[f"P{number}" for number in classifiers],
        sizes=counts.sizes or {},
        values=values,
        skipped={reason: count for reason, count in skipped.items() if count},
        notes=notes + about_wikibase,
        language=language,
        wikidata=wikidata,
        numbered=numbered,
        partial=state.partial,
        pruned=state.kind == "rules",
    )


def _no_classes(classifiers: tuple[int, ...], terms: Ints) -> str:
    if used := [f"P{number}" for number in classifiers if number in terms]:
        return f"There are no classes, since the sources give no item's id as a value of {' or '.join(used)}."
    named = " or ".join(f"P{number}" for number in classifiers)
    return f"There are no classes, since no item has {named}. Another property can be the --classifier."


def _no_items(options: BuildOptions, state: Checkpoint, skipped: dict[str, int]) -> NoItemsError:
    name = name_of(options.sources[0]) if len(options.sources) == 1 else "The input"
    held = "; ".join(f"{reason}: {count:,}" for reason, count in skipped.items() if count)
    sentences = [
        f"{name} holds no items with a statement{f' ({held})' if held else ''}.",
        *state.notes[:3],
        *options.notes,
    ]
    if state.rows.get("labels") and not options.labels:
        sentences.append("For its labels, give it as --labels beside a source of items.")
        sentences.append(f"A query result needs a property column, as from the query: {QUERY}")
    else:
        sentences.append("Build from a file of Wikidata items.")
    return NoItemsError(" ".join(sentences))
