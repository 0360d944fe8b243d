"""Whether the ids are Wikidata's, and what classifies if not. Another Wikibase numbers its own from P1."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from propsuggest.core.terms import DEFAULT_CLASSIFIERS, MAX_PROPERTY, PROPERTY_BITS
from propsuggest.core.text import fold
from propsuggest.store.ingest.aliases import Texts
from propsuggest.store.ingest.engine import BATCH_ROWS, Engine
from propsuggest.store.ingest.naming import bundled_labels
from propsuggest.store.ingest.options import BuildOptions
from propsuggest.store.ingest.staging import GIVEN
from propsuggest.store.ingest.workspace import Checkpoint
from propsuggest.store.readers.parsed import Wanted, from_blobs

NOTE = (
    "These ids do not look like Wikidata's, so its labels were not added. If they are, build with --wikidata."
)
CONVINCING = 20
"""Properties whose values are items, as Wikidata's of that id are: too many for chance."""
LEADING = 0.8
"""Nearly every item has a class, so a classifier is on about as many as the commonest link between items."""

# As Wikidata's P31 and P279 are called, since other wikis copy them.
_CLASSIFYING = frozenset(
    [
        "instance of",
        "is a",
        "is an",
        "is a(n)",
        "is instance of",
        "is an instance of",
        "subclass of",
        "is a subclass of",
        "type",
        "has type",
        "item type",
        "entity type",
        "class",
        "ist ein",
        "ist ein(e)",
        "instanz von",
        "unterklasse von",
        "nature de l'élément",
        "sous-classe de",
        "instancia de",
        "subclase de",
        "istanza di",
        "sottoclasse di",
        "instância de",
        "subclasse de",
        "is een",
        "subklasse van",
        "jest to",
        "podklasa dla",
        "instans av",
        "это частный случай понятия",
        "подкласс от",
        "分類",
        "隶属于",
    ]
)
_OWN_LABELS = """
SELECT DISTINCT -entity, label, position >= $given, language, coalesce(datatype, 'wikibase-item')
FROM staged_labels
WHERE entity < 0 AND label <> ''
ORDER BY ALL
"""


class Wikibase(NamedTuple):
    is_wikidata: bool
    classifiers: tuple[int, ...]
    notes: list[str]


class _Label(NamedTuple):
    property: int
    text: str
    given: bool
    language: int
    datatype: str


def identify(engine: Engine, options: BuildOptions, state: Checkpoint, wikidata: bool | None) -> Wikibase:
    """`wikidata` is what the user said, if anything."""
    wanted, told = options.wanted, wikidata is not None
    labels = [_Label(*row) for row in engine.run(_OWN_LABELS, given=GIVEN).fetchall()]
    if wikidata is None:
        wikidata = (
            _looks_like_wikidata(engine, wanted, labels) if state.on_wikidata is None else state.on_wikidata
        )
    notes = [] if wikidata or told else [NOTE]
    if wikidata or options.classifiers_named or state.kind == "rules":
        return Wikibase(wikidata, wanted.classifiers, notes)

    classifying = (label for label in labels if fold(label.text.replace("_", " ")) in _CLASSIFYING)
    named = {label.property: label.text for label in classifying if label.datatype == "wikibase-item"}
    # With neither URLs nor labels to say otherwise, P31 is taken at its word if it is used widely.
    linking = Counter[int]() if named else _linking(engine)
    trusted = (
        state.on_wikidata is not False
        and (told or bool(named) or (not labels and _usual_classifiers_lead(linking)))
        and named.keys() <= {*DEFAULT_CLASSIFIERS}
    )
    unlabelled = {*DEFAULT_CLASSIFIERS} - {label.property for label in labels} if trusted else set()
    classifiers = tuple(sorted(named.keys() | unlabelled))
    if classifiers != DEFAULT_CLASSIFIERS or not told:
        notes.insert(0, _how_classified(classifiers, named) if classifiers else _unclassified(linking))
    return Wikibase(False, classifiers, notes)


def _linking(engine: Engine) -> Counter[int]:
    """For each property, how many of the first items have an item as its value."""
    pairs = [np.empty(0, np.int64)]
    query = "SELECT item, members || others AS terms FROM staged_items LIMIT $rows"
    for batch in engine.batches(query, rows=BATCH_ROWS):
        terms, sizes = from_blobs(batch["terms"])
        owned = np.repeat(batch["item"].to_numpy(), sizes) << PROPERTY_BITS | terms & MAX_PROPERTY
        pairs.append(owned[terms > MAX_PROPERTY])
    return Counter((np.unique(np.concatenate(pairs)) & MAX_PROPERTY).tolist())


def _usual_classifiers_lead(linking: Counter[int]) -> bool:
    return sum(linking[number] for number in DEFAULT_CLASSIFIERS) >= LEADING * max(
        linking.values(), default=0
    )


def _unclassified(linking: Counter[int]) -> str:
    note = "No classes: the data does not tell which property gives them. Name it with --classifier."
    commonest = max(sorted(linking), key=linking.__getitem__, default=None)
    return f"{note} Of those with items as values, P{commonest} is the commonest." if commonest else note


def _how_classified(classifiers: Sequence[int], labels: dict[int, str]) -> str:
    listed = " and ".join(f'P{n} ("{labels[n]}")' if n in labels else f"P{n}" for n in classifiers)
    return f"Classes come from {listed}. To choose otherwise, give --classifier."


def _looks_like_wikidata(engine: Engine, wanted: Wanted, labels: list[_Label]) -> bool:
    """By the properties' own English labels if those agree, and otherwise by which have items as values."""
    bundled = bundled_labels()
    own = [label for label in labels if label.language == wanted.languages.index("en")]
    agreeing = sum(label.text.lower() in _names(bundled.get(f"P{label.property}")) for label in own)
    if 2 * agreeing > len(own):
        return True

    query = "SELECT members || others AS terms FROM staged_items LIMIT $rows"
    terms = np.concatenate(
        [[0], *(from_blobs(b["terms"])[0] for b in engine.batches(query, rows=BATCH_ROWS))]
    )
    properties, uses = np.unique(terms[terms > MAX_PROPERTY] & MAX_PROPERTY, return_counts=True)
    fits = np.array([bundled.get(f"P{n}", [None])[-1] == "wikibase-item" for n in properties], dtype=bool)
    if uses[fits].sum() < 0.8 * uses.sum():
        return False
    # A label table may hold translations or the user's own wording, so of that only a P1 to P5 tells:
    # Wikidata has none.
    contradicted = any(not label.given or label.property <= 5 for label in own)
    usual_classes = bool(set(wanted.classifiers) & set(DEFAULT_CLASSIFIERS))
    return int(fits.sum()) >= CONVINCING or (usual_classes and not contradicted)


def _names(texts: Texts | None) -> list[str]:
    return f"{texts[0]}|{texts[2] or ''}".lower().split("|") if texts else []
