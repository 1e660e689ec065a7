"""Where Weka would go wrong and carry on, wekapet gives the right answer or refuses."""

import io
import shlex
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import GridSearchCV, LeaveOneOut
from sklearn.pipeline import make_pipeline

import wekapet
from tests.support import INPUTS, cli, mixed
from wekapet import WekaClassifier

X, Y = wekapet.read_data(INPUTS / "knn.csv")
NEW = pd.read_csv(INPUTS / "knn-outlier.csv")[list(X)][:25]
DATED = wekapet.read_data(INPUTS / "dates.csv")
GROUPS = np.arange(len(X)) % 20
SNOWBALL = "-stemmer weka.core.stemmers.SnowballStemmer"


def assert_answers_each_row_alone(make):
    """The first row is an outlier, so a new model's answers for others show what it did to them."""
    together = np.asarray(make().predict_distribution(NEW))
    for at in (0, 3, 11, 24):
        assert (together[at] == np.asarray(make().predict_distribution(NEW[at : at + 1]))).all()
    assert (together[1:] == np.asarray(make().predict_distribution(NEW[1:]))).all()


@pytest.mark.parametrize(
    "model",
    [
        WekaClassifier("IBk -K 5"),
        WekaClassifier("IBk -K 5 -I -A weka.core.neighboursearch.KDTree"),
        WekaClassifier("LWL -K 20 -W NaiveBayes"),
        WekaClassifier('Vote -B "IBk -K 5" -B RandomForest'),
        WekaClassifier("FilteredClassifier -F AddID -W IBk -- -K 5 -I"),
        wekapet.Calibrated(wekapet.Bagging(WekaClassifier("IBk -K 3"), n_estimators=2), cv=2),
    ],
)
def test_no_row_changes_the_answer_for_another(model):
    assert_answers_each_row_alone(lambda: model.fit(X, Y))


@pytest.mark.parametrize(
    ("version", "scheme"),
    [
        ("3.9.3", "IBk -K 5"),
        ("3.6.14", "IB1"),
        ("3.6.14", "Vote -R MAJ -B weka.classifiers.rules.ZeroR -B weka.classifiers.lazy.IBk"),
    ],
)
def test_nor_does_it_on_another_weka(jars, version, scheme):
    assert_answers_each_row_alone(lambda: WekaClassifier(scheme, weka=jars[version]).fit(X, Y))


@pytest.mark.parametrize("scheme", ["Cobweb", "FilteredClusterer -F AddID"])
def test_nor_does_it_for_a_clusterer(scheme):
    model, far = wekapet.WekaClusterer(scheme).fit(X), NEW.replace(9999, 1e30)
    assert (model.predict(far)[1:] == model.predict(far[1:])).all()
    assert model.predict(X).tolist() == [model.predict(X[at : at + 1])[0] for at in range(len(X))]


def test_the_command_line_predicts_each_row_alone(tmp_path):
    assert cli("fit", INPUTS / "knn.csv", "-m", "KNN-5", "--out", tmp_path / "m").exit_code == 0
    plain, after = (
        pd.read_csv(io.StringIO(cli("predict", tmp_path / "m", INPUTS / name).stdout))
        for name in ("knn-new.csv", "knn-outlier.csv")
    )
    assert after[1:].reset_index(drop=True).equals(plain)


def test_an_evaluation_repeats_wekas_procedure():
    model = WekaClassifier("IBk -K 5").fit(X, Y)
    labels = pd.Series(pd.Categorical(model.predict(NEW), Y.cat.categories), name=Y.name)
    wekas = wekapet.jvm.bridges.wrapper_module("weka.classifiers")
    stock = wekas.Classifier("weka.classifiers.lazy.IBk", options=["-K", "5"])
    stock.build_classifier(train := wekapet.to_instances(X, Y))
    judge = wekas.Evaluation(train)
    judge.test_model(stock, wekapet.to_instances(NEW, labels))
    assert judge.percent_correct < 100
    both = pd.concat([X, NEW], ignore_index=True), pd.concat([Y, labels], ignore_index=True)
    split = [(np.arange(len(X)), len(X) + np.arange(len(NEW)))]
    for found in (
        wekapet.evaluate(model, NEW, labels, bootstrap=0),
        wekapet.evaluate(make_pipeline(model), *both, cv=split, bootstrap=0),
    ):
        assert np.trace(found.confusion) == judge.correct


@pytest.mark.parametrize(
    "model",
    [
        WekaClassifier("IBk"),
        WekaClassifier("KStar"),
        WekaClassifier("Bagging -I 2 -W LWL"),
        wekapet.WekaClusterer("FarthestFirst"),
        wekapet.WekaClusterer("HierarchicalClusterer"),
        wekapet.WekaSelector("ReliefFAttributeEval"),
        wekapet.Tuned("IBk", {"-K": [1, 3]}),
    ],
)
def test_a_distance_that_skips_a_date_is_refused(model):
    dated, y = DATED
    with pytest.raises(wekapet.DataError, match=r"skips the dates in 'day'.*ignore=\['day'\]"):
        model.fit(dated, y)
    model.fit(dated.assign(day=dated["day"].map(pd.Timestamp.timestamp, na_action="ignore")), y)


