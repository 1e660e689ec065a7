"""Scores that only rounding parts are equal in every test."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats as scipy

from wekapet import stats


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from([1e-20, 1 / 150, 1e9 / 7]))
def test_noise_in_the_last_bits_changes_no_test(seed, unit):
    random = np.random.default_rng(seed)
    counts = random.integers(140, 146, (12, 3)).astype(float)
    noisy = counts * unit * (1 + random.integers(-2, 3, counts.shape) * 2.0**-52)
    for test in (stats.sign_test, stats.wilcoxon_test, stats.bayesian_signed_rank_test):
        assert test(*noisy.T[:2]) == test(*counts.T[:2])
    expected = scipy.friedmanchisquare(*counts.T).statistic
    assert stats.friedman_test(noisy).statistic == pytest.approx(expected)


def test_a_steady_difference_in_the_last_bit_is_not_significant():
    assert stats.corrected_t_test([0.1 + 0.2] * 10, [0.3] * 10, 1 / 9).p == 1


def test_iman_and_davenports_f_is_the_analysis_of_variance_of_the_ranks():
    scores = np.random.default_rng(0).integers(5, size=(14, 4))
    chi = scipy.friedmanchisquare(*scores.T).statistic
    found, f = stats.friedman_test(scores), 13 * chi / (14 * 3 - chi)
    assert (found.f, found.f_p) == pytest.approx((f, scipy.f.sf(f, 3, 39)))
    assert stats.friedman_test([[1, 2]] * 3).f == np.inf
    assert stats.friedman_test([[1, 1]] * 3).f_p == 1
