"""Users' own estimators, smoothers and metrics."""

import contextlib
import json
import math
import pickle
import sqlite3
import sys
import textwrap

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn import metrics as sklearn_metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import wekapet
from tests.support import cli, finish, mixed, saved, start
from wekapet.models.in_studies.fingerprint import fingerprint

NUMBERS = mixed(nominal=0, missing=0)
OWN_CODE = """
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
import wekapet

PSEUDO_COUNT = 1
FITS = []

def smooth(counts):
    return (counts + PSEUDO_COUNT) / (counts + PSEUDO_COUNT).sum(axis=-1, keepdims=True)

@wekapet.register
class Prior(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        FITS.append(len(y))
        self.classes_, counts = np.unique(y, return_counts=True)
        self.prior_ = smooth(counts)
        return self

    def predict_proba(self, X):
        return np.tile(self.prior_, (len(X), 1))

@wekapet.register
class AddOne(wekapet.Smoother):
    def estimates(self, tree):
        return smooth(tree.counts[tree.answering_node])

tree = wekapet.ProbabilityTree(wekapet.J48(), AddOne())
top = wekapet.Metric("top", lambda y, p: p.max(axis=1).mean(), higher_is_better=True)
"""


def defined(source, name="Prior"):
    """As a notebook would: there is no file to read."""
    namespace = {"__name__": "__main__"}
    exec(source.replace("@wekapet.register", ""), namespace)
    return namespace[name]


class Spy(ClassifierMixin, BaseEstimator):
    """Answers with the first class if it was given a DataFrame, and the last if not."""

    def fit(self, X, y):
        self.classes_, self.frame_ = np.unique(y), isinstance(X, pd.DataFrame)
        return self

    def predict_proba(self, X):
        return np.eye(len(self.classes_))[[0 if self.frame_ else -1] * len(X)]


class AddK(wekapet.Smoother):
    def __init__(self, k=1.0):
        self.k = k

    def estimates(self, tree):
        mass = tree.counts[tree.answering_node] + self.k
        return mass / mass.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("old", "new", "is_an_edit"),
    [
        ("PSEUDO_COUNT = 1", "PSEUDO_COUNT = 2", True),
        ("(counts + PSEUDO_COUNT) /", "(counts * PSEUDO_COUNT) /", True),
        ("return_counts=True", "return_index=True", True),
        ("np.tile(self.prior_,", "np.tile(self.prior_[::-1],", True),
        (
            "    def fit(self, X, y):",
            '    # why\n\n    def fit(self, X, y):\n        "Fits."',
            False,
        ),
        ("p.max(axis=1)", "p.min(axis=1)", False),
    ],
)
def test_the_fingerprint_follows_the_code_that_a_model_runs(old, new, is_an_edit):
    assert old in OWN_CODE
    before, after = (fingerprint(defined(one)()) for one in (OWN_CODE, OWN_CODE.replace(old, new)))
    assert (before != after) == is_an_edit


