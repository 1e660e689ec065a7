"""Any model, with its parameters chosen by cross-validation on its own training rows."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from wekapet.data.dataset import Dataset
from wekapet.data.inputs import TargetKind
from wekapet.data.label_order import rival_order
from wekapet.errors import ModelError, StudyError
from wekapet.metrics import users_metrics
from wekapet.metrics.catalog import Task, computable_metrics, usable_metric
from wekapet.metrics.decisions import cost_matrix, plain_costs
from wekapet.metrics.metric import DeclaredMetric, Metric
from wekapet.metrics.rare_classes import MINORITY, class_named
from wekapet.metrics.strict import strict
from wekapet.models.adapters.abilities import gives_probabilities, last_step
from wekapet.models.adapters.inner_folds import inner_folds
from wekapet.models.core.base import Learner
from wekapet.models.core.regressor import Regressor
from wekapet.models.core.training import Training
from wekapet.models.specs import AroundModel, ModelSpec
from wekapet.models.wrappers.search import AfterTuning, best_position, mean_scores
from wekapet.models.wrappers.with_groups import ClassifierWithFolds
from wekapet.parameters import int_at_least, require
from wekapet.shapes.fitted import Fitted

_MOST_CANDIDATES = 1000
_LISTS = (list, tuple, range, np.ndarray)


class TunedLearner(AroundModel):
    """What tuning a classifier and tuning a regressor have in common."""

    model_: AfterTuning
    _task: Task
    _later_parameters = ("budget", "positive", "costs")

    def __init__(
        self,
        model: Any,
        grid: Any,
        metric: str | Metric = "log_loss",
        cv: Any = 3,
        budget: int | None = None,
        positive: object = None,
        costs: Any = None,
    ) -> None:
        self.model = model
        self.grid = grid
        self.metric = metric
        self.cv = cv
        self.budget = budget
        self.positive = positive
        self.costs = costs

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, plain_costs(value) if name == "costs" else value)

    @property
    def best_params_(self) -> dict[str, Any]:
        """The values that were chosen, under the grid's own keys."""
        check_is_fitted(self)
        return dict(self.model_.settings)

    @property
    def best_score_(self) -> float:
        """The metric's mean over the inner folds for those values. A loss is not negated."""
        check_is_fitted(self)
        return self.model_.score

    @property
    def best_estimator_(self) -> Any:
        """The model with those values, as fitted on all the rows."""
        check_is_fitted(self)
        return self.model_.learner._with_state({**self._state(), "model": self.model_.model})

    def command_line(self) -> str:
        """The command line of the chosen model. There is none before ``fit``."""
        if not hasattr(self, "model_"):
            raise ModelError("A Tuned has no Weka command line until it is fitted.")
        return self.model_.learner.command_line()

    def model_text(self) -> str:
        chosen = ", ".join(f"{key} = {value!r}" for key, value in self.best_params_.items())
        return f"Tuning chose {chosen or 'the defaults'}.\n\n{self.best_estimator_.model_text()}"

    def _settings(self) -> list[dict[str, Any]]:
        """List every combination of values in GridSearchCV's order, or a budget's draws."""
        from sklearn.model_selection import ParameterGrid, ParameterSampler

        grids = [self.grid] if isinstance(self.grid, Mapping) else self.grid
        rule = (
            "a dict with a list of values or a distribution for each name, or a list of such dicts"
        )
        require(self, "grid", isinstance(grids, Sequence) and any(grids), rule)
        require(self, "grid", all(map(_is_grid, grids)), rule)
        plain = [
            {key: one.tolist() if isinstance(one, np.ndarray) else one for key, one in grid.items()}
            for grid in grids
        ]
        count = sum(
            math.prod(math.inf if hasattr(one, "rvs") else len(one) for one in grid.values())
            for grid in grids
        )
        if self.budget is None:
            rule = f"lists of {_MOST_CANDIDATES:,} candidates at most, unless there is a budget"
            require(self, "grid", count <= _MOST_CANDIDATES, rule)
            return list(ParameterGrid(plain))
        draws = int_at_least(self, "budget", 1)
        require(self, "budget", draws <= _MOST_CANDIDATES, f"{_MOST_CANDIDATES:,} at most")
        return [
            {key: one.item() if isinstance(one, np.generic) else one for key, one in drawn.items()}
            for drawn in ParameterSampler(plain, min(draws, count), random_state=1)
        ]

    def _variant(self, settings: Mapping[str, Any]) -> ModelSpec:
        if any(key.rpartition("__")[2] == "weka" for key in settings):
            raise ModelError("A grid cannot name a jar. Give weka= to the model that is tuned.")
        spec = ModelSpec.of(self.model)
        text = spec.model if isinstance(spec.model, str) else ""
        placeholders = {key: value for key, value in settings.items() if f"{{{key}}}" in text}
        self._without_code(spec.with_settings(placeholders))
        return spec.with_settings(settings)

    def _candidate(self, settings: Mapping[str, Any]) -> Learner:
        return self._variant(settings).learner(self._task)

    def _target(self) -> TargetKind:
        return self._variant(self._settings()[0]).target

    def _for_numbers(self) -> Learner:
        return TunedRegressor(**self.get_params(deep=False))

    def _first_candidate(self) -> Learner:
        return self._candidate(self._settings()[0])

    def _metric(self) -> DeclaredMetric:
        if isinstance(self.metric, Metric):
            return users_metrics.declared(self.metric)
        require(self, "metric", isinstance(self.metric, str), "a name or a wekapet.Metric")
        name = "rmse" if (self._task, self.metric) == ("numbers", "log_loss") else self.metric
        # With a positive class, the name of an average over the classes stands for that class's.
        has_positive = self.positive is not None or name.startswith("positive_")
        has_costs = self._costs() is not None
        at_hand = computable_metrics(
            self._task, costs=has_costs, truth=False, positive=has_positive
        )
        try:
            metric = usable_metric(name, at_hand, self._task)
        except StudyError as error:
            raise ModelError(f"Tuned: {error}") from None
        # Expected cost goes by the probabilities, and so would not tell two thresholds apart.
        return at_hand["average_cost"] if metric.needs == "costs" and self._is_decided() else metric

    def _is_decided(self) -> bool:
        return hasattr(last_step(self.model), "_decision")

    def _costs(self) -> object:
        is_own = self.costs is not None or not self._is_decided()
        return self.costs if is_own else last_step(self.model).costs

    def _check(self) -> None:
        if not hasattr(self.cv, "get_n_splits"):
            int_at_least(self, "cv", 2)
        metric = self._metric()
        for candidate in [self._candidate(settings) for settings in self._settings()]:
            has_metric = metric.needs_only_labels or gives_probabilities(candidate)
            if self._task == "classes" and not has_metric and isinstance(self.metric, str):
                raise ModelError(
                    f"{self.model!r} gives no probabilities, so it has no {metric.name}. Tune it "
                    "by a metric of labels, such as 'accuracy'."
                )

    def _text_columns(self) -> list[str]:
        return self._first_candidate()._text_columns()

    def _remarks(self, data: Dataset) -> list[str]:
        return self._first_candidate()._remarks(data)

    def _learn(self, training: Training) -> Fitted:
        settings, metric, labelled = self._settings(), self._metric(), training.labelled()
        candidates = [self._candidate(one) for one in settings]
        folds = inner_folds(labelled.table, self.cv)
        table, positive = labelled.table, None
        if metric.needs == "positive" or self.positive is not None:
            wanted = MINORITY if self.positive is None else self.positive
            positive = class_named(
                wanted, table.schema.classes, table.labels.astype(int), table.weights
            )
        costs = None
        if metric.needs == "costs":
            costs = cost_matrix(
                self._costs(), table.schema.classes, rival_order(table.schema.target)
            )
        scores = mean_scores(candidates, settings, labelled, folds, strict(metric), positive, costs)
        best = best_position(scores * metric.sign)
        if not np.isfinite(scores[best]):
            raise ModelError(
                f"Tuned cannot choose, as no candidate has a finite {metric.name} on the inner "
                "folds. Choose by another metric, or give fewer folds as cv."
            )
        chosen = candidates[best]
        return AfterTuning(chosen, settings[best], float(scores[best]), chosen._learn(training))


