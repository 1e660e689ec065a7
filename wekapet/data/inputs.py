"""The X, y and sample_weight that callers give, checked and made into a data set."""

from collections.abc import Collection
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.validation import check_array, column_or_1d

from wekapet.data import frames
from wekapet.data.dataset import Column, Dataset, Floats, Schema
from wekapet.errors import DataError

TargetKind = Literal["classes", "numbers", "either"]


def as_frame(X: Any) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        return X
    if hasattr(X, "to_pandas"):
        return X.to_pandas()
    if sparse.issparse(X):
        X = X.toarray()
    if isinstance(X, list | tuple):
        # NumPy would turn the numbers of a mixed row into strings.
        X = np.array(X, dtype=object)
    array = check_array(X, dtype=None, ensure_all_finite=False, ensure_min_samples=0)
    return pd.DataFrame(array, columns=[f"x{i}" for i in range(array.shape[1])], copy=False)


def has_names(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) or hasattr(X, "to_pandas")


def as_series(y: Any) -> pd.Series:
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        return y.iloc[:, 0]
    if isinstance(y, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(y)
    if isinstance(y, list | tuple) and np.ndim(y) == 1:
        return pd.Series(y)
    return pd.Series(column_or_1d(np.asarray(y), warn=True))


def as_weights(sample_weight: Any, size: int) -> Floats:
    if sample_weight is None:
        return np.ones(size)
    weights = np.array(np.asarray(sample_weight), dtype=np.float64)
    if weights.ndim == 0:
        weights = np.full(size, weights)
    if weights.shape != (size,):
        raise DataError(f"sample_weight must have shape ({size},); got {weights.shape}.")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise DataError("Every sample weight must be a finite number, zero or more.")
    if size and not weights.any():
        raise DataError("Every sample weight is zero. At least one must be above zero.")
    return weights


def dataset_of(
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    target: TargetKind = "classes",
    text: Collection[str] = (),
) -> Dataset:
    frame = as_frame(X)
    if 0 in frame.shape:
        raise DataError(f"X has 0 sample(s) or columns (shape={frame.shape}); it needs at least 1.")
    columns, cells = frames.encode(frame, frames.infer_columns(frame, text), by_name=False)
    weights = as_weights(sample_weight, len(frame))
    if y is None:
        return Dataset(Schema(columns), cells, np.full(len(frame), np.nan), weights)
    series = as_series(y)
    if len(series) != len(frame):
        raise DataError(f"X has {len(frame)} rows and y has {len(series)}. They must be equal.")
    name = "class" if series.name is None else str(series.name)
    while name in {column.name for column in columns}:
        name += "_"
    if series.isna().all():
        raise DataError(f"Every value of {name!r} is missing, so there is nothing to learn.")
    if target == "numbers" or (target == "either" and is_continuous(series)):
        column = Column(name, "numeric")
        return Dataset(Schema(columns, column), cells, frames.numbers(series, column), weights)
    if is_continuous(series):
        raise DataError(
            f"Unknown label type: continuous. The class {name!r} is numeric, and a classifier "
            "needs labels. Choose another class, bin this one, or use WekaRegressor."
        )
    column = Column(name, "nominal", frames.names_of(frames.declared_values(series), "The class"))
    labels, _ = frames.positions(series, column.values)
    return Dataset(Schema(columns, column), cells, labels, weights)


def is_continuous(series: pd.Series) -> bool:
    if series.dtype == object:
        series = series.infer_objects()
    if series.dtype.kind != "f":
        return False
    known = series.dropna().to_numpy(dtype=np.float64)
    return bool((np.isinf(known) | (known != np.round(known))).any())
