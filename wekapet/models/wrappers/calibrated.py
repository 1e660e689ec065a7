"""Any classifier, with its probabilities calibrated on rows that it did not learn from."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from wekapet.data.dataset import Dataset, Floats, Rows, Schema
from wekapet.errors import DataError
from wekapet.metrics.forecasts import Forecasts, unclassified_rows
from wekapet.models.adapters.foreign import adapted_classifier
from wekapet.models.adapters.inner_folds import inner_folds
from wekapet.models.core.classifier import Classifier
from wekapet.models.core.training import Training
from wekapet.models.wrappers.calibrators import METHODS, Calibrator
from wekapet.models.wrappers.with_groups import ClassifierWithFolds
from wekapet.parameters import int_at_least, require
from wekapet.shapes.fitted import Fitted, StepAfter


@dataclass(frozen=True, eq=False)
class ThenCalibrated(StepAfter):
    model: Fitted
    calibrator: Calibrator

    def caveat(self, schema: Schema) -> str:
        return "The model before calibration, whose probabilities are not the answers:"

    def finish(self, answers: Floats) -> Floats:
        return np.where(unclassified_rows(answers)[:, None], 0, self.calibrator.apply(answers))


class Calibrated(ClassifierWithFolds):
    """A classifier whose probabilities are corrected by cross-validation on its training rows.

    The correction is learnt from the pooled held-out predictions, and applied to the classifier
    as fitted on all the rows. A class with too few rows for a curve of its own gets the curve of
    all classes together. No class gets a probability of zero.

    Parameters
    ----------
    estimator : classifier
        wekapet's, scikit-learn's or your own. It saves without pickle if ``estimator`` does.
    method : {"sigmoid", "isotonic", "temperature"}, default "sigmoid"
        Platt's logistic curve on each class's log odds; a rising curve of any shape, which needs
        about a thousand rows; or one power of all probabilities, which changes no label.
    cv : int, default 5
        The number of Weka's stratified folds. With groups, they keep each group whole.
    seed : int, default 1
        The seed of those folds.

    Examples
    --------
    >>> import wekapet
    >>> X, y, _ = wekapet.make_data("tree", rows=200)
    >>> model = wekapet.Calibrated(wekapet.J48(), method="sigmoid").fit(X, y)
    >>> bool(model.predict_proba(X).min() > 0)
    True
    """

    model_: ThenCalibrated

    def __init__(
        self, estimator: Any, method: str = "sigmoid", *, cv: int = 5, seed: int = 1
    ) -> None:
        self.estimator = estimator
        self.method = method
        self.cv = cv
        self.seed = seed

    def command_line(self) -> str:
        return self._inner().command_line()

    def model_text(self) -> str:
        check_is_fitted(self)
        inner = self._inner()._with_state({**self._state(), "model": self.model_.model})
        return f"{self.model_.caveat(self.schema_)}\n\n{inner.model_text()}"

    def _inner(self) -> Classifier:
        require(self, "estimator", hasattr(self.estimator, "predict_proba"), "a classifier")
        return adapted_classifier(self.estimator)

    def _check(self) -> None:
        require(
            self, "method", self.method in list(METHODS), f"one of {', '.join(map(repr, METHODS))}"
        )
        int_at_least(self, "cv", 2)
        int_at_least(self, "seed", 0)
        self._inner()._check()

    def _text_columns(self) -> list[str]:
        return self._inner()._text_columns()

    def _sharing_key(self) -> Hashable:
        return self._inner()._sharing_key()

    def _remarks(self, data: Dataset) -> list[str]:
        return self._inner()._remarks(data)

    def _learn(self, training: Training) -> Fitted:
        inner, data, rows = self._inner(), training.data, training.labelled().index
        if len(rows) < 2:
            raise DataError("There is 1 sample only, and calibration needs rows to hold out.")
        labels, classes = data.labels[rows].astype(np.intp), len(data.schema.classes)
        held_out = np.empty((len(rows), classes))
        folds = inner_folds(training.labelled().table, self.cv, self.seed)
        for fold, (train, test) in enumerate(folds):
            part = training.shared(
                (Calibrated, self.cv, self.seed, fold), partial(training.on, data, rows[train])
            )
            held_out[test] = inner._learn(part).distribution(Rows(data, rows[test]))
        forecasts = Forecasts(labels, held_out, data.weights[rows]).classified
        return ThenCalibrated(inner._learn(training), METHODS[self.method](forecasts))
