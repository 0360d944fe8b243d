"""An experiment's cases as questions that a system outside propsuggest can answer."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from propsuggest.core.errors import InputError, Notice
from propsuggest.core.evaluation.answers import Answers
from propsuggest.core.evaluation.experiment import Experiment
from propsuggest.core.items import scramble
from propsuggest.core.runs import digest_of
from propsuggest.core.terms import Item
from propsuggest.core.text import some_of

_TAG_LENGTH = 8


class Questions:
    """An id is a shared tag and a place in a shuffled order, so it tells nothing of its item.

    The tag changes with the cases, their answers and the training items.
    """

    def __init__(self, experiment: Experiment) -> None:
        protocol, sample = experiment.protocol, experiment.corpus.sample
        asked = [
            ((case.id, step), shown)
            for case in experiment.cases
            for step, shown in enumerate(protocol.queries(case))
        ]
        learned = int(sample.digests().sum()), int(scramble(sample.ids).sum())
        digest = digest_of([protocol.name, experiment.cases, learned])
        self._tag = digest[:_TAG_LENGTH]
        order = np.argsort(scramble(np.arange(len(asked)), int(digest[_TAG_LENGTH:], 16))).tolist()
        self._asked = {f"{self._tag}-{place}": asked[n] for place, n in enumerate(order, 1)}

    def __len__(self) -> int:
        return len(self._asked)

    def __iter__(self) -> Iterator[tuple[str, Item]]:
        """Ids, with terms that are sorted so as not to tell in which order they were added."""
        return ((name, tuple(sorted(shown))) for name, (_, shown) in self._asked.items())

    def answered(
        self, system: str, lists: Mapping[str, Sequence[int]], source: str, details: dict[str, Any]
    ) -> Answers:
        """Most programs write no line for an empty list, so a case that is left out counts as one."""
        unknown = [name for name in lists if name not in self._asked]
        if not any(name.startswith(f"{self._tag}-") for name in lists):
            raise InputError(
                f"{source} was made for other cases: it has {some_of(unknown)}, and these are "
                f"{self._tag}-1 to {self._tag}-{len(self)}. Evaluate with the store and the options "
                "that `export cases` had."
            )
        if unknown:
            raise InputError(
                f"{source} has unknown cases: {some_of(unknown)}. Answer only those of cases.jsonl, "
                f"{self._tag}-1 to {self._tag}-{len(self)}."
            )
        if missing := [name for name in self._asked if name not in lists]:
            warnings.warn(
                f"{source} is missing {len(missing):,} of {len(self):,} cases, which count as empty lists: "
                f"{some_of(missing)}.",
                Notice,
                stacklevel=2,
            )
        by_step = {self._asked[name][0]: listed for name, listed in lists.items()}
        return Answers(system, by_step, details | {"missing": len(missing), "asked": len(self)})
