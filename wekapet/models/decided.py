"""Any classifier, with the costs or the threshold by which its probabilities become a class."""

import numbers
from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd
from sklearn.utils.validation import check_is_fitted

from wekapet.data.dataset import Dataset
from wekapet.data.label_order import rival_order
from wekapet.errors import ModelError, listing
from wekapet.jvm.schemes import Scheme
from wekapet.metrics.decisions import cost_matrix, plain_costs
from wekapet.metrics.rare_classes import positive_among
from wekapet.models.adapters.abilities import gives_probabilities, last_step, parts_of
from wekapet.models.asking import make_model, parse_model
from wekapet.models.core.base import Estimator, target_summary
from wekapet.models.core.classifier import Classifier
from wekapet.models.core.regressor import Regressor
from wekapet.models.core.training import Training
from wekapet.models.specs import AroundModel, ModelSpec
from wekapet.models.wrappers.with_groups import ClassifierWithFolds
from wekapet.option_names import option
from wekapet.options.studies import DecisionOptions
from wekapet.parameters import require
from wekapet.readers.cost_files import read_costs
from wekapet.shapes.decision import Decision, ThenDecided, decision_of
from wekapet.shapes.fitted import Fitted


class Decided(AroundModel, ClassifierWithFolds):
    """A classifier that predicts by costs or by a threshold. Its probabilities are the model's.

    The rule is saved, evaluated, compared and exported with the model.

    Parameters
    ----------
    model : str or estimator
        A model's name, a Weka command line, or any library's classifier or pipeline.
    costs : DataFrame or dict, optional
        Actual classes as rows and predicted classes as columns, matched by name. The class of
        least expected cost is predicted, and in a tie the one declared first.
    threshold : float, optional
        In place of ``costs``. The positive class is predicted where its probability is this or
        more, and elsewhere the likeliest other.
    positive : label or "minority", optional
        The class of the threshold, and the one that ``show``, ``explain``, ``coefficients`` and
        ``evaluate`` then take. The default is the second of two.

    Examples
    --------
    >>> import wekapet
    >>> X, y = [[0]] * 10, ["fine"] * 8 + ["ill"] * 2
    >>> wekapet.Decided("J48", threshold=0.1, positive="ill").fit(X, y).predict([[0]]).tolist()
    ['ill']
    """

    model_: ThenDecided

    _passes_on_settings = True

    def __init__(
        self, model: Any, costs: Any = None, threshold: float | None = None, positive: Any = None
    ) -> None:
        self.model = model
        self.costs = costs
        self.threshold = threshold
        self.positive = positive

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, plain_costs(value) if name == "costs" else value)

    def command_line(self) -> str:
        return self._inner().command_line()

    def model_text(self) -> str:
        check_is_fitted(self)
        inner = self._inner()._with_state({**self._state(), "model": self.model_.model})
        return f"{self.model_.decision.text(self.schema_.classes)}\n\n{inner.model_text()}"

    def _spec(self) -> ModelSpec:
        return self._without_code(parse_model(self.model))

    def _inner(self) -> Classifier:
        return self._spec().classifier()

    def _schemes(self) -> list[Scheme]:
        """Those of a model that is given as a text, which no search of the parameters finds."""
        parts = parts_of(self._spec().estimator) if isinstance(self.model, str) else ()
        return [own for part in parts if isinstance(part, Estimator) for own in part._schemes()]

    def _check(self) -> None:
        if (self.costs is None) == (self.threshold is None):
            raise ModelError(f"Give either {option('costs')} or {option('threshold')}.")
        is_share = isinstance(self.threshold, numbers.Real) and 0 <= float(self.threshold) <= 1
        require(self, "threshold", self.threshold is None or is_share, "a probability, from 0 to 1")
        require(self, "model", gives_probabilities(self._inner()), "one that gives probabilities")

    def _text_columns(self) -> list[str]:
        return self._inner()._text_columns()

    def _sharing_key(self) -> Hashable:
        return self._inner()._sharing_key()

    def _remarks(self, data: Dataset) -> list[str]:
        self._check()
        self._decision(data)  # Wrong costs, or a wrong class, are refused before any fold runs.
        return self._inner()._remarks(data)

    def _decision(self, data: Dataset) -> Decision:
        """A fold takes the positive class of the whole table, so that every fold has the same."""
        classes = data.schema.classes
        positive = positive_among(classes, target_summary(data), self.positive)
        if self.threshold is None:
            costs = cost_matrix(self.costs, classes, rival_order(data.schema.target))
            return Decision(positive, costs=costs)
        if positive is None:
            raise ModelError(
                f"A threshold is for one of {listing(classes, 10)}. Name it with "
                f"{option('positive')}."
            )
        return Decision(positive, threshold=float(self.threshold))

    def _learn(self, training: Training) -> Fitted:
        return ThenDecided(self._inner()._learn(training), self._decision(training.data))


def decided_by(model: Any, given: Mapping[str, Any]) -> Any:
    """Puts the model in a ``Decided`` if any of the flags or keys for that is given."""
    if not given.keys() & DecisionOptions.names():
        return model
    if isinstance(model, Regressor):
        raise ModelError("The target is numeric, so there is no class to decide on.")
    if isinstance(model, str) and ModelSpec.of(model).is_code:
        model = make_model(model)
    rule = DecisionOptions.among(given)
    if rule.costs is None and rule.threshold is None:
        raise ModelError(
            f"{option('positive')} needs either {option('costs')} or {option('threshold')}. To see "
            "a model for that class, name it to 'wekapet show' or 'wekapet evaluate'."
        )
    return Decided(model, rule.costs and read_costs(rule.costs), rule.threshold, rule.positive)


def own_scoring(model: object) -> tuple[object, object]:
    """Gives the costs and the positive class by which a model decides, or None for each."""
    last = last_step(model)
    if isinstance(fitted := getattr(last, "model_", None), Fitted) and (own := decision_of(fitted)):
        classes = last.schema_.classes
        costs = None if own.costs is None else pd.DataFrame(own.costs, classes, classes)
        return costs, None if own.positive is None else classes[own.positive]
    return (last.costs, last.positive) if isinstance(last, Decided) else (None, None)
