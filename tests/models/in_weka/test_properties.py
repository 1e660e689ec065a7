"""Weka's properties as scikit-learn parameters, against Weka's own beans and dialogs."""

import contextlib
import pickle
import warnings

import jpype
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import wekapet
from tests.support import cli, mixed
from wekapet import ModelError, WekaClassifier, WekaFilter
from wekapet.models.asking import parse_model
from wekapet.models.in_studies.definition import describe_model

KINDS = {
    "weka.classifiers.Classifier": "weka.classifiers",
    "weka.filters.Filter": "weka.filters",
    "weka.clusterers.Clusterer": "weka.clusterers",
    "weka.attributeSelection.ASEvaluation": "weka.attributeSelection",
    "weka.attributeSelection.ASSearch": "weka.attributeSelection",
}
NUMBER_TYPES = {"int": jpype.JInt, "long": jpype.JLong}
NUMBER_TYPES |= {"float": jpype.JFloat, "double": jpype.JDouble}


def java(name):
    return jpype.JClass(name)


def command_of(scheme):
    return str(java("weka.core.Utils").toCommandLine(scheme))


@pytest.fixture(scope="module")
def every_scheme(weka):
    """Each class in weka.jar of which Weka can make an instance."""
    discovery, names = java("weka.core.ClassDiscovery"), set()
    discovery.clearCache()
    for kind, package in KINDS.items():
        for name in map(str, discovery.find(f"{package}.")):
            if name.startswith(package) and "$" not in name:
                one = java(name).class_
                is_concrete = not java("java.lang.reflect.Modifier").isAbstract(one.getModifiers())
                is_made = any(made.getParameterCount() == 0 for made in one.getConstructors())
                if java(kind).class_.isAssignableFrom(one) and is_concrete and is_made:
                    names.add(name)
    assert len(names) > 160
    return sorted(names)


def estimator_for(name):
    """Parameters are read in the same way for every kind of scheme."""
    kinds = {"filters": WekaFilter, "clusterers": wekapet.WekaClusterer}
    return kinds.get(name.split(".")[1], WekaClassifier)(name)


def dialog_properties(scheme):
    """Those for which Weka's dialog has an editor."""
    hidden = java("weka.gui.ProgrammaticProperty").class_
    for one in (
        java("java.beans.Introspector").getBeanInfo(scheme.getClass()).getPropertyDescriptors()
    ):
        methods = one.getReadMethod(), one.getWriteMethod()
        if None in methods or one.isHidden() or one.isExpert() or str(one.getName()) == "options":
            continue
        has_editor = java("java.beans.PropertyEditorManager").findEditor(one.getPropertyType())
        if has_editor is not None and not any(method.getAnnotation(hidden) for method in methods):
            yield one


def another_value(one, scheme):
    """A new value for a property, for Python and for Java, if it is of a plain type."""
    kind, now = str(one.getPropertyType().getName()), one.getReadMethod().invoke(scheme)
    if kind == "boolean":
        return not now, jpype.JBoolean(not now)
    if kind in NUMBER_TYPES:
        new = int(now) % 1000 + 2 if kind in ("int", "long") else 0.375
        return new, NUMBER_TYPES[kind](new)
    if kind == "weka.core.SelectedTag":
        tag = next(tag for tag in now.getTags() if tag != now.getSelectedTag())
        return str(tag.getReadable()), java(kind)(tag.getID(), now.getTags())
    return ("2", "2") if kind == "java.lang.String" else None


def test_no_class_of_wekapets_makes_a_short_name_ambiguous(every_scheme):
    """Weka takes "-W NaiveBayes" for any class that it can make and whose name ends so."""
    classifier = java("weka.classifiers.Classifier").class_
    for name in (one for one in every_scheme if one.startswith("weka.classifiers.")):
        short = name.rpartition(".")[2]
        matches = map(str, java("weka.Run").findSchemeMatch(classifier, short, False, True))
        if [one for one in matches if one.startswith("weka.")] == [name]:
            assert f"-W {name}" in WekaClassifier(f"Bagging -W {short}").command_line()


