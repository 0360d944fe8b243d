"""An experiment as files, for a system outside propsuggest to learn from and to answer."""

import json
from collections.abc import Iterator
from pathlib import Path

from propsuggest.core.evaluation.experiment import Experiment
from propsuggest.core.evaluation.questions import Questions
from propsuggest.core.items import ItemTable
from propsuggest.core.terms import format_term, property_of, value_of, without_implied
from propsuggest.store.exports.files import make_folder, replacing


def export_cases(experiment: Experiment, folder: Path) -> tuple[int, int]:
    """Write train.tsv and cases.jsonl, and give the numbers of their items and cases."""
    questions, training = Questions(experiment), experiment.corpus.sample
    make_folder(folder)
    # Neither takes an old one's place until both are written, or a new case's item could be in an old table.
    with replacing(folder / "train.tsv") as table, replacing(folder / "cases.jsonl") as cases:
        table.writelines("\t".join(row) + "\n" for row in _statements(training))
        table.flush()
        for name, shown in questions:
            terms = list(map(format_term, without_implied(shown)))
            cases.write(json.dumps({"case": name, "terms": terms}) + "\n")
    return len(training), len(questions)


def _statements(items: ItemTable) -> Iterator[list[str]]:
    """Positions count from 1, and are empty for an item that has no order."""
    ordered = items.ordered
    width = 4 if ordered.any() else 3
    yield ["item", "property", "value", "position"][:width]
    for row, (number, item) in enumerate(zip(items.ids.tolist(), items, strict=True)):
        place = {prop: n for n, prop in enumerate(items.history(row), 1)} if ordered[row] else {}
        for term in sorted(
            without_implied(item), key=lambda t: (place.get(property_of(t), property_of(t)), t)
        ):
            prop, value = property_of(term), value_of(term)
            yield [f"Q{number}", f"P{prop}", f"Q{value}" if value else "", str(place.get(prop, ""))][:width]