def test_the_fingerprint_follows_the_users_other_modules(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    found = set()
    for factor in (1, 22):
        (tmp_path / "own_helpers.py").write_text(f"def scale(X):\n    return X * {factor}\n")
        for source in (
            "import own_helpers\nf = lambda X: own_helpers.scale(X)",
            "def f(X):\n    from own_helpers import scale\n    return scale(X)",
        ):
            found.add(fingerprint(FunctionTransformer(defined(source, "f")))[0])
            del sys.modules["own_helpers"]
    assert len(found) == 4


def test_an_edit_is_refused_and_recompute_redoes_only_that_model(tmp_path):
    def run(power, **options):
        step = FunctionTransformer(lambda X: X**power)
        models = {"mine": make_pipeline(step, GaussianNB()), "other": other}
        return wekapet.compare(NUMBERS, models, cv=3, **options)

    other = defined(OWN_CODE)()
    fits = other.fit.__globals__["FITS"]
    first = run(2, out=tmp_path)
    assert run(2, out=tmp_path).scores.equals(first.scores)
    with pytest.raises(wekapet.StudyError, match=r"other code.*recompute=\['mine'\]"):
        run(1, out=tmp_path)
    redone = run(1, out=tmp_path, recompute="mine")
    assert len(fits) == 3
    assert run(1, out=tmp_path).scores.equals(redone.scores)
    assert redone.scores.equals(run(1).scores) and not redone.scores.equals(first.scores)
    with pytest.raises(wekapet.StudyError, match="no model 'mien'"):
        run(1, out=tmp_path, recompute="mien")


def test_recompute_leaves_no_old_folds_on_other_data_sets(tmp_path):
    data = {"one": NUMBERS, "two": mixed(seed=1)}
    wekapet.compare(data, {"mine": "NB"}, cv=2, out=tmp_path)
    wekapet.compare({"one": NUMBERS}, {"mine": "TAN"}, cv=2, out=tmp_path, recompute=["mine"])
    assert wekapet.Results(tmp_path).failures.to_numpy()[:, :3].tolist() == [
        ["two", "mine", "not run"]
    ]


def test_another_version_of_a_library_is_refused(tmp_path, monkeypatch):
    wekapet.compare(NUMBERS, [GaussianNB(), "NB"], cv=2, out=tmp_path)
    monkeypatch.setattr(sklearn, "__version__", "99.0")
    wekapet.compare(NUMBERS, "NB", cv=2, out=tmp_path)
    with pytest.raises(wekapet.StudyError, match=r"scikit-learn \S+, not 99.0"):
        wekapet.compare(NUMBERS, [GaussianNB()], cv=2, out=tmp_path)


def test_a_folder_without_fingerprints_serves_no_folds_of_users_code(tmp_path):
    first = wekapet.compare(NUMBERS, {"mine": Spy()}, cv=2, out=tmp_path)
    manifest = first.manifest
    del manifest["models"]["mine"]["code"], manifest["models"]["mine"]["libraries"]
    with contextlib.closing(sqlite3.connect(tmp_path / "study.sqlite")) as database, database:
        database.execute("UPDATE manifest SET json=?", [json.dumps(manifest)])
    with pytest.raises(
        wekapet.StudyError, match=r"no fingerprint of the code of 'mine'.*recompute"
    ):
        wekapet.compare(NUMBERS, {"mine": Spy()}, cv=2, out=tmp_path)
    again = wekapet.compare(NUMBERS, {"mine": Spy()}, cv=2, out=tmp_path, recompute="mine")
    assert again.scores.equals(first.scores)


@pytest.mark.parametrize(
    "wrap", [lambda model: model, wekapet.Bagging, wekapet.Preprocessed], ids=["bare", "bag", "pre"]
)
def test_an_estimator_is_told_once_what_it_gets_and_can_have_the_dataframe(wrap):
    def answer(model):
        table = wekapet.compare(mixed(), {"spy": wrap(model)}, cv=3).predictions("data", "spy")
        return table[["p_maybe", "p_yes"]].mean().tolist()

    with pytest.warns(wekapet.WekapetWarning, match=r"Spy.*one-hot.*WithDataFrame") as told:
        assert answer(Spy()) == [0, 1]
    assert len(told) == 1
    assert answer(wekapet.WithDataFrame(Spy())) == [1, 0]


def test_check_takes_scikit_learns_estimators_as_compare_does():
    verdict = wekapet.check(mixed(), LogisticRegression(), estimator=LogisticRegression(), cv=2)
    assert verdict.agrees and verdict.rows == 150


def test_a_subclass_has_its_own_fit_run():
    class OnFirstColumn(wekapet.J48):
        def fit(self, X, y):
            return super().fit(X.iloc[:, :1], y)

    X, y = mixed()
    cv, own = wekapet.WekaKFold(3), OnFirstColumn(laplace=True)
    expected = cross_val_score(own, X, y, cv=cv, scoring=wekapet.metrics.cll_scorer)
    scores = wekapet.compare((X, y), {"own": own, "plain": "C4.5-L"}, cv=cv).scores
    np.testing.assert_allclose(scores["cll"][:3], expected, 0, 1e-12)
    assert not np.allclose(scores["cll"][3:], expected)
    np.testing.assert_allclose(
        wekapet.Bagging(own).fit(X, y).predict_proba(X),
        wekapet.Bagging(wekapet.J48(laplace=True)).fit(X[["n0"]], y).predict_proba(X),
    )
    with pytest.raises(wekapet.ModelError, match="changes the columns"):
        wekapet.ProbabilityTree(own).fit(X, y)


def test_bagging_in_python_names_only_what_runs_in_weka():
    assert wekapet.Bagging(wekapet.ProbabilityTree()).command_line() == wekapet.J48().command_line()


def test_a_smoother_of_ones_own(tmp_path):
    X, y = mixed()
    model = wekapet.ProbabilityTree(wekapet.J48(), AddK()).fit(X, y)
    expected = wekapet.J48(laplace=True).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(model.predict_proba(X), expected, 0, 1e-12)
    assert "AddK()" in wekapet.show(model)
    grid = {"smoothing__k": [1e6, 2]}
    search = GridSearchCV(model, grid, cv=3, scoring=wekapet.metrics.cll_scorer).fit(X, y)
    assert search.best_params_ == {"smoothing__k": 2}
    with pytest.raises(wekapet.ModelFileError, match=r"wekapet\.register"):
        wekapet.save(model, tmp_path / "m")


def test_a_smoother_that_breaks_the_contract_is_told_how():
    class LeavesOnly(wekapet.Smoother):
        def estimates(self, tree):
            return tree.counts[tree.leaves]

    with pytest.raises(wekapet.ModelError, match="a row for each node"):
        wekapet.ProbabilityTree(smoothing=LeavesOnly()).fit(*mixed())


def test_own_code_on_the_command_line(tmp_path):
    code, data = tmp_path / "own_methods.py", saved(tmp_path, nominal=0, missing=0)
    code.write_text(OWN_CODE)
    study = ["compare", data, "-m", f"prior={code}:Prior", "-m", f"{code}:tree", "-m", "L=c4.5-l"]
    study += ["--folds", 2, "--repeats", 1, "--out", tmp_path / "s", "--metric", f"{code}:top"]
    # The time limit sends the user's code to a process that never read the file.
    first = finish(start("-m", "wekapet", *study, "--timeout", 200, "--jobs", 1))
    assert first.returncode == 0 and "top per fold" in first.stdout, first.stderr
    means = pd.read_csv(tmp_path / "s" / "scores.csv").groupby("model")[["cll", "top"]].mean()
    np.testing.assert_allclose(means.loc["own_methods.py:tree"], means.loc["L"], 0, 1e-12)
    assert "6 of 6 folds are stored" in cli(*study).stderr
    for name in ("tree", "Prior"):
        assert cli("fit", data, "-m", f"{code}:{name}", "--out", tmp_path / name).exit_code == 0
    assert "0.3" in cli("predict", tmp_path / "Prior", data).stdout
    script = f"""
        from tests.support import cli
        for more in ([], ["--import", {str(code)!r}]):
            done = cli("predict", {str(tmp_path / "tree")!r}, {str(data)!r}, *more)
            print(done.exit_code, "wekapet.register" in done.stderr)
    """
    elsewhere = finish(start("-c", textwrap.dedent(script), cwd=tmp_path))
    assert elsewhere.stdout.split() == ["2", "True", "0", "False"], elsewhere.stderr
    assert (
        cli("check", data, "--against", f"{code}:tree", "--estimator", f"{code}:tree").exit_code
        == 0
    )
    code.write_text(OWN_CODE.replace("PSEUDO_COUNT = 1", "PSEUDO_COUNT = 9"))
    refused = cli(*study)
    assert refused.exit_code == 2 and "--recompute 'prior'" in refused.stderr
    redone = cli(*study, "--recompute", "prior", "--recompute", f"{code}:tree")
    assert redone.exit_code == 0 and "2 of 6 folds are stored" in redone.stderr


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        ("x = 1\ny = 1 / 0", "x", "line 2 cannot be imported: ZeroDivisionError"),
        ("Mine = 1", "Mien", "Did you mean 'Mine'"),
        ("Mine = 1", "Mine", "gives no estimator"),
    ],
)
def test_code_that_gives_no_model_gets_a_clear_error(tmp_path, source, name, message):
    (tmp_path / "random.py").write_text(source)
    with pytest.raises(wekapet.ModelError, match=message):
        wekapet.make_model(f"{tmp_path / 'random.py'}:{name}")
    assert hasattr(sys.modules["random"], "shuffle")


