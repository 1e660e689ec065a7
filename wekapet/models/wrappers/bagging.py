"""Bagging: Weka's own for a Weka learner, and in Python on the same samples for any other."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from wekapet.data.dataset import Dataset, Floats, Ints
from wekapet.jvm import sampling
from wekapet.jvm.schemes import Scheme
from wekapet.jvm.versions.jars import WekaJar
from wekapet.models.adapters.foreign import adapted_classifier
from wekapet.models.core.classifier import Classifier
from wekapet.models.core.training import Training
from wekapet.models.in_weka.learners import J48
from wekapet.models.in_weka.native import NativeClassifier
from wekapet.parameters import int_at_least, require
from wekapet.shapes.fitted import Ensemble, Fitted


class Bagging(NativeClassifier):
    """The mean of several copies of a classifier, on the samples that Weka's Bagging draws.

    It is Weka's own Bagging if the classifier runs wholly in Weka.

    Parameters
    ----------
    estimator : classifier, optional
        wekapet's, scikit-learn's or your own. The default is ``J48()``.
    n_estimators : int, default 10
        The number of copies (``-I``).
    bag_percent : int, default 100
        The size of each bootstrap sample, as a percentage of the training set (``-P``).
    seed : int, default 1
        The seed of the first sample (``-S``).
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 10,
        bag_percent: int = 100,
        seed: int = 1,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.bag_percent = bag_percent
        self.seed = seed

    def command_line(self) -> str:
        """The command line of the part that runs in Weka: the whole, or else each member."""
        return super().command_line() if self._runs_in_weka() else self._member().command_line()

    def model_text(self) -> str:
        check_is_fitted(self)
        if self._runs_in_weka():
            return super().model_text()
        return f"Bagging with {self.n_estimators} members, each {self._member()!r}"

    def _member(self) -> Classifier:
        member = J48() if self.estimator is None else self.estimator
        require(self, "estimator", hasattr(member, "predict_proba"), "a classifier")
        return adapted_classifier(member)

    def _runs_in_weka(self) -> bool:
        member = self._member()
        return isinstance(member, NativeClassifier) and member._runs_in_weka()

    def _jar(self) -> WekaJar | None:
        member = self._member()
        return member._jar() if isinstance(member, NativeClassifier) else None

    @property
    def _sums_to_one(self) -> bool:
        return True

    def _options(self) -> str:
        percent = int_at_least(self, "bag_percent", 1)
        require(self, "bag_percent", percent <= 100, "100 or less")
        seed, members = int_at_least(self, "seed", 0), int_at_least(self, "n_estimators", 1)
        return f"-P {percent} -S {seed} -I {members}"

    def _command(self) -> str:
        bagging = Scheme("weka.classifiers.meta.Bagging", self._options())
        return bagging.around(Scheme.parse(self._member().command_line())).command

    def _text_columns(self) -> list[str]:
        return self._member()._text_columns()

    def _check(self) -> None:
        self._options()
        self._member()._check()

    def _remarks(self, data: Dataset) -> list[str]:
        return self._member()._remarks(_unweighted(data))

    def _sharing_key(self) -> Hashable:
        if self._runs_in_weka():
            return super()._sharing_key()
        return type(self).__name__, self._options(), self._member()._sharing_key()

    def _learn(self, training: Training) -> Fitted:
        if self._runs_in_weka():
            return super()._learn(training)
        bags = training.shared((type(self).__name__, self._options()), lambda: self._bags(training))
        return Ensemble(tuple(self._member()._learn(bag) for bag in bags))

    def _bags(self, training: Training) -> list[Training]:
        data = _unweighted(training.data)
        samples = self._samples(training.data.weights[training.index])
        return [training.on(data, training.index[sample]) for sample in samples]

    def _samples(self, weights: Floats) -> list[Ints]:
        seeds = range(self.seed, self.seed + self.n_estimators)
        return [sampling.bag(weights, seed, self.bag_percent) for seed in seeds]


def _unweighted(data: Dataset) -> Dataset:
    """Weights decide which rows are drawn, and then each draw counts once."""
    return replace(data, weights=np.ones(len(data))) if data.is_weighted else data
