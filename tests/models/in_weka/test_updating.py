"""partial_fit against Weka's own updateClassifier."""

import copy
import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor

import jpype
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wekapet
from tests.support import INPUTS, mixed, saved_with_class_at
from wekapet import DataError, WekaClassifier, WekaRegressor
from wekapet.jvm import runtime, updates
from wekapet.jvm.fitted import wekas_procedure

X, Y = mixed(rows=60)


def wekas_answers(weka, command, data, built_on=0):
    """As on Weka's command line, an updateable scheme starts from no rows unless told otherwise."""
    model = weka.classifier(f"weka.classifiers.{command}")
    model.buildClassifier(jpype.JClass("weka.core.Instances")(data, 0, built_on))
    for row in list(data)[built_on:]:
        model.updateClassifier(row)
    return [list(model.distributionForInstance(row)) for row in data]


@pytest.mark.filterwarnings("ignore::wekapet.WekapetWarning")
@pytest.mark.parametrize("built_on", [0, 25])
@pytest.mark.parametrize(
    ("command", "classes"),
    [
        ("bayes.NaiveBayesUpdateable", 3),
        ("bayes.NaiveBayesUpdateable -K", 3),
        ("trees.HoeffdingTree -G 10 -H 0.5", 3),
        ("lazy.IBk -K 3", 3),
        ("lazy.IBk -K 3 -W 30 -I", 3),
        ("lazy.KStar", 3),
        ("lazy.LWL", 3),
        ("functions.SGD -F 1", 2),
        ("meta.MultiClassClassifierUpdateable -W weka.classifiers.functions.SGD", 3),
    ],
)
@wekas_procedure()
def test_probabilities_equal_wekas(weka, tmp_path, command, classes, built_on):
    X, y = mixed(rows=60, classes=classes)
    y.iloc[40] = np.nan
    takes_weights = "SGD" not in command and "KStar" not in command
    weights = 1.0 + np.arange(60) % 3 * takes_weights
    wekapet.write_data(tmp_path / "rows.arff", X, y, sample_weight=weights)
    data = weka.read_arff((tmp_path / "rows.arff").read_text())
    model = WekaClassifier(command)
    if built_on:
        model.fit(X[:built_on], y[:built_on], weights[:built_on])
    for part in (slice(built_on, 26), slice(26, 45), slice(45, None)):
        model.partial_fit(X[part], y[part], sample_weight=weights[part])
        # Asking in between must not change what is learnt.
        model.predict_distribution(X)
    found = model.predict_distribution(X).to_numpy().tolist()
    assert found == wekas_answers(weka, command, data, built_on)


@pytest.mark.parametrize("command", ["functions.SGD -F 2 -L 0.001", "lazy.IBk -K 2"])
def test_numbers_equal_wekas_with_the_target_first(weka, tmp_path, command):
    path = saved_with_class_at(tmp_path / "rows.arff", 5, missing=0, rows=40)
    X, y = wekapet.read_data(path, target="n0")
    model = WekaRegressor(command).partial_fit(X[:1], y[:1]).partial_fit(X[1:], y[1:])
    expected = wekas_answers(weka, command, weka.read_arff(path.read_text(), "n0"))
    assert model.predict(X)[:, None].tolist() == expected


@pytest.mark.parametrize("command", ["bayes.NaiveBayesMultinomialText", "functions.SGDText -F 1"])
def test_later_batches_bring_new_words(weka, command):
    X, y = wekapet.read_data(INPUTS / "notes.arff")
    model = WekaClassifier(command)
    with pytest.raises(DataError, match="no column is read as text"):
        model.partial_fit(*mixed(classes=2))
    for first in range(0, len(X), 7):
        model.partial_fit(X[first : first + 7], y[first : first + 7])
    expected = wekas_answers(weka, command, weka.read_arff((INPUTS / "notes.arff").read_text()))
    np.testing.assert_allclose(model.predict_distribution(X), expected, 0, 1e-12)


@given(st.sets(st.integers(1, len(X) - 1), max_size=4))
def test_the_batches_do_not_matter(cuts):
    model, ends = WekaClassifier("NaiveBayesUpdateable"), [0, *sorted(cuts), len(X)]
    for first, end in itertools.pairwise(ends):
        model.partial_fit(X[first:end], Y[first:end])
    whole = WekaClassifier("NaiveBayesUpdateable").partial_fit(X, Y)
    assert model.predict_distribution(X).equals(whole.predict_distribution(X))
    assert np.array_equal(model._training_summary, Y.value_counts(sort=False))


