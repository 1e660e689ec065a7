"""Differences that come from arithmetic: rounded output, short floats and solvers."""

import math

import numpy as np

from wekapet.crosscheck.running.evidence import Evidence
from wekapet.crosscheck.searching.finding import Finding
from wekapet.crosscheck.searching.trials import Bench, Trial
from wekapet.option_names import option

# Single precision, through sums of logarithms, stays below this.
_ARITHMETIC = 1e-4


def decimals_given(evidence: Evidence) -> int | None:
    """The decimals to which the candidate rounds, if it does."""
    given = evidence.given.probabilities
    for decimals in range(2, 9):
        scaled = given * 10**decimals
        if np.abs(scaled - np.round(scaled)).max() < 1e-6:
            # Shares of a few votes end early too, but in few different digits.
            return decimals if len(np.unique(np.round(scaled) % 10)) > 5 else None
    return None


def rounding(evidence: Evidence) -> Finding | None:
    decimals, gap = decimals_given(evidence), float(evidence.gaps.max())
    if decimals is None or gap > 0.5001 * 10.0**-decimals:
        return None
    text = f"It is Weka's answer rounded to {decimals} decimals. Write more, or {_advice(gap)}."
    return Finding("noise", text, "confirmed", ["rounded_output"])


def numerical_noise(bench: Bench, solver_noise: float) -> Finding | None:
    """Call the differences noise if they are small, and stay as small on generated rows."""
    evidence = bench.evidence
    gap = float(evidence.gaps.max())
    if evidence.given.labels_only or not _is_noise(bench.folds, solver_noise):
        return None
    generated = bench.some_generated(2)
    if gap > max(_ARITHMETIC, 10 * solver_noise) or not _is_noise(generated, solver_noise):
        return None
    if side := _one_side(evidence):
        text = (
            f"It agrees to {_rounded_up(gap)}; {_advice(gap)}. But it is nearly always "
            f"{side} sure than Weka, as with a small departure or an early stop."
        )
        return Finding("noise", text)
    source = "as iterative solvers do" if solver_noise else "as arithmetic in single precision does"
    text = f"It agrees to {_rounded_up(gap)}, {source}; {_advice(gap)}."
    if generated and not solver_noise:
        return Finding("noise", text, "confirmed", ["noise"])
    text += " That is consistent with numerical noise, in which a very small departure could hide."
    return Finding("noise", text, "consistent", ["noise"])


def _one_side(evidence: Evidence) -> str:
    """Whether the candidate is nearly always "more" or "less" sure than Weka, as noise is not."""
    expected = evidence.expected
    changes = (evidence.given.probabilities - expected)[
        range(len(expected)), expected.argmax(axis=1)
    ]
    if abs(changes.sum()) <= 0.7 * np.abs(changes).sum():
        return ""
    return "more" if changes.sum() > 0 else "less"


def _is_noise(trials: list[Trial], solver_noise: float) -> bool:
    gaps = [np.abs(one.expected - one.answer.probabilities).max(axis=1) for one in trials]
    if solver_noise:
        return not gaps or bool(np.concatenate(gaps).mean() <= solver_noise / 2)
    return all(one.max() <= _ARITHMETIC for one in gaps)


def _advice(gap: float) -> str:
    return f"try {option('tolerance', 10.0 ** math.ceil(math.log10(gap)))}"


def _rounded_up(value: float) -> str:
    """Write a value with one digit, rounded up so that it is still an upper bound."""
    exponent = math.floor(math.log10(value) + 1e-9)
    digit = math.ceil(value / 10.0**exponent - 1e-9)
    return (
        f"{digit * 10.0**exponent:.1g}"
        if exponent > -4
        else f"{digit * 10.0**exponent:.0e}".replace("e-0", "e-")
    )
