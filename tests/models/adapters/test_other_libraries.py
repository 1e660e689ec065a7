"""Other libraries' estimators, against plain loops that use those libraries alone."""

import numpy as np
import pandas as pd
import pytest
from catboost import CatBoostClassifier
from imblearn import pipeline as sampling
from imblearn.ensemble import BalancedRandomForestClassifier
from imblearn.over_sampling import SMOTE, SMOTENC, RandomOverSampler
from lightgbm import LGBMClassifier
from sklearn.base import clone
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    VotingClassifier,
)
from sklearn.metrics import accuracy_score, log_loss
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import LabelEncoder, StandardScaler
from sklearn.svm import SVC
from xgboost import XGBClassifier, XGBRegressor

import wekapet
from tests.support import mixed

pytestmark = pytest.mark.filterwarnings("ignore:.*is given an array of numbers")

FOLDS = wekapet.WekaKFold(3)
SMALL = {"n_estimators": 5, "n_jobs": 1}
CAT = {"iterations": 5, "verbose": 0, "thread_count": 1, "allow_writing_files": False}


def with_a_rare_class(**shape):
    """One fold's training rows lack "never", which sorts into the middle of the classes."""
    X, y = mixed(**shape)
    y = y.cat.set_categories(["yes", "absent", "never", "no", "maybe"])
    y.iloc[7] = "never"
    return X, y


def one_hot(X):
    return pd.get_dummies(X, dtype=float).to_numpy()


def plain_loop(make, X, y):
    """Each row's probabilities when it was held out, under the names of the classes."""
    table = pd.DataFrame(0.0, range(len(y)), list(y.cat.categories))
    take = X.iloc if isinstance(X, pd.DataFrame) else X
    for train, test in FOLDS.split(X, y):
        encoder = LabelEncoder().fit(np.asarray(y)[train])
        fitted = make().fit(take[train], encoder.transform(np.asarray(y)[train]))
        table.loc[test, encoder.classes_] = fitted.predict_proba(take[test])
    return table


def assert_as_plain_loop(model, X, y, expected):
    results = wekapet.compare((X, y), {"m": model}, cv=FOLDS, jobs=2, floor=1e-15)
    found = results.predictions("data", "m").sort_values("row")
    np.testing.assert_allclose(found[[f"p_{name}" for name in expected]], expected, 0, 1e-12)
    in_sorted_order = expected.sort_index(axis=1)  # By which the libraries break ties.
    accuracies = [
        accuracy_score(np.asarray(y)[test], in_sorted_order.iloc[test].idxmax(axis=1))
        for _, test in FOLDS.split(X, y)
    ]
    np.testing.assert_allclose(results.scores["accuracy"], accuracies)


@pytest.mark.parametrize(
    "make",
    [
        lambda **seed: XGBClassifier(subsample=0.7, **SMALL, **seed),
        lambda **seed: LGBMClassifier(colsample_bytree=0.6, verbose=-1, **SMALL, **seed),
        lambda **seed: CatBoostClassifier(**CAT),
        lambda **seed: BalancedRandomForestClassifier(**SMALL, **seed),
        lambda **seed: RandomForestClassifier(**SMALL, **seed),
    ],
    ids=["xgboost", "lightgbm", "catboost", "imbalanced-learn", "scikit-learn"],
)
def test_text_labels_categoricals_gaps_and_a_class_that_a_fold_lacks(make):
    X, y = with_a_rare_class()
    assert_as_plain_loop(make(), X, y, plain_loop(lambda: make(random_state=1), one_hot(X), y))


