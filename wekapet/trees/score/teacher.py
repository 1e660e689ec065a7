"""PET-Score's teacher: PET-Small's forest, mixed with linear models and kernel models."""

from collections.abc import Iterator, Sequence

import numpy as np

from wekapet.data.dataset import Floats, Ints
from wekapet.trees.score.regression import Regression, log_probabilities
from wekapet.trees.small.bins import Bins
from wekapet.trees.small.teacher import as_numbers, forest_votes

_MOST_INPUTS, _MOST_LANDMARKS = 200, 400
_RIDGES, _KERNEL_SHARPNESS = (2.0, 0.2, 0.02), (1.0, 3.0)


def teacher_probabilities(
    codes: Ints, labels: Ints, bins: Sequence[Bins], random: np.random.Generator
) -> Floats:
    """Gives an array of (classes, rows). The real rows come first, and only they have ``labels``.

    Each real row is answered as if it had been left out, so those answers can set the mixture.
    """
    n_real = len(labels)
    actual = np.eye(labels.max() + 1)[:, labels]
    base_rates = np.log(actual.mean(axis=1, keepdims=True))
    numbers = as_numbers(codes, n_real, bins)
    votes = np.vstack(forest_votes(numbers[:n_real], labels, numbers[n_real:], random)).T
    inputs = _standardised(codes, actual, bins)
    families = [
        [np.log(votes + 0.01) - base_rates],
        [logs - base_rates for logs in _linear_models(inputs, actual)],
        list(_kernel_models(inputs, actual)),
    ]
    evidence = np.array([member for family in families for member in family])
    even = np.array([1 / len(families) / len(family) for family in families for _ in family])
    held_out = evidence[..., :n_real].copy()

    def loss_and_gradient(shares: Floats) -> tuple[float, Floats]:
        logs = log_probabilities(base_rates + np.tensordot(shares, held_out, 1))
        # A few rows cannot tell the members apart, so their shares are drawn towards even ones.
        loss = ((shares - even) ** 2 / even).sum() - (actual * logs).sum()
        return loss, 2 * (shares - even) / even + np.tensordot(held_out, np.exp(logs) - actual)

    from scipy.optimize import minimize

    shares = minimize(loss_and_gradient, even, jac=True, bounds=[(0, None)] * len(even)).x
    return np.exp(log_probabilities(base_rates + np.tensordot(shares.round(3), evidence, 1)))


def _standardised(codes: Ints, actual: Floats, bins: Sequence[Bins]) -> Floats:
    """Gives (inputs, rows), scaled so that a number counts about as much as a yes or no."""
    n_real, parts = actual.shape[1], []
    for cells, column in zip(codes.T, bins, strict=True):
        part = as_numbers(cells[:, None], n_real, [column]).T.astype(np.float64)
        if column.cuts is None:
            part /= np.sqrt(min(len(part), 2))
        elif column.size > 2:
            edges = np.pad(column.cuts / abs(column.cuts).max(), 1, "reflect", reflect_type="odd")
            part[0] = (edges[:-1] + edges[1:])[part[0].astype(np.intp)]
            part[0] /= 2 * part[0, :n_real].std() or 1
        parts.append(part - part[:, :n_real].mean(axis=1, keepdims=True))
    inputs = np.vstack(parts)
    between_classes = ((inputs[:, :n_real] @ actual.T) ** 2 / actual.sum(axis=1)).sum(axis=1)
    return inputs[np.argsort(-between_classes.round(6), kind="stable")[:_MOST_INPUTS]]


def _linear_models(inputs: Floats, actual: Floats) -> Iterator[Floats]:
    n_real, inputs = actual.shape[1], np.vstack([np.ones(inputs.shape[1]), inputs])
    real, slopes = inputs[:, :n_real].copy(), None
    for ridge in _RIDGES:
        regression = Regression(real, actual, ridge)
        slopes = regression.improved(slopes, steps=15)
        _, residuals, curvatures = regression.at(slopes)
        # One Newton step takes a row's own pull out of its score (Pregibon, 1981).
        reach = np.array([((root @ real) ** 2).sum(0) for root in regression.whitening(curvatures)])
        scores = slopes @ inputs
        scores[:, :n_real] -= residuals * reach / (1 - curvatures * reach)
        yield log_probabilities(scores)


def _kernel_models(inputs: Floats, actual: Floats) -> Iterator[Floats]:
    """Kernel ridge regression, whose answer for a row that is left out has a closed form."""
    n_real, centred = actual.shape[1], actual - actual.mean(axis=1, keepdims=True)
    landmarks = np.linspace(0, n_real - 1, min(n_real, _MOST_LANDMARKS)).astype(np.intp)
    lengths = (inputs**2).sum(axis=0)
    distances = lengths + lengths[landmarks, None] - 2 * inputs[:, landmarks].T @ inputs
    for sharpness in _KERNEL_SHARPNESS:
        kernel = np.exp(distances * (-sharpness / (distances[:, :n_real].mean() + 1e-3)))
        real, penalty = kernel[:, :n_real], kernel[:, landmarks] + 0.01 * np.eye(len(landmarks))
        solved = np.linalg.inv(real @ real.T + 0.2 * penalty) @ real
        scores, leverage = centred @ solved.T @ kernel, (solved * real).sum(axis=0)
        scores[:, :n_real] = (scores[:, :n_real] - leverage * centred) / (1 - leverage)
        # Near even odds, log odds move four times as fast as a probability.
        yield 4 * scores
