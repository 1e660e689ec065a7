"""evaluate, against Weka's own Evaluation."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy import optimize, special
from sklearn import metrics as sklearn_metrics
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import wekapet
from tests.support import SAMPLES, cli, mixed, problems

PACKAGE = "weka.classifiers."
VETOES = f'{PACKAGE}meta.Vote -R PROD -B "{PACKAGE}rules.OneR" -B "{PACKAGE}trees.RandomTree"'
ERRORS = {
    "mae": lambda e: e.meanAbsoluteError(),
    "rmse": lambda e: e.rootMeanSquaredError(),
    "rae": lambda e: e.relativeAbsoluteError() / 100,
    "rrse": lambda e: e.rootRelativeSquaredError() / 100,
    "unclassified": lambda e: e.unclassified(),
    "total": lambda e: e.numInstances(),
}
SUMMARY = {
    "correct": lambda e: e.correct(),
    "incorrect": lambda e: e.incorrect(),
    "accuracy": lambda e: e.pctCorrect() / 100,
    "kappa": lambda e: e.kappa(),
    "precision": lambda e: e.weightedPrecision(),
    "recall": lambda e: e.weightedRecall(),
    "f_measure": lambda e: e.weightedFMeasure(),
    "mcc": lambda e: e.weightedMatthewsCorrelation(),
    "roc_area": lambda e: e.weightedAreaUnderROC(),
    "pr_auc": lambda e: e.weightedAreaUnderPRC(),
}
PER_CLASS = {
    "tp_rate": "truePositiveRate",
    "fp_rate": "falsePositiveRate",
    "precision": "precision",
    "recall": "recall",
    "f_measure": "fMeasure",
    "mcc": "matthewsCorrelationCoefficient",
    "roc_area": "areaUnderROC",
    "pr_auc": "areaUnderPRC",
}


def wekas(weka, command, train, test=None, costs=None):
    evaluation = weka.jpype.JClass(f"{PACKAGE}Evaluation")(train, costs)
    model = weka.classifier(command)
    if test is None:
        evaluation.crossValidateModel(model, train, 10, weka.jpype.JClass("java.util.Random")(1))
    else:
        model.buildClassifier(train)
        evaluation.evaluateModel(model, test)
    return evaluation


def assert_equal_figures(found, theirs):
    def same(ours, expected, name):
        np.testing.assert_allclose(np.array(ours, dtype=float), expected, 0, 1e-9, err_msg=name)

    is_numeric = "classes" not in found
    own = {"correlation": lambda e: e.correlationCoefficient()} if is_numeric else SUMMARY
    for name, of in (ERRORS | own).items():
        same(found[name], of(theirs), name)
    if is_numeric:
        return
    same(found["confusion"], np.array(theirs.confusionMatrix()), "confusion")
    for name, method in PER_CLASS.items():
        expected = [getattr(theirs, method)(at) for at in range(len(found["classes"]))]
        same([found["per_class"][one][name] for one in found["classes"]], expected, name)
    if found["cll"] != "-inf":
        same(found["cll"], -theirs.SFSchemeEntropy() * math.log(2), "cll")


def as_json(*arguments):
    done = cli("evaluate", *arguments, "--json", "--bootstrap", 0)
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("weighted", [False, True], ids=["plain", "weighted"])
@pytest.mark.parametrize(
    ("command", "classes", "target"),
    [
        (f"{PACKAGE}trees.J48 -A", 2, "answer"),
        (f"{PACKAGE}bayes.NaiveBayes", 5, "answer"),
        (f"{PACKAGE}rules.ZeroR", 3, "answer"),
        (VETOES, 3, "answer"),
        (f"{PACKAGE}trees.REPTree", 3, "n0"),
        (f"{PACKAGE}functions.LinearRegression", 3, "n0"),
    ],
    ids=["two", "five", "never-predicted", "unclassified", "REPTree", "linear"],
)
def test_the_figures_are_wekas(weka, tmp_path, command, classes, target, weighted):
    X, y = mixed(rows=160, classes=classes)
    table = X.assign(n0=X["n0"].fillna(0), answer=y.cat.add_categories("absent"))
    # In eighths, since Weka's sums of others can leave 1e-8 where a figure is 0/0.
    weights = (np.arange(160) % 23 + 1) / 8 if weighted else np.ones(160)
    paths = [tmp_path / "train.arff", tmp_path / "test.arff"]
    for path, rows in zip(paths, (slice(100), slice(100, None)), strict=True):
        wekapet.write_data(path, table[rows], sample_weight=weights[rows])
    train, test = (weka.read_arff(path.read_text(), target) for path in paths)
    run = ["-m", command, paths[0], "--target", target]
    assert_equal_figures(as_json(*run), wekas(weka, command, train))
    on_test = wekas(weka, command, train, test)
    assert_equal_figures(as_json(*run, "--test", paths[1]), on_test)
    cli("fit", *run, "--out", tmp_path / "m", "--export-weka", tmp_path / "m.model")
    assert_equal_figures(as_json(tmp_path / "m", paths[1]), on_test)
    assert_equal_figures(as_json(tmp_path / "m.model", paths[1], "--train", paths[0]), on_test)


@given(problem=problems(max_rows=60))
def test_on_generated_data(weka, problem):
    X, y, weights = problem
    weights = np.ceil(weights * 4) / 4 + 0.25
    rows, command = wekapet.to_instances(X, y, sample_weight=weights).jobject, f"{PACKAGE}trees.J48"
    model = wekapet.J48().fit(X, y, sample_weight=weights)
    found = wekapet.evaluate(model, X, y, sample_weight=weights, bootstrap=0)
    assert_equal_figures(json.loads(found.to_json()), wekas(weka, command, rows, rows))


def test_costs(weka, tmp_path):
    X, y = mixed(classes=2)
    (tmp_path / "costs.csv").write_text(",no,yes\nno,0,1\nyes,5,0\n")
    wekapet.write_data(tmp_path / "d.arff", X, y)
    found = as_json("-m", "NB", tmp_path / "d.arff", "--costs", tmp_path / "costs.csv")
    matrix = weka.jpype.JClass(f"{PACKAGE}CostMatrix").parseMatlab("[0 5; 1 0]")
    rows = weka.read_arff((tmp_path / "d.arff").read_text())
    theirs = wekas(weka, f"{PACKAGE}bayes.NaiveBayes", rows, costs=matrix)
    assert [found["total_cost"], found["average_cost"]] == pytest.approx(
        [theirs.totalCost(), theirs.avgCost()], abs=1e-9
    )
    assert found["cost"] < found["average_cost"]


def penalised(alpha, **settings):
    """scikit-learn 1.10 replaces C by its inverse, alpha."""
    has_alpha = "alpha" in LogisticRegression().get_params()
    return LogisticRegression(**({"alpha": alpha} if has_alpha else {"C": 1 / alpha}), **settings)


def test_two_classes_get_calibration_and_thresholds():
    X, y = mixed(rows=400, classes=2, nominal=0, missing=0)
    model = make_pipeline(StandardScaler(), penalised(100)).fit(X[:200], y[:200])
    found = wekapet.evaluate(model, X[200:], y[200:], bootstrap=0)
    risk, outcome = model.predict_proba(X[200:])[:, 1], (y[200:] == "yes").to_numpy()
    odds = special.logit(risk)
    line = penalised(1e-12, tol=1e-10).fit(odds[:, None], outcome)
    assert found.calibration_slope == pytest.approx(line.coef_[0, 0], abs=1e-5)
    level = optimize.brentq(lambda a: (special.expit(odds + a) - outcome).sum(), -5, 5)
    assert found.calibration_intercept == pytest.approx(level, abs=1e-8)
    (rejected, alarms), (missed, hits) = sklearn_metrics.confusion_matrix(outcome, risk >= 0.4)
    assert found.thresholds.loc[0.4, ["sensitivity", "specificity", "net_benefit"]].tolist() == (
        pytest.approx(
            [hits / (hits + missed), rejected / (rejected + alarms), (hits - alarms * 2 / 3) / 200]
        )
    )
    assert found.pr_auc == pytest.approx(
        sklearn_metrics.average_precision_score(
            np.column_stack([~outcome, outcome]), model.predict_proba(X[200:]), average="weighted"
        )
    )
    other = wekapet.evaluate(model, X[200:], y[200:], positive="no", bootstrap=0)
    assert other.calibration_intercept == pytest.approx(-level, abs=1e-8)


def test_intervals_are_seeded_and_as_wide_as_theory_says():
    X, y = mixed(rows=600)
    model = wekapet.NaiveBayes().fit(X[:200], y[:200])
    first, again, other = (
        wekapet.evaluate(model, X[200:], y[200:], seed=seed, bootstrap=300) for seed in (1, 1, 2)
    )
    assert first.intervals == again.intervals != other.intervals
    low, high = first.intervals["accuracy"]
    normal = 2 * 1.96 * math.sqrt(first.accuracy * (1 - first.accuracy) / 400)
    assert low < first.accuracy < high and high - low == pytest.approx(normal, rel=0.15)


@pytest.mark.parametrize("declared", [True, False])
def test_classes_that_training_never_saw_are_reported(declared):
    X, y = mixed()
    known = y != "maybe"
    model = wekapet.J48().fit(X[known], y[known] if declared else y[known].astype(str))
    with pytest.warns(wekapet.WekapetWarning, match=f"'maybe', in {(~known)[1:].sum()} test rows"):
        found = wekapet.evaluate(model, X, y.where(y.index > 0), bootstrap=20)
    assert found.unseen_classes == ["maybe"] and found.cll == -math.inf and found.total == 149
    assert found.accuracy == pytest.approx((model.predict(X) == y)[1:].mean())
    assert "Left out 1 row without a class" in str(found)


def test_a_regressor_of_scikit_learn(tmp_path):
    X, _ = mixed(nominal=0, missing=0)
    model = LinearRegression().fit(X[["n0"]], X["n1"])
    found = wekapet.evaluate(model, X[["n0"]], X["n1"], bootstrap=20)
    assert found.correlation == pytest.approx(abs(X["n0"].corr(X["n1"])))
    assert math.isnan(found.rae) and found.confusion is None
    assert wekapet.evaluate(model, X[["n0"]], X["n1"], cv=5, bootstrap=0).rmse > found.rmse
    found.write_html(tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text().count("<img") == 1


def test_the_page_keeps_text_as_text_and_overwrites_nothing(tmp_path):
    X, y = mixed(classes=2)
    wekapet.write_data(tmp_path / "d.arff", X, y.cat.rename_categories(["<b>$1", "_$2$"]))
    run = ["evaluate", "-m", "C4.4", tmp_path / "d.arff", "--out", tmp_path / "p.html"]
    done = cli(*run, "--bootstrap", 20)
    page = (tmp_path / "p.html").read_text()
    assert "Confusion matrix" in done.stdout and page.count("<img") == 3
    assert "&lt;b&gt;$1" in page and "<b>$1" not in page
    assert cli(*run).exit_code == 2


def test_a_file_without_the_class_is_told_so(tmp_path):
    X, y = mixed()
    wekapet.save(wekapet.J48().fit(X, y), tmp_path / "m")
    wekapet.write_data(tmp_path / "new.csv", X)
    done = cli("evaluate", tmp_path / "m", tmp_path / "new.csv")
    assert done.exit_code == 2 and "no column 'answer'" in done.stderr


def test_the_new_metrics_come_from_an_old_folder():
    results = wekapet.Results(SAMPLES / "study-v1")
    folds = results.predictions("data", "SVM").groupby(["repeat", "fold"])
    expected = [
        sklearn_metrics.cohen_kappa_score(
            "p_" + fold["actual"].astype(str), fold.filter(like="p_").idxmax(axis=1)
        )
        for _, fold in folds
    ]
    assert results.means("kappa").loc["data", "SVM"] == pytest.approx(pd.Series(expected).mean())
