"""The bundled sample: a synthetic Wikidata dump, and English labels for real properties and items."""

from pathlib import Path

FOLDER = Path(__file__).parent

DUMP = FOLDER / "synthetic-dump.json.gz"
PROPERTY_LABELS = FOLDER / "property-labels.csv.gz"
ITEM_LABELS = FOLDER / "item-labels.csv"
