"""The labels that another library's classifier is given, and the classes that its answers mean."""

import re
from typing import Any

import numpy as np

from wekapet.data import frames
from wekapet.data.asking import ask_probabilities, final_step
from wekapet.data.dataset import Dataset
from wekapet.errors import ModelError

_BOOLEANS = {"False": False, "True": True}


def labels_for(parameters: list[Any], table: Dataset, as_series: bool) -> Any:
    """The classes 'False' and 'True' are booleans, unless a parameter spells one as text."""
    labels = frames.to_labels(table) if as_series else plain_labels(table)
    named = (key for one in parameters for key in (one if isinstance(one, dict) else [one]))
    is_text = any(isinstance(name, str) and name in _BOOLEANS for name in named)
    if not _has_booleans(table) or is_text:
        return labels
    return labels.cat.rename_categories(_BOOLEANS) if as_series else labels == "True"


def _has_booleans(table: Dataset) -> bool:
    return set(table.schema.classes) == _BOOLEANS.keys() and bool(np.ptp(table.labels))


def booleans_taken_as_numbers(estimator: Any, table: Dataset) -> tuple[str, ...] | None:
    """XGBoost, and scikit-learn with a categorical, know False and True as 0 and 1."""
    known = getattr(estimator, "classes_", ()) if _has_booleans(table) else ()
    return tuple(_BOOLEANS) if list(map(frames.value_name, known)) == ["0", "1"] else None


def plain_labels(table: Dataset) -> Any:
    """Give the labels as whole numbers if every class is named by one, and otherwise as text."""
    if not (names := table.schema.classes):
        return table.labels.copy()
    are_whole = all(re.fullmatch(r"0|-?[1-9]\d{0,17}", name) for name in names)
    classes = np.array(list(map(int, names))) if are_whole else np.array(names, dtype=object)
    return classes[table.labels.astype(np.intp)]


def numbered_labels(table: Dataset) -> tuple[tuple[str, ...], Any]:
    """Sort the classes that have rows and number them from 0, as LabelEncoder does."""
    classes, numbers = np.unique(plain_labels(table), return_inverse=True)
    return tuple(map(str, classes)), numbers


def may_want_numbers(error: ValueError, table: Dataset, parameters: list[Any]) -> bool:
    """Whether a fit that failed should be tried again with the classes numbered.

    Some classifiers, such as XGBoost's, take only the labels 0, 1, 2 and so on, and no tag of
    scikit-learn's says so. A parameter such as ``class_weight={1: 5}`` rules the second try out,
    as its number might then mean another class than the user meant.
    """
    if not table.schema.classes or len(np.unique(table.labels)) < 2:
        return False
    keys = (key for value in parameters if isinstance(value, dict) for key in value)
    is_about_labels = re.search(r"\b(class(es)?|labels?)\b", str(error), re.IGNORECASE)
    return bool(is_about_labels) and all(isinstance(key, str) for key in keys)


def classes_of_unnamed_columns(estimator: Any, X: Any, table: Dataset) -> tuple[str, ...] | None:
    """Find the class of each column of ``predict_proba``, or None if the estimator names them.

    The columns are taken to be in sorted order, as scikit-learn has them, only if that is also the
    declared order or the estimator's own ``predict`` bears it out.
    """
    last, given = final_step(estimator, X)
    if hasattr(last, "classes_") or not hasattr(last, "predict_proba"):
        return None
    probabilities, names = ask_probabilities(last, given)
    if names is not None:
        return None
    declared, (classes, _) = table.schema.classes, numbered_labels(table)
    width = np.shape(probabilities)[-1]
    if width != len(classes):
        # It has a column for a class that it never saw, so it was written for the declared ones.
        return None
    if list(classes) == sorted(classes, key=declared.index):
        return classes
    if hasattr(last, "predict"):
        predicted = [frames.value_name(label) for label in np.ravel(last.predict(given))]
        likeliest = np.asarray(probabilities).argmax(axis=1)
        for order in (classes, tuple(sorted(classes, key=declared.index))):
            if len(set(predicted)) == width and predicted == [order[at] for at in likeliest]:
                return order
    raise ModelError(
        f"{type(last).__name__} has no classes_, so nothing says which class each column of its "
        "predict_proba is for. Set self.classes_ in its fit, as in np.unique(y)."
    )
