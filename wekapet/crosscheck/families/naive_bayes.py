"""Naive Bayes. Weka rounds each number to a precision, and smooths the prior as any count."""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtr

from wekapet.crosscheck.families import preparing
from wekapet.crosscheck.searching.family import Family, Knob, Settings, number_knob
from wekapet.crosscheck.searching.trials import Trial
from wekapet.data.dataset import Dataset, Floats
from wekapet.jvm.schemes import Scheme

_NORMAL = ("numbers", "normal")
_ESTIMATORS = {
    "normal": "you take numbers as normal",
    "-K": "you use kernel densities",
    "-D": "you discretise numbers",
}
_PRECISION = {
    False: "you do not round numbers to Weka's precision, the mean gap between a column's distinct "
    "values"
}
_DENSITY = {
    True: "you take the normal density, not the probability of an interval of that precision"
}
_LEAST_DEVIATIONS = {
    "none": "you lack Weka's least standard deviation, a sixth of the precision",
    "fixed": "your least standard deviation is {least:.4g}, not a sixth of the precision",
}
_LEAST = "your least standard deviation is {least:.4g}"
_ADDED_VARIANCE = "you add {added_variance:.3g} of the largest variance to each (var_smoothing)"
_VARIANCES = {
    "n - 1": "you divide the variance by n − 1, not by n",
    "pooled": "your classes share one variance",
}
_NUMBER_KNOBS = (
    Knob("precision", True, _PRECISION, under=_NORMAL),
    Knob("density", False, _DENSITY, under=_NORMAL),
    Knob("least_deviation", "precision", _LEAST_DEVIATIONS, under=_NORMAL),
    number_knob("least", 1e-3, _LEAST, (1e-6, 0.01, 0.1, 1), ("least_deviation", "fixed")),
    number_knob("added_variance", 0, _ADDED_VARIANCE, (1e-9, 1e-6, 1e-3), _NORMAL),
    Knob("variance", "n", _VARIANCES, under=_NORMAL),
    Knob("least_likelihood", True, {False: "you lack Weka's least likelihood, 1e-75"}),
)
_DENOMINATORS = {
    "seen": "you smooth over the values seen in training, not all that are declared",
    "up to the last": "you smooth over the values up to the last one seen in training",
    "widest": "you smooth every column over as many values as the widest has",
    "classes": "your denominator adds the number of classes, not of values",
    "all rows": "your denominator counts the rows whose value is missing",
}
_ENCODINGS = {
    "one-hot": "you take nominal columns as normal 0/1 columns, one for each value",
    "codes": "you take nominal values as the normal numbers 0, 1, 2 and so on",
}
_NOMINAL_KNOBS = (
    number_knob("alpha", 1, "your pseudo-count is {alpha:.4g}, not 1", (0, 1e-10, 0.01, 0.5, 2)),
    Knob("denominator", "declared", _DENOMINATORS),
    Knob("nominal", "counts", _ENCODINGS),
)


class BayesFamily(Family):
    title = "naive Bayes"
    is_smooth = True

    def __init__(self, scheme: Scheme, data: Dataset) -> None:
        is_nominal = preparing.nominal_columns(data.schema)
        own = next((flag for flag in ("-K", "-D") if scheme.has(flag)), "normal")
        prior = "your class prior adds {prior:.4g} to each count, not 1"
        super().__init__(
            [
                Knob("numbers", own, {} if is_nominal.all() else _ESTIMATORS),
                *(_NOMINAL_KNOBS if is_nominal.any() else ()),
                *_NUMBER_KNOBS,
                Knob("priors", "counted", {"equal": "you take all classes as equally likely"}),
                number_knob("prior", 1, prior, (0, 0.5), ("priors", "counted")),
                *preparing.gap_knobs(data, ("skipped", "skipped")),
            ]
        )

    def starts(self) -> Iterator[Settings]:
        textbook = {"precision": False, "density": True, "least_deviation": "none", "prior": 0}
        textbook |= {"least_likelihood": False}
        yield textbook
        yield textbook | {"added_variance": 1e-9} | preparing.AS_SCIKIT_LEARN
        yield {"prior": 0, "denominator": "up to the last"}

    def command(self, settings: Settings) -> str | None:
        if not self.changes_only(settings, "numbers"):
            return None
        return f"weka.classifiers.bayes.NaiveBayes {settings['numbers']}".removesuffix(" normal")

    def predict(self, settings: Settings, trial: Trial) -> Floats | None:
        if settings["numbers"] != "normal":
            command = self.command(settings)
            return None if command is None else trial.by_weka(command)
        schema, is_nominal = trial.data.schema, preparing.nominal_columns(trial.data.schema)
        train, test = (
            preparing.filled(trial, settings, cells) for cells in (trial.train.values, trial.test)
        )
        if (encoding := settings.get("nominal", "counts")) != "counts":
            train, test = (preparing.encoded(schema, cells, encoding) for cells in (train, test))
            is_nominal = np.zeros(train.shape[1], dtype=bool)
        # (rows, classes): each row's weight, under its class.
        weights = np.eye(len(schema.classes))[trial.labels] * trial.train.weights[:, None]
        prior = weights.sum(axis=0) + settings["prior"]
        logs = np.tile(
            np.log(prior if settings["priors"] == "counted" else prior > 0), (len(test), 1)
        )
        if not is_nominal.all():
            logs = logs + _of_numbers(
                settings, train[:, ~is_nominal], weights, test[:, ~is_nominal]
            )
        for at in np.flatnonzero(is_nominal):
            is_widest = settings["denominator"] == "widest"
            size = max(
                len(c.values) for c in (schema.columns if is_widest else [schema.columns[at]])
            )
            logs = logs + _of_values(settings, size, train[:, at], weights, test[:, at])
        return preparing.from_logs(logs)