def test_a_selector_has_the_properties_of_every_evaluator_and_search(every_scheme, weka):
    for name in (one for one in every_scheme if one.startswith("weka.attributeSelection.")):
        scheme = java(name)()
        if isinstance(scheme, java("weka.attributeSelection.AttributeTransformer")):
            continue
        if isinstance(scheme, java("weka.attributeSelection.ASSearch")):
            evaluator = "OneRAttributeEval" if name.endswith("Ranker") else "CfsSubsetEval"
            role, selector = "search", wekapet.WekaSelector(evaluator, name)
        else:
            role, selector = "evaluator", wekapet.WekaSelector(name)
        command, parameters = selector.command_line(), selector.get_params()
        assert clone(selector).set_params(**parameters).command_line() == command
        for key in (one for one in ("numToSelect", "folds") if f"{role}__{one}" in parameters):
            whole = weka.classifier(command)
            part = getattr(whole, f"get{role.title()}")()
            getattr(part, f"set{key[0].upper()}{key[1:]}")(3)
            changed = clone(selector).set_params(**{f"{role}__{key}": 3}).command_line()
            assert changed == command_of(whole) != command


def test_cloning_and_setting_every_parameter_keep_each_schemes_command_line(every_scheme):
    for name in every_scheme:
        estimator = estimator_for(name)
        command, parameters = estimator.command_line(), estimator.get_params()
        assert clone(estimator).command_line() == command
        assert estimator.set_params(**parameters).command_line() == command
        # The constructor holds on to every value, so this sends each through Weka's setter.
        assert clone(type(estimator)(**parameters)).command_line() == command


def test_each_property_in_wekas_dialogs_gives_the_command_line_that_weka_gives(every_scheme, weka):
    java("weka.gui.GenericObjectEditor").registerEditors()
    differences, tried = set(), 0
    for name in every_scheme:
        in_dialog = {str(one.getName()): one for one in dialog_properties(java(name)())}
        estimator = estimator_for(name)
        own = {key for key in estimator.get_params() if "__" not in key}
        assert own - set(estimator.get_params(deep=False)) == set(in_dialog), name
        for key, one in in_dialog.items():
            scheme = weka.classifier(estimator.command_line())
            if (values := another_value(one, scheme)) is None:
                continue
            try:
                getattr(scheme, str(one.getWriteMethod().getName()))(values[1])
                expected = command_of(scheme)
            except jpype.JException:
                expected = "refused"
            with warnings.catch_warnings(action="ignore"), contextlib.suppress(ModelError):
                found = "refused"
                found = clone(estimator).set_params(**{key: values[0]}).command_line()
            # Weka leaves out an empty value, and then cannot read its own command line.
            if found.replace(' ""', "") != expected:
                differences.add((name.rpartition(".")[2], key))
            tried += 1
    assert tried > 1000
    assert differences == {
        # This release of Weka cannot run these two.
        ("J48", "reducedErrorPruning"),
        ("PART", "reducedErrorPruning"),
        # Weka's command line cuts these to whole numbers, so wekapet refuses a fraction.
        ("REPTree", "minNum"),
        ("SpreadSubsample", "maxCount"),
        ("RemoveUseless", "maximumVariancePercentageAllowed"),
    }


