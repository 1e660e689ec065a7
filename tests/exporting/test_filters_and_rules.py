"""A model's filters and its rule for deciding run in real databases."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import wekapet
from tests.exporting.running import by_python, by_sql, largest_difference
from tests.support import mixed, problems
from wekapet import Decided

FILTERS = [
    "supervised.attribute.Discretize",
    "unsupervised.attribute.Discretize -B 3 -D",
    "unsupervised.attribute.NominalToBinary",
    "unsupervised.attribute.ReplaceMissingValues",
    "unsupervised.attribute.Normalize",
]


def filtered(name, learner):
    return f'FilteredClassifier -F "weka.filters.{name}" -W weka.classifiers.{learner}'


@pytest.mark.parametrize(
    ("command", "classes"),
    [
        (filtered(FILTERS[0], "functions.Logistic"), 2),
        (filtered(FILTERS[2], "trees.J48"), 3),
        (filtered(FILTERS[4], "functions.Logistic"), 3),
        ("NaiveBayes -D", 2),
    ],
)
def test_each_database_gives_the_models_decisions(command, classes, postgres):
    X, y = mixed(rows=200, classes=classes)
    names = y.cat.categories
    costs = pd.DataFrame((1 - np.eye(classes)) * np.arange(1, classes + 1) ** 2, names, names)
    model, new = Decided(command, costs).fit(X, y), mixed(rows=40, seed=1, missing=0.25)[0]
    for answers in (by_sql(model, new, "duckdb"), by_sql(model, new, "postgres", postgres)):
        assert [row[0] for row in answers] == model.predict(new).tolist()
        found = np.array([row[1:] for row in answers])
        assert found == pytest.approx(model.predict_distribution(new).to_numpy(), abs=1e-12)


def test_a_query_has_the_coefficients_that_its_reviewer_was_given():
    command = filtered(FILTERS[0], "functions.Logistic")
    model = Decided(command, threshold=0.2, positive="yes").fit(*mixed(classes=2))
    query, table = wekapet.export(model, "sql", dialect="postgres"), wekapet.coefficients(model)
    assert '"p_yes" >= 0.2' in query
    assert all(repr(one)[:9] in query for one in table["coefficient"].tolist())


@settings(phases=[Phase.generate], max_examples=max(12, settings().max_examples // 3))
@given(
    problem=problems(max_rows=60),
    name=st.sampled_from(FILTERS),
    learner=st.sampled_from(["trees.J48", "functions.Logistic"]),
)
def test_filters_agree_with_weights_and_absent_classes(problem, name, learner):
    X, y, weights = problem
    model = wekapet.make_model(filtered(name, learner)).fit(X, y, weights + 0.5)
    assert largest_difference(model, X, by_python(model, X)) <= 1e-9
    assert wekapet.explain(model, X.iloc[[0]]).text and wekapet.show(model)
