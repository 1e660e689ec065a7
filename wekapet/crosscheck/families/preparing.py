"""What implementations do to the columns before they learn: fill in, encode and scale."""

from collections.abc import Iterator

import numpy as np

from wekapet.crosscheck.searching.family import Knob, Settings
from wekapet.crosscheck.searching.trials import Trial
from wekapet.data.dataset import Bools, Dataset, Floats, Schema

# A missing nominal value that is none of the declared ones.
NO_VALUE = -1.0

_NUMBERS = {
    "mean": "you fill in a missing number with the mean",
    "median": "you fill in a missing number with the median",
    "zero": "you take a missing number as 0",
}
_VALUES = {
    "mode": "you fill in a missing nominal value with the commonest",
    "none": "you take a missing nominal value as a value apart (all zeros, if one-hot)",
}
_ENCODINGS = {
    "one-hot": "every nominal value has a 0/1 column, even in a column of two values",
    "drop first": "the first value of a nominal column has no 0/1 column",
    "codes": "you take nominal values as the numbers 0, 1, 2 and so on",
}
SCALINGS = {
    "none": "you do not scale the columns",
    "range": "you scale the columns by their range in training",
    "deviation": "you standardise the columns",
    "deviation by n": "you standardise the columns",
}
# What wekapet gives to scikit-learn's own estimators.
AS_SCIKIT_LEARN = {"nominal": "one-hot", "missing_numbers": "mean", "missing_nominal": "none"}


def nominal_columns(schema: Schema) -> Bools:
    return np.array([column.is_nominal for column in schema.columns], dtype=bool)


def gap_knobs(data: Dataset, own: tuple[str, str], **more: str) -> Iterator[Knob]:
    """Knobs for missing numbers and values. ``own`` is Weka's way for each; ``more`` add ways."""
    has_gaps, is_nominal = np.isnan(data.values).any(axis=0), nominal_columns(data.schema)
    if (has_gaps & ~is_nominal).any():
        texts = {way: text.format("number") for way, text in more.items()}
        yield Knob("missing_numbers", own[0], _NUMBERS | texts)
    if (has_gaps & is_nominal).any():
        texts = {way: text.format("nominal value") for way, text in more.items()}
        yield Knob("missing_nominal", own[1], _VALUES | texts)


def encoding_knobs(data: Dataset) -> Iterator[Knob]:
    """Knobs for learners that fill in gaps and make nominal columns 0/1, as Logistic does."""
    yield from gap_knobs(data, ("mean", "mode"))
    if nominal_columns(data.schema).any():
        yield Knob("nominal", "weka", _ENCODINGS)


def preparation(settings: Settings) -> tuple[str, ...]:
    return tuple(settings.get(name, "") for name in ("scaling", *AS_SCIKIT_LEARN))


def filled(trial: Trial, settings: Settings, cells: Floats) -> Floats:
    """Fill in missing cells as the settings say, from the trial's training rows."""
    ways = (settings.get("missing_numbers"), settings.get("missing_nominal"))

    def fillers() -> Floats:
        train, found = trial.train, np.full(len(trial.data.schema.columns), np.nan)
        for at, column in enumerate(train.schema.columns):
            known = ~np.isnan(train.values[:, at])
            values, weights = train.values[known, at], train.weights[known]
            way = ways[column.is_nominal]
            if way == "none":
                found[at] = NO_VALUE
            elif way == "zero" or (way in ("mean", "median", "mode") and not weights.sum()):
                found[at] = 0
            elif way == "mode":
                found[at] = np.bincount(values.astype(np.intp), weights).argmax()
            elif way == "mean":
                found[at] = np.average(values, weights=weights)
            elif way == "median":
                found[at] = np.median(values)
        return found

    return np.where(np.isnan(cells), trial.memo(("fillers", ways), fillers), cells)


def encoded(schema: Schema, cells: Floats, encoding: str) -> Floats:
    parts = []
    for at, column in enumerate(schema.columns):
        part = cells[:, [at]]
        if column.is_nominal and encoding != "codes":
            skips_first = encoding == "drop first" or (encoding, len(column.values)) == ("weka", 2)
            marks = part == np.arange(skips_first, len(column.values))
            part = np.where(np.isnan(part), np.nan, marks)
        parts.append(part)
    return np.hstack(parts)


def shift_and_scale(train: Floats, weights: Floats, scaling: str) -> tuple[Floats, Floats]:
    """What to subtract from each column and to divide it by. A constant one is divided by 1."""
    if scaling == "none":
        return np.zeros(train.shape[1]), np.ones(train.shape[1])
    low, high = np.fmin.reduce(train), np.fmax.reduce(train)
    if scaling == "range":
        return low, np.where(high > low, high - low, 1)
    total = weights @ ~np.isnan(train)
    mean = weights @ np.nan_to_num(train) / total
    squares = weights @ np.nan_to_num(train - mean) ** 2
    return mean, np.where(high > low, np.sqrt(squares / (total - (scaling == "deviation"))), 1)


def as_numbers(trial: Trial, settings: Settings) -> tuple[Floats, Floats]:
    """The training rows and the test rows, filled in, encoded and scaled as the settings say."""

    def prepare() -> tuple[Floats, Floats]:
        train, test = (
            encoded(
                trial.data.schema, filled(trial, settings, cells), settings.get("nominal", "weka")
            )
            for cells in (trial.train.values, trial.test)
        )
        shift, scale = shift_and_scale(train, trial.train.weights, settings["scaling"])
        return (train - shift) / scale, (test - shift) / scale

    return trial.memo(("numbers", preparation(settings)), prepare)


def normalised(masses: Floats) -> Floats:
    shares: Floats = masses / masses.sum(axis=1, keepdims=True)
    return shares


def from_logs(logs: Floats) -> Floats:
    return normalised(np.exp(logs - logs.max(axis=1, keepdims=True)))
