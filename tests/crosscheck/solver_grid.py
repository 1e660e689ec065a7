"""scikit-learn's SVC and LogisticRegression behind its scalers, and what is true of each."""

import itertools
import re
import warnings
from dataclasses import dataclass

from sklearn import preprocessing
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import wekapet

# The words by which a verdict may describe each scaler. For most, it has none that are true.
SCALERS = {
    "StandardScaler": "standardise",
    "MinMaxScaler": "by their range",
    "MaxAbsScaler": None,
    "RobustScaler": None,
    "QuantileTransformer": None,
}
# "tight" is LogisticRegression solved to the end, so that its fit can be exact.
LEARNERS = ("SVC", "LogisticRegression", "tight")
CLASSES = {"diabetes": 2, "heart-statlog": 2, "iris": 3}


@dataclass(frozen=True)
class Case:
    data: str
    learner: str
    scaler: str
    c: float

    def __str__(self):
        return f"{self.data} {self.learner} {self.scaler} C={self.c:g}"

    def estimator(self):
        if self.learner == "SVC":
            last = SVC(kernel="linear", C=self.c, probability=True, random_state=0)
        elif self.learner == "tight":
            last = LogisticRegression(C=self.c, solver="newton-cholesky", tol=1e-12)
        else:
            last = LogisticRegression(C=self.c)
        return make_pipeline(getattr(preprocessing, self.scaler)(), last)

    def true_causes(self):
        several = CLASSES[self.data] > 2
        if self.learner != "SVC":
            return {"regularisation", "penalty", "scaling"} | ({"classes"} if several else set())
        causes = {"calibration"} | ({"coupling"} if several else set())
        causes |= {"regularisation", "cost"} if self.c != 1 else set()
        return causes | ({"regularisation", "scaling"} if self.scaler != "MinMaxScaler" else set())

    def judged(self, folder):
        """The verdict on five folds, and whatever it says that is false."""

        def checked(against):
            with warnings.catch_warnings(action="ignore"):
                path = folder / f"{self.data}.arff"
                return wekapet.check(path, against, estimator=self.estimator(), cv=5)

        verdict, false = checked("SVM" if self.learner == "SVC" else "Logistic"), []
        for found in verdict.findings:
            # Within a solver's tolerance, noise is one true reason why the answers differ.
            allowed = {"noise"} if found.certainty == "consistent" else set()
            false += set(found.causes) - self.true_causes() - allowed
            numbers = re.findall(r"\bC(?:=| is (?:about )?)(\d[\d.e+-]*\d|\d)", found.text)
            false += [f"C={one}" for one in numbers if abs(float(one) / self.c - 1) > 0.01]
            if "scaling" in found.causes and (SCALERS[self.scaler] or "\0") not in found.text:
                false.append("the scaling")
            if "against the rest" in found.text or "average the pairs" in found.text:
                false.append("the way with several classes")
            if found.certainty == "confirmed" and not SCALERS[self.scaler]:
                false.append("Equal to")
            if found.command and not checked(found.command).agrees:
                false.append(found.command)
        return verdict, false


GRID = [Case(*one) for one in itertools.product(CLASSES, LEARNERS, SCALERS, (0.1, 1, 5, 10))]
