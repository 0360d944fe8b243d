"""Marking anyone's submission against the gold, and naming what is wrong with it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from propsuggest.core.arrays import Array, Bools
from propsuggest.core.challenge import measures
from propsuggest.core.challenge.catalogue import Catalogue
from propsuggest.core.challenge.measures import HEADLINE, LIST_LENGTH, MEASURES
from propsuggest.core.challenge.rows import Rows, in_order
from propsuggest.core.errors import InputError, UsageError
from propsuggest.core.runs import Run, System, digest_of

TASK_2_FILE = "pairs of the gold"
"""A submission that has just those was made for Task 2, whose questions are Task 3's answers."""


class MappedItems(Protocol):
    items: list[str]

    def catalogue(self, items: list[str]) -> Catalogue: ...


@dataclass(frozen=True)
class Problem:
    kind: str
    count: int
    examples: list[str]
    effect: str

    def __str__(self) -> str:
        more = "; …" if self.count > len(self.examples) else ""
        return f"{self.kind.capitalize()}: {self.count:,} ({'; '.join(self.examples)}{more}). {self.effect}"


@dataclass(frozen=True)
class Marks:
    system: System
    problems: list[Problem]
    ignored: int
    """Rows for users, or in Tasks 1 and 2 for pairs, that the gold does not have."""


def empty_run(task: int, gold: Rows) -> Run:
    """A case is a rating in Task 1, and a user in the others."""
    gold = gold.where(np.argsort(gold.keys))
    pairs = {"user": np.take(gold.users, gold.user), "item": np.take(gold.items, gold.item)}
    cases = pairs if task == 1 else {"user": np.array(gold.used_users())}
    digest = digest_of([column.tolist() for column in (*pairs.values(), gold.value)])
    return Run(
        f"challenge-{task}", {"task": task, "digest": digest}, MEASURES[task], HEADLINE[task], cases, {}
    )


def mark(
    task: int, submission: Rows, gold: Rows, books: MappedItems | None, train: Rows | None = None
) -> Marks:
    """Faults are named and earn no hits. RMSE has no fair way to count one, so Task 1 refuses them."""
    users, items = gold.used_users(), in_order([*gold.items, *submission.items])
    truth = gold.renumbered(users, items)
    truth = truth.where(np.argsort(truth.keys))
    rows = submission.renumbered(users, items)
    if task != 3:
        rows = rows.where(np.isin(rows.keys, truth.keys))
    if not len(rows):
        raise InputError(
            f"{submission.name} answers nothing in {gold.name}: it has {submission.describe(0)}, and "
            f"the gold {gold.describe(0)}. Check the task, the order of the columns and the ids."
        )
    ignored = len(submission) - len(rows)
    if task == 1:
        rows.refuse_conflicts()
    # Equal scores go to the lower id, so that the order of a file's rows changes nothing.
    rows = rows.where(np.lexsort((rows.item, -rows.value, rows.user)))
    repeats = rows.repeats()
    problems = _found("repeats", repeats, _on_line(rows), "Each pair counts once, at its highest score.")
    rows = rows.where(~repeats)
    if task == 3:
        parts, more = _mark_lists(rows, truth, books, train)
    else:
        parts, more = _mark_pairs(task, rows, truth)
    return Marks(System(parts), more + problems, ignored)


def _mark_pairs(task: int, rows: Rows, truth: Rows) -> tuple[dict[str, Array], list[Problem]]:
    effect = "RMSE needs every pair: add them." if task == 1 else "They count as not recommended."
    missing = _found("missing pairs", ~np.isin(truth.keys, rows.keys), truth.describe, effect)
    if task == 2:
        return measures.precision_and_recall(_top(rows, 5).pairs, truth.feedback(), 5), missing
    if missing:
        raise InputError(f"{rows.name} is incomplete. {missing[0]}")
    return {"squared_error": (rows.value[np.argsort(rows.keys)] - truth.value) ** 2}, []


def _mark_lists(
    rows: Rows, truth: Rows, books: MappedItems | None, train: Rows | None
) -> tuple[dict[str, Array], list[Problem]]:
    if books is None:
        raise UsageError(
            "Task 3's diversity is measured on the items' features. Add --mapping and --features."
        )
    length, users = LIST_LENGTH[3], rows.users
    leaked = np.full(len(rows), np.array_equal(np.sort(rows.keys), truth.keys) and not truth.value.all())
    effect = "It has these and no others, as a file for Task 2 does, and they give away Task 3's answers."
    problems = _found(TASK_2_FILE, leaked, rows.describe, effect)
    rows = _top(rows, length)
    sizes = np.bincount(rows.user, minlength=len(users))
    real = {*books.items, *truth.used_items(), *(train.items if train else ())}
    unknown = ~np.array([item in real for item in rows.items])[rows.item]
    rated = np.isin(rows.keys, train.renumbered(users, rows.items).keys if train else [])
    empty = "Their places count as empty."
    problems += [
        *_found(
            "short lists", sizes < length, lambda at: f"user {users[at]} has {sizes[at]} of {length}", empty
        ),
        *_found("already rated", rated, _on_line(rows), empty),
        *_found("unknown items", unknown, _on_line(rows), empty),
    ]
    rows = rows.where(~rated & ~unknown)
    lists = np.full((len(users), length), -1)
    lists[rows.user, rows.pairs.places(rows.value)] = rows.item
    diversity = measures.intra_list_diversity(books.catalogue(rows.items).topics, lists)
    return measures.precision_and_recall(rows.pairs, truth.feedback(), length) | {
        "ild@20": diversity
    }, problems


def _top(rows: Rows, length: int) -> Rows:
    return rows.where(rows.pairs.places(rows.value) < length)


def _on_line(rows: Rows) -> Callable[[int], str]:
    return lambda row: f"{rows.describe(row)}, line {rows.line[row]:,}"


def _found(kind: str, wrong: Bools, describe: Callable[[int], str], effect: str) -> list[Problem]:
    places = np.flatnonzero(wrong).tolist()
    return [Problem(kind, len(places), [describe(at) for at in places[:3]], effect)] if places else []
