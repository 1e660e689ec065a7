"""Each learner's departures are named, and nothing is claimed beyond the evidence."""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import wekapet
from tests.crosscheck import other_ports as ports
from tests.crosscheck.port import PrunedPort
from tests.support import mixed, problems
from wekapet.crosscheck.families.recognising import family_of
from wekapet.crosscheck.running.problem import Reference
from wekapet.crosscheck.searching.family import UNCHANGED
from wekapet.crosscheck.searching.trials import Trial
from wekapet.data.inputs import dataset_of
from wekapet.models.asking import parse_model
from wekapet.resampling.splits import Split

NOMINAL = mixed(rows=200, numeric=0, nominal=5, missing=0)
WITH_GAPS = mixed(rows=200)
IRIS = load_iris(return_X_y=True, as_frame=True)


def numbers(classes, scales=(1, 5, 0.2)):
    X, y = mixed(rows=240, numeric=3, nominal=0, missing=0, classes=classes)
    return (X + np.random.default_rng(0).uniform(0, 0.1, X.shape)) * list(scales), y


def stated(verdict, certainty=None):
    found = [one for one in verdict.findings if certainty in (None, one.certainty)]
    return {cause for one in found for cause in one.causes}


def full_tree(smoother):
    return wekapet.ProbabilityTree(wekapet.J48(unpruned=True, collapse=False), smoother)


def exact(**settings):
    return LogisticRegression(tol=1e-10, max_iter=5000, **settings)


