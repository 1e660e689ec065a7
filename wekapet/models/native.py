"""Estimators that run wholly in Weka."""

from collections.abc import Hashable, Sequence
from typing import Any, Self

from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_is_fitted

from wekapet.data import inputs
from wekapet.data.dataset import Floats
from wekapet.errors import DataError, ModelError
from wekapet.files import StrPath, write_atomically
from wekapet.jvm import schemes
from wekapet.jvm.fitted import JavaModel
from wekapet.jvm.schemes import Scheme
from wekapet.models.base import Classifier, Estimator, require
from wekapet.models.training import J48_CLASS, Fitted, Training, without_laplace


class InWeka(Estimator):
    """An estimator that a Weka command line describes."""

    model_: Any
    _package = "weka.classifiers."

    def command_line(self) -> str:
        return self._scheme().command

    def model_text(self) -> str:
        """Weka's own text of the fitted model."""
        return self._java_model().text()

    def export_weka(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Write a .model file for Weka's Explorer or command line (``-l``)."""
        write_atomically(path, self._java_model().to_bytes(), overwrite=overwrite)

    def _command(self) -> str:
        raise NotImplementedError

    def _scheme(self) -> Scheme:
        return schemes.describe(self._command(), self._package)

    def _java_model(self) -> JavaModel:
        check_is_fitted(self)
        if not isinstance(self.model_, JavaModel):
            raise ModelError(
                "This model runs partly in Python, so Weka cannot hold it. Use save()."
            )
        return self.model_

    def _require_trait(self, trait: str, otherwise: str) -> None:
        if trait not in self._scheme().traits:
            raise ModelError(f"{self.command_line().split()[0]} {otherwise}.")


class NativeClassifier(InWeka, Classifier):
    def _check(self) -> None:
        self._require_trait("classifier", "is not a classifier. For a filter, use WekaFilter")
        traits = self._scheme().traits
        if not traits & {"nominal_class", "binary_class"}:
            raise ModelError(
                f"{self.command_line().split()[0]} cannot predict classes. Choose a classifier, "
                "or use WekaRegressor in Python."
            )

    def _learn(self, training: Training) -> Fitted:
        return training.native(self._scheme())

    def _learner(self) -> Hashable:
        return without_laplace(self._scheme()).command


class AnyScheme(InWeka):
    def __init__(
        self, classname: str, options: str | Sequence[str], text_columns: Sequence[str] | None
    ) -> None:
        self.classname = classname
        self.options = options
        self.text_columns = text_columns

    def _command(self) -> str:
        require(self, "classname", isinstance(self.classname, str), "the name of a Weka class")
        require(self, "options", isinstance(self.options, str | list | tuple), "a string or a list")
        if isinstance(self.options, str):
            return f"{self.classname} {self.options}".strip()
        return f"{self.classname} {schemes.join([str(word) for word in self.options])}".strip()

    def _text_columns(self) -> list[str]:
        if self.text_columns is None:
            return []
        require(self, "text_columns", not isinstance(self.text_columns, str), "a list of names")
        self._require_trait("string_attributes", "does not take text. Leave out text_columns")
        return [str(name) for name in self.text_columns]


class WekaClassifier(AnyScheme, NativeClassifier):
    """Any Weka classifier, by class name and options.

    Columns of strings are nominal, except ``text_columns``, which become Weka's string attributes.
    """

    def __init__(
        self,
        classname: str = J48_CLASS,
        options: str | Sequence[str] = "",
        text_columns: Sequence[str] | None = None,
    ) -> None:
        super().__init__(classname, options, text_columns)


class WekaRegressor(RegressorMixin, AnyScheme):  # type: ignore[misc]
    """Any Weka scheme that predicts a number, such as REPTree or M5P."""

    def __init__(
        self,
        classname: str = "weka.classifiers.trees.REPTree",
        options: str | Sequence[str] = "",
        text_columns: Sequence[str] | None = None,
    ) -> None:
        super().__init__(classname, options, text_columns)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from X (rows, columns) and y (rows,)."""
        self._require_trait("classifier", "does not predict. For a filter, use WekaFilter")
        self._require_trait("numeric_class", "cannot predict numbers. Use WekaClassifier")
        data = self._labelled(X, y, sample_weight, "numbers")
        if len(data) < 2:
            raise DataError("There is 1 sample only, and a regressor needs more to learn from.")
        self.model_ = Training(data).native(self._scheme())
        self._remember(data.schema, inputs.has_names(X))
        return self

    def predict(self, X: Any) -> Floats:
        """(rows,)."""
        rows = self._rows(X)
        return self._java_model().distribution(rows)[:, 0]
