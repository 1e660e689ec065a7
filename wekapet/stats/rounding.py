"""Keeps the rounding of floats from parting scores that are equal."""

import numpy as np

from wekapet.data.dataset import Bools, Floats

# Summing in another order moves a mean by about 1e-16 of its size, and one row by far more.
_ROUNDING = 1e-12


def is_rounding(difference: Floats, size: Floats | float) -> Bools:
    """Whether rounding explains the difference between two scores of this size."""
    return (np.abs(difference) <= _ROUNDING * size) & np.isfinite(difference)


def tied(values: Floats, sizes: Floats | None = None) -> Floats:
    """Give one value to those that only rounding parts. ``sizes`` are of what they came from."""
    sizes = np.abs(values) if sizes is None else sizes
    order, found = np.argsort(values), values.copy()
    with np.errstate(invalid="ignore"):
        is_tied = is_rounding(np.diff(values[order]), np.fmax(sizes[order][1:], sizes[order][:-1]))
    for lower, higher in zip(order[:-1][is_tied], order[1:][is_tied], strict=True):
        found[higher] = found[lower]
    return found
