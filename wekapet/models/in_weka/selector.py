"""Weka's attribute selection as a scikit-learn selector."""

from typing import Any, Self

from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from wekapet.data import inputs
from wekapet.data.dataset import Bools, Floats
from wekapet.errors import DataError, listing
from wekapet.jvm import schemes
from wekapet.jvm.schemes import Scheme
from wekapet.jvm.selections import ColumnChoice, SelectionMethod
from wekapet.models.core.label_positions import require_declared_order
from wekapet.models.core.turns import in_turn
from wekapet.models.in_weka.properties import WithProperties
from wekapet.parameters import require

# This filter's two properties are an evaluator and a search, so their properties are its own too.
_FILTER = "weka.filters.supervised.attribute.AttributeSelection"


class WekaSelector(SelectorMixin, WithProperties):  # type: ignore[misc]
    """Chooses columns with any of Weka's attribute evaluators and searches.

    In a pipeline it chooses from each fold's training rows alone. The chosen columns keep their
    order, as in scikit-learn, where Weka's own filter would put ranked columns best first.

    Parameters
    ----------
    evaluator : str, default "CfsSubsetEval"
        The command line of an evaluator, such as "InfoGainAttributeEval" or
        "WrapperSubsetEval -B weka.classifiers.trees.J48".
    search : str, optional
        The command line of a search, such as "Ranker -N 5". The default is BestFirst for an
        evaluator of sets of columns. For any other it is Ranker, which keeps every column.
    **properties
        The properties of either, by the names in Weka's dialogs, as in ``search__numToSelect``.

    Attributes
    ----------
    scores_ : ndarray of shape (columns,)
        Weka's score of each column, chosen or not. It is NaN unless the search ranks the column.
        Ranker does, and so does "GreedyStepwise -R", which scores the set as each column joins it.
    ranking_ : ndarray of shape (columns,)
        Each column's place in that ranking, from 1 for the best, or NaN.

    Examples
    --------
    >>> X, y = [["u", "p"], ["u", "q"], ["v", "p"], ["v", "q"]], [0, 0, 1, 1]
    >>> selector = WekaSelector("InfoGainAttributeEval", "Ranker -N 1").fit(X, y)
    >>> selector.scores_.tolist(), selector.get_support().tolist()
    ([1.0, 0.0], [True, False])
    """

    model_: ColumnChoice
    _package = "weka.filters."

    def __init__(
        self, evaluator: str = "CfsSubsetEval", search: str | None = None, **properties: Any
    ) -> None:
        self._properties = properties
        self.evaluator = evaluator
        self.search = search

    @in_turn
    def fit(self, X: Any, y: Any) -> Self:
        """Score and choose the columns. None of Weka's evaluators takes row weights.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix of shape (rows, columns)
            Strings, categoricals and booleans are nominal. Any cell may be missing.
        y : array-like of shape (rows,)
            The labels, or the numbers to predict.

        Returns
        -------
        self
            The fitted selector.
        """
        method = self._method()
        if y is None:
            raise DataError("WekaSelector requires y to be passed, but the target y is None.")
        data = inputs.dataset_of(X, y, target=method.target)
        if len(data) == 1:
            raise DataError("There is 1 sample only, and columns cannot be scored on one row.")
        require_declared_order(method.evaluator, data.schema)
        self.model_ = method.choose(data)
        self._remember(data.schema, inputs.has_names(X))
        return self

    @in_turn
    def transform(self, X: Any) -> Any:
        """The chosen columns of X, unchanged.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix of shape (rows, columns)
            The rows. A DataFrame's columns are matched by name.

        Returns
        -------
        DataFrame, array or sparse matrix of shape (rows, chosen columns)
            A table of the same kind as X.
        """
        check_is_fitted(self)
        if not (hasattr(self, "feature_names_in_") and inputs.has_names(X)):
            if isinstance(X, list):
                # NumPy would turn the numbers of a mixed row into strings.
                X = inputs.as_frame(X).infer_objects().to_numpy()
            return super().transform(X)
        frame, chosen = inputs.as_frame(X), self.get_feature_names_out()
        labels = {str(label): label for label in frame.columns}
        if missing := [name for name in chosen if name not in labels]:
            raise DataError(f"The selector chose columns that are missing: {listing(missing)}.")
        return frame[[labels[name] for name in chosen]]

    @property
    def scores_(self) -> Floats:
        """Weka's score of each column, or NaN where the search does not rank it."""
        check_is_fitted(self)
        return self.model_.scores

    @property
    def ranking_(self) -> Floats:
        """Each column's rank, from 1 for the best, or NaN where the search does not rank it."""
        check_is_fitted(self)
        return self.model_.ranks

    def command_line(self) -> str:
        """The command line of the Weka filter that chooses the same columns."""
        return schemes.describe(self._command(), self._package).command

    def model_text(self) -> str:
        """Weka's own report of the selection."""
        check_is_fitted(self)
        return self.model_.text

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        return self.model_.is_chosen

    def _command_before_properties(self) -> str:
        require(self, "evaluator", isinstance(self.evaluator, str), "a Weka command line")
        require(self, "search", isinstance(self.search, str | None), "a Weka command line")
        method = SelectionMethod.named(self.evaluator, self.search)
        words = ["-E", method.evaluator.command, "-S", method.search.command]
        return Scheme.of_words(_FILTER, words).command

    def _schemes(self) -> list[Scheme]:
        method = self._method()
        return [method.evaluator, method.search]

    def _method(self) -> SelectionMethod:
        whole = Scheme.parse(self._command())
        return SelectionMethod.named(whole.value("-E"), whole.value("-S"))
