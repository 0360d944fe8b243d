"""Running rankers through a protocol, on test items that none of them has learned from."""

import warnings
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import asdict, replace
from itertools import accumulate, islice
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np

from propsuggest.core.arrays import Array, Ints
from propsuggest.core.corpus import Corpus, Part
from propsuggest.core.errors import Notice, RankerError, UsageError
from propsuggest.core.evaluation.answers import Answers
from propsuggest.core.evaluation.calibration import calibration_error
from propsuggest.core.evaluation.cases import Case
from propsuggest.core.evaluation.protocols.base import Asked, Outcome, Protocol
from propsuggest.core.evaluation.seeds import over_seeds
from propsuggest.core.evaluation.settings import SEEDS
from propsuggest.core.evaluation.splits import draw, draw_small
from propsuggest.core.evaluation.training import training_corpus
from propsuggest.core.items import ItemTable
from propsuggest.core.progress import Progress, Update, silent
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.rankers.fitted import Fitted, fit
from propsuggest.core.runs import Run, System, digest_of
from propsuggest.core.statements.questions import Target

RARE_SHARE = 0.01
"""A property is rare if a smaller share of the training items has it."""
_CHUNK_CELLS = 500_000
_TIMED_QUERIES = 50

Fit = Callable[[Choice, Corpus, int, Progress], Fitted]


