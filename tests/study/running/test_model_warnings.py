"""A model's own warnings, which a study repeats once with their source."""

import warnings

import pytest
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import ConvergenceWarning

import wekapet
from tests.support import mixed

DATA = {"first": mixed(nominal=0, missing=0), "second": mixed(nominal=0, missing=0, seed=1)}


class Grumbler(DummyClassifier):
    def fit(self, X, y):
        warnings.warn(f"stopped at {X.sum():.3f}", ConvergenceWarning, stacklevel=1)
        return super().fit(X, y)


@pytest.mark.parametrize("how", [{"jobs": 2}, {"jobs": 1, "timeout": 60}], ids=str)
def test_a_warning_names_each_model_and_data_set_once(how):
    models = {"a": Grumbler(), "quiet": DummyClassifier(), "b": Grumbler()}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        wekapet.compare(DATA, models, cv=3, **how)
    found = [str(one.message) for one in caught if one.category is ConvergenceWarning]
    assert sorted(text.partition(": stopped at ")[0] for text in found) == [
        f"{model} on {name}" for model in "ab" for name in DATA
    ]


def test_the_callers_filters_still_hold_and_are_left_as_they_were():
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("ignore", "stopped at")
        before = list(warnings.filters), warnings.showwarning
        wekapet.compare(DATA, Grumbler(), cv=2, jobs=2)
        assert (warnings.filters, warnings.showwarning) == before
    assert not caught
