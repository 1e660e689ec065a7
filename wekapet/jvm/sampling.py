"""Draws folds and samples of rows with Weka's own code."""

from wekapet.data.dataset import Floats, Ints
from wekapet.jvm import runtime


def cross_validation(labels: Ints, classes: int, folds: int, seed: int) -> list[tuple[Ints, Ints]]:
    """Return each fold's training rows, in Weka's order, and test rows. Classes are stratified."""
    pairs = runtime.call("Folds.crossValidation", labels, classes, folds, seed)
    return [(train, test) for train, test in pairs]


def bag(weights: Floats, seed: int, percent: int) -> Ints:
    """The rows that Bagging gives to the member with this seed."""
    rows: Ints = runtime.call("Folds.bag", weights, seed, percent)
    return rows


def uniform(seed: int, count: int) -> Floats:
    """The first draws of java.util.Random."""
    draws: Floats = runtime.call("Folds.uniform", seed, count)
    return draws
