"""Tables out: as ARFF, as CSV, and as python-weka-wrapper3's Instances."""

import gzip
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from wekapet.data import frames, inputs
from wekapet.data.dataset import Dataset
from wekapet.errors import DataError, warn
from wekapet.files import StrPath, write_atomically
from wekapet.jvm.instances import from_wrapper, to_wrapper
from wekapet.readers.arff import arff_text
from wekapet.readers.safe_text import csv_text, escape


def write_data(
    path: StrPath, X: Any, y: Any = None, *, sample_weight: Any = None, overwrite: bool = False
) -> None:
    """Write .arff or .csv, with .gz after it to compress. y becomes the last column."""
    name = Path(path).name
    plain = Path(name[:-3] if name.lower().endswith(".gz") else name)
    data = inputs.dataset_of(X, y, sample_weight, target="either")
    if plain.suffix.lower() == ".arff":
        text = arff_text(data, plain.stem)
    elif plain.suffix.lower() != ".csv":
        raise DataError(f"{path}: the name must end in .arff or .csv, or either with .gz.")
    elif data.is_weighted:
        raise DataError(f"{path}: CSV cannot hold row weights. Write ARFF.")
    else:
        text = dataset_csv(data)
    content = text.encode() if plain.name == name else gzip.compress(text.encode(), mtime=0)
    write_atomically(path, content, overwrite=overwrite)


def dataset_csv(data: Dataset, guard: Callable[[str], str] = escape) -> str:
    frame = frames.to_frame(data)
    if data.schema.target is not None:
        frame = pd.concat([frame, frames.to_labels(data)], axis=1)
    return csv_text(frame, guard)


def to_instances(X: Any, y: Any = None, *, sample_weight: Any = None) -> Any:
    """A ``weka.core.dataset.Instances`` of python-weka-wrapper3, with y as its class."""
    return to_wrapper(inputs.dataset_of(X, y, sample_weight, target="either"))


def from_instances(instances: Any, *, return_weights: bool = False) -> tuple[Any, ...]:
    """X and y from python-weka-wrapper3's Instances. y is None if no class is set."""
    data = from_wrapper(instances)
    X, y = frames.to_frame(data), frames.to_labels(data) if data.schema.target else None
    if return_weights:
        return X, y, data.weights
    if data.is_weighted:
        warn("These instances have weights. To have them, pass return_weights=True.")
    return X, y
