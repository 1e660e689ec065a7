"""The base class of all regressors."""

from typing import Any, Self

from sklearn.base import RegressorMixin

from wekapet.data import inputs
from wekapet.data.dataset import Dataset, Floats
from wekapet.errors import DataError
from wekapet.models.core.base import Learner
from wekapet.models.core.turns import in_turn


class Regressor(RegressorMixin, Learner):  # type: ignore[misc]
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from the rows.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix of shape (rows, columns)
            Strings, categoricals and booleans are nominal. Any cell may be missing.
        y : array-like of shape (rows,)
            The numbers to predict.
        sample_weight : array-like of shape (rows,), optional
            Weka's instance weights, which count as that many rows.

        Returns
        -------
        self
            The fitted estimator.
        """
        self._check()
        data = self._training_data(X, y, sample_weight, "numbers")
        self._fit_dataset(data, y, inputs.has_names(X))
        return self

    @in_turn
    def predict(self, X: Any) -> Floats:
        """Predict the target.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            The rows. A DataFrame's columns and values are matched by name.

        Returns
        -------
        ndarray of shape (rows,)
            The predictions.
        """
        rows = self._rows(X)
        return self.model_.distribution(rows)[:, 0]

    @in_turn
    def _fit_dataset(self, data: Dataset, y: Any = None, named: bool = True) -> None:
        if data.has_class.sum() < 2:
            raise DataError("There is 1 sample only, and a regressor needs more to learn from.")
        super()._fit_dataset(data, y, named)
