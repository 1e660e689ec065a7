"""Models across data sets, with one score per model and set. Higher scores are better."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from wekapet.data.dataset import Floats
from wekapet.errors import DataError
from wekapet.stats.t_tests import paired


@dataclass(frozen=True)
class PairedTest:
    """The sets where a is above, equal to and below b, and the two-sided p-value."""

    wins: int
    ties: int
    losses: int
    p: float


@dataclass(frozen=True)
class Friedman:
    """``ranks`` are mean ranks over ``n`` sets, best (1) first.

    ``nemenyi`` holds the post-hoc p-value of each pair of models. Two models differ when their
    ranks are more than ``critical_difference`` apart.
    """

    ranks: pd.Series
    statistic: float
    p: float
    critical_difference: float
    nemenyi: pd.DataFrame
    n: int


def sign_test(a: Any, b: Any) -> PairedTest:
    """The exact sign test: ``wins``, ``ties``, ``losses`` and a two-sided ``p``, ties aside.

    Parameters
    ----------
    a, b : array-like of shape (data sets,)
        Two models' scores; higher is better. Pairs with a NaN are left out.
    """
    wins, ties, losses = _tally(_differences(a, b))
    p = float(stats.binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0
    return PairedTest(wins, ties, losses, p)


def wilcoxon_test(a: Any, b: Any) -> PairedTest:
    """Wilcoxon's signed-rank test, with the fields of ``sign_test``.

    Ties are left out, and infinite differences rank highest.

    Parameters
    ----------
    a, b : array-like of shape (data sets,)
        Two models' scores; higher is better. Pairs with a NaN are left out.
    """
    differences = _differences(a, b)
    untied = differences[differences != 0]
    signed_ranks = np.sign(untied) * stats.rankdata(np.abs(untied))
    p = float(stats.wilcoxon(signed_ranks).pvalue) if len(untied) > 1 else 1.0
    return PairedTest(*_tally(differences), p)


def friedman_test(scores: Any, *, alpha: float = 0.05) -> Friedman:
    """Friedman's test and Nemenyi's.

    The result has ``ranks``, ``statistic``, ``p``, ``critical_difference``, ``nemenyi`` and ``n``.

    Parameters
    ----------
    scores : DataFrame or array of shape (data sets, models)
        Higher is better. Sets with a NaN are left out.
    alpha : float, default 0.05
        The level of the critical difference.
    """
    table = pd.DataFrame(scores).dropna()
    n, k = table.shape
    if n < 2 or k < 2:
        raise DataError(f"Friedman's test needs two models and two data sets; got {k} and {n}.")
    ranks = stats.rankdata(-table.to_numpy(np.float64), axis=1)
    means = ranks.mean(axis=0)
    # This form allows for ties and, unlike SciPy's, for two models.
    spread = float(((ranks - (k + 1) / 2) ** 2).sum())
    between = float(((means - (k + 1) / 2) ** 2).sum())
    statistic = (k - 1) * n**2 * between / spread if spread else 0.0
    error = math.sqrt(k * (k + 1) / (12 * n))
    gaps = np.abs(means[:, None] - means) / error
    return Friedman(
        ranks=pd.Series(means, index=table.columns).sort_values(kind="stable"),
        statistic=statistic,
        p=float(stats.chi2.sf(statistic, k - 1)),
        critical_difference=error * float(stats.studentized_range.ppf(1 - alpha, k, np.inf)),
        nemenyi=pd.DataFrame(
            stats.studentized_range.sf(gaps, k, np.inf), table.columns, table.columns
        ),
        n=n,
    )


def holm(p_values: Any) -> Floats:
    """Holm's step-down adjustment, as an array.

    Parameters
    ----------
    p_values : array-like
        NaN stays NaN, and does not count as a test.
    """
    adjusted = np.array(p_values, dtype=np.float64)
    order = np.argsort(adjusted)[: int((~np.isnan(adjusted)).sum())]
    scaled = adjusted[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted


def _differences(a: Any, b: Any) -> Floats:
    first, second = paired(a, b)
    differences: Floats = np.subtract(
        first, second, out=np.zeros(len(first)), where=first != second
    )
    return differences


def _tally(differences: Floats) -> tuple[int, int, int]:
    return int((differences > 0).sum()), int((differences == 0).sum()), int((differences < 0).sum())
