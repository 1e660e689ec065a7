"""Predicts the rows of a file with a fitted model, and lays out the answers as a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from wekapet.data.asking import final_step
from wekapet.data.label_order import rival_order
from wekapet.errors import DataError, ModelError, counted, listing, warn
from wekapet.files import StrPath
from wekapet.metrics.decisions import cost_matrix, least_cost_class
from wekapet.metrics.forecasts import unclassified_rows
from wekapet.models.adapters.abilities import decides
from wekapet.models.core.classifier import Classifier
from wekapet.readers.data_file import DataFile
from wekapet.readers.options import ReadOptions
from wekapet.readers.reading import read_table, schema_of
from wekapet.remarks import note


def rows_for(model: Any, place: StrPath, options: ReadOptions) -> tuple[DataFile, Any]:
    """Read a file as the columns of a fitted model, and give it with the X to ask that model."""
    table = read_table(place, options, schema_of(model))
    note(table.summary())
    return table, table.model_rows(labelled=False) if table.as_read.is_sparse else table.X


def prediction_table(model: Any, X: Any, costs: pd.DataFrame | None) -> pd.DataFrame:
    model, X = final_step(model, X)
    if not isinstance(model, Classifier):
        if costs is not None or not hasattr(model, "predict"):
            raise ModelError("This file holds no classifier, so it gives no class probabilities.")
        return pd.DataFrame({"predicted": model.predict(X)})
    if costs is not None:
        # This refuses a .cost file where the order of the classes is in doubt.
        cost_matrix(costs, model.schema_.classes, rival_order(model.schema_.target))
    table = model.predict_distribution(X)
    likeliest = table.columns.to_numpy()[table.to_numpy().argmax(axis=1)]
    own = model.predict(X) if decides(model) else likeliest
    predicted = own if costs is None else least_cost_class(table, costs)
    if (unclassified := unclassified_rows(table.to_numpy())).any():
        warn(f"Weka left {counted(int(unclassified.sum()), 'row')} unclassified: all zeros.")
        predicted = np.where(unclassified, np.array(None), predicted)
    table.columns = [f"p_{name}" for name in model.schema_.classes]
    table.insert(0, "predicted", predicted)
    return table


def with_kept_columns(table: pd.DataFrame, file: DataFile, keep: Sequence[str]) -> pd.DataFrame:
    """Put these columns, just as the file has them, before the predictions."""
    kept = {str(column.name): column.to_numpy() for column in map(file.cells_of, keep)}
    if taken := [name for name in kept if name in table.columns]:
        raise DataError(
            f"{file.path}: the output has its own {listing(taken)}. Rename that column."
        )
    return pd.concat([pd.DataFrame(kept, index=table.index), table], axis=1)
