"""Ridge logistic regression on soft labels. Every array has the rows along its last axis.

Two classes have one score, the log odds of the second. More classes have a score each.
"""

from typing import NamedTuple

import numpy as np

from wekapet.data.dataset import Floats


def log_probabilities(scores: Floats) -> Floats:
    if len(scores) == 1:
        scores = np.vstack([np.zeros_like(scores), scores])
    shifted = scores - scores.max(axis=0)
    logs: Floats = shifted - np.log(np.exp(shifted).sum(axis=0))
    return logs


class Regression(NamedTuple):
    """``targets`` has each class's weight in each row. The first of the ``inputs`` is all ones."""

    inputs: Floats
    targets: Floats
    ridge: float

    @property
    def penalties(self) -> Floats:
        return np.append(0.01, np.full(len(self.inputs) - 1, self.ridge))

    def at(self, slopes: Floats) -> tuple[float, Floats, Floats]:
        """Gives the penalised loss, and each row's residual and curvature for each score."""
        logs = log_probabilities(slopes @ self.inputs)
        loss = (self.penalties * slopes**2).sum() / 2 - np.vdot(self.targets, logs)
        chances = np.exp(logs[-len(slopes) :])
        expected = chances * self.targets.sum(axis=0)
        return float(loss), self.targets[-len(slopes) :] - expected, expected * (1 - chances)

    def whitening(self, curvatures: Floats) -> Floats:
        """Gives for each score the W for which WᵀW is the inverse of its Hessian.

        The terms between scores are left out, since they would cost the square of the classes.
        """
        scaled = (self.inputs * np.sqrt(curvature) for curvature in curvatures)
        hessians = np.array([inputs @ inputs.T for inputs in scaled]) + np.diag(self.penalties)
        return np.asarray(np.linalg.inv(np.linalg.cholesky(hessians)), np.float64)

    def improved(self, slopes: Floats | None, steps: int) -> Floats:
        """Takes steps of L-BFGS in whitened coordinates. Slopes that are not given start at 0."""
        start = np.zeros((1 if len(self.targets) == 2 else len(self.targets), len(self.inputs)))
        if slopes is not None:
            start[:, : slopes.shape[1]] = slopes
        whitening = self.whitening(self.at(start)[2])

        def moved(move: Floats) -> Floats:
            return start + (move.reshape(len(start), 1, -1) @ whitening)[:, 0]

        def loss_and_gradient(move: Floats) -> tuple[float, Floats]:
            loss, residuals, _ = self.at(trial := moved(move))
            gradient = self.penalties * trial - residuals @ self.inputs.T
            return loss, (whitening @ gradient[..., None]).ravel()

        options = {"method": "L-BFGS-B", "jac": True, "options": {"maxiter": steps, "gtol": 0.01}}
        from scipy.optimize import minimize

        return moved(minimize(loss_and_gradient, np.zeros(start.size), **options).x)
