"""Whether the ids are Wikidata's. Another Wikibase numbers its own properties from P1."""

import numpy as np

from propsuggest.core.terms import DEFAULT_CLASSIFIERS, MAX_PROPERTY
from propsuggest.store.build.engine import Engine
from propsuggest.store.build.naming import bundled_labels
from propsuggest.store.build.sampling import Sampled
from propsuggest.store.readers.parsed import Wanted

NOTE = (
    "These ids do not look like Wikidata's, so its labels were not added. If they are, build with --wikidata."
)
CONVINCING = 20
"""Properties whose values are items, as Wikidata's of that id are: too many for chance."""


def looks_like_wikidata(engine: Engine, wanted: Wanted, sampled: Sampled) -> bool:
    """By the properties' own English labels if there are any, and otherwise by which have items as values."""
    bundled = bundled_labels()
    query = (
        "SELECT DISTINCT 'P' || -entity, label FROM staged_labels WHERE entity < 0 AND language = $english"
    )
    own = engine.run(f"{query} AND label IS NOT NULL", english=wanted.languages.index("en")).fetchall()
    agreeing = sum(label.lower() in _names(bundled[name]) for name, label in own if name in bundled)
    if own and 2 * agreeing > len(own):
        return True

    properties, positions = np.unique(sampled.values & MAX_PROPERTY, return_inverse=True)
    uses = np.bincount(positions, sampled.counts)
    fits = np.array([bundled.get(f"P{n}", [None])[-1] == "wikibase-item" for n in properties], dtype=bool)
    if uses[fits].sum() < 0.8 * uses.sum():
        return False
    usual_classes = bool(set(wanted.classifiers) & set(DEFAULT_CLASSIFIERS))
    # Labels in a table with no language column may be translations, so one or two prove nothing.
    return int(fits.sum()) >= CONVINCING or (usual_classes and not _contradicts(own))


def _contradicts(own: list[tuple[str, str]]) -> bool:
    """Wikidata has never had a P1 to P5, and most other Wikibases start there."""
    return any(int(name[1:]) <= 5 for name, _ in own)


def _names(texts: list[str | None]) -> list[str]:
    return f"{texts[0]}|{texts[2]}".lower().split("|")
