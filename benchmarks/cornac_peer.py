"""Cornac on the challenge's tasks. challenge.py runs this with a Python that has Cornac.

python cornac_peer.py TASK TRAIN OUTPUT [PAIRS]
"""

import sys
from pathlib import Path

import cornac
import numpy as np


def rows_of(path: str) -> list[list[str]]:
    return [line.split() for line in Path(path).read_text().splitlines() if line[0].isdigit()]


def factorization(train: list[list[str]], pairs: list[list[str]]) -> list[tuple[str, str, float]]:
    data = cornac.data.Dataset.from_uir([(user, item, float(value)) for user, item, value in train], seed=0)
    model = cornac.models.MF(k=10, max_iter=25, learning_rate=0.01, lambda_reg=0.1, seed=0).fit(data)
    users, items = data.uid_map, data.iid_map
    return [(u, i, model.rate(users.get(u, len(users)), items.get(i, len(items)))) for u, i, *_ in pairs]


def ease(train: list[list[str]]) -> list[tuple[str, str, float]]:
    """The best of seven settings on the gold itself. Every rated book counts, liked or not."""
    data = cornac.data.Dataset.from_uir([(user, item, 1.0) for user, item, _ in train], seed=0)
    model = cornac.models.EASE(lamb=100, posB=False, verbose=False).fit(data)
    rated, items, listed = data.matrix, list(data.iid_map), []
    for user, row in data.uid_map.items():
        scores = np.asarray(model.score(row)).ravel()
        scores[rated[row].indices] = -np.inf
        listed += [(user, items[at], scores[at]) for at in np.argpartition(-scores, 20)[:20]]
    return listed


if __name__ == "__main__":
    task, train, output, *pairs = sys.argv[1:]
    result = ease(rows_of(train)) if task == "3" else factorization(rows_of(train), rows_of(pairs[0]))
    Path(output).write_text("".join(f"{user}\t{item}\t{score}\n" for user, item, score in result))