@pytest.mark.parametrize("labels", [["yes", "no", "maybe"], [2, 0, 1], [30, 4, 100]])
@pytest.mark.parametrize(
    "make",
    [
        lambda: XGBClassifier(enable_categorical=True, random_state=0, **SMALL),
        lambda: LGBMClassifier(verbose=-1, random_state=0, **SMALL),
        lambda: CatBoostClassifier(cat_features=["c0", "c1", "c2"], **CAT),
        lambda: sampling.make_pipeline(
            SMOTENC("auto", random_state=0),
            XGBClassifier(enable_categorical=True, random_state=0, **SMALL),
        ),
    ],
    ids=["xgboost", "lightgbm", "catboost", "smotenc"],
)
def test_a_library_can_have_the_categoricals_themselves(make, labels):
    X, y = mixed(missing=0)
    y = y.cat.rename_categories(labels)
    assert_as_plain_loop(wekapet.WithDataFrame(make()), X, y, plain_loop(make, X, y))


def test_a_pipeline_resamples_its_training_rows_alone():
    X, y = mixed(nominal=0, missing=0)
    model = sampling.make_pipeline(StandardScaler(), SMOTE(random_state=0), GaussianNB())
    assert_as_plain_loop(model, X, y, plain_loop(lambda: clone(model), X.to_numpy(), y))
    fitted = clone(model).fit(X, np.asarray(y))
    expected = -log_loss(y, fitted.predict_proba(X), normalize=False)
    assert wekapet.metrics.cll_scorer(fitted, X, y) == pytest.approx(expected)


def test_a_pipeline_that_resamples_is_refused_weights():
    model = sampling.make_pipeline(RandomOverSampler(), GaussianNB())
    with pytest.raises(wekapet.ModelError, match="cannot take the rows' weights"):
        wekapet.compare((*mixed(), np.linspace(1, 2, 150)), model, cv=2, jobs=1)
    results = wekapet.compare((*mixed(), np.linspace(1, 2, 150)), wekapet.Bagging(model), cv=2)
    assert results.failures.empty


def test_a_pipeline_holds_a_weka_filter_that_resamples():
    X, y = mixed()
    balance = wekapet.WekaFilter("weka.filters.supervised.instance.Resample", "-B 1")
    expected = pd.DataFrame(0.0, range(len(y)), list(y.cat.categories))
    for train, test in FOLDS.split(X, y):
        tree = wekapet.J48(laplace=True).fit(*balance.fit_resample(X.iloc[train], y.iloc[train]))
        expected.loc[test] = tree.predict_distribution(X.iloc[test])
    assert_as_plain_loop(sampling.make_pipeline(balance, wekapet.J48(laplace=True)), X, y, expected)


def test_a_number_that_names_a_class_is_never_given_another_meaning():
    model = RandomForestClassifier(2, class_weight={0: 1, 1: 5, 2: 1})
    with pytest.warns(wekapet.WekapetWarning, match="failed.*class_weight"):
        wekapet.compare(mixed(), model, cv=2, jobs=1)


def test_xgboost_predicts_numbers_and_works_inside_wekapets_wrappers():
    X, y = mixed(nominal=0)
    numbers = wekapet.compare((X, y.cat.codes + 0.5), XGBRegressor(**SMALL), cv=2, jobs=1)
    assert numbers.means("rmse").iloc[0, 0] < 1
    for wrap in (wekapet.Calibrated, wekapet.Preprocessed):
        assert wrap(XGBClassifier(**SMALL)).fit(X, y).score(X, y) > 0.5


def test_histogram_boosting_keeps_the_most_frequent_values_of_a_wide_column():
    X, y = mixed(rows=900)
    values = np.where(np.arange(900) % 2, y.cat.codes, np.arange(900) + 3)
    X["wide"] = pd.Categorical([f"v{value:03}" for value in values])
    model = HistGradientBoostingClassifier(max_iter=3, random_state=0)

    class OnFrequentValues(HistGradientBoostingClassifier):
        def fit(self, X, y):
            kept = X["wide"].value_counts(sort=False).nlargest(255).index
            return super().fit(X.assign(wide=X["wide"].where(X["wide"].isin(kept))), y)

    expected = plain_loop(lambda: OnFrequentValues(**model.get_params()), X, y)
    with pytest.warns(wekapet.WekapetWarning, match="rarer values of 'wide'|nearly every value"):
        assert_as_plain_loop(model, X, y, expected)