@pytest.mark.parametrize(
    ("command", "properties", "expected"),
    [
        ("RandomForest -I 5", {"numIterations": np.int64(50)}, "RandomForest -I 50"),
        ("Bagging -W .J48", {"classifier__confidenceFactor": 0.1}, "Bagging -W .J48 -- -C 0.1"),
        ("Bagging", {"classifier__KNN": 3, "classifier": "IBk -I"}, "Bagging -W .IBk -- -K 3 -I"),
        ("Bagging", {"classifier": wekapet.J48(min_leaf=7)}, "Bagging -W .J48 -- -M 7"),
        ("SMO", {"kernel": "RBFKernel", "kernel__gamma": 2}, 'SMO -K ".RBFKernel -G 2"'),
        ("SMO", {"filterType": "standardize training data", "c": 10}, "SMO -N 1 -C 10"),
        (
            "Vote",
            {"classifiers": ["J48", "OneR"], "classifiers__1__minBucketSize": 3},
            'Vote -B .J48 -B ".OneR -B 3"',
        ),
        (
            "FilteredClassifier",
            {"filter": "unsupervised.attribute.Discretize", "filter__bins": 4},
            'FilteredClassifier -F "unsupervised.attribute.Discretize -B 4"',
        ),
        (
            "CostSensitiveClassifier",
            {"costMatrix": "[0 1; 5 0]"},
            'CostSensitiveClassifier -cost-matrix "[0 1; 5 0]"',
        ),
        (
            "IBk",
            {"nearestNeighbourSearchAlgorithm__distanceFunction": "ManhattanDistance"},
            'IBk -A ".LinearNNSearch -A .ManhattanDistance"',
        ),
        (
            "BayesNet",
            {"estimator__alpha": 2, "searchAlgorithm": "local.TAN"},
            "BayesNet -Q .local.TAN -- -S BAYES -E .SimpleEstimator -- -A 2",
        ),
    ],
)
def test_properties_equal_the_options(command, properties, expected):
    due = WekaClassifier(expected).command_line()
    assert WekaClassifier(command).set_params(**properties).command_line() == due
    assert clone(WekaClassifier(command, **properties)).command_line() == due


@given(
    st.lists(
        st.tuples(st.sampled_from(["numIterations", "seed", "maxDepth"]), st.integers(1, 100)),
        max_size=5,
    )
)
def test_the_last_value_of_each_property_counts(weka, steps):
    estimator, forest = (
        WekaClassifier("RandomForest"),
        java("weka.classifiers.trees.RandomForest")(),
    )
    for name, value in steps:
        estimator = clone(estimator.set_params(**{name: value}))
        getattr(forest, f"set{name[0].upper()}{name[1:]}")(value)
    assert estimator.command_line() == command_of(forest)
    assert dict(steps).items() <= estimator.get_params().items()


def test_a_new_inner_scheme_starts_afresh():
    bag = WekaClassifier("Bagging -W .J48").set_params(classifier__minNumObj=9)
    assert bag.set_params(classifier="PART").get_params()["classifier__minNumObj"] == 2


@pytest.mark.parametrize(
    ("command", "options", "expected"),
    [
        ("J48 -C 0.25 -M 4", "-C 0.1", "J48 -C 0.1 -M 4"),
        ("Bagging -I 3 -W .J48 -- -M 4", ["-I", 5], "Bagging -I 5 -W .J48 -- -M 4"),
        ("Bagging -W .J48 -- -M 4", "-W .OneR", "Bagging -W .OneR"),
        ("Vote -B .J48", "-B .OneR", "Vote -B .J48 -B .OneR"),
    ],
)
def test_a_later_option_overrides_unless_weka_takes_both(command, options, expected):
    found = WekaClassifier(command, options).command_line()
    assert found == WekaClassifier(expected).command_line()


def test_a_misspelt_property_is_refused_at_once():
    with pytest.raises(ModelError, match=r"no parameter 'numIteration'\. Did you mean 'numIterat"):
        WekaClassifier("RandomForest").set_params(numIteration=5)


