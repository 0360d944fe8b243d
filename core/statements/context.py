"""Qualifiers, references and units from the precedents that are most like the statement and its item."""

from dataclasses import fields

import numpy as np

from propsuggest.core.arrays import Array, Bools
from propsuggest.core.corpus import Corpus, Part
from propsuggest.core.progress import Progress, Update, silent
from propsuggest.core.statements.base import ScoredAnswers, StatementRanker, Tally
from propsuggest.core.statements.frequency import Frequency, SampledFrequency
from propsuggest.core.statements.precedents import FEATURES, StatementIndex
from propsuggest.core.statements.questions import Question, Target
from propsuggest.core.statements.weighing import TrainingQuery, chances, learn
from propsuggest.core.terms import MAX_PROPERTY

_QUERIES = 12_000
_UNFINISHED_SHARE = 0.15
"""Of the queries: those that show only some of the other properties, as a statement being written does."""
_USUAL_UNIT = 0.45
"""The share of a unit's score that is its frequency. Most properties have one usual unit and few precedents
for the others, and on validation this keeps the gains without ever falling behind."""


class Context(StatementRanker):
    """A network weighs what groups of precedents say. It learns on each with its own item's left out.

    A score is the chance that this is the one that the statement lacks.
    """

    needs = frozenset({Part.SAMPLE})

    def fit(self, corpus: Corpus, seed: int, progress: Progress) -> None:
        corpus.require_claims(self.target)
        rng, parts, sample = np.random.default_rng(seed), corpus.claims.parts(self.target), corpus.sample
        precedents, rows = StatementIndex.of(parts, sample, rng)
        # Every item counts the same in an evaluation, however many statements it has.
        shares = 1 / np.bincount(precedents.items)[precedents.items] ** 0.5
        chosen = np.argsort(rng.exponential(size=len(rows)) / shares)[:_QUERIES]
        queries = []
        for done, (n, row) in enumerate(zip(chosen.tolist(), rows[chosen].tolist(), strict=True)):
            if done % 500 == 0:
                progress(Update("Gathering evidence", done, len(chosen), "statements"))
            group = parts.members[slice(*parts.groups.searchsorted(parts.groups[row] + np.arange(2)))]
            given = group[group != parts.members[row]]
            shown = given[rng.random(len(given)) < 0.5] if rng.random() < _UNFINISHED_SHARE else given
            item, term = sample[int(sample.ids.searchsorted(parts.owners[row]))], int(parts.terms[row])
            asked = precedents.asked(item, term, tuple(shown.tolist()))
            answers, evidence = precedents.evidence(asked, tuple(shown.tolist()), precedents.items[n])
            if len(answers):
                (right,) = (answers == parts.members[row]).nonzero()
                queries.append(TrainingQuery(evidence, 0, int(right[0]) if len(right) else -1, shares[n]))
        arrays = {f"precedents.{f.name}": getattr(precedents, f.name) for f in fields(precedents)}
        props, counts = np.unique(
            (parts.terms & MAX_PROPERTY)[np.diff(parts.statements, prepend=-1) > 0], return_counts=True
        )
        arrays |= {"sampled.properties": props, "sampled.counts": counts}
        self.restore(corpus, learn(queries, FEATURES, 1, seed, progress) | arrays)

    def state(self) -> dict[str, Array]:
        return self._state

    def restore(self, corpus: Corpus, state: dict[str, Array]) -> None:
        self._state, self._frequency = (
            state,
            (Frequency if self.target.letter == "P" else SampledFrequency)(self.target),
        )
        self._precedents = StatementIndex(*(state[f"precedents.{f.name}"] for f in fields(StatementIndex)))
        self._sampled = dict(
            zip(state["sampled.properties"].tolist(), state["sampled.counts"].tolist(), strict=True)
        )
        self._frequency.fit(corpus, 0, silent)

    def offer(self, question: Question, depth: int) -> ScoredAnswers:
        asked = self._precedents.asked(question.item, question.statement, question.given)
        answers, evidence = self._precedents.evidence(asked, question.given)
        usual = self._frequency.offer(question, depth + len(answers))
        if not len(answers):
            return usual
        shares = chances(self._state, evidence, 0)
        usual = usual._replace(scores=usual.scores / max(1.0, usual.scores.sum()))
        same = answers[:, None] == usual.ids
        # Where the sample has few of the property's many statements, the exact counts speak.
        sampled, counted = self._sampled.get(question.property, 0), self._frequency.support(question.property)
        unseen = max(0, 1 - sampled / max(1, counted)) * 2 / (2 + sampled)
        unseen = max(unseen, _USUAL_UNIT) if self.target is Target.UNIT and counted else unseen
        own = ScoredAnswers(
            answers, (1 - unseen) * shares[:-1] + unseen * (same @ usual.scores), same @ usual.counts
        )
        return own.joined(usual, unseen + (1 - unseen) * shares[-1])

    def reasons(self, question: Question, answer: int) -> list[Tally]:
        precedents, prop = self._precedents, question.property
        asked = precedents.asked(question.item, question.statement, question.given)
        rows = precedents.consulted(asked)
        alike, right = (
            precedents.likenesses(asked, rows),
            precedents.vocabulary[precedents.answers[rows]] == answer,
        )
        given = question.given if self.target.letter == "P" else None
        both = alike["property"] & alike["others"]

        def tally(marks: Bools, statement: int, terms: tuple[int, ...] = ()) -> Tally:
            return Tally(int((marks & right).sum()), int(marks.sum()), "precedents", terms, statement, given)

        traits = precedents.traits[precedents.items[rows]]
        by_trait = [
            tally(both & (traits == n).any(axis=1), prop, (int(precedents.values[n]),)) for n in asked.traits
        ]
        overall = tally(both, prop)
        telling = [
            each for each in by_trait if each.support < overall.support and each.strength > overall.strength
        ]
        found = [tally(both & alike["value"], question.statement), overall]
        found += sorted(telling, key=lambda each: -each.strength)[:1]
        found = [each for each in found if each.count] or [tally(alike["others"], 0)]
        strongest = sorted((each for each in found if each.count), key=lambda each: -each.strength)
        return strongest + self._frequency.reasons(question, answer)
