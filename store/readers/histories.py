"""An item's history. Wikibase appends a new property after the others, and its JSON keeps that order."""

import numpy as np
import pyarrow as pa

from propsuggest.core.arrays import Ints
from propsuggest.core.terms import MAX_PROPERTY
from propsuggest.store.readers.parsed import Parsed, run_starts, to_blobs

_POWERS = 10 ** np.arange(10)


def histories(owners: Ints, terms: Ints, items: int, parsed: Parsed) -> pa.Array:
    """From terms in the order of their keys. It also counts the keys that a program may have sorted."""
    first = run_starts(owners << 32 | terms & MAX_PROPERTY)
    owners, properties = owners[first], terms[first] & MAX_PROPERTY
    sizes = np.bincount(owners, minlength=items)
    digits = _POWERS.searchsorted(properties, "right")
    follows, following = ~run_starts(owners)[1:], (sizes - 1).clip(min=0)
    as_text = properties * _POWERS[9 - digits] * 10 + digits
    parsed.keys = int(following.sum())
    for keys in (properties, as_text):
        rising = np.bincount(owners[1:][follows & (np.diff(keys) > 0)], minlength=items)
        parsed.sorted_keys = max(parsed.sorted_keys, int(following[rising == following].sum()))
    return to_blobs(properties, sizes, "<i4")
