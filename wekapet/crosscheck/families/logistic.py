"""Logistic regression. Weka standardises, measures from the last class and barely penalises."""

from collections.abc import Iterator

import numpy as np
from scipy.special import log_softmax

from wekapet.crosscheck.families import preparing
from wekapet.crosscheck.searching.family import (
    UNCHANGED,
    Family,
    Knob,
    Settings,
    Variant,
    number_knob,
)
from wekapet.crosscheck.searching.finding import Finding
from wekapet.crosscheck.searching.trials import Bench, Trial
from wekapet.data.dataset import Dataset, Floats
from wekapet.jvm.schemes import Scheme

_SCALINGS = preparing.SCALINGS | {
    "none": "your penalty is on the raw columns, where Weka's is on standardised ones",
    "deviation by n": "you standardise with the variance divided by n, not by n − 1",
}
_CLASSES = {
    "all": "every class has coefficients, where Weka's last class has none",
    "one against the rest": "you fit each class against the rest",
}
_INTERCEPTS = {"none": "you fit no intercept", "penalised": "you penalise the intercept"}
_LOSSES = {"mean": "your penalty is set against the mean loss, not the sum"}
_PENALTY = "your L2 penalty, where Weka's -R is {own:g}, is {penalty:.4g}"
_PENALTIES = (1e-8, 0.005, 0.5, 50)
_MOST_COEFFICIENTS = 2500
# A weaker penalty cannot be told from a solver that stops early.
_LEAST_PENALTY = 1e-3


class LogisticFamily(Family):
    title = "logistic regression"
    solver_noise = 2e-3
    solves_exactly = True
    confounded = ("penalty", "scaling", "loss", "nominal")
    confounded_text = "you penalise the coefficients otherwise than Weka's -R does"
    is_smooth = True
    most_variants = 120
    # The solution is defined only where the classes overlap.
    table_shapes = ((500, 0.3), (350, 0.45))

    def __init__(self, scheme: Scheme, data: Dataset) -> None:
        super().__init__(
            [
                number_knob("penalty", float(scheme.value("-R", "1e-8")), _PENALTY, _PENALTIES),
                Knob("scaling", "none" if scheme.has("-S") else "deviation", _SCALINGS),
                Knob("classes", "last", _CLASSES if len(data.schema.classes) > 2 else {}),
                Knob("intercept", "free", _INTERCEPTS),
                Knob("loss", "sum", _LOSSES),
                Knob("class_weights", False, {True: "you weight the classes to equal totals"}),
                *preparing.encoding_knobs(data),
            ]
        )

    def starts(self) -> Iterator[Settings]:
        classes = "all" if self.knobs["classes"].texts else "last"
        usual = {"penalty": 0.5, "classes": classes} | preparing.AS_SCIKIT_LEARN
        return (usual | {"scaling": scaling} for scaling in ("none", "deviation by n", "range"))

    def causes(self, variant: Variant) -> dict[str, str]:
        causes, settings = super().causes(variant), self.settings(variant)
        if "penalty" in causes and settings["loss"] == "sum" and settings["penalty"] > 1e-7:
            causes["penalty"] += f" (scikit-learn's C={0.5 / settings['penalty']:.3g})"
        return causes

    def command(self, settings: Settings) -> str | None:
        flag = {"deviation": "", "deviation by n": "", "none": " -S"}.get(settings["scaling"])
        if flag is None or not self.changes_only(settings, "penalty", "scaling"):
            return None
        return f"weka.classifiers.functions.Logistic -R {settings['penalty']:g}{flag}"

    def predict(self, settings: Settings, trial: Trial) -> Floats | None:
        train, test = preparing.as_numbers(trial, settings)
        present, weights = np.unique(trial.labels), trial.train.weights
        if train.shape[1] * len(present) > _MOST_COEFFICIENTS or len(present) < 2:
            return None
        targets = (trial.labels[:, None] == present).astype(np.float64)
        if settings["class_weights"]:
            weights = weights * (targets @ (weights.sum() / len(present) / (weights @ targets)))
        ridge = settings["penalty"] * (weights.sum() if settings["loss"] == "mean" else 1)
        if settings["penalty"] != self.knobs["penalty"].own and 1e-7 < ridge < _LEAST_PENALTY:
            return None
        ridges = np.full(train.shape[1], ridge)
        if settings["intercept"] != "none":
            train, test = (np.column_stack([cells, np.ones(len(cells))]) for cells in (train, test))
            ridges = np.append(ridges, ridge if settings["intercept"] == "penalised" else 0)
        if settings["classes"] == "one against the rest":
            pairs = (np.column_stack([own, 1 - own]) for own in targets.T)
            fits = (fit_logistic(train, pair, weights, ridges) for pair in pairs)
            shares = np.column_stack([preparing.from_logs(test @ one)[:, 0] for one in fits])
        else:
            is_all = settings["classes"] == "all"
            shares = preparing.from_logs(
                test @ fit_logistic(train, targets, weights, ridges, is_all)
            )
        found = np.zeros(trial.expected.shape)
        found[:, present] = preparing.normalised(shares)
        return found

    def last_resort(self, bench: Bench) -> Finding | None:
        """Where a class can be split off, the likelihood has no maximum for solvers to share."""
        settings = self.settings(UNCHANGED)
        if settings["penalty"] > 1e-6:
            return None
        one, other = (self.predict(settings | {"penalty": r}, bench.first) for r in (1e-7, 1e-9))
        if one is None or other is None or np.allclose(one, other, rtol=0.1, atol=0):
            return None
        text = (
            "Some training rows can be told from another class without error, so the coefficients "
            "grow until a solver stops, and right solvers differ. Give both sides a penalty (-R)."
        )
        return Finding("separable", text)


def fit_logistic(
    cells: Floats, targets: Floats, weights: Floats, ridges: Floats, all_classes: bool = False
) -> Floats:
    """Fit coefficients, a column for each class. The last class's are 0 unless ``all_classes``."""
    width, free = cells.shape[1], targets.shape[1] - (not all_classes)
    coefficients = np.zeros((width, targets.shape[1]))

    def loss(trying: Floats) -> float:
        fit = weights @ (targets * log_softmax(cells @ trying, axis=1)).sum(axis=1)
        return float(ridges @ (trying**2).sum(axis=1) - fit)

    now = loss(coefficients)
    for _ in range(60):
        shares = preparing.from_logs(cells @ coefficients)
        gradient = cells.T @ (weights[:, None] * (shares - targets))
        gradient = (gradient + 2 * ridges[:, None] * coefficients)[:, :free].T.ravel()
        spread = (shares[:, :free, None] * cells[:, None, :]).reshape(len(cells), -1)
        hessian = -spread.T @ (weights[:, None] * spread)
        for start in range(0, free * width, width):
            block = slice(start, start + width)
            hessian[block, block] += cells.T @ (weights[:, None] * spread[:, block])
        diagonal = np.diag_indices_from(hessian)
        hessian[diagonal] += 2 * np.tile(ridges, free) + 1e-12 * (1 + hessian[diagonal])
        step = np.zeros_like(coefficients)
        step[:, :free] = np.linalg.solve(hessian, gradient).reshape(free, width).T
        while not (after := loss(coefficients - step)) <= now and np.abs(step).max() > 1e-12:
            step /= 2
        coefficients, gain, now = coefficients - step, now - after, after
        if not gain > 1e-11:
            break
    return coefficients
