"""A store's summary, after the paper's Table 1."""

from propsuggest.core.text import some_of
from propsuggest.store.lookup.contents import Contents
from propsuggest.store.reports.report import Cell, Report, Table
from propsuggest.store.sqlite.summary import Summary

_CAVEATS = {
    "synthetic": "Synthetic: real property and class ids on made-up items.",
    "partial": "Partial: the build did not see the whole source. The head of a dump is a biased sample.",
    "pruned": "Pruned: the source left out its weak rules, so the context rankers are approximate.",
}
_WITH_CONSTRAINTS = {"property entities (labels only)": "property entities (not items)"}
"""The reason itself is a key of the summary's JSON, on which programs may rely."""
_SHOWN_VALUES = 3
_SHOWN_SOURCES = 4


def summary_report(summary: Summary) -> Report:
    sizes = summary.sizes
    facts: dict[str, Cell] = {
        "items": "unknown: rules only" if summary.items is None else summary.items,
        "distinct properties": summary.properties,
        **({"distinct items as values": summary.values} if summary.values else {}),
        f"classes ({', '.join(summary.classifiers) or 'no classifier'})": summary.classes,
        "rules": summary.rules,
    }
    if sizes:
        facts |= {
            "properties per item, mean": sum(size * count for size, count in sizes.items())
            / sum(sizes.values()),
            "properties per item, least": min(sizes),
            "properties per item, most": max(sizes),
            "distinct sets": summary.sets,
            "items kept whole": summary.sample,
            "of those, with their order": summary.ordered,
        }
    facts |= {f"statements with a {kind}": count for kind, count in summary.statements.items()}
    if summary.constrained:
        facts["properties with constraints"] = summary.constrained
    if summary.resumed:
        facts |= {
            "records taken from a checkpoint": summary.resumed,
            "records parsed after it": summary.parsed,
        }
    tables = [Table("summary", "", ["", ""], [[*fact] for fact in facts.items()], digits=2)]
    if summary.skipped:
        reworded = _WITH_CONSTRAINTS if summary.constrained else {}
        rows: list[list[Cell]] = [[reworded.get(why, why), count] for why, count in summary.skipped.items()]
        tables.append(Table("skipped", "Skipped", ["", ""], rows))
    title = some_of(summary.sources, _SHOWN_SOURCES)
    order = [summary.why_unordered] if summary.sorted_keys or (sizes and summary.format < 2) else []
    return Report(title, [*(_CAVEATS[c] for c in summary.caveats), *summary.notes, *order], tables)


def discovered_table(store: Contents) -> Table:
    rows: list[list[Cell]] = [
        [
            f"P{found.property}",
            store.names.describe(found.property),
            found.gain,
            len(found.values),
            ", ".join(map(store.names.label, found.values[:_SHOWN_VALUES])),
        ]
        for found in store.discovered
    ]
    title = f"Properties whose values predict other properties, found in {store.summary.sample:,} whole items"
    note = "Bits: how much the values tell about an item's other properties, on average over all items."
    return Table("discovered", title, ["property", "label", "bits", "values", "such as"], rows, note)