class Tuned(TunedLearner, ClassifierWithFolds):
    """A model whose parameters are chosen by cross-validation on its own training rows.

    Each combination in the grid, or each draw from it, is scored on inner folds, and the one with
    the best mean is fitted on all the rows. A tie goes to the first, in GridSearchCV's order. In a
    study with groups, the inner folds keep each group whole. A study of a numeric target can tune
    a regressor.

    Rare classes do not break the search. A probability of zero counts as 2.2e-16, as in
    scikit-learn's log loss, and an inner fold on which no candidate has a score is left out.

    Parameters
    ----------
    model : str or estimator
        A model's name, a Weka command line, or any library's estimator.
    grid : dict, or list of dict
        A list of values for each key. A key is a parameter for ``set_params`` (the end of a nested
        name is enough), a Weka option such as "-C", or a {placeholder} in the command line. With a
        ``budget``, a SciPy distribution such as ``loguniform(0.01, 100)`` may stand for a list.
    metric : str or Metric, default "log_loss"
        What to choose by. For a numeric target the default stands for "rmse".
    cv : int or splitter, default 3
        The inner folds. A number gives those of ``WekaKFold(cv)``.
    budget : int, optional
        Try this many draws, those of ``ParameterSampler(grid, budget, random_state=1)``.
    positive : label or "minority", optional
        The class whose "recall", "precision", "f_measure" or "pr_auc" to choose by, in place of
        the average over all. A metric such as "positive_recall" is by default the rarest class's.
    costs : DataFrame or dict, optional
        The labelled matrix for the metric "cost". A ``Decided`` has its own by default, and is
        scored by its decisions, so that its "threshold" can be tuned.

    Examples
    --------
    >>> import wekapet
    >>> X, y, _ = wekapet.make_data("tree", rows=200)
    >>> wekapet.Tuned("J48 -A", {"-M": [5, 100]}).fit(X, y).best_params_
    {'-M': 5}
    """

    _task = "classes"

    @property
    def _gives_probabilities(self) -> bool:
        return gives_probabilities(self._first_candidate())

    @property
    def _sums_to_one(self) -> bool:
        is_fitted = hasattr(self, "model_")
        return (self.model_.learner if is_fitted else self._first_candidate())._sums_to_one


class TunedRegressor(TunedLearner, Regressor):
    """What a Tuned becomes where the target is numeric."""

    _task = "numbers"


def _is_grid(grid: Any) -> bool:
    return isinstance(grid, Mapping) and all(
        isinstance(key, str)
        and (hasattr(values, "rvs") or (isinstance(values, _LISTS) and len(values)))
        for key, values in grid.items()
    )
