"""Weka's filters as a scikit-learn transformer."""

import re
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from wekapet.data import declared, frames, inputs
from wekapet.data.dataset import Dataset, Rows, Schema
from wekapet.errors import ModelError
from wekapet.files import StrPath, write_atomically
from wekapet.jvm.fitted import JavaFilter
from wekapet.jvm.fitted_elsewhere import require_matching_models
from wekapet.models.core.base import command_of
from wekapet.models.core.label_positions import require_declared_order
from wekapet.models.core.text_use import require_text
from wekapet.models.core.turns import in_turn
from wekapet.models.core.withholding import file_for_weka
from wekapet.models.in_weka.native import AnyScheme

_MOVES_ROWS = re.compile(r"\.instance\.(?!NonSparseToSparse|SparseToNonSparse)")
_MOVED_ROWS = (
    "{} adds, drops or reorders rows, so its output would no longer line up with y. Use "
    "fit_resample(X, y), imbalanced-learn's Pipeline, or Weka's FilteredClassifier."
)


class WekaFilter(TransformerMixin, AnyScheme):  # type: ignore[misc]
    """Any Weka filter. It learns from the training rows and returns DataFrames.

    A supervised filter needs y. A filter that adds, drops or reorders rows must go through
    ``fit_resample``, which returns y as well. It has no ``transform``, so it can be a sampler in
    one of imbalanced-learn's pipelines.

    Parameters
    ----------
    classname : str, default "weka.filters.unsupervised.attribute.ReplaceMissingValues"
        The Weka class, or a whole command line. The start of its name may be left off.
    options : str or list of str, default ""
        As on Weka's command line. An unsupervised filter numbers the columns of X alone.
    text_columns : list of str, optional
        Columns of free text, which become Weka's string attributes. Other strings are nominal.
    **properties
        The filter's properties, by the names in Weka's dialogs. They override the options.
    """

    output_schema_: Schema
    _package = "weka.filters."

    def __init__(
        self,
        classname: str = "weka.filters.unsupervised.attribute.ReplaceMissingValues",
        options: str | Sequence[str] = "",
        text_columns: Sequence[str] | None = None,
        **properties: Any,
    ) -> None:
        super().__init__(classname, options, text_columns, **properties)

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from the rows.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            The rows.
        y : array-like of shape (rows,), optional
            The target, which a supervised filter needs.
        sample_weight : array-like of shape (rows,), optional
            The row weights.

        Returns
        -------
        self
            The fitted filter.
        """
        self._fit(X, self._target_if_supervised(y), sample_weight)
        return self

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> pd.DataFrame:
        """The filter's output for its own training rows.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            The rows.
        y : array-like of shape (rows,), optional
            The target, which a supervised filter needs.
        sample_weight : array-like of shape (rows,), optional
            The row weights.

        Returns
        -------
        DataFrame
            The filtered rows.
        """
        before, after = self._fit(X, self._target_if_supervised(y), sample_weight)
        return self._output_frame(X, before, after)

    def fit_resample(self, X: Any, y: Any) -> tuple[pd.DataFrame, pd.Series]:
        """Filter X and y together, with a filter that changes the rows, such as Resample.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            The rows.
        y : array-like of shape (rows,)
            The target.

        Returns
        -------
        X, y : DataFrame, Series
            The rows that the filter gives.
        """
        _, after = self._fit(X, y, None)
        if after.is_weighted:
            raise ModelError(f"{self.classname} sets row weights, which X and y cannot carry.")
        labels = frames.to_labels(after)
        if after.schema.classes:
            own = frames.declared_values(inputs.as_series(y))
            labels = labels.cat.rename_categories({frames.value_name(one): one for one in own})
        return frames.to_frame(after), labels

    @in_turn
    def transform(self, X: Any) -> pd.DataFrame:
        """The filtered rows of X, with its index.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            The rows.

        Returns
        -------
        DataFrame
            The filtered rows.
        """
        rows = self._rows(X)
        return self._output_frame(X, rows.data, self.model_.apply(rows))

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """The names of the columns that the filter gives.

        Parameters
        ----------
        input_features : ignored
            For scikit-learn's interface.
        """
        check_is_fitted(self)
        return np.array(self.output_schema_.names, dtype=object)

    def model_text(self) -> str:
        """Weka's filters have no text of their own, so this is the command line."""
        return self.command_line()

    def export_weka(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Write the fitted filter in Java's serialised form.

        Parameters
        ----------
        path : str or path-like
            The file to write.
        overwrite : bool, default False
            Replace a file that is there.
        """
        check_is_fitted(self)
        write_atomically(path, file_for_weka(self.__dict__), overwrite=overwrite)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _state(self) -> dict[str, Any]:
        container = getattr(self, "_sklearn_output_config", {}).get("transform")
        return {**super()._state(), "output": self.output_schema_, "container": container}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        self.output_schema_ = state["output"]
        self.set_output(transform=state["container"])

    def _target_if_supervised(self, y: Any) -> Any:
        """Hide the class from an unsupervised filter, or "Copy -R last" would leak it into X."""
        return None if {"unsupervised", "no_class"} <= self._scheme().traits else y

    @in_turn
    def _fit(self, X: Any, y: Any, sample_weight: Any) -> tuple[Dataset, Dataset]:
        scheme = self._scheme()
        scheme.require_kind("filter")
        target: inputs.TargetKind = "either" if "nominal_class" in scheme.traits else "numbers"
        before = inputs.dataset_of(
            X,
            y,
            sample_weight,
            target=target,
            text=self._text_columns(),
            keeps_text="text" in scheme.kinds,
        )
        require_text(scheme, before)
        require_declared_order(scheme, before.schema)
        require_matching_models(scheme, before)
        self.model_, after = JavaFilter.fit(scheme, Rows(before))
        self.output_schema_ = after.schema
        self._remember(before.schema, inputs.has_names(X))
        return before, after

    def _output_frame(self, X: Any, before: Dataset, after: Dataset) -> pd.DataFrame:
        if len(after) != len(before):
            raise ModelError(_MOVED_ROWS.format(self.classname))
        frame = frames.to_frame(after)
        if after.schema.target is None:
            declared.copy_column_marks(X, frame)
        return frame.set_axis(X.index) if isinstance(X, pd.DataFrame) else frame


class _MovesRowsError(ModelError, AttributeError):
    """To ``hasattr`` the method is missing, and a caller learns why."""


class _IfRowsAreKept:
    """A method that a filter which moves rows lacks, as imbalanced-learn requires of a sampler."""

    def __init__(self, method: Any) -> None:
        self._method = method

    def __get__(self, weka_filter: WekaFilter | None, kind: type) -> Any:
        # A wrong command line is for fit to report, and hasattr must not raise it.
        if weka_filter is not None and _MOVES_ROWS.search(command_of(weka_filter)):
            raise _MovesRowsError(_MOVED_ROWS.format(weka_filter.classname))
        return self._method.__get__(weka_filter, kind)


# These are no decorators, as TransformerMixin would wrap them in plain functions with the class.
for _name in ("transform", "fit_transform"):
    setattr(WekaFilter, _name, _IfRowsAreKept(getattr(WekaFilter, _name)))
