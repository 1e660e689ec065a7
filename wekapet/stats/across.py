"""Tests that compare models across data sets, from one score for each model and data set."""

import functools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from wekapet.data.dataset import Floats
from wekapet.errors import DataError
from wekapet.stats.rounding import is_rounding, tied
from wekapet.stats.t_tests import Posterior, check_rope, paired

_MOST_SETS_FOR_EXACT_P = 300
_DRAWS = 20_000
# Stands for infinity, so that opposite infinite differences cancel.
_HUGE = 1e300


@dataclass(frozen=True)
class PairedTest:
    """Counts the data sets where model a beats, ties and loses to model b. ``p`` is two-sided."""

    wins: int
    ties: int
    losses: int
    p: float


@dataclass(frozen=True)
class Friedman:
    """``ranks`` are mean ranks over ``n`` sets, best (1) first.

    ``nemenyi`` holds the post-hoc p-value of each pair of models. Two models differ when their
    ranks are more than ``critical_difference`` apart. ``f`` is Iman and Davenport's statistic.
    """

    ranks: pd.Series
    statistic: float
    p: float
    critical_difference: float
    nemenyi: pd.DataFrame
    n: int
    f: float
    f_p: float


def check_posthoc(test: str) -> None:
    if test not in ("nemenyi", "wilcoxon"):
        raise DataError(f"posthoc must be 'nemenyi' or 'wilcoxon'; got {test!r}.")


def sign_test(a: Any, b: Any) -> PairedTest:
    """The exact sign test: ``wins``, ``ties``, ``losses`` and a two-sided ``p``, ties aside.

    Parameters
    ----------
    a, b : array-like of shape (data sets,)
        Two models' scores; higher is better. Pairs with a NaN are left out.
    """
    wins, ties, losses = _tally(_differences(a, b))
    p = min(1.0, 2 * float(special.bdtr(min(wins, losses), wins + losses, 0.5)))
    return PairedTest(wins, ties, losses, p)


def wilcoxon_test(a: Any, b: Any) -> PairedTest:
    """Wilcoxon's signed-rank test, with the fields of ``sign_test``.

    Differences of zero are left out, equal ones share their ranks, and infinite ones rank highest.
    p is exact, over every way to sign those ranks, up to 300 data sets, and normal beyond.

    Parameters
    ----------
    a, b : array-like of shape (data sets,)
        Two models' scores; higher is better. Pairs with a NaN are left out.
    """
    differences = _differences(a, b)
    untied = differences[differences != 0]
    ranks = pd.Series(np.abs(untied)).rank().to_numpy()
    smaller = min(ranks[untied > 0].sum(), ranks[untied < 0].sum())
    return PairedTest(*_tally(differences), min(1.0, 2 * _chance_of_at_most(smaller, ranks)))


def _chance_of_at_most(total: float, ranks: Floats) -> float:
    """The chance that ranks picked by a fair coin add up to ``total`` or less."""
    if len(ranks) > _MOST_SETS_FOR_EXACT_P:
        return float(special.ndtr((total - ranks.sum() / 2) / math.sqrt((ranks**2).sum() / 4)))
    # With ties, SciPy's answer varies by version. Tied ranks are multiples of a half.
    chances = np.zeros(round(2 * total) + 1)
    chances[0] = 1
    for step in np.rint(2 * ranks).astype(int):
        chances[step:] += chances[:-step].copy()
        chances /= 2
    return float(chances.sum())


def wilcoxon_holm(scores: Any) -> pd.DataFrame:
    """Wilcoxon's p for each pair of models, with Holm's adjustment over all the pairs.

    Parameters
    ----------
    scores : DataFrame or array of shape (data sets, models)
        Each model's score on each data set. The result has the models as rows and columns.
    """
    table = pd.DataFrame(scores)
    columns, pairs = table.to_numpy(np.float64).T, np.triu_indices(table.shape[1], 1)
    found = np.ones((len(columns), len(columns)))
    found[pairs] = found.T[pairs] = holm(
        [wilcoxon_test(columns[one], columns[other]).p for one, other in zip(*pairs, strict=True)]
    )
    return pd.DataFrame(found, table.columns, table.columns)