def test_classes_are_declared_first_and_a_refused_batch_changes_nothing(tmp_path):
    model = WekaClassifier("NaiveBayesUpdateable")
    with pytest.raises(DataError, match="needs classes"):
        model.partial_fit([[1]], [7])
    with pytest.raises(DataError, match=r"'9'.*not among"):
        model.partial_fit([[1]], [9], classes=[7, 3])
    model.partial_fit([[1], [2]], [7, 7], classes=[7, 3])
    before, shallow = model.predict_proba([[8]]), copy.copy(model)
    for labels, classes in (([3, 9], None), ([3, 3], [3, 7, 9]), ([3], None)):
        with pytest.raises(DataError):
            model.partial_fit([[8], [9]], labels, classes=classes)
    assert model.classes_.tolist() == [3, 7] and np.array_equal(model.predict_proba([[8]]), before)
    wekapet.save(model, tmp_path / "model")
    for one in (model, wekapet.load(tmp_path / "model")):
        assert one.partial_fit([[8], [9]], [3, 3]).predict([[1], [8]]).tolist() == [7, 3]
    assert np.array_equal(shallow.predict_proba([[8]]), before)


@pytest.mark.parametrize("between_saves", [0, 10**6])
def test_copies_keep_their_rows_while_the_model_learns_on(monkeypatch, between_saves):
    monkeypatch.setattr(updates, "_LEAST_BYTES_BETWEEN_SAVES", between_saves)
    cells, labels = np.arange(60.0)[:, None], np.arange(60) % 3
    model, copies, reused = WekaClassifier("IBk"), {}, np.empty((5, 1))
    for end in range(5, 50, 5):
        reused[:] = cells[end - 5 : end]
        copies[end] = copy.copy(model.partial_fit(reused, labels[end - 5 : end], [0, 1, 2]))

    def check(end):
        branch = copy.copy(copies[end]).partial_fit(cells[55:], labels[55:])
        for found, rows in ((branch, np.r_[:end, 55:60]), (copies[end], np.r_[:end])):
            expected = WekaClassifier("IBk").fit(cells[rows], labels[rows]).predict_proba(cells)
            assert np.array_equal(pickle.loads(pickle.dumps(found)).predict_proba(cells), expected)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(check, [*copies, 45, 45]))


def test_a_batch_that_fails_in_java_leaves_no_trace():
    model = WekaClassifier("NaiveBayesMultinomialUpdateable").partial_fit([[1, 2]], [0], [0, 1])
    with pytest.raises(wekapet.WekapetError, match="greater or equal to zero"):
        model.partial_fit([[5, 1], [-1, 1]], [1, 1])
    model.partial_fit([[3, 1]], [1])
    # Laplace's estimates of the second word are 3/5 and 2/6, and the classes are equally likely.
    assert model.predict_proba([[0, 1]])[0] == pytest.approx([9 / 14, 5 / 14])


def test_batches_do_not_copy_the_model(monkeypatch):
    model, calls, call = WekaClassifier("IBk").partial_fit(X, Y), [], runtime.call
    monkeypatch.setattr(runtime, "call", lambda *words: calls.append(words[0]) or call(*words))
    model.partial_fit(X, Y).partial_fit(X, Y)
    assert calls.count("Updates.update") == 2 and not {"Model.save", "Model.load"} & set(calls)


def test_a_declared_class_that_fit_never_saw_may_come_later():
    y = pd.Series(pd.Categorical(["a", "b", "c"]))
    model = WekaClassifier("IBk").fit([[1], [2]], y[:2]).partial_fit([[9]], y[2:])
    assert model.predict([[8]]).tolist() == ["c"]


def test_weights_that_fit_refuses_are_not_ignored():
    with pytest.raises(wekapet.WekaError, match="weights are not equal to 1"):
        WekaClassifier("KStar").partial_fit(X, Y, sample_weight=np.full(len(X), 2))


def test_only_an_updateable_scheme_has_the_method():
    assert hasattr(WekaClassifier("HoeffdingTree"), "partial_fit")
    for other in (WekaClassifier("NaiveBayes"), WekaRegressor(), WekaClassifier("NoSuchScheme")):
        assert not hasattr(other, "partial_fit")
