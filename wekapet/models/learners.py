"""The study's learners, with keyword parameters in place of option strings."""

import math
import numbers
from typing import Any

import numpy as np

from wekapet.models.base import require
from wekapet.models.native import NativeClassifier
from wekapet.models.training import J48_CLASS


def whole(estimator: object, name: str, least: int) -> int:
    value: Any = getattr(estimator, name)
    holds = isinstance(value, numbers.Integral) and least <= int(value) < 2**31
    require(estimator, name, holds, f"a whole number, {least} or more")
    return int(value)


def positive(estimator: object, name: str, below: float = math.inf) -> float:
    value: Any = getattr(estimator, name)
    rule = "above 0" if below == math.inf else f"above 0 and below {below}"
    require(estimator, name, isinstance(value, numbers.Real) and 0 < float(value) < below, rule)
    return float(value)


def flag(estimator: object, name: str, if_true: str, if_false: str = "") -> str:
    value = getattr(estimator, name)
    require(estimator, name, isinstance(value, bool | np.bool_), "True or False")
    return if_true if value else if_false


def choice(estimator: object, name: str, options: dict[Any, str]) -> str:
    value = getattr(estimator, name)
    require(estimator, name, value in list(options), f"one of {', '.join(map(repr, options))}")
    return options[value]


def command(*words: str) -> str:
    return " ".join(word for word in words if word)


class J48(NativeClassifier):
    """C4.5. C4.4 is ``J48(unpruned=True, collapse=False, laplace=True)``.

    ``confidence`` and ``subtree_raising`` have no effect on an unpruned tree.
    """

    def __init__(
        self,
        *,
        unpruned: bool = False,
        collapse: bool = True,
        laplace: bool = False,
        confidence: float = 0.25,
        min_leaf: int = 2,
        binary_splits: bool = False,
        subtree_raising: bool = True,
        mdl_correction: bool = True,
    ) -> None:
        self.unpruned = unpruned
        self.collapse = collapse
        self.laplace = laplace
        self.confidence = confidence
        self.min_leaf = min_leaf
        self.binary_splits = binary_splits
        self.subtree_raising = subtree_raising
        self.mdl_correction = mdl_correction

    def _command(self) -> str:
        pruning = f"-C {positive(self, 'confidence', 1)} {flag(self, 'subtree_raising', '', '-S')}"
        return command(
            J48_CLASS,
            flag(self, "unpruned", "-U", pruning),
            flag(self, "collapse", "", "-O"),
            flag(self, "laplace", "-A"),
            flag(self, "binary_splits", "-B"),
            flag(self, "mdl_correction", "", "-J"),
            f"-M {whole(self, 'min_leaf', 1)}",
        )


class NBTree(NativeClassifier):
    """Kohavi's tree with naive Bayes at the leaves. It has no parameters."""

    def _command(self) -> str:
        return "weka.classifiers.trees.NBTree"


class NaiveBayes(NativeClassifier):
    """Naive Bayes. Numeric columns are normal, unless one of the parameters says otherwise."""

    def __init__(self, *, kernel_density: bool = False, discretize: bool = False) -> None:
        self.kernel_density = kernel_density
        self.discretize = discretize

    def _command(self) -> str:
        return command(
            "weka.classifiers.bayes.NaiveBayes",
            flag(self, "kernel_density", "-K"),
            flag(self, "discretize", "-D"),
        )


class TAN(NativeClassifier):
    """Tree-augmented naive Bayes. ``alpha`` is the prior count in each cell of its tables."""

    def __init__(self, *, alpha: float = 0.5, criterion: str = "BAYES") -> None:
        self.alpha = alpha
        self.criterion = criterion

    def _command(self) -> str:
        net = "weka.classifiers.bayes.net"
        scores = {name: name for name in ("BAYES", "BDeu", "MDL", "ENTROPY", "AIC")}
        return command(
            "weka.classifiers.bayes.BayesNet -D",
            f"-Q {net}.search.local.TAN -- -S {choice(self, 'criterion', scores)}",
            f"-E {net}.estimate.SimpleEstimator -- -A {positive(self, 'alpha')}",
        )


class IBk(NativeClassifier):
    """The ``k`` nearest neighbours, and all that tie with the farthest of them.

    ``weighting`` is None, "inverse" or "similarity". ``laplace`` adds 1 to each class's votes
    (the paper's Equation 7) where Weka adds 1/N.
    """

    def __init__(self, k: int = 1, *, weighting: str | None = None, laplace: bool = False) -> None:
        self.k = k
        self.weighting = weighting
        self.laplace = laplace

    def _command(self) -> str:
        return command(
            flag(self, "laplace", "wekapet.LaplaceIBk", "weka.classifiers.lazy.IBk"),
            f"-K {whole(self, 'k', 1)}",
            choice(self, "weighting", {None: "", "inverse": "-I", "similarity": "-F"}),
        )


class SMO(NativeClassifier):
    """A support vector machine. ``logistic`` fits the models that make its outputs probabilities.

    ``kernel`` is "poly", of degree ``exponent``, or "rbf", of width ``gamma``. ``scaling`` is
    "normalize", "standardize" or None.
    """

    def __init__(
        self,
        *,
        c: float = 1.0,
        kernel: str = "poly",
        exponent: float = 1.0,
        gamma: float = 0.01,
        logistic: bool = True,
        scaling: str | None = "normalize",
        tolerance: float = 0.001,
        seed: int = 1,
    ) -> None:
        self.c = c
        self.kernel = kernel
        self.exponent = exponent
        self.gamma = gamma
        self.logistic = logistic
        self.scaling = scaling
        self.tolerance = tolerance
        self.seed = seed

    def _command(self) -> str:
        kernels = {
            "poly": f"PolyKernel -E {positive(self, 'exponent')}",
            "rbf": f"RBFKernel -G {positive(self, 'gamma')}",
        }
        return command(
            "weka.classifiers.functions.SMO",
            flag(self, "logistic", "-M"),
            f"-C {positive(self, 'c')} -L {positive(self, 'tolerance')}",
            f"-N {choice(self, 'scaling', {'normalize': '0', 'standardize': '1', None: '2'})}",
            f"-W {whole(self, 'seed', 0)}",
            f'-K "weka.classifiers.functions.supportVector.{choice(self, "kernel", kernels)}"',
        )
