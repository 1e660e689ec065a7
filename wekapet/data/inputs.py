"""Checks the X, y and sample_weight that a caller gives, and makes a data set of them."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.validation import check_array, column_or_1d

from wekapet.data import declared, frames, identifiers, label_order, spellings
from wekapet.data.dataset import Column, Dataset, Floats, Schema, require_dense_room
from wekapet.errors import DataError, listing
from wekapet.option_names import option

TargetKind = Literal["classes", "numbers", "either"]


def as_frame(X: Any) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        return X
    if hasattr(X, "to_pandas"):
        return X.to_pandas()
    if _is_records(X):
        return pd.DataFrame([dict(row) for row in X])
    if sparse.issparse(X):
        require_dense_room(X.shape)
        X = X.toarray()
    if isinstance(X, list | tuple):
        # NumPy would turn the numbers of a mixed row into strings.
        X = np.array(X, dtype=object)
    array = check_array(X, dtype=None, ensure_all_finite=False, ensure_min_samples=0)
    return pd.DataFrame(array, columns=[f"x{i}" for i in range(array.shape[1])], copy=False)


def as_sparse_cells(X: Any) -> Any:
    """A copy of a SciPy matrix, in the one form that a data set holds."""
    if X.ndim != 2 or X.dtype.kind not in "fiub":
        raise DataError(f"A sparse X must be a matrix of real numbers; got {X.dtype}, {X.shape}.")
    cells = sparse.csr_array(X, copy=True)
    cells.data = frames.as_doubles(cells.data)
    cells.sum_duplicates()
    cells.eliminate_zeros()
    if np.isinf(cells.data).any():
        raise DataError("X holds infinity. Replace it with a number, or NaN for a missing value.")
    return cells


def has_names(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) or hasattr(X, "to_pandas") or _is_records(X)


def _is_records(X: Any) -> bool:
    """Whether X is a list of rows that are each a dict of values by column."""
    return isinstance(X, list | tuple) and bool(X) and all(isinstance(row, Mapping) for row in X)


def as_series(y: Any) -> pd.Series:
    if hasattr(y, "to_pandas"):
        # As an array, a polars Enum or an Arrow dictionary would lose its declared order.
        y = y.to_pandas()
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        return y.iloc[:, 0]
    if isinstance(y, pd.Series):
        return y
    if isinstance(y, pd.Index | pd.api.extensions.ExtensionArray):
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
    keeps_text: bool = False,
) -> Dataset:
    """``text`` names columns of free text. ``keeps_text`` adds those that X's file had as text."""
    frame = None if sparse.issparse(X) else as_frame(X)
    shape = X.shape if frame is None else frame.shape
    if 0 in shape:
        raise DataError(f"X has 0 sample(s) or columns (shape={shape}); it needs at least 1.")
    if frame is None:
        cells = as_sparse_cells(X)
        columns = tuple(Column(f"x{at}", "numeric") for at in range(shape[1]))
    else:
        marked = declared.text_columns(frame) if keeps_text else []
        given = frames.typed_series(frame, [*text, *marked])
        columns, cells = frames.encode_series(given, shape[0], are_own=True)
        noted = zip(declared.with_notations(frame, columns), given, strict=True)
        columns = tuple(frames.with_order_noted(column, series) for column, (_, series) in noted)
        columns = tuple(map(frames.without_held_gaps, columns, cells.T))
        cells = frames.stored_as_read(cells, frame)
        free_text = declared.text_columns(frame)
        for column, series in given:
            if column.name not in free_text:
                _refuse_misread(column, series)
    if target != "either":
        refuse_nested([c for c in columns if c.kind != "text"], "X")
    weights = as_weights(sample_weight, shape[0])
    if y is None:
        return Dataset(Schema(columns), cells, np.full(shape[0], np.nan), weights)
    series = as_series(y)
    if len(series) != shape[0]:
        raise DataError(f"X has {shape[0]} rows and y has {len(series)}. They must be equal.")
    names = [column.name for column in columns]
    name = "class" if series.name is None else str(series.name)
    while name in names:
        name += "_"
    column, labels = target_of(series, name, target)
    _refuse_misread(column, series, is_class=True)
    (column,) = declared.with_notations(frame, [column])
    column = frames.with_order_noted(
        label_order.noting(column, declared.first_seen(series)), series
    )
    schema = Schema(columns, column, declared.class_position(frame, series, names))
    return Dataset(schema, cells, labels, weights)


