"""WekaSelector and wekapet select, against Weka's own evaluators and searches."""

import pickle

import jpype
import numpy as np
import pytest
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline

import wekapet
from tests.support import cli, mixed, saved_with_class_at
from wekapet import WekaSelector

PACKAGE = "weka.attributeSelection."


def wekas_selection(weka, path, target, evaluator, search):
    """The names that Weka chooses, and those that it ranks, in order and with their scores."""
    data = weka.read_arff(path.read_text(), target)
    selection = jpype.JClass(PACKAGE + "AttributeSelection")()
    selection.setEvaluator(weka.classifier(PACKAGE + evaluator))
    selection.setSearch(weka.classifier(PACKAGE + search))
    selection.SelectAttributes(data)
    names = [str(data.attribute(at).name()) for at in range(data.numAttributes())]
    ranked = selection.rankedAttributes() if search.startswith("Ranker") or "-R" in search else ()
    chosen = {names[at] for at in selection.selectedAttributes()} - {target}
    return chosen, {names[int(at)]: score for at, score in ranked}


@pytest.mark.parametrize(
    ("target", "evaluator", "search"),
    [
        ("answer", "InfoGainAttributeEval", "Ranker -N 2"),
        ("answer", "GainRatioAttributeEval -M", "Ranker -T 0.05"),
        ("answer", "ReliefFAttributeEval -M 30 -D 4", "Ranker -N 3"),
        ("answer", "OneRAttributeEval", "Ranker"),
        ("answer", "CfsSubsetEval", "BestFirst"),
        ("answer", "CfsSubsetEval", "GreedyStepwise -R -N 2"),
        ("answer", "WrapperSubsetEval -B weka.classifiers.trees.J48", "GreedyStepwise"),
        ("n1", "CorrelationAttributeEval", "Ranker -N 2"),
        ("n0", "CfsSubsetEval", "BestFirst -D 0"),
    ],
)
def test_scores_and_choices_equal_wekas_wherever_the_class_is(
    weka, tmp_path, target, evaluator, search
):
    path = saved_with_class_at(tmp_path / "data.arff", 1, missing=0.1 * (target == "answer"))
    chosen, scores = wekas_selection(weka, path, target, evaluator, search)
    X, y = wekapet.read_data(path, target=target)
    selector = WekaSelector(evaluator, search).fit(X, y)
    assert chosen and list(selector.transform(X)) == [name for name in X if name in chosen]
    np.testing.assert_array_equal(selector.scores_, [scores.get(name, np.nan) for name in X])
    ranks = {name: rank for rank, name in enumerate(scores, start=1)}
    np.testing.assert_array_equal(selector.ranking_, [ranks.get(name, np.nan) for name in X])


def test_the_command_prints_wekas_ranking(weka, uci):
    path, how = uci / "credit-g.arff", ("InfoGainAttributeEval", "Ranker -N 4")
    chosen, scores = wekas_selection(weka, path, "class", *how)
    printed = cli("select", path, "--evaluator", how[0], "--search", how[1]).stdout
    assert [line.split() for line in printed.splitlines() if line.endswith((" yes", " no"))] == [
        [name, str(rank), f"{score:.6f}", "yes" if name in chosen else "no"]
        for rank, (name, score) in enumerate(scores.items(), start=1)
    ]


def test_a_pipeline_chooses_in_each_fold_as_wekas_wrapper_does():
    X, y = mixed(rows=60, numeric=4, nominal=5)
    folds, selector = wekapet.WekaKFold(4), WekaSelector("InfoGainAttributeEval", "Ranker -N 4")
    wrapper = wekapet.WekaClassifier(
        f'AttributeSelectedClassifier -E {PACKAGE}InfoGainAttributeEval -S "{PACKAGE}Ranker -N 4" '
        "-W weka.classifiers.bayes.NaiveBayes"
    )
    found, expected = (
        cross_val_predict(model, X, y, cv=folds, method="predict_proba")
        for model in (make_pipeline(selector, wekapet.NaiveBayes()), wrapper)
    )
    np.testing.assert_allclose(found, expected, 0, 1e-12)
    choices = {
        tuple(selector.fit(X.iloc[train], y.iloc[train]).get_support())
        for train, _ in folds.split(X, y)
    }
    assert len(choices) > 1


def test_a_fitted_one_is_saved_and_matches_columns_by_name(tmp_path):
    X, y = mixed()
    selector = WekaSelector("InfoGainAttributeEval", search__numToSelect=2).fit(X, y)
    wekapet.save(make_pipeline(selector, wekapet.J48()).fit(X, y), tmp_path / "m.wekapet")
    for again in (wekapet.load(tmp_path / "m.wekapet")[0], pickle.loads(pickle.dumps(selector))):
        assert again.transform(X[X.columns[::-1]]).equals(selector.transform(X))
        assert again.scores_.tolist() == selector.scores_.tolist()
    with pytest.raises(wekapet.DataError, match="chose columns that are missing"):
        selector.transform(X.drop(columns=selector.get_feature_names_out()[0]))


def test_rows_without_a_class_are_left_out_where_weka_fails_on_them(tmp_path):
    path = saved_with_class_at(tmp_path / "data.arff", 5, unlabelled=[3, 8])
    X, y = wekapet.read_data(path)
    with pytest.warns(wekapet.WekapetWarning, match="2 rows without a class"):
        selector = WekaSelector("InfoGainAttributeEval").fit(X, y)
    labelled = WekaSelector("InfoGainAttributeEval").fit(X[y.notna()], y[y.notna()])
    assert selector.scores_.tolist() == labelled.scores_.tolist()


@pytest.mark.parametrize(
    ("evaluator", "search", "message"),
    [
        ("InfoGainAttributeEval", "BestFirst", "one column at a time.*Ranker"),
        ("CfsSubsetEval", "Ranker", "sets of columns.*BestFirst"),
        ("PrincipalComponents", None, "makes new columns"),
        ("J48", None, "not an attribute evaluator"),
    ],
)
def test_what_cannot_choose_columns_is_refused(evaluator, search, message):
    with pytest.raises(wekapet.ModelError, match=message):
        WekaSelector(evaluator, search).fit(*mixed())
