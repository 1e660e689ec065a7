"""Bagging: in Weka for Weka's own learners, and on the same samples for the others."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
from sklearn.utils.validation import check_is_fitted

from wekapet.data.dataset import Floats, Ints, Rows
from wekapet.jvm import runtime
from wekapet.models.base import Classifier, require
from wekapet.models.learners import J48, whole
from wekapet.models.native import NativeClassifier
from wekapet.models.training import Fitted, Training


@dataclass(frozen=True, eq=False)
class Ensemble:
    members: tuple[Fitted, ...]

    def distribution(self, rows: Rows) -> Floats:
        total = self.members[0].distribution(rows)
        for member in self.members[1:]:
            total += member.distribution(rows)
        normalised: Floats = total / total.sum(axis=1, keepdims=True)
        return normalised


class Bagging(NativeClassifier):
    """The mean of ``n_estimators`` copies of any wekapet classifier (J48 if None).

    Each learns from a bootstrap sample that is ``bag_percent`` of the training set's size.
    """

    def __init__(
        self,
        estimator: Classifier | None = None,
        *,
        n_estimators: int = 10,
        bag_percent: int = 100,
        seed: int = 1,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.bag_percent = bag_percent
        self.seed = seed

    def model_text(self) -> str:
        check_is_fitted(self)
        if isinstance(self.model_, Ensemble):
            return f"Bagging with {len(self.model_.members)} members, each {self._member()!r}"
        return super().model_text()

    def _member(self) -> Classifier:
        member = J48() if self.estimator is None else self.estimator
        require(self, "estimator", isinstance(member, Classifier), "a wekapet classifier")
        return member

    def _runs_in_weka(self) -> bool:
        member = self._member()
        if isinstance(member, Bagging):
            return member._runs_in_weka()
        return isinstance(member, NativeClassifier)

    def _options(self) -> str:
        percent = whole(self, "bag_percent", 1)
        require(self, "bag_percent", percent <= 100, "100 or less")
        return f"-P {percent} -S {whole(self, 'seed', 0)} -I {whole(self, 'n_estimators', 1)}"

    def _command(self) -> str:
        name, _, options = self._member().command_line().partition(" ")
        return f"weka.classifiers.meta.Bagging {self._options()} -W {name} -- {options}"

    def _text_columns(self) -> list[str]:
        return self._member()._text_columns()

    def _check(self) -> None:
        self._options()
        self._member()._check()

    def _learner(self) -> Hashable:
        if self._runs_in_weka():
            return super()._learner()
        return type(self).__name__, self._options(), self._member()._learner()

    def _learn(self, training: Training) -> Fitted:
        if self._runs_in_weka():
            return super()._learn(training)
        bags = training.shared((type(self).__name__, self._options()), lambda: self._bags(training))
        return Ensemble(tuple(self._member()._learn(bag) for bag in bags))

    def _bags(self, training: Training) -> list[Training]:
        data = training.data
        if data.is_weighted:
            # Weights decide which rows are drawn, and then each draw counts once.
            data = replace(data, weights=np.ones(len(data)))
        samples = self._samples(training.data.weights[training.index])
        return [training.on(data, training.index[sample]) for sample in samples]

    def _samples(self, weights: Floats) -> list[Ints]:
        seeds = range(self.seed, self.seed + self.n_estimators)
        return [runtime.call("Folds.bag", weights, seed, self.bag_percent) for seed in seeds]
