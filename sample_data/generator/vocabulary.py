"""The real properties and items that profiles may name, from the bundled label tables."""

import csv
import gzip
from dataclasses import dataclass
from typing import Self

from propsuggest.sample_data import ITEM_LABELS, PROPERTY_LABELS


@dataclass(frozen=True)
class Lexicon:
    """Ids and datatypes, by label."""

    properties: dict[str, str]
    datatypes: dict[str, str]
    items: dict[str, str]
    wording: dict[str, tuple[str, list[str]]]
    """A property's description and aliases."""

    @classmethod
    def load(cls) -> Self:
        with gzip.open(PROPERTY_LABELS, "rt", encoding="utf-8", newline="") as file:
            properties = list(csv.DictReader(file))
        with ITEM_LABELS.open(encoding="utf-8", newline="") as file:
            items = list(csv.DictReader(file))
        return cls(
            properties={row["label"]: row["id"] for row in properties},
            datatypes={row["label"]: row["datatype"] for row in properties},
            items={row["label"]: row["id"] for row in items},
            wording={
                row["label"]: (row["description"], row["aliases"].split("|") if row["aliases"] else [])
                for row in properties
            },
        )
