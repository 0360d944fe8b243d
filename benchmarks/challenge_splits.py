"""Task 3 on the three splits of the training file by which our approaches' weights were chosen.

python benchmarks/challenge_splits.py DATA_FOLDER WORK_FOLDER [APPROACH...]

DBbook lists every user's books in nearly the same order, and its training file looks like the first few liked
and the first few disliked of each. A random split misses that, so two more imitate it. The approaches
themselves never see the order of the rows.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from propsuggest.core.arrays import Bools
from propsuggest.core.challenge.feedback import Pairs
from propsuggest.core.challenge.rows import Rows
from propsuggest.store.challenge import api
from propsuggest.store.challenge.dataset import Dataset

HELD = 0.3


def at_random(rows: Rows, rng: np.random.Generator) -> Bools:
    return rng.random(len(rows)) < 0.25


def last_rows(rows: Rows, rng: np.random.Generator) -> Bools:
    held = np.floor(HELD * np.bincount(rows.user) + rng.random(len(rows.users)))
    return rows.pairs.places(rows.line) < held[rows.user]


def beyond_quotas(rows: Rows, rng: np.random.Generator) -> Bools:
    """Each user keeps a random number of first likes, and first dislikes for the rest of a quota."""
    rated, liked = np.bincount(rows.user), np.bincount(rows.user, rows.value)
    kept = np.maximum(np.round(rated * (1 - HELD)), 1)
    likes = np.clip(np.floor(rng.random(len(rated)) * kept), kept - (rated - liked), liked)
    place = Pairs(2 * rows.user + (rows.value > 0), rows.item).places(-rows.line)
    return place >= np.where(rows.value > 0, likes[rows.user], (kept - likes)[rows.user])


if __name__ == "__main__":
    folder, work = map(Path, sys.argv[1:3])
    data = Dataset.in_folder(folder / "dbbook")
    rows = data.train(3)
    parts = replace(data, binary=work / "seen.tsv", binary_gold=work / "held.tsv")
    for split in (at_random, last_rows, beyond_quotas):
        held = split(rows, np.random.default_rng(0))
        (work / "seen.tsv").write_text("".join(api.submission_lines(rows.where(~held))))
        (work / "held.tsv").write_text("".join(api.submission_lines(rows.where(held))))
        run = next(api.run(parts, [3], sys.argv[3:] or ["ensemble", "neighbours", "popularity"]))
        print(split.__name__, {name: round(run.figure(name, "f@20"), 4) for name in run.systems}, flush=True)
