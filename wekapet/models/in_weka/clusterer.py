"""Weka's clusterers as a scikit-learn estimator."""

from collections.abc import Sequence
from typing import Any, Self

import pandas as pd
from sklearn.base import ClusterMixin
from sklearn.utils.validation import check_is_fitted

from wekapet.data import inputs
from wekapet.data.dataset import Ints, Rows
from wekapet.errors import ModelError
from wekapet.jvm.clusterers import JavaClusterer
from wekapet.models.core.text_use import require_text
from wekapet.models.core.turns import in_turn
from wekapet.models.in_weka.native import AnyScheme


class WekaClusterer(ClusterMixin, AnyScheme):  # type: ignore[misc]
    """Any Weka clusterer, such as SimpleKMeans, EM or HierarchicalClusterer.

    Parameters
    ----------
    classname : str, default "weka.clusterers.SimpleKMeans"
        The Weka class, or a whole command line. The package may be left off.
    options : str or list of str, default ""
        As on Weka's command line. They override those in ``classname``.
    text_columns : list of str, optional
        Columns of free text, which become Weka's string attributes. Other strings are nominal.
    **properties
        The clusterer's properties, by the names in Weka's dialogs. They override the options.
        ``wekapet models SCHEME`` lists them.

    Attributes
    ----------
    labels_ : ndarray of shape (rows,)
        The cluster of each training row, by the numbers in ``model_text()``. Noise is -1.
    n_clusters_ : int
        The number of clusters. Some may have no rows, as the inner nodes of Cobweb's tree do.

    Examples
    --------
    >>> WekaClusterer("SimpleKMeans -N 2").fit([[1], [2], [8], [9]]).labels_.tolist()
    [1, 1, 0, 0]
    """

    model_: JavaClusterer
    _package = "weka.clusterers."

    def __init__(
        self,
        classname: str = "weka.clusterers.SimpleKMeans",
        options: str | Sequence[str] = "",
        text_columns: Sequence[str] | None = None,
        **properties: Any,
    ) -> None:
        super().__init__(classname, options, text_columns, **properties)

    @in_turn
    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Find the clusters.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix of shape (rows, columns)
            Strings, categoricals and booleans are nominal. Any cell may be missing.
        y : ignored
            For scikit-learn's interface.
        sample_weight : array-like of shape (rows,), optional
            Weka's instance weights. SimpleKMeans and EM take them, and most others refuse them.

        Returns
        -------
        self
            The fitted clusterer.
        """
        scheme = self._scheme()
        scheme.require_kind("clusterer")
        data = inputs.dataset_of(
            X, None, sample_weight, text=self._text_columns(), keeps_text="text" in scheme.kinds
        )
        require_text(scheme, data)
        model = JavaClusterer.fit(scheme, Rows(data))
        self.labels_, self.n_clusters_ = model.assign(Rows(data)), model.count()
        self.model_ = model
        self._remember(data.schema, inputs.has_names(X))
        return self

    @in_turn
    def predict(self, X: Any) -> Ints:
        """The cluster of each row.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            The rows. A DataFrame's columns and values are matched by name.

        Returns
        -------
        ndarray of shape (rows,)
            The clusters' numbers, from 0. A clusterer that cannot place new rows, such as DBSCAN,
            raises ModelError.
        """
        rows = self._new_rows(X)
        return self.model_.assign(rows)

    @in_turn
    def predict_distribution(self, X: Any) -> pd.DataFrame:
        """Each row's membership of each cluster.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            The rows. A DataFrame's columns and values are matched by name.

        Returns
        -------
        DataFrame of shape (rows, clusters)
            Probabilities from a model of density, such as EM. Most others give only 0 and 1.
        """
        rows = self._new_rows(X)
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(self.model_.memberships(rows), index=index)

    def _new_rows(self, X: Any) -> Rows:
        rows = self._rows(X)
        if self.model_.ignores_rows(self.labels_, rows):
            raise ModelError(
                f"{self._scheme().class_name} labels only the rows that it was fitted on, so it "
                "cannot predict. Use labels_ or fit_predict."
            )
        return rows

    def _java_model(self) -> Any:
        check_is_fitted(self)
        return self.model_

    def _state(self) -> dict[str, Any]:
        return {**super()._state(), "labels": self.labels_, "clusters": self.n_clusters_}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        self.labels_, self.n_clusters_ = state["labels"], state["clusters"]