def test_an_equals_sign_in_a_command_line_is_no_name():
    step = "weka.filters.unsupervised.attribute.AddExpression -E ifelse(a1=1,1,0)"
    command = f'FilteredClassifier -F "{step}"'
    models = wekapet.compare(NUMBERS, [command, "my tree=J48 -C 0.1"], cv=2).manifest["models"]
    assert list(models) == [command, "my tree"] and "-C 0.1" in models["my tree"]["definition"]


def test_a_metric_of_ones_own_goes_into_tables_tests_and_reports(tmp_path):
    X, y = mixed()
    data = (X, y.cat.add_categories("absent"), np.linspace(0.5, 2, len(X)))
    loss = wekapet.Metric("loss", sklearn_metrics.log_loss, higher_is_better=False)
    own = wekapet.Metric("again", wekapet.metrics.brier, False, title="Brier <again>")
    results = wekapet.compare(data, ["NB", "C4.4"], cv=3, metrics=[loss, own], out=tmp_path / "s")
    scores = pickle.loads(pickle.dumps(results)).scores
    np.testing.assert_allclose(scores[["loss", "again"]], scores[["log_loss", "brier"]])
    np.testing.assert_allclose(results.tests("loss")["p"], results.tests("log_loss")["p"])
    assert results.ranking("loss").index.equals(results.ranking("cll").index)
    wekapet.write_report(wekapet.Results(tmp_path / "s"), tmp_path / "r.html", metrics=[own])
    assert "Brier &lt;again&gt; per fold" in (tmp_path / "r.html").read_text()


def test_a_metric_that_cannot_serve_says_why():
    def run(metric, weights=None):
        return wekapet.compare((*mixed(), weights), "NB", cv=2, metrics=metric)

    with pytest.raises(wekapet.StudyError, match="'cll' is taken"):
        run(wekapet.Metric("cll", max, True))
    with pytest.raises(wekapet.StudyError, match="'root' failed: TypeError"):
        run(wekapet.Metric("root", math.sqrt, True))
    with pytest.raises(wekapet.StudyError, match=r"wekapet\.Metric"):
        run(math.sqrt)
    with pytest.raises(wekapet.StudyError, match="parameter sample_weight"):
        run(wekapet.Metric("rows", lambda y, p: len(y), True), np.linspace(1, 2, 150))
    with pytest.raises(wekapet.StudyError, match="parameter sample_weight"):
        metric = wekapet.Metric("rows", lambda y, p: len(y), True)
        wekapet.evaluate("NB", *mixed(), sample_weight=np.arange(1, 151), metrics=metric)
