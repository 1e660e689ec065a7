"""Scores the candidates of a search on inner folds, and picks the best."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekapet.data.dataset import Floats, Ints, Rows
from wekapet.errors import HeapError, JvmError, warn
from wekapet.metrics.forecasts import Forecasts, NumericForecasts
from wekapet.metrics.metric import DeclaredMetric
from wekapet.models.core.base import Learner, target_summary
from wekapet.models.core.training import Training
from wekapet.shapes.fitted import Fitted, Step

# A class that an inner fold lacks gets zero from most models, which would make every loss infinite.
_LEAST_PROBABILITY = float(np.finfo(np.float64).eps)


@dataclass(frozen=True, eq=False)
class AfterTuning(Step):
    """The unfitted ``learner`` with the chosen ``settings``, and the ``model`` that it learnt.

    ``score`` is its mean over the inner folds. A stored model has NaN if its search failed.
    """

    learner: Learner
    settings: dict[str, Any]
    score: float
    model: Fitted

    def shape(self) -> Fitted:
        return self.model.shape()


def mean_scores(
    candidates: Sequence[Learner],
    settings: Sequence[Mapping[str, Any]],
    training: Training,
    folds: Sequence[tuple[Ints, Ints]],
    metric: DeclaredMetric,
    positive: int | None,
    costs: Floats | None,
) -> Floats:
    """Give each candidate's mean over the folds, or NaN if it failed where another did not.

    ``folds`` hold positions among the training rows. A fold on which no candidate has a score, as
    when it has one class only, is left out.
    """
    scores = np.full((len(folds), len(candidates)), np.nan)
    errors: dict[tuple[int, int], Exception] = {}
    for fold, (train, test) in enumerate(folds):
        # One Training for all candidates, so that those which can share a tree grow it once.
        part = training.on(training.data, training.index[train])
        held_out = Rows(training.data, training.index[test])
        for at, candidate in enumerate(candidates):
            try:
                fitted = candidate._learn(part)
                answers = fitted.distribution(held_out)
                decisions = fitted.decisions(held_out, answers)
            except (HeapError, JvmError):
                raise
            except Exception as error:
                errors[fold, at] = error
            else:
                forecasts = _forecasts(answers, decisions, part, held_out, positive, costs)
                scores[fold, at] = metric.compute(forecasts)
    if len(errors) == scores.size:
        raise errors[0, 0]
    is_scored = ~np.isnan(scores).all(axis=1)
    for (fold, at), cause in errors.items():
        left_out = f"the candidate {dict(settings[at])}" if is_scored[fold] else "an inner fold"
        warn(f"Tuned left out {left_out}, as a fit failed: {cause}")
    return np.asarray(scores[is_scored].mean(axis=0) if is_scored.any() else scores[0])


def best_position(scores: Floats) -> int:
    """Find the first of the highest scores. Means that differ only by rounding are a tie."""
    scores = np.where(np.isnan(scores), -np.inf, scores)
    return int(np.isclose(scores, scores.max(), rtol=1e-13, atol=0).argmax())


def _forecasts(
    answers: Floats,
    decisions: Ints | None,
    training: Rows,
    test: Rows,
    positive: int | None,
    costs: Floats | None,
) -> Forecasts | NumericForecasts:
    data = test.data
    labels, weights = data.labels[test.index], data.weights[test.index]
    if classes := data.schema.classes:
        return Forecasts(
            labels.astype(np.intp),
            answers,
            weights,
            floor=_LEAST_PROBABILITY,
            classes=classes,
            decisions=decisions,
            positive=positive,
            costs=costs,
        )
    means = np.repeat(target_summary(data, training.index), len(test))
    return NumericForecasts(labels, answers[:, 0], weights, means)