class Nameless:
    """It has no classes_, and its columns are in scikit-learn's sorted order."""

    def fit(self, X, y):
        self.inner = GaussianNB().fit(X, y)
        return self

    def predict_proba(self, X):
        return self.inner.predict_proba(X)


class NamelessWithPredict(Nameless):
    def predict(self, X):
        return self.inner.predict(X)


def test_columns_without_classes_are_matched_rightly_or_refused():
    X, y = mixed(nominal=0, missing=0)
    expected = plain_loop(GaussianNB, X.to_numpy(), y)
    assert_as_plain_loop(NamelessWithPredict(), X, y, expected)
    with pytest.warns(
        wekapet.WekapetWarning, match=r"Nameless has no classes_.*Set self\.classes_"
    ):
        assert wekapet.compare((X, y), Nameless(), cv=2, jobs=1).scores.empty
    y = y.cat.reorder_categories(["maybe", "no", "yes"])
    assert_as_plain_loop(Nameless(), X, y, expected[y.cat.categories])


def test_a_nameless_estimator_in_with_data_frame_keeps_the_declared_order():
    class FirstDeclared:
        def fit(self, X, y):
            return self

        def predict_proba(self, X):
            return np.tile([1.0, 0, 0], (len(X), 1))

    X, y = mixed()
    assert set(wekapet.WithDataFrame(FirstDeclared()).fit(X, y).predict(X)) == {"yes"}


@pytest.mark.parametrize("preprocess", ["none", "per-fold"])
def test_a_model_without_probabilities_has_only_the_metrics_of_labels(preprocess, tmp_path):
    X, y = mixed(nominal=0, missing=0)
    model = make_pipeline(StandardScaler(), SVC())
    models = {"svc": model, "NB": "NB"}
    wekapet.compare((X, y), models, cv=FOLDS, preprocess=preprocess, out=tmp_path, jobs=1)
    scores = wekapet.Results(tmp_path).scores.set_index("model")
    assert scores.loc["svc", ["cll", "log_loss", "brier", "auc"]].isna().all(axis=None)
    assert scores.loc["svc", ["accuracy", "kappa"]].notna().all(axis=None)
    assert scores.loc["NB", ["cll", "auc"]].notna().all(axis=None)
    if preprocess == "none":
        labels = np.asarray(y)
        expected = [
            clone(model).fit(X.iloc[train], labels[train]).score(X.iloc[test], labels[test])
            for train, test in FOLDS.split(X, y)
        ]
        np.testing.assert_allclose(scores.loc["svc", "accuracy"], expected)
    else:
        wekapet.write_report(wekapet.Results(tmp_path), tmp_path / "r.md")
        assert "it gives no probabilities" in (tmp_path / "r.md").read_text()
        with pytest.raises(wekapet.ModelError, match="no class probabilities"):
            wekapet.evaluate(model, X, y, preprocess=preprocess)


def test_an_unset_seed_is_the_studys_and_the_manifest_says_so():
    X, y = mixed(nominal=0, missing=0)
    folds = wekapet.WekaKFold(2, 1, 7)

    def vote(first, second):
        forests = [RandomForestClassifier(2, random_state=seed) for seed in (first, second)]
        return VotingClassifier(list(zip("ab", forests, strict=True)), voting="soft")

    models = {"unset": vote(None, None), "set": vote(7, 8)}
    results = wekapet.compare((X, y), models, cv=folds, jobs=1)
    unset, given = (results.predictions("data", name) for name in models)
    assert unset.filter(like="p_").equals(given.filter(like="p_"))
    entries = results.manifest["models"]
    assert entries["unset"]["seeded"] == {
        "estimator__a__random_state": 7,
        "estimator__b__random_state": 8,
    }
    assert "seeded" not in entries["set"]
    assert models["unset"].estimators[0][1].random_state is None
