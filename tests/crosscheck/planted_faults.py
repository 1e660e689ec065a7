"""Faults planted in other implementations, and what a verdict may say of each."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import wekapet
from tests.crosscheck import other_ports as ports
from tests.crosscheck.port import Port
from wekapet import J48, SMO, LingYan, MEstimate, ProbabilityTree


@dataclass(frozen=True)
class Planted:
    """It is named if the verdict states all of ``causes``, and says ``words``.

    ``also`` are true of the candidate too. Any other stated cause is false. A fault with no
    ``causes`` is one that wekapet has no name for. "name*" is that data set after the paper's
    preprocessing.
    """

    fault: str
    against: str
    data: str
    candidate: Any
    causes: str = ""
    words: str = ""
    also: str = ""

    def __str__(self):
        return f"{self.against} on {self.data}: {self.fault}"

    def judged(self, folder):
        """The verdict on five folds, and whether it is "named", "not named" or "FALSE"."""
        path = folder / f"{self.data.rstrip('*')}.arff"
        preprocess = "paper" if self.data.endswith("*") else "none"
        with warnings.catch_warnings(action="ignore"):
            verdict = wekapet.check(
                path, self.against, estimator=self.candidate, cv=5, preprocess=preprocess
            )
        stated = {cause for finding in verdict.findings for cause in finding.causes}
        due, text = set(self.causes.split()), " ".join(found.text for found in verdict.findings)
        is_named = bool(due) and due <= stated
        if stated - due - set(self.also.split()) or (is_named and self.words not in text):
            return verdict, "FALSE"
        return verdict, "named" if is_named else "not named"


def full_tree(smoother: Any) -> ProbabilityTree:
    return ProbabilityTree(J48(unpruned=True, collapse=False), smoother)


def logistic(**settings: Any) -> LogisticRegression:
    return LogisticRegression(**{"tol": 1e-8, "max_iter": 5000, **settings})


def in_single_precision(found: Any) -> Any:
    """As from a sum of many logarithms."""
    return np.exp((np.log(found) - 70).astype("f4").astype("f8") + 70)


def clipped(found: Any) -> Any:
    return ports.shares(np.clip(found, 0.02, 1))


GAUSSIAN = "least_deviation added_variance least_likelihood"
KNN = "tied_neighbours scaling nominal"
# fmt: off
FAULTS = [
    Planted("GaussianNB", "NB", "diabetes", GaussianNB(), "precision density prior", also=GAUSSIAN),
    Planted("GaussianNB, one-hot", "NB", "heart-c", GaussianNB(), "nominal precision density prior",
            also=f"{GAUSSIAN} missing_numbers missing_nominal"),
    Planted("CategoricalNB", "NB", "vote*", CategoricalNB(), "prior", "adds 0", "denominator"),
    Planted("pseudo-count 0.3", "NB", "breast-cancer", ports.Bayes(alpha=0.3), "alpha", "is 0.3,"),
    Planted("variance by n − 1", "NB", "iris", ports.Bayes(ddof=1), "variance", "n − 1"),
    Planted("no rounding, prior 2", "NB", "heart-statlog", ports.Bayes(rounds=False, prior=2),
            "precision prior", "adds 2"),
    Planted("output to 4 decimals", "NB", "vote",
            ports.Altered(ports.Bayes(), lambda p: p.round(4)), "rounded_output"),
    Planted("single precision", "NB", "vote",
            ports.Altered(ports.Bayes(), in_single_precision), "noise"),
    Planted("a column left out", "NB", "vote", ports.Bayes(skipped=2), "ignored_columns",
            "adoption-of-the-budget-resolution"),
    Planted("likelihoods to the power 0.9", "NB", "diabetes", ports.Bayes(power=0.9)),
    Planted("clipped at 0.02", "NB", "iris", ports.Altered(ports.Bayes(), clipped)),
    Planted("a training row lost", "NB", "vote",
            ports.Altered(ports.Bayes(), rows=lambda X: np.arange(len(X)) > 0)),
    Planted("BernoulliNB, one-hot", "NB", "lymph*", BernoulliNB(), also="prior"),
    Planted("KNeighborsClassifier", "KNN-5", "diabetes", KNeighborsClassifier(), "scaling votes",
            "do not scale", KNN),
    Planted("the same, by range", "KNN-5", "iris",
            make_pipeline(MinMaxScaler(), KNeighborsClassifier()), "votes tied_neighbours",
            also=KNN),
    Planted("the same, standardised, 1/d", "KNN-5", "heart-statlog",
            make_pipeline(StandardScaler(), KNeighborsClassifier(weights="distance")),
            "scaling weighting votes", "standardise", KNN),
    Planted("exactly k", "KNN-5", "vote", ports.Neighbours(all_ties=False), "tied_neighbours"),
    Planted("k = 7, Manhattan", "KNN-5", "glass", ports.Neighbours(k=7, power=1), "k metric"),
    Planted("gaps skipped", "KNN-5", "vote", ports.Neighbours(skips_gaps=True), "missing_nominal"),
    Planted("votes by rank", "KNN-5", "iris", ports.Neighbours(by_rank=True)),
    Planted("Minkowski 3", "KNN-5", "heart-statlog", ports.Neighbours(power=3)),
    Planted("scaled by quartiles", "KNN-5", "diabetes",
            make_pipeline(RobustScaler(), KNeighborsClassifier()), also="votes tied_neighbours"),
    Planted("another root", "TAN", "vote*", ports.Tan(root=5), "root"),
    Planted("α = 1", "TAN", "breast-cancer*", ports.Tan(alpha=1), "alpha", "α is 1,"),
    Planted("Chow-Liu, first root, α = 0.2", "TAN", "diabetes*",
            ports.Tan(root=0, by_information=True, alpha=0.2), "score root alpha", "α is 0.2,"),
    Planted("a chain, handed over", "TAN", "vote*", ports.TanWithParents(chain=True), "score"),
    Planted("a chain", "TAN", "vote*", ports.Tan(chain=True)),
    Planted("LogisticRegression", "Logistic", "heart-statlog", logistic(), "regularisation",
            "no numbers"),
    Planted("the same, standardised", "Logistic", "iris",
            make_pipeline(StandardScaler(), logistic(C=0.2)), "penalty classes", "C=0.2",
            "scaling"),
    Planted("the same, no penalty", "Logistic", "diabetes",
            make_pipeline(StandardScaler(), LogisticRegression(C=np.inf)), "noise"),
    Planted("no intercept", "Logistic", "diabetes",
            make_pipeline(MinMaxScaler(), logistic(C=np.inf, fit_intercept=False)), "intercept",
            also="scaling"),
    Planted("an L1 penalty", "Logistic", "heart-statlog",
            make_pipeline(StandardScaler(), logistic(l1_ratio=1, solver="saga", random_state=0))),
    Planted("discriminant analysis", "Logistic", "diabetes", LinearDiscriminantAnalysis()),
    Planted("C = 4", "SVM", "heart-statlog", SMO(c=4), "cost", "is 4,"),
    Planted("standardised", "SVM", "diabetes", SMO(scaling="standardize"), "scaling"),
    Planted("no calibration", "SVM", "iris", SMO(logistic=False), "calibration"),
    Planted("cross-validated sigmoids", "SVM", "diabetes", wekapet.make_model("SMO -M -V 5"),
            "calibration"),
    Planted("SVC, raw columns", "SVM", "iris",
            OneVsRestClassifier(CalibratedClassifierCV(SVC(kernel="linear"), ensemble=False)),
            "regularisation calibration coupling", "against the rest"),
    Planted("a Puk kernel", "SVM", "heart-statlog",
            wekapet.make_model("SMO -M -K weka.classifiers.functions.supportVector.Puk")),
    Planted("votes", "C4.4-B", "vote",
            ports.Bagger(wekapet.make_model("C4.4"), votes=True), "combining", "votes"),
    Planted("own samples", "C4.5-B", "breast-cancer", ports.Bagger(J48(), own_samples=True),
            "samples"),
    Planted("9 members, with Laplace", "C4.5-B", "iris", ports.Bagger(J48(laplace=True), 9),
            "members leaves"),
    Planted("a trimmed mean", "C4.5-B", "iris", ports.Bagger(J48(), trimmed=True)),
    Planted("m = 2.5", "C4.4-M", "vote", full_tree(ports.BranchPort(2.5)), "branch_m", "is 2.5"),
    Planted("from the base rate", "C4.4-M", "glass",
            full_tree(ports.BranchPort(from_base_rate=True)), "top_prior"),
    Planted("heights from the root", "C4.4-M", "vote",
            full_tree(ports.BranchPort(heights_reversed=True))),
    Planted("factor 0.2", "C4.4-LY", "breast-cancer", full_tree(LingYan(0.2)), "mixing", "0.2"),
    Planted("the m-estimate", "C4.4", "glass", full_tree(MEstimate(3)), "leaves", "m = 3"),
    Planted("information gain", "C4.4", "breast-cancer", Port("gain"), "criterion", "gain,"),
    Planted("the last column at a tie", "C4.4", "lymph*", Port("last tie"), "tied_columns"),
    Planted("one branch, collapsed", "C4.4", "vote", Port("one branch", collapse=True),
            "missing_route collapsing"),
    Planted("confidence 0.1", "C4.5", "diabetes", J48(confidence=0.1), "confidence", "0.1,"),
    Planted("unpruned, labels only", "C4.5", "breast-cancer", ports.LabelsOf(J48(unpruned=True)),
            "pruning"),
    Planted("no split below 12 rows", "C4.4", "vote", Port("small nodes")),
    Planted("gain / √split information", "C4.4", "breast-cancer", Port("root of the split")),
    Planted("CART to depth 3", "J48 -U -O", "iris",
            DecisionTreeClassifier(max_depth=3, random_state=0),
            also="depth criterion min_leaf midpoints threshold_cost least_split floats"),
    Planted("no splits", "NBTree", "vote", ports.Bayes(), "splits"),
]
# fmt: on
