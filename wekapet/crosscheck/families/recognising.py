"""Which family a reference model belongs to."""

from wekapet.crosscheck.families.bagged import BaggedFamily, BagPlan
from wekapet.crosscheck.families.j48_growth import TreeFamily
from wekapet.crosscheck.families.logistic import LogisticFamily
from wekapet.crosscheck.families.naive_bayes import BayesFamily
from wekapet.crosscheck.families.nbtree import NBTreeFamily
from wekapet.crosscheck.families.neighbours import NeighbourFamily
from wekapet.crosscheck.families.svm import SvmFamily
from wekapet.crosscheck.families.tan import TanFamily
from wekapet.crosscheck.running.problem import is_tan, weka_scheme
from wekapet.crosscheck.searching.family import Family
from wekapet.data.dataset import Dataset
from wekapet.jvm.schemes import J48_CLASS
from wekapet.models.core.base import Learner
from wekapet.models.trees.probability_tree import ProbabilityTree
from wekapet.trees.smoothers.leaves import Laplace

_BY_CLASS = {
    "weka.classifiers.bayes.NaiveBayes": BayesFamily,
    "weka.classifiers.functions.Logistic": LogisticFamily,
    "weka.classifiers.functions.SMO": SvmFamily,
    "weka.classifiers.lazy.IBk": NeighbourFamily,
    "weka.classifiers.trees.NBTree": NBTreeFamily,
    "wekapet.LaplaceIBk": NeighbourFamily,
}


def family_of(model: Learner, data: Dataset) -> Family | None:
    if plan := BagPlan.of(model):
        return BaggedFamily(plan, family_of(plan.member, data))
    scheme = weka_scheme(model)
    name = scheme.class_name
    if name == J48_CLASS:
        is_smoothed = isinstance(model, ProbabilityTree)
        smoother = (model.get_params()["smoothing"] or Laplace()) if is_smoothed else None
        return TreeFamily(scheme, smoother, data)
    if is_tan(scheme):
        return TanFamily(scheme, data)
    family: Family | None = _BY_CLASS[name](scheme, data) if name in _BY_CLASS else None
    return family