class Experiment:
    """The test items that some settings draw, and the corpus without them."""

    def __init__(self, protocol: Protocol) -> None:
        self.protocol, self.settings, self.held = protocol, protocol.settings, draw(protocol)
        self.corpus = self._checked = training_corpus(protocol, self.held)
        self.cases, self._small = self._cases(self.held), draw_small(protocol, self.held)
        if len(self._small):
            learned = self._small.select(~np.isin(self._small.ids, self.corpus.held_out))
            self._checked = self.corpus.without(learned) if len(learned) else self.corpus
        self._identifiers = np.array(sorted(protocol.identifiers), np.int64)
        count = -(-len(self.cases) // min(512, max(32, _CHUNK_CELLS // len(self.corpus.properties))))
        # Neighbouring ids are alike, so chunks are strided: a running figure is then near the final one.
        self._chunks = [np.arange(first, len(self.cases), count) for first in range(count)]

    def _cases(self, items: ItemTable) -> list[Case]:
        visible = map(self.protocol.visible, items)
        return [self.protocol.case(*pair) for pair in zip(items.ids.tolist(), visible, strict=True)]

    def corpus_for(self, choice: Choice) -> Corpus:
        """Probabilities are checked on items of every size, so their rankers lack some small ones too."""
        return self._checked if choice.factory.calibrated else self.corpus

    def run(
        self,
        choices: Sequence[Choice],
        fit: Fit = fit,
        progress: Progress = silent,
        outside: Sequence[Answers] = (),
    ) -> Run:
        if shared := {choice.name for choice in choices} & {answers.name for answers in outside}:
            raise UsageError(f"{min(shared)} is a ranker of this run. Give the predictions another name.")
        settings = asdict(self.settings) | {"items": len(self.cases), "digest": digest_of(self.cases)}
        protocol, seeds = self.protocol, self.settings.training_seeds
        run = replace(protocol.blank_run(), settings=settings, cases=self._describe_cases())
        total = (len(choices) * len(seeds) + len(outside)) * run.size
        figures: dict[str, dict[str, float]] = {}
        failures: dict[str, RankerError] = {}

        def measure(number: int, name: str, ranker: Asked) -> System:
            outcomes: list[Outcome] = []
            sums = {part: 0.0 for measure in protocol.measures for part in measure.parts}
            for chunk, done in zip(self._chunks, accumulate(map(len, self._chunks)), strict=True):
                outcomes.append(protocol.run(ranker, [self.cases[case] for case in chunk]))
                sums = {part: so_far + outcomes[-1].parts[part].sum() for part, so_far in sums.items()}
                figures[name] = {
                    m.name: float(m.reduce(*(np.asarray(sums[part] / done) for part in m.parts)))
                    for m in protocol.measures
                }
                progress(Update("Evaluating", number * run.size + done, total, "cases", dict(figures)))
            return self._system(ranker, outcomes)

        for number, choice in enumerate(choices):
            try:
                each = {
                    seed: measure(turn, choice.name, fit(choice, self.corpus_for(choice), seed, progress))
                    for turn, seed in enumerate(seeds, number * len(seeds))
                }
                run.systems[choice.name] = over_seeds(run, each)
            except RankerError as error:
                failures[choice.name] = error
                figures.pop(choice.name, None)
        for number, answers in enumerate(outside, len(choices) * len(seeds)):
            run.systems[answers.name] = measure(number, answers.name, answers)
        if not run.systems:
            raise next(iter(failures.values()))
        for failure in failures.values():
            warnings.warn(f"{failure} The run goes without it.", Notice, stacklevel=2)
        run.settings["failed"] = list(failures)
        return run

    def _kinds(self, cases: Ints, properties: Ints, prefix: str) -> dict[str, Array]:
        """For each case, how many of its listed properties there are: all, the rare ones, the identifiers."""
        known = self.corpus.properties
        common = np.isin(properties, known.ids[known.counts >= RARE_SHARE * self.corpus.size])
        marks = {"": cases >= 0, "_rare": ~common, "_identifiers": np.isin(properties, self._identifiers)}
        return {
            prefix + kind: np.bincount(cases[mark], minlength=len(self.cases)) for kind, mark in marks.items()
        }

    def _describe_cases(self) -> dict[str, Array]:
        # Of an item's classes, the one with the most test items names its group.
        held = self.held
        frequency = dict(zip(held.terms.tolist(), np.bincount(held.members).tolist(), strict=True))
        classes = [max(self.corpus.classes(item), key=frequency.__getitem__, default=0) for item in held]
        sizes = self.protocol.sizes()[self.protocol.corpus.sample.ids.searchsorted(held.ids)]
        described = {"item": held.ids, "class": np.array(classes), "size": sizes}
        digests, which = np.unique(self.corpus.set_digests(held), return_inverse=True)
        described["twin"] = (self.corpus.count_sets(digests)[which] > 0).astype(np.int8)
        if self.protocol.target is Target.PROPERTY:
            hidden = np.array([(n, prop) for n, case in enumerate(self.cases) for prop in case.hidden])
            described |= self._kinds(hidden[:, 0], hidden[:, 1], "hidden")
        return described | self.protocol.describe(self.cases)

    def _system(self, ranker: Asked, outcomes: Sequence[Outcome]) -> System:
        order = np.argsort(np.concatenate(self._chunks))
        parts = {name: np.concatenate([o.parts[name] for o in outcomes])[order] for name in outcomes[0].parts}
        details = ranker.details if isinstance(ranker, Answers) else self._details(ranker, outcomes)
        details = details | {"queries": sum(outcome.queries for outcome in outcomes)}
        if self.protocol.target is not Target.PROPERTY:
            return System(parts, details)
        cases = np.concatenate(
            [chunk[outcome.cases] for chunk, outcome in zip(self._chunks, outcomes, strict=True)]
        )
        properties = np.concatenate([outcome.properties for outcome in outcomes])
        found = np.concatenate([outcome.found for outcome in outcomes])
        known = np.setdiff1d(self.corpus.properties.ids, list(self.protocol.barred))
        usage = {"coverage": float(np.isin(known, properties).mean())}
        return System(parts | self._kinds(cases[found], properties[found], "found"), details | usage)

    def _details(self, ranker: Fitted, outcomes: Sequence[Outcome]) -> dict[str, Any]:
        sampled = int((~np.isin(self.protocol.corpus.sample.ids, ranker.corpus.held_out)).sum())
        needs = ranker.choice.factory.needs
        details: dict[str, Any] = {
            "ranker": ranker.choice.entry.target,
            "version": ranker.choice.factory.version,
            "parameters": {
                name: value if isinstance(value, bool | int | float | str | None) else repr(value)
                for name, value in ranker.choice.parameters.items()
            },
            "learned_from": {
                part.value: sampled if part is Part.SAMPLE else ranker.corpus.size
                for part in Part
                if part in needs or (part is Part.RULES and not needs)
            },
            "query_ms": self._query_milliseconds(ranker),
            "fit_seconds": ranker.fit_seconds,
        }
        factory, follows = ranker.choice.factory, self.protocol.follows_editors
        # Without identifiers, or with the classes put first, no probability is of these steps.
        natural = not self.protocol.barred and not (follows and self.settings.shown == 0)
        # Our own probabilities speak of real histories. A plug-in's may speak of any protocol.
        meant = follows or (factory.predicts == "later" and not ranker.choice.built_in)
        if factory.calibrated and natural and meant:
            small = self._cases(self._small)
            further = (self.protocol.run(ranker, small[n : n + 256]) for n in range(0, len(small), 256))
            bins = np.sum([outcome.reliability for outcome in (*outcomes, *further)], axis=0)
            details["calibration_error"] = calibration_error(bins.sum(axis=0))
            details |= {"reliability": bins.tolist(), "predicts": factory.predicts}
        return details

    def _query_milliseconds(self, ranker: Fitted) -> float:
        """Another seed makes other queries of the same items, which no ranker has an answer ready for."""
        other, times = copy(self.protocol), []
        other.settings = replace(self.settings, seed=(self.settings.seed + 1) % SEEDS)
        for item_id, item in islice(zip(self.held.ids.tolist(), self.held, strict=True), _TIMED_QUERIES):
            case, started = other.case(item_id, other.visible(item)), perf_counter()
            other.ask(ranker, case)
            times.append(perf_counter() - started)
        return 1000 * median(times)