def refuse_nested(columns: Sequence[Column], where: object) -> None:
    for column in columns:
        if column.is_nominal and column.written.is_nested:
            raise DataError(
                f"{where}: {column.name!r} is a relational attribute, in which each value is a "
                "table or a list, and the model cannot handle one. Leave it out with "
                f"{option('ignore', [column.name], of='read_data')}, or turn it into plain columns."
            )


def refuse_identifiers(X: Any, data: Dataset) -> None:
    """Refuses a frame's integer column that numbers its rows. read_data's numbers are floats."""
    if has_names(X):
        dtypes = as_frame(X).dtypes
        for at in identifiers.row_numbers(data):
            if dtypes.iloc[at].kind in "iu":
                raise _identifier_error(data.schema.names[at])


def _identifier_error(name: str) -> DataError:
    return DataError(
        f"Column {name!r} looks like an identifier, from which a model would learn the order of "
        "the rows. Drop it or, if it is a measurement, convert it with astype(float)."
    )


def _refuse_misread(column: Column, given: pd.Series, is_class: bool = False) -> None:
    """Refuses columns that pandas or SciPy took as typed, where read_data would know better."""
    if given.dtype.kind in "iu" and identifiers.INDEX_NAME.fullmatch(column.name) and not is_class:
        raise _identifier_error(column.name)
    if column.kind != "nominal":
        return
    remedy = "Read the file with wekapet.read_data, or"
    if "b'?'" in column.values:
        raise DataError(
            f"Column {column.name!r} has b'?', which in Weka's files means a missing value. "
            f"{remedy} replace it with NaN."
        )
    arrow_type = getattr(given.dtype, "pyarrow_dtype", None)
    if isinstance(given.dtype, pd.CategoricalDtype) or hasattr(arrow_type, "index_type"):
        return
    if not is_class and (words := spellings.words_among_numbers(column.values)):
        doubt = f"holds numbers as text, beside {listing(words)}"
        remedy += " convert it with pandas.to_numeric"
    elif "?" in column.values:
        doubt = "has '?', which in Weka's files means a missing value"
        remedy += " replace it with NaN"
    elif alike := spellings.groups_alike(column.values):
        doubt = f"has {listing(alike[0])}, which could be one label"
        remedy += " spell them alike"
    else:
        return
    raise DataError(
        f"Column {column.name!r} {doubt}. {remedy}. To take its values as labels, just as they "
        "are, make it a categorical."
    )


def target_of(series: pd.Series, name: str, kind: TargetKind) -> tuple[Column, Floats]:
    if series.isna().all():
        raise DataError(f"Every value of {name!r} is missing, so there is nothing to learn.")
    if kind == "numbers" or (kind == "either" and is_continuous(series)):
        column = Column(name, "numeric")
        return column, frames.numbers(series, column)
    if is_continuous(series):
        raise DataError(
            f"Unknown label type: continuous. The class {name!r} is numeric, and a classifier "
            "needs labels. Choose another class, bin this one, or use WekaRegressor. If its values "
            "are labels, pass y.astype('category')."
        )
    column = Column(name, "nominal", frames.names_of(frames.declared_values(series), "The class"))
    return column, frames.positions(series, column.values)[0]


def is_continuous(series: pd.Series) -> bool:
    """Whether a target is numeric. Whole numbers are labels unless their file says otherwise."""
    if declared.is_numeric(series):
        return True
    if series.dtype == object:
        series = series.infer_objects()
    if series.dtype.kind != "f":
        return False
    known = series.dropna().to_numpy(dtype=np.float64)
    return bool((np.isinf(known) | (known != np.round(known))).any())
