"""Fitting on a whole file and predicting one, as the command line does."""

from typing import Any

import numpy as np
import pandas as pd

from wekapet.data.asking import final_step
from wekapet.errors import ModelError, counted, warn
from wekapet.metrics.decisions import least_cost_class
from wekapet.metrics.forecasts import unclassified_rows
from wekapet.models.base import warn_of_rows
from wekapet.models.classifier import Classifier
from wekapet.models.fitting import fit_table
from wekapet.models.preprocessing import Preprocessed, dropped_note
from wekapet.models.specs import as_classifier
from wekapet.readers.options import ReadOptions
from wekapet.study import sources


def unfitted(model: str, preprocess: str) -> Classifier:
    return as_classifier(model) if preprocess == "none" else Preprocessed(as_classifier(model))


def fit_on_file(
    estimator: Classifier, place: str, options: ReadOptions, note: sources.Note
) -> None:
    preprocess = "paper" if isinstance(estimator, Preprocessed) else "none"
    source = sources.load(place, options, preprocess, note)
    warn_of_rows(source.data, place)
    if preprocess == "paper" and (dropped := dropped_note(source.data)):
        note(f"{place}: {dropped}.")
    fit_table(estimator, source.data, source.y)


def prediction_table(model: Any, X: pd.DataFrame, costs: pd.DataFrame | None) -> pd.DataFrame:
    model, X = final_step(model, X)
    if not isinstance(model, Classifier):
        if costs is not None or not hasattr(model, "predict"):
            raise ModelError("This file holds no classifier, so it gives no class probabilities.")
        return pd.DataFrame({"predicted": model.predict(X)})
    table = model.predict_distribution(X)
    likeliest = table.columns.to_numpy()[table.to_numpy().argmax(axis=1)]
    predicted = likeliest if costs is None else least_cost_class(table, costs)
    if (unclassified := unclassified_rows(table.to_numpy())).any():
        warn(f"Weka left {counted(int(unclassified.sum()), 'row')} unclassified: all zeros.")
        predicted = np.where(unclassified, np.array(None), predicted)
    table.columns = [f"p_{name}" for name in model.schema_.classes]
    table.insert(0, "predicted", predicted)
    return table
