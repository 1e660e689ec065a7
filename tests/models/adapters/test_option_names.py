"""A message names an option as its reader would write it."""

import pytest
from sklearn.naive_bayes import CategoricalNB

import wekapet
from tests.support import cli, mixed, saved


def test_categorical_nb_on_numbers_is_told_the_parameter_or_the_flag(tmp_path):
    with pytest.warns(wekapet.WekapetWarning, match="Use preprocess='paper'"):
        wekapet.compare(mixed(), CategoricalNB(), cv=2, jobs=1)
    model = "sklearn.naive_bayes:CategoricalNB"
    done = cli("compare", saved(tmp_path), "-m", model, "--folds", 2, "--repeats", 1)
    assert "--preprocess 'paper'" in " ".join(done.output.split())
