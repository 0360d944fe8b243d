"""Write the property label table from kif-lib's list of Wikidata's properties.

    python -m propsuggest.sample_data.property_labels path/to/kif_lib/vocabulary/wd/property.py

The file is parsed, never imported, so kif-lib need not be installed.
"""

import argparse
import ast
import csv
import gzip
import io
import tomllib
from collections.abc import Iterator
from pathlib import Path

from propsuggest.sample_data import FOLDER, PROPERTY_LABELS

NOTES = FOLDER / "property-notes.toml"

DATATYPES = {
    "ExternalIdDatatype": "external-id",
    "IRI_Datatype": "url",
    "ItemDatatype": "wikibase-item",
    "LexemeDatatype": "wikibase-lexeme",
    "PropertyDatatype": "wikibase-property",
    "QuantityDatatype": "quantity",
    "StringDatatype": "string",
    "TextDatatype": "monolingualtext",
    "TimeDatatype": "time",
}


def declared_properties(source: str) -> Iterator[tuple[str, str, str]]:
    """Yield id, label and datatype of each `Property(IRI(…), Type()).register(labels=[Text(…)])`."""
    for node in ast.parse(source).body:
        match node:
            case ast.Assign(
                value=ast.Call(
                    func=ast.Attribute(
                        value=ast.Call(
                            func=ast.Name("Property"),
                            args=[ast.Call(args=[ast.Constant(str(iri))]), ast.Call(func=ast.Name(datatype))],
                        )
                    ),
                    keywords=[
                        ast.keyword("labels", ast.List([ast.Call(args=[ast.Constant(str(label)), *_]), *_])),
                        *_,
                    ],
                )
            ):
                # Some labels were pasted into Wikidata with an invisible mark that nobody would type.
                visible = label.replace("\N{LEFT-TO-RIGHT MARK}", "").strip()
                yield iri.rpartition("/")[2], visible, DATATYPES[datatype]


def label_table(source: str) -> str:
    """The properties that `source` declares, in order of id, with our notes on them, as CSV."""
    notes = tomllib.loads(NOTES.read_text(encoding="utf-8"))
    exact = {f"P{number}": name for name, numbers in notes["datatypes"].items() for number in numbers}
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(["id", "language", "label", "description", "aliases", "datatype"])
    for id_, label, datatype in sorted(declared_properties(source), key=lambda row: int(row[0][1:])):
        description, *aliases = notes["wording"].get(id_, [""])
        writer.writerow([id_, "en", label, description, "|".join(aliases), exact.get(id_, datatype)])
    return table.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the bundled table of property labels.")
    parser.add_argument("source", type=Path, help="kif_lib/vocabulary/wd/property.py")
    parser.add_argument("--output", type=Path, default=PROPERTY_LABELS)
    arguments = parser.parse_args()
    try:
        table = label_table(arguments.source.read_text(encoding="utf-8"))
    except (OSError, SyntaxError, ValueError) as error:
        parser.error(f"cannot read {arguments.source} as Python source: {error}")
    if table.count("\n") == 1:
        parser.error(f"{arguments.source} declares no property; name kif_lib/vocabulary/wd/property.py")
    arguments.output.write_bytes(gzip.compress(table.encode(), mtime=0))


if __name__ == "__main__":
    main()
