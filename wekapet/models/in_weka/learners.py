"""The study's learners, with keyword parameters in place of option strings."""

from typing import Any

import numpy as np

from wekapet.jvm.schemes import J48_CLASS
from wekapet.models.in_weka.native import NativeClassifier
from wekapet.parameters import int_at_least, positive_float, require


def _option_if(estimator: object, name: str, if_true: str, if_false: str = "") -> str:
    value = getattr(estimator, name)
    require(estimator, name, isinstance(value, bool | np.bool_), "True or False")
    return if_true if value else if_false


def _option_for(estimator: object, name: str, options: dict[Any, str]) -> str:
    value = getattr(estimator, name)
    require(estimator, name, value in list(options), f"one of {', '.join(map(repr, options))}")
    return options[value]


def _command_of(*parts: str) -> str:
    return " ".join(part for part in parts if part)


class J48(NativeClassifier):
    """Weka's C4.5 decision tree. C4.4 is ``J48(unpruned=True, collapse=False, laplace=True)``.

    Parameters
    ----------
    unpruned : bool, default False
        Keep the whole tree (``-U``).
    collapse : bool, default True
        Remove splits that do not lower the training error. False is ``-O``.
    laplace : bool, default False
        Add one to each class's count at a leaf (``-A``).
    confidence : float, default 0.25
        Lower values prune more (``-C``). No effect on an unpruned tree.
    min_leaf : int, default 2
        The least weight in at least two branches of a split (``-M``).
    binary_splits : bool, default False
        Split a nominal column into one value and the rest (``-B``).
    subtree_raising : bool, default True
        Let pruning replace a node by its largest branch. False is ``-S``.
    mdl_correction : bool, default True
        Charge a numeric split for naming its threshold. False is ``-J``.

    Examples
    --------
    >>> model = J48(laplace=True).fit([[1], [2], [8], [9]], ["low", "low", "high", "high"])
    >>> model.predict_proba([[1]]).tolist()
    [[0.25, 0.75]]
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
        raising = _option_if(self, "subtree_raising", "", "-S")
        pruning = f"-C {positive_float(self, 'confidence', 1)} {raising}"
        return _command_of(
            J48_CLASS,
            _option_if(self, "unpruned", "-U", pruning),
            _option_if(self, "collapse", "", "-O"),
            _option_if(self, "laplace", "-A"),
            _option_if(self, "binary_splits", "-B"),
            _option_if(self, "mdl_correction", "", "-J"),
            f"-M {int_at_least(self, 'min_leaf', 1)}",
        )


class NBTree(NativeClassifier):
    """Kohavi's tree with naive Bayes at the leaves. It has no parameters."""

    def _command(self) -> str:
        return "weka.classifiers.trees.NBTree"


class NaiveBayes(NativeClassifier):
    """Weka's naive Bayes. By default, it takes each numeric column as normally distributed.

    Parameters
    ----------
    kernel_density : bool, default False
        Use a kernel density for each numeric column (``-K``).
    discretize : bool, default False
        Cut numeric columns into bins by the class (``-D``).
    """

    def __init__(self, *, kernel_density: bool = False, discretize: bool = False) -> None:
        self.kernel_density = kernel_density
        self.discretize = discretize

    def _command(self) -> str:
        return _command_of(
            "weka.classifiers.bayes.NaiveBayes",
            _option_if(self, "kernel_density", "-K"),
            _option_if(self, "discretize", "-D"),
        )


class TAN(NativeClassifier):
    """Tree-augmented naive Bayes: Weka's BayesNet with the TAN search.

    Parameters
    ----------
    alpha : float, default 0.5
        The prior count in each cell of its tables.
    criterion : {"BAYES", "BDeu", "MDL", "ENTROPY", "AIC"}, default "BAYES"
        The score by which edges are chosen.
    """

    def __init__(self, *, alpha: float = 0.5, criterion: str = "BAYES") -> None:
        self.alpha = alpha
        self.criterion = criterion

    def _command(self) -> str:
        net = "weka.classifiers.bayes.net"
        scores = {name: name for name in ("BAYES", "BDeu", "MDL", "ENTROPY", "AIC")}
        return _command_of(
            "weka.classifiers.bayes.BayesNet -D",
            f"-Q {net}.search.local.TAN -- -S {_option_for(self, 'criterion', scores)}",
            f"-E {net}.estimate.SimpleEstimator -- -A {positive_float(self, 'alpha')}",
        )


class IBk(NativeClassifier):
    """The ``k`` nearest neighbours, and all that tie with the farthest of them.

    Parameters
    ----------
    k : int, default 1
        The number of neighbours (``-K``).
    weighting : {None, "inverse", "similarity"}, default None
        Weight a vote by 1 / distance (``-I``) or by 1 − distance (``-F``).
    laplace : bool, default False
        Add 1 to each class's votes (Liang, Zhang and Yan's Equation 7) where Weka adds 1/N.
    """

    def __init__(self, k: int = 1, *, weighting: str | None = None, laplace: bool = False) -> None:
        self.k = k
        self.weighting = weighting
        self.laplace = laplace

    def _command(self) -> str:
        return _command_of(
            _option_if(self, "laplace", "wekapet.LaplaceIBk", "weka.classifiers.lazy.IBk"),
            f"-K {int_at_least(self, 'k', 1)}",
            _option_for(self, "weighting", {None: "", "inverse": "-I", "similarity": "-F"}),
        )


class SMO(NativeClassifier):
    """Weka's support vector machine, trained by sequential minimal optimisation.

    Parameters
    ----------
    c : float, default 1.0
        The cost of a margin error (``-C``).
    kernel : {"poly", "rbf"}, default "poly"
        The kernel.
    exponent : float, default 1.0
        The degree of the polynomial kernel; 1 is linear.
    gamma : float, default 0.01
        The γ of the RBF kernel.
    logistic : bool, default True
        Fit the logistic models that make its outputs probabilities (``-M``).
    scaling : {"normalize", "standardize", None}, default "normalize"
        How numeric columns are scaled (``-N``).
    tolerance : float, default 0.001
        When the solver stops (``-L``).
    seed : int, default 1
        Weka's ``-W``.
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
            "poly": f"PolyKernel -E {positive_float(self, 'exponent')}",
            "rbf": f"RBFKernel -G {positive_float(self, 'gamma')}",
        }
        return _command_of(
            "weka.classifiers.functions.SMO",
            _option_if(self, "logistic", "-M"),
            f"-C {positive_float(self, 'c')} -L {positive_float(self, 'tolerance')}",
            f"-N {_option_for(self, 'scaling', {'normalize': '0', 'standardize': '1', None: '2'})}",
            f"-W {int_at_least(self, 'seed', 0)}",
            f'-K "weka.classifiers.functions.supportVector.{_option_for(self, "kernel", kernels)}"',
        )