@pytest.mark.parametrize(
    ("properties", "message"),
    [
        ({"numFolds": 2.5}, "numFolds must be a whole number; got 2.5"),
        ({"numFolds": 2**40}, "a number is expected"),
        ({"c": True}, "c must be a number"),
        ({"checksTurnedOff": "false"}, "must be True or False"),
        ({"filterType": 1}, "must be one of 'Normalize training data'"),
        ({"kernel": "RBFKernal"}, "no scheme 'RBFKernal'. Did you mean '.*RBFKernel'"),
        ({"kernel": "weka.classifiers.trees.J48"}, "is no Kernel"),
        ({"kernel": "RBFKernel -Z"}, "Illegal options: -Z"),
        ({"kernel__gamma": 1}, "no parameter 'kernel__gamma'"),
        ({"calibrator": wekapet.PETAuto()}, "runs partly in Python"),
    ],
)
def test_a_wrong_value_is_refused_in_fit(properties, message):
    estimator = WekaClassifier("SMO", **properties)
    with pytest.raises(ModelError, match=message):
        estimator.fit(*mixed())


def test_a_value_that_weka_would_cut_is_refused():
    with pytest.raises(ModelError, match=r"minNum=2.5 .* cuts it to 2.0"):
        WekaClassifier("REPTree", minNum=2.5).command_line()
    with pytest.raises(ModelError, match=r"cuts it to 7.0"):
        WekaClassifier("Bagging", classifier__minNum=7.25).command_line()


def test_a_value_that_has_no_use_with_the_others_gets_a_warning():
    with pytest.warns(wekapet.WekapetWarning, match="not keep confidenceFactor=0.11"):
        WekaClassifier("J48", unpruned=True, confidenceFactor=0.11).command_line()


def test_a_grid_search_over_a_pipeline_scores_as_the_options_do():
    X, y = mixed()
    bins, cv = "unsupervised.attribute.Discretize", wekapet.WekaKFold(3)
    steps = make_pipeline(WekaFilter(bins), WekaClassifier("Bagging -I 2 -W .J48"))
    grid = {"wekafilter__bins": [2, 5], "wekaclassifier__classifier__minNumObj": [2, 20]}
    as_options = {
        "wekafilter__options": ["-B 2", "-B 5"],
        "wekaclassifier__options": ["-- -M 2", "-- -M 20"],
    }
    found, expected = (
        GridSearchCV(steps, one, cv=cv, scoring="neg_log_loss").fit(X, y).cv_results_
        for one in (grid, as_options)
    )
    assert len(set(found["mean_test_score"])) == 4
    assert list(found["mean_test_score"]) == list(expected["mean_test_score"])


def test_properties_are_saved_pickled_and_shown(tmp_path):
    X, y = mixed()
    model = WekaClassifier("Vote", classifiers=["J48", "OneR"], seed=3).fit(X, y)
    wekapet.save(model, tmp_path / "model")
    for again in (wekapet.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert again.command_line() == model.command_line()
        assert np.array_equal(again.predict_proba(X), model.predict_proba(X))
    assert "seed=3" in repr(model) and "Vote" in model._repr_html_()


def test_a_definition_changes_only_with_a_property():
    def definition(**properties):
        steps = make_pipeline(WekaFilter("Normalize").set_params(**properties), wekapet.J48())
        return describe_model(parse_model(steps).classifier())["definition"]

    released = "WekaFilter(classname='Normalize', options='', text_columns=None)"
    assert released in definition() and definition(scale=1.0) == definition()
    assert definition(scale=2.0) != definition()


def test_the_command_lists_parameters_with_wekas_help(weka):
    text = " ".join(cli("models", "SMO -C 3").stdout.split())
    assert f"c = 3.0 {java('weka.classifiers.functions.SMO')().cTipText()}" in text
    assert "kernel__exponent = 1.0" in text and "One of: 'Normalize training data'" in text
    assert "min_leaf" in cli("models", "c4.4").stdout
    baseline = cli("models", "HGB-tuned").stdout
    assert "learning_rate" in baseline and "grid" in baseline and "Pipeline" not in baseline
    assert "Did you mean" in cli("models", "RandomForrest").stderr


def test_a_fraction_for_a_property_without_an_option_is_not_said_to_be_cut():
    with pytest.warns(match="does not keep weightTrimBeta=0.625"):
        WekaClassifier(
            "weka.classifiers.trees.lmt.LogisticBase", weightTrimBeta=0.625
        ).command_line()
