"""What every named model promises. CI runs this file on both bridges."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pandas as pd
import pytest

import wekapet
from tests.support import mixed, succeeds
from wekapet.models.named import BASELINES, NAMED

# scikit-learn runs the baselines, which tests/models/test_baselines.py covers.
# ID3 takes neither numbers nor missing values, and tests/models/in_weka/test_id3.py covers it.
OWN = [name for name in NAMED if name not in (*BASELINES, "ID3")]
X, Y = mixed()
NEW = mixed(rows=60, seed=1)[0]
# Values beyond the training range, which make IBk widen its ranges as it predicts.
NEW.loc[30, ["n0", "n1"]] = 40, -25


@pytest.fixture(scope="module")
def fitted():
    return {name: wekapet.make_model(name).fit(X, Y) for name in OWN}


@pytest.fixture(params=OWN)
def model(request, fitted):
    return fitted[request.param]


def test_rows_sum_to_one(model):
    table = model.predict_distribution(NEW)
    assert list(table.columns) == ["yes", "no", "maybe"] and list(model.classes_) == sorted(
        table.columns
    )
    assert (table >= 0).all(axis=None)
    np.testing.assert_allclose(table.sum(axis=1), 1, 0, 1e-12)
    assert np.array_equal(model.predict_proba(NEW), table[model.classes_])
    assert list(model.predict(NEW)) == list(table.idxmax(axis=1))


def test_the_same_input_gives_the_same_output(model):
    first = model.predict_distribution(NEW)
    assert first.equals(model.predict_distribution(NEW))
    assert first.equals(copy.deepcopy(model).fit(X, Y).predict_distribution(NEW))


def test_the_order_of_columns_and_values_is_irrelevant(model):
    other = NEW[NEW.columns[::-1]].assign(extra=1, c1=NEW["c1"].astype(object))
    other["c2"] = other["c2"].cat.reorder_categories(["a", "b", "r", "w"])
    assert np.array_equal(model.predict_proba(other), model.predict_proba(NEW))


def test_threads_get_the_serial_answer(model):
    parts = [NEW.iloc[start : start + 25] for start in range(32)]
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(model.predict_proba, parts))
    assert all(np.array_equal(a, model.predict_proba(b)) for a, b in zip(found, parts, strict=True))


def test_it_has_text(model):
    assert len(model.model_text()) > 20


def test_it_learns_from_one_class_and_answers_no_rows(model):
    single = copy.deepcopy(model).fit(X[Y == "no"], Y[Y == "no"])
    assert set(single.predict(NEW)) == {"no"}
    assert model.predict_proba(NEW.iloc[:0]).shape == (0, 3)


def test_stored_models_predict_identically_in_a_new_process(fitted, tmp_path):
    for at, model in enumerate(fitted.values()):
        wekapet.save(model, tmp_path / f"{at}.wekapet")
    joblib.dump(list(fitted.values()), tmp_path / "all.joblib")
    (tmp_path / "all.pickle").write_bytes(pickle.dumps(list(fitted.values())))
    pd.to_pickle(
        (NEW, [one.predict_distribution(NEW) for one in fitted.values()]), tmp_path / "due"
    )
    succeeds(
        """
        import pickle, joblib, pandas as pd
        pickled = pickle.load(open("all.pickle", "rb"))
        import wekapet
        X, due = pd.read_pickle("due")
        loaded = [wekapet.load(f"{at}.wekapet") for at in range(len(due))]
        for models in (pickled, joblib.load("all.joblib"), loaded):
            for model, table in zip(models, due, strict=True):
                assert model.predict_distribution(X).equals(table), model
        """,
        cwd=tmp_path,
    )


def test_a_java_exception_leaves_the_bridge_usable(fitted):
    with pytest.raises(wekapet.WekaError, match="multi-valued"):
        wekapet.WekaClassifier("weka.classifiers.functions.SGD").fit(X, Y)
    assert len(fitted["NB"].predict(NEW)) == len(NEW)


def test_a_jvm_that_the_script_started_is_joined():
    succeeds("""
        import weka.core.jvm as jvm
        jvm.start()
        from weka.classifiers import Classifier
        import numpy as np, wekapet
        from tests.support import mixed
        X, y = mixed(numeric=0)
        instances = wekapet.to_instances(X, y)
        theirs = Classifier("weka.classifiers.trees.J48")
        theirs.build_classifier(instances)
        due = [theirs.distribution_for_instance(row) for row in instances]
        assert np.array_equal(wekapet.J48().fit(X, y).predict_distribution(X), due)
        back, labels = wekapet.from_instances(instances)
        assert back.equals(X) and labels.equals(y)
        models = [wekapet.Bagging(wekapet.NBTree(), n_estimators=2), "C4.4-B", "KNN-5-L", "SVM"]
        assert wekapet.compare((X, y), models, cv=2).failures.empty
        jvm.stop()
    """)