def test_so_it_is_in_batches_and_on_another_weka(jars):
    with pytest.raises(wekapet.DataError, match="skips the dates"):
        WekaClassifier("IBk").partial_fit(*DATED)
    with pytest.raises(wekapet.DataError, match="skips the dates"):
        WekaClassifier("IBk", weka=jars["3.6.14"]).fit(*DATED)


def test_the_remedies_for_a_date_work():
    done = cli("evaluate", "-m", "IBk", INPUTS / "dates.csv")
    assert done.exit_code != 0 and "--ignore 'day'" in done.stderr
    (converting,) = shlex.split(done.stderr.split("with the model")[1].strip().rstrip("."))
    found = wekapet.evaluate(converting, *DATED, bootstrap=0)
    assert np.trace(found.confusion) > 0.9 * len(DATED[1])
    WekaClassifier('IBk -A "LinearNNSearch -A \\"EuclideanDistance -R 2\\""').fit(*DATED)


@pytest.mark.parametrize(
    ("model", "named"),
    [
        (WekaClassifier(f"NaiveBayesMultinomialText {SNOWBALL}"), "snowball-stemmers"),
        (WekaClassifier("SGDText", stemmer="SnowballStemmer"), "snowball-stemmers"),
        (wekapet.WekaFilter(f"StringToWordVector {SNOWBALL}"), "snowball-stemmers"),
        (wekapet.WekaClusterer(f'FilteredClusterer -F ".StringToWordVector {SNOWBALL}"'), "snowb"),
        (
            WekaClassifier('SGDText -stopwords-handler "WordsFromFile -stopwords absent.txt"'),
            "absent.txt is no file of stop words",
        ),
    ],
)
def test_a_part_that_would_do_nothing_is_refused(model, named):
    with pytest.raises(wekapet.ModelError, match=named):
        model.fit(*wekapet.read_data(INPUTS / "notes.csv", text=["note"]))


def test_so_it_is_on_the_command_line_and_on_another_weka(jars, tmp_path):
    arguments = ["fit", INPUTS / "notes.csv", "--text", "note", "--out", tmp_path / "m"]
    for more in ([], ["--weka", jars["3.9.3"]]):
        done = cli(*arguments, "-m", f"NaiveBayesMultinomialText {SNOWBALL}", *more)
        assert done.exit_code != 0 and "snowball-stemmers" in done.stderr


@pytest.mark.parametrize("scheme", ["NaiveBayesUpdateable", "IBk"])
def test_threads_lose_no_batch(scheme):
    model = WekaClassifier(scheme)

    def learn(first):
        model.partial_fit(X[first : first + 2], Y[first : first + 2]).predict(X[:1])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(learn, range(0, 80, 2)))
    whole = WekaClassifier(scheme).partial_fit(X[:80], Y[:80])
    assert np.allclose(model.predict_proba(NEW[1:]), whole.predict_proba(NEW[1:]), atol=1e-9)


@pytest.mark.parametrize(
    "model",
    [
        'Bagging -W CVParameterSelection -- -P "M 2 3 2" -W trees.J48',
        "Stacking -B trees.J48",
        "IBk -K 9 -X",
        "SMO -M -V 3",
        "MultiScheme -X 3 -B trees.J48",
        wekapet.Calibrated(WekaClassifier("IterativeClassifierOptimizer")),
        make_pipeline(wekapet.WekaSelector("WrapperSubsetEval"), wekapet.J48()),
        GridSearchCV(wekapet.Calibrated(wekapet.J48()), {"seed": [1]}),
    ],
)
def test_inner_folds_that_would_split_a_group_are_refused(model):
    with pytest.raises(wekapet.ModelError, match="cannot follow the groups"):
        wekapet.evaluate(model, X, Y, cv=2, groups=GROUPS, bootstrap=0)


class RefusesKnownGroups(ClassifierMixin, BaseEstimator):
    """The first column is the group."""

    def fit(self, X, y):
        self.classes_, self.groups_ = np.unique(y), set(np.asarray(X)[:, 0])
        return self

    def predict_proba(self, X):
        assert not self.groups_ & set(np.asarray(X)[:, 0])
        return np.full((len(X), len(self.classes_)), 1 / len(self.classes_))


def test_calibration_follows_the_groups():
    model, rows = wekapet.Calibrated(RefusesKnownGroups(), cv=2), X.assign(x=GROUPS)
    with pytest.raises(AssertionError):
        model.fit(rows, Y)
    model.fit(rows, Y, groups=GROUPS)
    wekapet.evaluate(make_pipeline(model), rows, Y, cv=2, groups=GROUPS, bootstrap=0)
    assert len(wekapet.compare((rows, Y), {"m": model}, cv=2, groups=GROUPS, jobs=1).fits) == 2
    with pytest.raises(wekapet.ModelError, match="cannot follow the groups"):
        wekapet.Calibrated(WekaClassifier("IBk -X")).fit(X, Y, groups=GROUPS)


def test_a_search_without_a_score_chooses_nothing():
    rows, y = mixed(rows=12)
    with pytest.raises(wekapet.ModelError, match="Tuned cannot choose"):
        wekapet.Tuned("J48", {"-M": [1, 2]}, "auc", LeaveOneOut()).fit(rows, y)


def test_a_check_asks_both_sides_by_wekas_procedure():
    rows = X.copy()
    rows.loc[0, "x"] = 9999
    assert wekapet.check((rows, Y), "KNN-5", estimator=WekaClassifier("IBk -K 5")).agrees
