"""Whether scores that are called probabilities come true as often as they promise."""

import numpy as np

from propsuggest.core.arrays import Bools, Floats, Ints

BINS = 10
BANDS = {"1 to 2": 1, "3 to 9": 3, "10 or more": 10}
"""By the fewest properties shown."""


def reliability(probabilities: Floats, hits: Bools, shown: Ints) -> Floats:
    """Bands × equal bins × (suggestions, the sum of their probabilities, hits). These add up over chunks."""
    bands = np.searchsorted(list(BANDS.values()), shown, "right").clip(min=1) - 1
    cells = bands * BINS + (probabilities.clip(0, 1) * BINS).astype(int).clip(max=BINS - 1)
    sums = [np.bincount(cells, weights, len(BANDS) * BINS) for weights in (None, probabilities, hits)]
    return np.stack(sums, axis=1).astype(float).reshape(len(BANDS), BINS, 3)


def calibration_error(bins: Floats) -> float:
    """The expected gap between promised and real hit rates, for one band or for the sum of them."""
    return float(np.abs(bins[:, 1] - bins[:, 2]).sum() / max(1, bins[:, 0].sum()))
