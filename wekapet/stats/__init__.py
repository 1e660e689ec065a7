"""Tests for comparing models, on one data set and across many. They need no JVM."""

from wekapet.stats.across import friedman_test, holm, sign_test, wilcoxon_test
from wekapet.stats.folds import bayesian_t_test, corrected_t_test

__all__ = [
    "bayesian_t_test",
    "corrected_t_test",
    "friedman_test",
    "holm",
    "sign_test",
    "wilcoxon_test",
]
