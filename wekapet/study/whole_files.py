"""Fitting on a whole file and predicting one, as the command line does."""

from typing import Any

import pandas as pd
from sklearn.pipeline import Pipeline

from wekapet.data import frames
from wekapet.errors import ModelError
from wekapet.metrics.costs import least_cost_class
from wekapet.models.base import Classifier, without_unlabelled
from wekapet.models.named import as_classifier
from wekapet.models.native import NativeClassifier, WekaClassifier
from wekapet.models.preprocessing import Preprocessed, dropped_note
from wekapet.readers.options import ReadOptions
from wekapet.study import sources


def unfitted(model: str, preprocess: str) -> Classifier:
    return as_classifier(model) if preprocess == "none" else Preprocessed(as_classifier(model))


def exportable(estimator: Classifier) -> NativeClassifier:
    if not isinstance(estimator, NativeClassifier):
        raise ModelError(
            "This model runs partly in Python, so Weka cannot hold it. Drop --export-weka."
        )
    return estimator


def fit_on_file(
    estimator: Classifier, place: str, options: ReadOptions, note: sources.Note
) -> None:
    preprocess = "paper" if isinstance(estimator, Preprocessed) else "none"
    source = sources.load(place, options, preprocess, note)
    data = without_unlabelled(source.data, place)
    if preprocess == "paper" and (dropped := dropped_note(data)):
        note(f"{place}: {dropped}.")
    if not (isinstance(estimator, WekaClassifier) and "text" in estimator._scheme().kinds):
        data = data.with_text_as_nominal()
    declared = (
        pd.Index(data.schema.classes) if source.y is None else frames.declared_values(source.y)
    )
    estimator._fit_dataset(data, declared)


def prediction_table(model: Any, X: pd.DataFrame, costs: pd.DataFrame | None) -> pd.DataFrame:
    if isinstance(model, Pipeline):
        X, model = model[:-1].transform(X) if len(model) > 1 else X, model[-1]
    if not isinstance(model, Classifier):
        if costs is not None or not hasattr(model, "predict"):
            raise ModelError("This file holds no classifier, so it gives no class probabilities.")
        return pd.DataFrame({"predicted": model.predict(X)})
    table = model.predict_distribution(X)
    likeliest = table.columns.to_numpy()[table.to_numpy().argmax(axis=1)]
    predicted = likeliest if costs is None else least_cost_class(table, costs)
    table.columns = [f"p_{name}" for name in model.schema_.classes]
    table.insert(0, "predicted", predicted)
    return table