CASES = {
    "GaussianNB": (
        "NB",
        numbers(3),
        GaussianNB(var_smoothing=0),
        "precision density prior",
        "adds 0",
    ),
    "CategoricalNB": (
        "NB",
        NOMINAL,
        CategoricalNB(alpha=0.3),
        "alpha prior",
        "count is 0.3, not 1",
    ),
    "n - 1": ("NB", WITH_GAPS, ports.Bayes(ddof=1), "variance", "by n − 1"),
    "KNN": ("KNN-5", numbers(3), KNeighborsClassifier(), "scaling votes", "do not scale"),
    "KNN, scaled": (
        "KNN-5",
        numbers(3),
        make_pipeline(MinMaxScaler(), KNeighborsClassifier()),
        "scaling votes",
        "Weka widens them",
    ),
    "KNN, ties": (
        "KNN-5",
        NOMINAL,
        ports.Neighbours(all_ties=False),
        "tied_neighbours",
        "exactly k",
    ),
    "penalised": ("Logistic", numbers(3), exact(C=0.1), "penalty scaling classes", "C=0.1"),
    "TAN, root": ("TAN", NOMINAL, ports.Tan(root=2), "root", "another root"),
    "TAN, root and alpha": (
        "TAN",
        NOMINAL,
        ports.Tan(root=2, alpha=0.7),
        "root alpha",
        "α is 0.7,",
    ),
    "BDeu": (
        "TAN",
        NOMINAL,
        ports.Tan(by_information=True, imagined_rows=5),
        "score spread",
        "spread 5 rows over each whole table",
    ),
    "seed 5": ("C4.5-B", NOMINAL, ports.Bagger(wekapet.J48(), seed=5), "seed", "5"),
    "votes": (
        "C4.5-L&B",
        NOMINAL,
        ports.Bagger(wekapet.J48(laplace=True), votes=True),
        "combining",
        "votes",
    ),
    "m-Branch": (
        "C4.4-M",
        WITH_GAPS,
        full_tree(ports.BranchPort(2.5, from_base_rate=True)),
        "branch_m top_prior",
        "m is 2.5",
    ),
    "Ling&Yan": ("C4.4-LY", NOMINAL, full_tree(wekapet.LingYan(0.2)), "mixing", "factor (0.2)"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_right_causes_are_confirmed_and_no_others(case):
    against, data, candidate, causes, words = CASES[case]
    verdict = wekapet.check(data, against, estimator=candidate, cv=3)
    assert stated(verdict) == stated(verdict, "confirmed") == set(causes.split()), verdict
    assert words in str(verdict) and "column order" not in str(verdict), verdict


@pytest.mark.parametrize(
    ("against", "data", "candidate", "cause", "tolerance"),
    [
        ("TAN", NOMINAL, ports.Tan(alpha=1), "alpha", 1e-12),
        ("KNN-5", WITH_GAPS, ports.Neighbours(k=3, power=1), "k metric", 1e-12),
        ("Logistic", numbers(2), exact(C=0.1), "penalty scaling", 1e-5),
        ("SVM", numbers(3), wekapet.SMO(scaling=None), "scaling", 1e-12),
    ],
    ids=["TAN", "KNN", "Logistic", "SMO"],
)
def test_the_command_line_that_is_printed_agrees(against, data, candidate, cause, tolerance):
    verdict = wekapet.check(data, against, estimator=candidate, cv=3, tolerance=tolerance)
    (finding,) = verdict.findings
    assert finding.causes == cause.split() and finding.command in str(verdict), verdict
    assert wekapet.check(data, finding.command, estimator=candidate, cv=4, tolerance=tolerance)


@pytest.mark.parametrize(
    ("against", "data", "candidate"),
    [
        ("NB", WITH_GAPS, ports.Bayes(power=0.9)),
        ("KNN-5", numbers(3), ports.Neighbours(power=3)),
        ("TAN", NOMINAL, ports.Tan(chain=True)),
        ("C4.4-M", NOMINAL, full_tree(ports.BranchPort(heights_reversed=True))),
    ],
    ids=["NB", "KNN", "TAN", "m-Branch"],
)
def test_an_unknown_fault_gets_no_cause(against, data, candidate):
    verdict = wekapet.check(data, against, estimator=candidate, cv=3)
    assert not stated(verdict) and "No known cause" in str(verdict), verdict


class PetalRule:
    """It learns nothing, and yet its labels on iris are those of many a pruned tree."""

    def fit(self, X, y):
        type(self).runs += 1

    def predict(self, X):
        return np.digitize(X["petal width (cm)"], [0.8, 1.75])


def test_a_likeness_on_the_folds_is_not_taken_for_a_cause():
    PetalRule.runs = 0
    verdict = wekapet.check(IRIS, "J48 -U -O", estimator=PetalRule, cv=3)
    assert not verdict and not stated(verdict), verdict
    assert 0 < verdict.reruns == PetalRule.runs - 3 <= 12
    assert f"{verdict.reruns} reruns, of at most 12" in str(verdict)


@pytest.mark.parametrize(
    ("port", "seed", "causes"),
    [
        (PrunedPort(), 3, set()),
        (PrunedPort(z=0.6925), 3, {"interpolated_z"}),
        (PrunedPort(labels_empty_leaves=True), 0, {"empty_leaves"}),
    ],
    ids=["as J48", "z", "empty leaves"],
)
def test_the_pruning_and_empty_leaves_of_quinlans_release_8(port, seed, causes):
    data = mixed(rows=900, numeric=0, nominal=8, missing=0, seed=seed)
    verdict = wekapet.check(data, "J48 -S", estimator=port, cv=5)
    assert stated(verdict) == causes and verdict.agrees == (not causes), verdict


def test_numbers_in_32_bits():
    X, y = numbers(3)
    # Around 30,000, floats are 0.002 apart, so many of these numbers become equal.
    data, in_32_bits = (30_000 + X / 100, y), FunctionTransformer(lambda X: X.astype("f4"))
    verdict = wekapet.check(data, "C4.5", estimator=make_pipeline(in_32_bits, wekapet.J48()), cv=3)
    assert stated(verdict) == {"floats"}, verdict


def test_scikit_learns_tree_lacks_the_least_split_size():
    tree = DecisionTreeClassifier(criterion="entropy", max_depth=4, random_state=0)
    verdict = wekapet.check(numbers(2), "J48 -U -O", estimator=tree, cv=3)
    true = {"criterion", "depth", "min_leaf", "midpoints", "threshold_cost", "floats"}
    assert "least_split" in stated(verdict) <= true | {"least_split"}, verdict


def test_labels_alone_are_only_consistent_with_a_cause():
    candidate = ports.LabelsOf(wekapet.J48(unpruned=True))
    (finding,) = wekapet.check(NOMINAL, "C4.5", estimator=candidate, cv=3).findings
    assert (finding.certainty, finding.causes) == ("consistent", ["pruning"])
    assert "consistent with J48 -U" in finding.text


def test_rivals_are_listed_until_a_rerun_parts_them(tmp_path):
    # With even classes, the m-estimate with m = 6 is Laplace's with a pseudo-count of 2.
    candidate = full_tree(wekapet.MEstimate(6))
    wekapet.export_folds(IRIS, tmp_path / "kit", {"mine": candidate}, cv=5)
    answers = tmp_path / "kit" / "models" / "mine" / "probabilities.csv"
    unsure = wekapet.check(IRIS, "C4.4", predictions=answers, cv=5)
    assert (unsure.findings[0].certainty, unsure.reruns) == ("consistent", 0)
    assert "pseudo-count is 2" in str(unsure) and "m-estimate (m = 6)" in str(unsure), unsure
    (sure,) = wekapet.check(IRIS, "C4.4", estimator=candidate, cv=5).findings
    assert sure.certainty == "confirmed" and "m-estimate (m = 6)" in sure.text
    assert "pseudo-count" not in sure.text


def test_a_solvers_noise_is_named_and_the_tolerance_it_advises_holds():
    data, candidate = numbers(2), make_pipeline(StandardScaler(), LogisticRegression(C=np.inf))
    verdict = wekapet.check(data, "Logistic", estimator=candidate, cv=3)
    assert stated(verdict) == {"noise"} and "as iterative solvers do" in str(verdict), verdict
    advised = float(verdict.findings[0].text.partition("tolerance=")[2].split()[0].rstrip("."))
    assert verdict.largest_difference <= advised < 10 * verdict.largest_difference


def test_rounded_output_is_named_and_hides_no_departure():
    def rounded(port):
        return wekapet.check(
            NOMINAL, "NB", estimator=ports.Altered(port, lambda p: p.round(4)), cv=3
        )

    assert "rounded to 4 decimals" in str(rounded(ports.Bayes()))
    assert "your pseudo-count is 0.5, not 1" in str(rounded(ports.Bayes(alpha=0.5)))


def test_a_warning_of_no_convergence_is_passed_on_and_no_cause_is_guessed():
    candidate = LogisticRegression(C=0.1, max_iter=12)
    verdict = wekapet.check(numbers(2, (1, 3000, 0.01)), "Logistic", estimator=candidate, cv=3)
    assert "itself warned: ConvergenceWarning: lbfgs failed to converge" in str(verdict), verdict
    assert "Allow it more iterations" in str(verdict) and not stated(verdict), verdict


def test_a_commands_warning_is_passed_on_and_its_separator_is_found():
    code = (
        "import sys; print('Warning: algorithm did not converge', file=sys.stderr); "
        "rows = len(open(sys.argv[2]).readlines()) - 1; "
        "open(sys.argv[3], 'w').write('p_no|p_yes\\n' + '0.25|0.75\\n' * rows)"
    )
    command = [sys.executable, "-S", "-c", code, "{train}", "{test}", "{out}"]
    verdict = wekapet.check(numbers(2), "ZeroR", command=command, cv=2)
    assert "On 2 of 2 folds, the candidate itself warned: Warning: algorithm" in str(verdict)
    assert verdict.worst_rows[0].candidate == {"yes": 0.75, "no": 0.25}


def test_samples_of_ones_own_are_only_consistent():
    candidate = ports.Bagger(wekapet.NaiveBayes(), own_samples=True)
    verdict = wekapet.check(
        NOMINAL, wekapet.Bagging(wekapet.NaiveBayes()), estimator=candidate, cv=3
    )
    assert stated(verdict) == stated(verdict, "consistent") == {"samples"}, verdict


@pytest.mark.parametrize("name", ["NB", "KNN-3", "IBk -K 4 -I", "TAN", "C4.5-M", "C4.4-B"])
@settings(max_examples=6)
@given(problems(max_rows=60))
def test_with_no_departure_a_family_is_weka(name, problem):
    """With weights, gaps, an absent class, and the class first."""
    X, y, weights = problem
    data = dataset_of(X, pd.Series(y), weights, target="classes", text=[])
    data = replace(data, schema=replace(data.schema, class_index=0))
    model, rows = parse_model(name).classifier(), np.arange(len(data))
    split = Split(1, 1, rows[:-6], rows[-6:])
    family = family_of(model, data)
    with np.errstate(all="ignore"):
        found = family.predict(family.settings(UNCHANGED), Trial.unanswered(data, split))
    np.testing.assert_allclose(found, Reference.of(model, data, split).probabilities, 0, 1e-6)
