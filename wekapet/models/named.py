"""The models that have a short name, such as "C4.4", and how to make each."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from wekapet.errors import ModelError
from wekapet.models import baselines
from wekapet.models.core.classifier import Classifier
from wekapet.models.in_weka.learners import J48, SMO, TAN, IBk, NaiveBayes, NBTree
from wekapet.models.in_weka.native import WekaClassifier
from wekapet.models.trees.pet_auto import PETAuto
from wekapet.models.trees.pet_score import PETScore
from wekapet.models.trees.pet_small import PETSmall
from wekapet.models.trees.probability_tree import ProbabilityTree
from wekapet.models.wrappers.bagging import Bagging
from wekapet.trees.smoothers.bayesian import BayesianSmoothing
from wekapet.trees.smoothers.gradient_smoothing import GradientSmoothing
from wekapet.trees.smoothers.leaves import Curtailment, Frequency, MEstimate
from wekapet.trees.smoothers.ling_yan import LingYan
from wekapet.trees.smoothers.m_branch import MBranch
from wekapet.trees.smoothers.shrinkage import HierarchicalShrinkage
from wekapet.trees.smoothers.smoother import Smoother


@dataclass(frozen=True)
class NamedModel:
    """With ``make_grid``, the name stands for a Tuned of what ``make`` or its regressor gives."""

    summary: str
    make: Callable[[], Classifier]
    make_regressor: Callable[[], Classifier] | None = None
    make_grid: Callable[[], object] | None = None


def _c44(laplace: bool = False) -> J48:
    return J48(unpruned=True, collapse=False, laplace=laplace)


def _cart() -> ProbabilityTree:
    from sklearn.tree import DecisionTreeClassifier

    return ProbabilityTree(DecisionTreeClassifier(random_state=0), Frequency())


def _smoothed(how: str, smoother: Callable[[], Smoother]) -> NamedModel:
    return NamedModel(f"Full tree, {how}", lambda: ProbabilityTree(_c44(), smoother()))


# scikit-learn's own code runs these, so only pickle can store them.
BASELINES = {
    "HGB": NamedModel(
        "Histogram gradient boosting", baselines.gradient_boosting, baselines.boosting_for_numbers
    ),
    "RF": NamedModel("Random forest", baselines.random_forest, baselines.forest_for_numbers),
    "LR": NamedModel("Logistic regression", baselines.logistic_regression),
    "HGB-tuned": NamedModel(
        "HGB, tuned by log loss",
        baselines.gradient_boosting,
        baselines.boosting_for_numbers,
        baselines.boosting_grid,
    ),
    "RF-tuned": NamedModel(
        "RF, tuned by log loss",
        baselines.random_forest,
        baselines.forest_for_numbers,
        baselines.forest_grid,
    ),
    "LR-tuned": NamedModel(
        "LR, tuned by log loss", baselines.logistic_regression, None, baselines.logistic_grid
    ),
}
NAMED = {
    "C4.5": NamedModel("Pruned tree, class frequencies", J48),
    "C4.5-L": NamedModel("Pruned tree, Laplace leaves", lambda: J48(laplace=True)),
    "C4.5-M": NamedModel("Pruned tree, m-Branch", lambda: ProbabilityTree(J48(), MBranch())),
    "C4.5-LY": NamedModel("Pruned tree, Ling&Yan", lambda: ProbabilityTree(J48(), LingYan())),
    "C4.5-B": NamedModel("Bagged C4.5", lambda: Bagging(J48())),
    "C4.5-L&B": NamedModel("Bagged C4.5-L", lambda: Bagging(J48(laplace=True))),
    "C4.4": NamedModel("Full tree, Laplace leaves", lambda: _c44(laplace=True)),
    "C4.4-M": _smoothed("m-Branch", MBranch),
    "C4.4-LY": _smoothed("Ling&Yan", LingYan),
    "C4.4-ME": _smoothed("m-estimate", lambda: MEstimate(smooth_root=True)),
    "C4.4-CT": _smoothed("curtailment", lambda: Curtailment(laplace=True)),
    "C4.4-HS": _smoothed("hierarchical shrinkage", HierarchicalShrinkage),
    "C4.4-HGS": _smoothed("hierarchical gradient smoothing", GradientSmoothing),
    "C4.4-BS": _smoothed("Bayesian smoothing", BayesianSmoothing),
    "C4.4-B": NamedModel("Bagged C4.4", lambda: Bagging(_c44(laplace=True))),
    "ID3": NamedModel("Full tree of nominal columns only", lambda: WekaClassifier("wekapet.ID3")),
    "NB": NamedModel("Naive Bayes", NaiveBayes),
    "TAN": NamedModel("Tree-augmented naive Bayes", TAN),
    "NBTree": NamedModel("Tree with naive Bayes leaves", NBTree),
    "KNN-5": NamedModel("Nearest neighbours; any k, as in KNN-10", lambda: IBk(5)),
    "KNN-5-L": NamedModel("The same with Laplace votes; any k", lambda: IBk(5, laplace=True)),
    "SVM": NamedModel("Linear SVM with logistic models", SMO),
    "PET-Auto": NamedModel("Full tree, smoothing chosen on its training rows", PETAuto),
    "PET-Small": NamedModel("One tree of at most 32 leaves, taught by a forest", PETSmall),
    "PET-Score": NamedModel("A scorecard of at most 32 rules, whose points add up", PETScore),
    "CART": NamedModel("scikit-learn's Gini tree, class frequencies", _cart),
    **BASELINES,
}
_BY_LOWER_CASE = {name.casefold(): name for name in NAMED}
_KNN = re.compile(r"knn-0*(\d{1,9})(-l)?", re.IGNORECASE)


def usual_spelling(text: str) -> str:
    """Give a model's name in its usual letter case, and any other text as it is."""
    if knn := _KNN.fullmatch(text):
        return f"KNN-{knn[1]}{'-L' if knn[2] else ''}"
    return _BY_LOWER_CASE.get(text.casefold(), text)


def is_name(text: str) -> bool:
    return text in NAMED or _KNN.fullmatch(text) is not None


def named_estimator(name: str) -> Classifier:
    if knn := _KNN.fullmatch(name):
        return IBk(int(knn[1]), laplace=bool(knn[2]))
    if NAMED[name].make_grid is not None:
        raise ModelError(f"{name} is tuned already. Tune {name.removesuffix('-tuned')} instead.")
    return NAMED[name].make()
