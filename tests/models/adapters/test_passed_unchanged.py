"""Labels, weights, parameters and columns reach another library's model as a user gives them."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from catboost import CatBoostClassifier
from imblearn import pipeline as sampling
from imblearn.over_sampling import RandomOverSampler
from lightgbm import LGBMClassifier
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from xgboost import XGBClassifier

import wekapet

RANDOM = np.random.default_rng(1)
X = pd.DataFrame(RANDOM.normal(size=(120, 2)), columns=["a", "b"])
Y = (X["a"] + RANDOM.normal(size=120) > 0.5).to_numpy()
WEIGHTS = np.where(Y, 4.0, 1.0) + RANDOM.integers(0, 3, 120)
MIXED = X.assign(c=pd.Categorical(RANDOM.choice(list("pqr"), 120)))[["c", "a", "b"]]
TRAIN, TEST = np.arange(80), np.arange(80, 120)
SMALL = {"n_estimators": 5, "n_jobs": 1, "random_state": 1}
CAT = {"iterations": 5, "verbose": 0, "thread_count": 1, "allow_writing_files": False}
GRID = {"C": [0.001, 0.03, 1]}


def assert_as_direct(model, direct, table=X, weights=None, **keywords):
    results = wekapet.compare((table, Y, weights), {"m": model}, cv=[(TRAIN, TEST)], jobs=1)
    assert results.failures["cause"].tolist() == []
    direct.fit(table.iloc[TRAIN], Y[TRAIN], **keywords)
    expected = direct.predict_proba(table.iloc[TEST])[:, 1]
    np.testing.assert_allclose(results.predictions("data", "m")["p_True"], expected, atol=1e-9)


def scaled(model, scaler=None):
    return Pipeline([("scale", scaler or StandardScaler()), ("last", model)])


def voting(*members):
    return VotingClassifier([(f"m{at}", one) for at, one in enumerate(members)], voting="soft")


@pytest.mark.parametrize("wrap", [clone, wekapet.WithDataFrame])
@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(class_weight={True: 5, False: 1}),
        GridSearchCV(LogisticRegression(), GRID, scoring="f1", cv=2),
        LGBMClassifier(class_weight={True: 5, False: 1}, verbose=-1, **SMALL),
        XGBClassifier(scale_pos_weight=3, **SMALL),
        CatBoostClassifier(**CAT),
    ],
    ids=["class_weight", "f1", "lightgbm", "xgboost", "catboost"],
)
def test_a_boolean_target_stays_boolean(model, wrap):
    assert_as_direct(wrap(model), clone(model))


def test_a_parameter_may_spell_a_boolean_class_as_text():
    direct = LogisticRegression(class_weight={True: 5})
    assert_as_direct(LogisticRegression(class_weight={"True": 5}), direct)


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize(
    ("model", "keyword"),
    [
        (voting(GaussianNB(), CatBoostClassifier(**CAT)), "sample_weight"),
        (StackingClassifier([("nb", GaussianNB())], LogisticRegression(), cv=2), "sample_weight"),
        (GridSearchCV(LogisticRegression(), GRID, cv=2), "sample_weight"),
        (scaled(LogisticRegression()), "last__sample_weight"),
        (scaled(scaled(XGBClassifier(**SMALL))), "last__last__sample_weight"),
    ],
    ids=["voting", "stacking", "search", "pipeline", "nested"],
)
def test_weights_reach_the_predictors_whatever_the_setting_of_routing(model, keyword, routing):
    with sklearn.config_context(enable_metadata_routing=routing):
        found = wekapet.WithDataFrame(model).fit(X, Y, WEIGHTS).predict_proba(X)
    expected = clone(model).fit(X, Y, **{keyword: WEIGHTS}).predict_proba(X)
    np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize(
    "around",
    [
        lambda inner, scoring: voting(inner),
        lambda inner, scoring: CalibratedClassifierCV(inner, cv=2),
        lambda inner, scoring: FixedThresholdClassifier(inner, threshold=0.3),
        lambda inner, scoring: GridSearchCV(inner, {"last__C": GRID["C"]}, cv=2),
        lambda inner, scoring: GridSearchCV(inner, {"last__C": GRID["C"]}, scoring=scoring, cv=2),
        lambda inner, scoring: GridSearchCV(
            inner, {"last__C": GRID["C"]}, scoring={"own": scoring}, refit="own", cv=2
        ),
    ],
    ids=["voting", "calibrated", "threshold", "search", "scorer", "scorers"],
)
def test_weights_reach_a_pipeline_inside_another_estimator(around):
    with sklearn.config_context(enable_metadata_routing=True):
        last = LogisticRegression().set_fit_request(sample_weight=True)
        scaler = StandardScaler().set_fit_request(sample_weight=False)
        scorer = get_scorer("f1").set_score_request(sample_weight=True)
        direct = around(scaled(last.set_score_request(sample_weight=True), scaler), scorer)
        expected = direct.fit(X, Y, sample_weight=WEIGHTS).predict_proba(X)
    model = wekapet.WithDataFrame(around(scaled(LogisticRegression()), "f1"))
    np.testing.assert_allclose(model.fit(X, Y, WEIGHTS).predict_proba(X), expected, atol=1e-9)


def test_the_users_own_requests_hold():
    with sklearn.config_context(enable_metadata_routing=True):
        scaler = StandardScaler().set_fit_request(sample_weight=True)
        model = scaled(LogisticRegression(C=0.01).set_fit_request(sample_weight=True), scaler)
        assert_as_direct(model, clone(model), weights=WEIGHTS, sample_weight=WEIGHTS[TRAIN])


@pytest.mark.parametrize(
    "member", [KNeighborsClassifier(), sampling.make_pipeline(RandomOverSampler(), GaussianNB())]
)
def test_a_member_that_would_lose_the_weights_is_refused(member):
    with pytest.raises(wekapet.ModelError, match="cannot take the rows' weights"):
        wekapet.WithDataFrame(voting(GaussianNB(), member)).fit(X, Y, WEIGHTS)


@pytest.mark.parametrize(("wrap", "key"), [(clone, ""), (scaled, ""), (scaled, "last__")])
def test_tuned_sets_lightgbms_keyword_parameters(wrap, key):
    tuned = wekapet.Tuned(wrap(LGBMClassifier(verbose=-1, **SMALL)), {f"{key}lambda_l1": [2.0]})
    direct = wrap(LGBMClassifier(verbose=-1, lambda_l1=2.0, **SMALL)).fit(X, Y)
    np.testing.assert_allclose(tuned.fit(X, Y).predict_proba(X), direct.predict_proba(X))


@pytest.mark.parametrize(
    "model",
    [
        XGBClassifier(enable_categorical=True, monotone_constraints=(0, -1, 0), **SMALL),
        GridSearchCV(XGBClassifier(enable_categorical=True, **SMALL), {"max_depth": [3]}, cv=2),
        LGBMClassifier(monotone_constraints=[0, -1, 0], verbose=-1, **SMALL),
        CatBoostClassifier(cat_features=["c"], **CAT),
    ],
    ids=["xgboost", "search", "lightgbm", "catboost"],
)
def test_a_model_that_takes_categoricals_or_counts_columns_gets_the_table(model):
    assert_as_direct(model, model, MIXED)
