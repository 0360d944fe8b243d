"""A mapping with its features, and the tasks that are posed on them."""

import warnings
from dataclasses import dataclass, fields

import numpy as np

from propsuggest.core.challenge.catalogue import Catalogue, LinkedData
from propsuggest.core.challenge.roles import Roles
from propsuggest.core.challenge.rows import Rows, in_order, positions
from propsuggest.core.challenge.tasks import Submission, Task
from propsuggest.core.errors import InputError, Notice, UsageError
from propsuggest.core.progress import Progress, silent
from propsuggest.store.challenge.readers.features import read_graph
from propsuggest.store.challenge.readers.mapping import read_mapping
from propsuggest.store.sources.streams import Source, name_of

_DEFAULTS = Roles()


@dataclass(frozen=True)
class Posed:
    """A task, with the ids that turn its answers back into rows."""

    task: Task
    users: list[str]

    def rows(self, submission: Submission, name: str) -> Rows:
        pairs, lines = submission.pairs, np.arange(1, len(submission.pairs) + 1)
        return Rows(
            name, self.users, self.task.catalogue.ids, pairs.user, pairs.item, submission.score, lines
        )


class Library:
    def __init__(
        self,
        mapping: Source,
        features: Source,
        roles: Roles = _DEFAULTS,
        progress: Progress = silent,
    ) -> None:
        self._names = name_of(mapping), name_of(features)
        self._entries = read_mapping(mapping)
        self.items = in_order(self._entries)
        self._uris = list(dict.fromkeys(filter(None, (self._entries[item].uri for item in self.items))))
        self._graph = read_graph(features, self._uris, roles, progress)
        self._roles = roles
        for role in (role.name for role in fields(roles)):
            wanted = getattr(roles, role)
            if wanted != getattr(_DEFAULTS, role) and not roles.find(role, self._graph.predicates):
                raise UsageError(f"{self._lacks(role)} Check the spelling.")
        described = np.count_nonzero(np.unique(self._graph.subject) < len(self._uris))
        if 2 * described < len(self._uris):
            _notice(
                f"{self._names[1]} describes only {described:,} of the mapping's {len(self._uris):,} URIs."
            )

    def catalogue(self, items: list[str]) -> Catalogue:
        """Of these items. One with no URI gets a node of its own, with no features."""
        graph, entries = self._graph, [self._entries.get(item) for item in items]
        node = positions([entry.uri if entry else "" for entry in entries], self._uris)
        bare = np.flatnonzero(node < 0)
        node[bare] = len(graph.nodes) + np.arange(len(bare))
        nodes = graph.nodes + [items[at] for at in bare]
        titles = [entry.title if entry else item for item, entry in zip(items, entries, strict=True)]
        graph = LinkedData(nodes, graph.predicates, graph.subject, graph.predicate, graph.object)
        return Catalogue(items, titles, node, graph, self._roles)

    def pose(self, number: int, train: Rows, pairs: Rows | None = None) -> Posed:
        given = [train] if pairs is None else [train, pairs]
        for rows in given:
            self.check_items(rows)
        if pairs is not None:
            _check_users(pairs, train)
        if number != 1 and not train.value.any():
            raise InputError(f"No item is liked in {train.name}: every value is 0. Check the file.")
        if number == 3:
            self.check_topics()
        users = in_order(user for rows in given for user in rows.users)
        items = in_order([*self.items, *(item for rows in given for item in rows.used_items())])
        asked = None if pairs is None else pairs.renumbered(users, items).pairs
        return Posed(
            Task(number, train.renumbered(users, items).feedback(), self.catalogue(items), asked), users
        )

    def check_items(self, rows: Rows) -> None:
        used = rows.used_items()
        unknown = [item for item in used if item not in self._entries]
        if not unknown:
            return
        finding = (
            f"{len(unknown):,} of the {len(used):,} items in {rows.name} are not in {self._names[0]}, "
            f"such as {unknown[-1]!r}."
        )
        if 2 * len(unknown) > len(used):
            raise InputError(
                f"{finding} Check that the columns are user, item, and that the ids are spelled alike."
            )
        _notice(f"{finding} They have no features.")

    def check_topics(self) -> None:
        """With neither authors nor subjects, every list would seem as diverse as can be."""
        absent = [
            role for role in ("author", "subject") if not self._roles.find(role, self._graph.predicates)
        ]
        advice = "Diversity is measured on authors and subjects; name theirs with --predicate ROLE=PREDICATE."
        if len(absent) == 2:
            raise InputError(f"{self._lacks('author')} Nor has it subjects. {advice}")
        if absent:
            _notice(f"{self._lacks(absent[0])} {advice}")

    def _lacks(self, role: str) -> str:
        return f"{self._names[1]} has no {role} predicate ({', '.join(getattr(self._roles, role))})."


def _check_users(pairs: Rows, train: Rows) -> None:
    known = set(train.users)
    unknown = [user for user in pairs.users if user not in known]
    if not unknown:
        return
    finding = (
        f"{len(unknown):,} of the {len(pairs.users):,} users in {pairs.name} have no rating in {train.name}, "
        f"such as {unknown[-1]!r}, and are scored as newcomers."
    )
    _notice(f"{finding} If that is a surprise, check that both have the columns user, item, spelled alike.")


def _notice(message: str) -> None:
    warnings.warn(message, Notice, stacklevel=3)
