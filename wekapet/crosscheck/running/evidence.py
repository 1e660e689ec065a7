"""Both sides' answers on every fold, and where they differ."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wekapet.crosscheck.running.answers import Answer
from wekapet.crosscheck.running.candidates import Candidate
from wekapet.crosscheck.running.problem import Problem, Reference, weka_scheme
from wekapet.data.dataset import Bools, Floats, Ints
from wekapet.jvm.schemes import J48_CLASS
from wekapet.models.core.base import Learner

# Rounding alone can part two probabilities that are a tie.
_LEAST_TIE = 1e-12


def labels_differ(expected: Floats, given: Floats, tolerance: float) -> Bools:
    """A tie for the top class, on either side, is no disagreement."""
    slack = max(tolerance, _LEAST_TIE)
    tops = [one >= one.max(axis=1, keepdims=True) - slack for one in (expected, given)]
    differs: Bools = ~(tops[0] & tops[1]).any(axis=1)
    return differs


def as_decided(side: Answer | Reference, tolerance: float) -> Floats:
    """Put all of a row's probability on the predicted class, where that is not among the top."""
    if side.decisions is None:
        return side.probabilities
    decided = np.eye(side.probabilities.shape[1])[side.decisions]
    is_overruled = labels_differ(side.probabilities, decided, tolerance)
    return np.where(is_overruled[:, None], decided, side.probabilities)


def rows_differ(expected: Floats, answer: Answer, tolerance: float) -> Bools:
    if answer.labels_only:
        return labels_differ(expected, answer.probabilities, tolerance)
    # Where Weka predicts no number, it gives NaN, which no answer equals.
    agrees: Bools = np.abs(expected - answer.probabilities).max(axis=1) <= tolerance
    return ~agrees


@dataclass(frozen=True, eq=False)
class Evidence:
    """Weka's answers are ``expected`` and the candidate's ``given``, for all folds end to end."""

    problem: Problem
    model: Learner
    candidate: Candidate
    references: list[Reference]
    answers: list[Answer]
    tolerance: float

    @cached_property
    def expected(self) -> Floats:
        return np.concatenate([one.probabilities for one in self.references])

    @cached_property
    def given(self) -> Answer:
        labels_only = any(one.labels_only for one in self.answers)
        return Answer(np.concatenate([one.probabilities for one in self.answers]), labels_only)

    @cached_property
    def rows(self) -> Ints:
        return np.concatenate([split.test for split in self.problem.splits])

    @cached_property
    def fold_of(self) -> Ints:
        sizes = [len(split.test) for split in self.problem.splits]
        return np.repeat(np.arange(len(sizes)), sizes)

    @cached_property
    def differs(self) -> Bools:
        if self.given.labels_only:
            return self.flipped(self.tolerance)
        return rows_differ(self.expected, self.given, self.tolerance)

    def flipped(self, tolerance: float) -> Bools:
        """Mark the rows for which the two sides predict different classes."""
        expected, given = (
            np.concatenate([as_decided(fold, tolerance) for fold in side])
            for side in (self.references, self.answers)
        )
        return labels_differ(expected, given, tolerance)

    @cached_property
    def gaps(self) -> Floats:
        """Per row: the largest difference or, for labels, how far below the top Weka puts them."""
        given = self.given.probabilities
        if self.given.labels_only:
            shortfall: Floats = self.expected.max(axis=1) - (self.expected * given).sum(axis=1)
            return shortfall
        largest: Floats = np.abs(self.expected - given).max(axis=1)
        return largest

    @cached_property
    def j48_command(self) -> str | None:
        """J48's command line, or None unless the reference model is one J48 tree."""
        scheme = weka_scheme(self.model)
        is_one_tree = scheme.class_name == J48_CLASS and self.references[0].tree is not None
        return scheme.command if is_one_tree else None

    def is_matched_by(self, probabilities: Floats) -> bool:
        return not rows_differ(probabilities, self.given, self.tolerance).any()
