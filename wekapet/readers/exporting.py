"""Writes tables as ARFF or CSV, and converts them to and from python-weka-wrapper3's Instances."""

import gzip
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from wekapet.data import frames, inputs
from wekapet.data.dataset import Dataset
from wekapet.errors import DataError
from wekapet.files import StrPath, write_atomically
from wekapet.jvm.instances import from_wrapper, to_wrapper
from wekapet.readers.arff import arff_text
from wekapet.readers.content import without_gz
from wekapet.readers.reading import schema_of
from wekapet.readers.safe_text import csv_text, escape


def write_data(
    path: StrPath, X: Any, y: Any = None, *, sample_weight: Any = None, overwrite: bool = False
) -> None:
    """Write a table as ARFF or CSV, with every number at full precision.

    Parameters
    ----------
    path : str or path-like
        A name that ends in ``.arff`` or ``.csv``, with ``.gz`` after it to compress.
    X : DataFrame or array-like of shape (n_rows, n_columns)
        Numbers are numeric, datetimes are dates, and the rest is nominal. ARFF keeps the order of
        a categorical's values, and the columns that `read_data` read as free text.
    y : array-like of shape (n_rows,), optional
        The class, which becomes the last column. It is numeric if it has fractions or its file
        declared it so, and otherwise nominal.
    sample_weight : array-like of shape (n_rows,), optional
        Row weights, which only ARFF can hold.
    overwrite : bool, default=False
        Whether to replace a file that exists.

    Raises
    ------
    DataError
        If the name has another ending, the file exists, or CSV is given weights.

    See Also
    --------
    read_data : Reads the file back.

    Examples
    --------
    >>> import pandas as pd, pathlib, tempfile, wekapet
    >>> path = pathlib.Path(tempfile.mkdtemp(), "plants.csv")
    >>> wekapet.write_data(path, pd.DataFrame({"height": [1.5, 30]}), ["herb", "tree"])
    >>> print(path.read_text(), end="")
    height,class
    1.5,herb
    30.0,tree
    """
    plain = without_gz(Path(path))
    data = inputs.dataset_of(X, y, sample_weight, target="either", keeps_text=True)
    if plain.suffix.lower() == ".arff":
        text = arff_text(data, plain.stem)
    elif plain.suffix.lower() != ".csv":
        raise DataError(f"{path}: the name must end in .arff or .csv, or either with .gz.")
    elif data.is_weighted:
        raise DataError(f"{path}: CSV cannot hold row weights. Write ARFF.")
    else:
        text = dataset_csv(data)
    content = text.encode() if plain == Path(path) else gzip.compress(text.encode(), mtime=0)
    write_atomically(path, content, overwrite=overwrite)


def dataset_csv(data: Dataset, guard: Callable[[str], str] = escape) -> str:
    frame = frames.to_frame(data)
    if data.schema.target is not None:
        frame = pd.concat([frame, frames.to_labels(data)], axis=1)
    return csv_text(frame, guard)


def to_instances(X: Any, y: Any = None, *, sample_weight: Any = None, model: Any = None) -> Any:
    """Make python-weka-wrapper3's ``Instances`` from a table.

    Parameters
    ----------
    X : DataFrame, array-like or sparse matrix of shape (n_rows, n_columns)
        Numbers are numeric, datetimes are dates, and the rest is nominal. A categorical keeps the
        order of its values, and a sparse matrix gives sparse rows.
    y : array-like of shape (n_rows,), optional
        The class. It has the place that it had in the file, if `read_data` gave it, and is
        otherwise last. Without it, no class is set.
    sample_weight : array-like of shape (n_rows,), optional
        The instances' weights.
    model : fitted estimator or weka.classifiers.Classifier, optional
        Give the table this model's header, with columns and labels matched by name. Weka itself
        matches them by position, so rows for a fitted model need this.

    Returns
    -------
    weka.core.dataset.Instances
        A copy of the table in the JVM, which is started if need be.

    See Also
    --------
    from_instances : Converts ``Instances`` back to a table.

    Examples
    --------
    >>> import pandas as pd, wekapet
    >>> data = wekapet.to_instances(pd.DataFrame({"height": [1.5, 30]}), ["herb", "tree"])
    >>> data.num_instances, data.class_attribute.values
    (2, ['herb', 'tree'])
    """
    if model is None:
        return to_wrapper(inputs.dataset_of(X, y, sample_weight, target="either", keeps_text=True))
    header = getattr(model, "header", None)
    schema = schema_of(model) if header is None else from_wrapper(header).schema
    frame = inputs.as_frame(X)
    if not inputs.has_names(X) and frame.shape[1] != len(schema.columns):
        raise DataError(f"X has {frame.shape[1]} columns, and the model has {len(schema.columns)}.")
    data = frames.unlabelled(schema, frame, by_name=inputs.has_names(X))
    labels, target = data.labels, schema.target
    if y is not None and target is not None:
        if len(y := inputs.as_series(y)) != len(data):
            raise DataError(f"X has {len(data)} rows and y has {len(y)}. They must be equal.")
        labels = frames.encode_target(y, target)
    weights = inputs.as_weights(sample_weight, len(data))
    return to_wrapper(replace(data, labels=labels, weights=weights))


def from_instances(instances: Any, *, return_weights: bool = False) -> tuple[Any, ...]:
    """Make a DataFrame and a Series from python-weka-wrapper3's ``Instances``.

    Parameters
    ----------
    instances : weka.core.dataset.Instances
        The table. Sparse rows are made dense.
    return_weights : bool, default=False
        Whether to return the instances' weights too. If they have any and this is False, that
        is an error.

    Returns
    -------
    X : DataFrame of shape (n_rows, n_columns)
        Every attribute but the class. Nominal ones are categoricals in their declared order.
    y : Series of shape (n_rows,) or None
        The class; None if none is set.
    weights : ndarray of shape (n_rows,)
        Only if ``return_weights`` is True.

    See Also
    --------
    to_instances : Converts a table to ``Instances``.

    Examples
    --------
    >>> import pandas as pd, wekapet
    >>> data = wekapet.to_instances(pd.DataFrame({"height": [1.5, 30]}), ["herb", "tree"])
    >>> X, y = wekapet.from_instances(data)
    >>> X["height"].tolist(), y.tolist()
    ([1.5, 30.0], ['herb', 'tree'])
    """
    data = from_wrapper(instances)
    X, y = frames.to_frame(data), frames.to_labels(data) if data.schema.target else None
    if return_weights:
        return X, y, data.weights
    if data.is_weighted:
        raise DataError("These instances have weights. Pass return_weights=True to get them.")
    return X, y