def bayesian_signed_rank_test(a: Any, b: Any, *, rope: float = 0.0) -> Posterior:
    """The Bayesian signed-rank test of Benavoli and others (2014).

    The result has the chances that, on a new data set, a − b is most likely ``below``,
    ``equivalent`` to or ``above`` zero. They come from 20,000 seeded draws, so each has a standard
    error of at most 0.004.

    Parameters
    ----------
    a, b : array-like of shape (data sets,)
        Two models' scores. Pairs with a NaN are left out, and infinite differences rank highest.
    rope : float, default 0
        Differences up to this size are equivalent.
    """
    check_rope(rope)
    # The prior is half a data set on which the models are equal.
    differences = np.append(0, _differences(a, b)).clip(-_HUGE, _HUGE)
    if len(differences) == 1:
        return Posterior(math.nan, math.nan, math.nan)
    sums, weights = differences[:, None] + differences, _dirichlet_draws(len(differences))

    def mass(gaps: Floats) -> Any:
        return np.einsum("ij,ij->i", weights @ np.heaviside(gaps, 0.5).astype(np.float32), weights)

    above = mass(sums - 2 * rope)
    if rope == 0:
        share = float((above > 0.5).mean())
        return Posterior(1 - share, 0.0, share) if differences.any() else Posterior(0.0, 1.0, 0.0)
    below = mass(-sums - 2 * rope)
    likeliest = np.argmax([below, 1 - below - above, above], axis=0)
    return Posterior(*(np.bincount(likeliest, minlength=3) / _DRAWS).tolist())


@functools.lru_cache(maxsize=1)
def _dirichlet_draws(size: int) -> Any:
    strengths = np.append(0.5, np.ones(size - 1))
    return np.random.RandomState(0).dirichlet(strengths, _DRAWS).astype(np.float32)


def friedman_test(scores: Any, *, alpha: float = 0.05) -> Friedman:
    """Friedman's test of several models over several data sets, with Nemenyi's for each pair.

    The result has ``ranks``, ``statistic``, ``p``, ``critical_difference``, ``nemenyi`` and ``n``.
    The statistic is corrected for ties. ``f`` and ``f_p`` are Iman and Davenport's form of it.

    Parameters
    ----------
    scores : DataFrame or array of shape (data sets, models)
        Higher is better. Sets with a NaN are left out.
    alpha : float, default 0.05
        The level of the critical difference.
    """
    from scipy import stats

    table = pd.DataFrame(scores).dropna()
    n, k = table.shape
    if n < 2 or k < 2:
        raise DataError(f"Friedman's test needs two models and two data sets; got {k} and {n}.")
    ranks = stats.rankdata([-tied(row) for row in table.to_numpy(np.float64)], axis=1)
    means = ranks.mean(axis=0)
    # This form allows for ties and, unlike SciPy's, for two models.
    spread = float(((ranks - (k + 1) / 2) ** 2).sum())
    between = float(((means - (k + 1) / 2) ** 2).sum())
    statistic = (k - 1) * n**2 * between / spread if spread else 0.0
    within = float(((ranks - means) ** 2).sum())
    f = (n - 1) * n * between / within if within else math.inf if between else 0.0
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
        f=f,
        f_p=float(stats.f.sf(f, k - 1, (k - 1) * (n - 1))),
    )


def holm(p_values: Any) -> Floats:
    """Adjust p-values for their number by Holm's step-down method, and return an array.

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
    gaps = np.subtract(first, second, out=np.zeros(len(first)), where=first != second)
    sizes = np.nan_to_num(np.maximum(np.abs(first), np.abs(second)), posinf=0)
    gaps[is_rounding(gaps, sizes)] = 0
    return np.copysign(tied(np.abs(gaps), sizes * (gaps != 0)), gaps)


def _tally(differences: Floats) -> tuple[int, int, int]:
    return int((differences > 0).sum()), int((differences == 0).sum()), int((differences < 0).sum())
