"""What a new pickle names and holds, and that it keeps all that a user put in an estimator."""

import copy
import io
import pickle
import threading

import cloudpickle
import joblib
import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

import wekapet
from tests.test_released_pickles import released


def own_names(content):
    names = set()

    class Reader(pickle.Unpickler):
        def find_class(self, module, name):
            if module.startswith("wekapet"):
                names.add(f"{module}.{name}")
            return super().find_class(module, name)

    Reader(io.BytesIO(content)).load()
    return names


@pytest.fixture(scope="module")
def data():
    return wekapet.make_data("tree", rows=60)[:2]


def test_only_public_classes_are_named():
    public = {f"wekapet.{name}" for name in wekapet.__all__}
    release = released(3)
    for name, sample in [*release["fitted"].items(), *release["others"].items()]:
        names = own_names(pickle.dumps(pickle.loads(sample["pickle"])))
        # scikit-learn pickles the function in a baseline's pipeline.
        assert names and names - {"wekapet.models.baselines._dates_as_days"} <= public, name


def test_a_model_on_another_jar_names_only_its_class(jars, data):
    model = wekapet.WekaClassifier("J48", weka=jars["3.6.14"]).fit(*data)
    content = pickle.dumps(model)
    assert own_names(content) == {"wekapet.WekaClassifier"}
    again = pickle.loads(content).predict_proba(data[0])
    np.testing.assert_array_equal(again, model.predict_proba(data[0]))


class Locked(wekapet.J48):
    def __init__(self, size):
        super().__init__(min_leaf=size)
        self.size, self.lock = size, threading.Lock()

    def __getstate__(self):
        state = super().__getstate__()
        del state["lock"]
        return state


class RestoresItself(Locked):
    def __setstate__(self, state):
        vars(self).update(state)


class AddHalf(wekapet.Smoother):
    def estimates(self, tree):
        return (tree.counts + 0.5) / (tree.totals[:, None] + 0.5 * tree.n_classes)


def through_joblib(model):
    joblib.dump(model, stream := io.BytesIO())
    return joblib.load(io.BytesIO(stream.getvalue()))


@pytest.mark.parametrize(
    "model",
    [
        Locked(5),
        RestoresItself(5),
        wekapet.ProbabilityTree(wekapet.J48(), AddHalf()),
        wekapet.Tuned(wekapet.WithDataFrame(GaussianNB()), {"var_smoothing": [0.1, 1]}),
    ],
    ids=lambda model: type(model).__name__,
)
def test_what_is_the_users_own_comes_back(model):
    X = np.random.default_rng(0).normal(size=(60, 2))
    model.fit(X, X[:, 0] > 0)
    model.notes = {"owner": model, "tags": {"a"}}
    for again in (
        pickle.loads(cloudpickle.dumps(model)),
        copy.deepcopy(model),
        through_joblib(model),
    ):
        assert type(again) is type(model) and vars(again).keys() == vars(model).keys() - {"lock"}
        assert again.notes["owner"] is again and again.notes["tags"] == {"a"}
        np.testing.assert_array_equal(again.predict_proba(X), model.predict_proba(X))


def test_a_pickle_from_a_newer_release_is_refused():
    state = wekapet.J48().__getstate__()
    state["_wekapet"]["version"] += 1
    with pytest.raises(wekapet.ModelFileError, match="newer wekapet"):
        wekapet.J48().__setstate__(state)
