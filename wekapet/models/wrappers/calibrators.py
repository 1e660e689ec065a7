"""Maps from a model's probabilities to calibrated ones, held as plain arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np
from scipy import special

from wekapet.data.dataset import Floats
from wekapet.metrics.forecasts import Forecasts
from wekapet.storable import storable

Curve = TypeVar("Curve")

_LEAST_ROWS_FOR_A_CURVE = 10
_LEAST_FLOOR = 1e-12
_LOG_POWER_BOUNDS = (-5.0, 3.0)


class Calibrator(Protocol):
    def apply(self, probabilities: Floats) -> Floats: ...


@storable
@dataclass(frozen=True, eq=False)
class SigmoidCurves:
    """Platt's curves. ``lines`` has each class's slope and intercept on its log odds."""

    floor: float
    lines: Floats

    @classmethod
    def fit(cls, held_out: Forecasts) -> "SigmoidCurves":
        floor = _floor(held_out.probabilities)
        odds = _log_odds(held_out.probabilities, floor)
        return cls(floor, np.array(_for_each_class(_logistic_line, odds, held_out)))

    def apply(self, probabilities: Floats) -> Floats:
        slopes, intercepts = self.lines.T
        logs = special.log_expit(slopes * _log_odds(probabilities, self.floor) + intercepts)
        return np.asarray(special.softmax(logs, axis=1))


@storable
@dataclass(frozen=True, eq=False)
class IsotonicCurves:
    """Each class's curve joins points, held as two rows: probabilities before and after."""

    curves: tuple[Floats, ...]

    @classmethod
    def fit(cls, held_out: Forecasts) -> "IsotonicCurves":
        from sklearn.isotonic import IsotonicRegression

        def curve(given: Floats, targets: Floats, weights: Floats) -> Floats:
            fitted = IsotonicRegression().fit(given, targets, sample_weight=weights)
            return np.array([fitted.X_thresholds_, fitted.y_thresholds_])

        return cls(tuple(_for_each_class(curve, held_out.probabilities, held_out)))

    def apply(self, probabilities: Floats) -> Floats:
        pairs = zip(probabilities.T, self.curves, strict=True)
        mapped = np.column_stack([np.interp(given, *curve) for given, curve in pairs])
        return np.asarray(mapped / mapped.sum(axis=1, keepdims=True))


@storable
@dataclass(frozen=True, eq=False)
class Temperature:
    floor: float
    power: float

    @classmethod
    def fit(cls, held_out: Forecasts) -> "Temperature":
        from scipy.optimize import minimize_scalar

        floor = _floor(held_out.probabilities)
        logs = np.log(np.maximum(held_out.probabilities, floor))
        # As Platt's targets do, this keeps a model that made no error from becoming certain.
        doubt = 1 / (held_out.total + held_out.n_classes)
        targets = held_out.outcomes * (1 - held_out.n_classes * doubt) + doubt

        def loss(log_power: float) -> float:
            scaled = special.log_softmax(np.exp(log_power) * logs, axis=1)
            return -float(held_out.mean((targets * scaled).sum(axis=1)))

        return cls(floor, float(np.exp(minimize_scalar(loss, bounds=_LOG_POWER_BOUNDS).x)))

    def apply(self, probabilities: Floats) -> Floats:
        logs = np.log(np.maximum(probabilities, self.floor))
        return np.asarray(special.softmax(self.power * logs, axis=1))


METHODS: dict[str, Callable[[Forecasts], Calibrator]] = {
    "sigmoid": SigmoidCurves.fit,
    "isotonic": IsotonicCurves.fit,
    "temperature": Temperature.fit,
}


def _logistic_line(odds: Floats, targets: Floats, weights: Floats) -> Floats:
    """Find the slope and intercept of least log loss, for targets between 0 and 1."""
    from scipy.optimize import minimize

    shares, inputs = weights / weights.sum(), np.column_stack([odds, np.ones(len(odds))])

    def loss_and_gradient(line: Floats) -> tuple[float, Floats]:
        logits = inputs @ line
        loss = shares @ (np.logaddexp(0, logits) - targets * logits)
        return float(loss), (shares * (special.expit(logits) - targets)) @ inputs

    limits = {"gtol": 1e-8, "ftol": 64 * np.finfo(float).eps}
    best = minimize(loss_and_gradient, np.zeros(2), method="L-BFGS-B", jac=True, options=limits)
    return np.asarray(best.x)


def _floor(probabilities: Floats) -> float:
    """Find what a zero counts as: half of the least other probability, so its log is finite."""
    least = probabilities.min(
        initial=1 / probabilities.shape[1], where=probabilities > _LEAST_FLOOR
    )
    return float(least) / 2


def _log_odds(probabilities: Floats, floor: float) -> Floats:
    return np.asarray(special.logit(np.clip(probabilities, floor, 1 - floor)))


def _for_each_class(
    fit: Callable[[Floats, Floats, Floats], Curve], scores: Floats, held_out: Forecasts
) -> list[Curve]:
    """Call ``fit(scores, targets, weights)`` for each class. Rare ones share a curve for all."""

    def fitted(classes: list[int]) -> Curve:
        outcomes = held_out.outcomes[:, classes].ravel()
        weights = np.repeat(held_out.weights, len(classes))
        positives, negatives = (weights * outcomes).sum(), (weights * (1 - outcomes)).sum()
        # Platt's targets, which stay clear of 0 and 1.
        targets = np.where(outcomes, (positives + 1) / (positives + 2), 1 / (negatives + 2))
        return fit(scores[:, classes].ravel(), targets, weights)

    rows = np.bincount(held_out.actual, held_out.weights > 0, held_out.n_classes)
    is_rare = np.minimum(rows, rows.sum() - rows) < _LEAST_ROWS_FOR_A_CURVE
    pooled = [fitted(list(range(held_out.n_classes)))] if is_rare.any() else []
    return [pooled[0] if rare else fitted([at]) for at, rare in enumerate(is_rare)]
