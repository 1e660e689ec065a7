"""Calibration and decisions where there are two classes."""

import math

import numpy as np
import pandas as pd
from scipy import special

from wekapet.data.dataset import Bools, Floats
from wekapet.metrics.forecasts import Forecasts, ratio

THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)

_NEWTON_STEPS = 60


def is_certain(forecasts: Forecasts, positive: int) -> Bools:
    """A probability of 0 or 1 has no log odds."""
    risk = forecasts.probabilities[:, positive]
    return np.asarray((risk <= 0) | (risk >= 1))


def brier_of_one_class(forecasts: Forecasts, positive: int) -> float:
    """The Brier score as clinicians and scikit-learn give it: half the sum over two classes."""
    rows = forecasts.classified
    return float(rows.mean((rows.probabilities[:, positive] - (rows.actual == positive)) ** 2))


def calibration_line(forecasts: Forecasts, positive: int) -> dict[str, float]:
    """Regress the outcome on the log odds. For the intercept, the slope is held at one."""
    used = ~is_certain(forecasts, positive) & (forecasts.weights > 0)
    odds = special.logit(forecasts.probabilities[used, positive])
    outcomes, weights = forecasts.outcomes[used, positive], forecasts.weights[used]
    slope = intercept = math.nan
    if 0 < outcomes.sum() < len(outcomes):
        ones = np.ones((len(odds), 1))
        intercept = _logistic(ones, odds, outcomes, weights)[0]
        yes, no = odds[outcomes > 0], odds[outcomes == 0]
        # Where the odds part the classes, no finite slope is best.
        if yes.min() < no.max() and no.min() < yes.max():
            slope = _logistic(np.column_stack([odds, ones]), 0 * odds, outcomes, weights)[0]
    return {"calibration_slope": slope, "calibration_intercept": intercept}


def _logistic(terms: Floats, offset: Floats, outcomes: Floats, weights: Floats) -> list[float]:
    """Newton's method. scikit-learn's regression takes no offset, and is slow for a bootstrap."""

    def loss(coefficients: Floats) -> float:
        odds = offset + terms @ coefficients
        return float(weights @ (np.logaddexp(0, odds) - outcomes * odds))

    found = np.zeros(terms.shape[1])
    for _ in range(_NEWTON_STEPS):
        risk = special.expit(offset + terms @ found)
        curvature = terms.T @ (terms * (weights * risk * (1 - risk))[:, None])
        slope = terms.T @ (weights * (outcomes - risk))
        step = np.linalg.solve(curvature + 1e-12 * np.eye(len(found)), slope)
        before = loss(found)
        while loss(found + step) > before and np.abs(step).max() > 1e-12:
            step /= 2
        found += step
        if np.abs(step).max() < 1e-8:
            return list(found.tolist())
    return [math.nan] * len(found)


def threshold_table(forecasts: Forecasts, positive: int) -> pd.DataFrame:
    """A row is called positive if its probability is the threshold or more."""
    thresholds = np.array(THRESHOLDS)
    called = forecasts.probabilities[:, positive] >= thresholds[:, None]
    yes = forecasts.weights * (forecasts.actual == positive)
    no = forecasts.weights - yes
    hits, alarms, misses, rejections = called @ yes, called @ no, ~called @ yes, ~called @ no
    harm = thresholds / (1 - thresholds)
    columns = {
        "sensitivity": ratio(hits, hits + misses),
        "specificity": ratio(rejections, rejections + alarms),
        "precision": ratio(hits, hits + alarms),
        "net_benefit": (hits - harm * alarms) / forecasts.total,
        "net_benefit_of_all": (yes.sum() - harm * no.sum()) / forecasts.total,
    }
    return pd.DataFrame(columns, index=pd.Index(thresholds, name="threshold"))
