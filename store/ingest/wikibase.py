"""Whether the ids are Wikidata's. Another Wikibase numbers its own properties from P1."""

import numpy as np

from propsuggest.core.terms import DEFAULT_CLASSIFIERS, MAX_PROPERTY
from propsuggest.store.ingest.aliases import Texts
from propsuggest.store.ingest.engine import Engine
from propsuggest.store.ingest.naming import bundled_labels
from propsuggest.store.ingest.sampling import Sampled
from propsuggest.store.ingest.staging import GIVEN
from propsuggest.store.readers.parsed import Wanted

NOTE = (
    "These ids do not look like Wikidata's, so its labels were not added. If they are, build with --wikidata."
)
CONVINCING = 20
"""Properties whose values are items, as Wikidata's of that id are: too many for chance."""

_OWN_LABELS = """
SELECT DISTINCT -entity, label, position >= $given
FROM staged_labels
WHERE entity < 0 AND language = $english AND label <> ''
"""


def looks_like_wikidata(engine: Engine, wanted: Wanted, sampled: Sampled) -> bool:
    """By the properties' own English labels if those agree, and otherwise by which have items as values."""
    bundled = bundled_labels()
    own = engine.run(_OWN_LABELS, english=wanted.languages.index("en"), given=GIVEN).fetchall()
    agreeing = sum(label.lower() in _names(bundled.get(f"P{number}")) for number, label, _ in own)
    if 2 * agreeing > len(own):
        return True

    properties, positions = np.unique(sampled.values & MAX_PROPERTY, return_inverse=True)
    uses = np.bincount(positions, sampled.counts)
    fits = np.array([bundled.get(f"P{n}", [None])[-1] == "wikibase-item" for n in properties], dtype=bool)
    if uses[fits].sum() < 0.8 * uses.sum():
        return False
    # A label table may hold translations or the user's own wording, so of that only a P1 to P5 tells:
    # Wikidata has none.
    contradicted = any(not given or number <= 5 for number, _, given in own)
    usual_classes = bool(set(wanted.classifiers) & set(DEFAULT_CLASSIFIERS))
    return int(fits.sum()) >= CONVINCING or (usual_classes and not contradicted)


def _names(texts: Texts | None) -> list[str]:
    return f"{texts[0]}|{texts[2] or ''}".lower().split("|") if texts else []