def _of_values(
    settings: Settings, size: int, train: Floats, weights: Floats, test: Floats
) -> Floats:
    # A value apart has the position −1, which is the last.
    size += int((train == preparing.NO_VALUE).any() or (test == preparing.NO_VALUE).any())
    known, counts = ~np.isnan(train), np.zeros((size, weights.shape[1]))
    np.add.at(counts, train[known].astype(np.intp), weights[known])
    seen = np.flatnonzero(counts.any(axis=1))
    sizes = {
        "seen": len(seen),
        "up to the last": seen.max(initial=0) + 1,
        "classes": counts.shape[1],
    }
    totals = (weights if settings["denominator"] == "all rows" else counts).sum(axis=0)
    alpha = settings["alpha"]
    table = (counts + alpha) / (totals + alpha * sizes.get(settings["denominator"], size))
    logs = np.log(np.nan_to_num(table))[np.nan_to_num(test).astype(np.intp)]
    return np.where(np.isnan(test)[:, None], 0, logs)


def _of_numbers(settings: Settings, train: Floats, weights: Floats, test: Floats) -> Floats:
    ordered = np.sort(train, axis=0)
    gaps = (np.diff(ordered, axis=0) > 0).sum(axis=0)
    # Summed gap by gap, as Weka does: a number halfway between two steps follows the last bit.
    span = np.cumsum(np.nan_to_num(np.diff(ordered, axis=0, prepend=ordered[:1])), axis=0)[-1]
    precision = np.where(gaps > 0, span / gaps, 0.01)
    known = ~np.isnan(train)
    centred = np.nan_to_num(train - np.nan_to_num(train).sum(axis=0) / known.sum(axis=0))
    added = settings["added_variance"] * np.nanmax((centred**2).sum(axis=0) / known.sum(axis=0))
    if settings["precision"]:
        train, test = (np.rint(cells / precision) * precision for cells in (train, test))
    totals = weights.T @ known
    mean = np.nan_to_num(weights.T @ np.nan_to_num(train) / totals)
    squares = weights.T @ np.nan_to_num(train - mean[weights.argmax(axis=1)]) ** 2
    if settings["variance"] == "pooled":
        variance = np.broadcast_to(squares.sum(axis=0) / totals.sum(axis=0), squares.shape)
    else:
        variance = np.nan_to_num(squares / (totals - (settings["variance"] == "n - 1")), posinf=0)
    least = {"precision": precision / 6, "none": 0, "fixed": settings["least"]}
    deviation = np.maximum(np.sqrt(variance.clip(0) + added), least[settings["least_deviation"]])
    offset = test[:, None, :] - mean
    if settings["density"]:
        logs = -0.5 * (offset / deviation) ** 2 - np.log(deviation * np.sqrt(2 * np.pi))
    else:
        upper, lower = (ndtr((offset + side * precision) / deviation) for side in (0.5, -0.5))
        logs = np.log((upper - lower) / precision)
    logs = np.maximum(logs, np.log(1e-75)) if settings["least_likelihood"] else logs
    summed: Floats = np.where(np.isnan(test)[:, None, :], 0, logs).sum(axis=2)
    return summed
