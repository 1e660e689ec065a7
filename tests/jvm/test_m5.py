"""M5P and M5Rules are right wherever the target stands, and a saved model with the fault is not."""

import pickle

import numpy as np
import pytest

import wekapet
from tests.jvm.versions.own_process import answers, run_jobs, write_table
from tests.support import INPUTS, SAMPLES, cli, mixed, succeeds
from wekapet.jvm import settings

FIRST = INPUTS / "target-first.csv"
OLD = SAMPLES / "m5-fault"  # Made by the last release that had the fault.
M5P = "weka.classifiers.trees.M5P"
PRODUCT = 'FilteredClassifier -F "weka.filters.unsupervised.attribute.AddExpression -E a1*a2"'


def plane(path, class_index):
    X = mixed(60, numeric=2, nominal=1, missing=0.05)[0]
    y = (3 * X["n0"] - 2 * X["n1"] + 4 * (X["c0"] == "w")).fillna(0).rename("y")
    return write_table(path, X, y, class_index=class_index)


def fitted(command, table, **how):
    X, y = wekapet.read_data(table.path, target=table.y.name)
    learnt = len(y) * 2 // 3  # As run_jobs does.
    return wekapet.WekaRegressor(command, **how).fit(X[:learnt], y[:learnt])


@pytest.mark.parametrize("name", ["M5P", "M5Rules"])
def test_the_target_may_be_first(name):
    data = wekapet.read_data(FIRST, target="price")
    assert wekapet.evaluate(name, data).rmse == pytest.approx(0.103, abs=5e-4)


def test_a_filter_may_put_a_column_after_the_target():
    assert wekapet.evaluate(f"{PRODUCT} -W {M5P}", INPUTS / "product.csv").rmse < 0.15


def test_any_place_of_the_target_gives_what_unmended_weka_gives_with_it_last(jars, tmp_path):
    commands = [
        M5P,
        "weka.classifiers.rules.M5Rules -N",
        "weka.classifiers.meta.Bagging -I 3 -W weka.classifiers.meta.AdditiveRegression -- "
        f"-W {M5P}",
    ]
    last = plane(tmp_path / "last.arff", 3)
    bundled = next(jar for jar in settings.class_path() if jar.endswith("weka.jar"))
    for jar, how in ((bundled, {}), (jars["3.9.3"], {"weka": jars["3.9.3"]})):
        jobs = [("save", last, command) for command in commands]
        stems = run_jobs(jar, tmp_path / str(len(how)), jobs)
        for command, stem in zip(commands, stems, strict=True):
            for place in (0, 1, 3):
                model = fitted(command, plane(tmp_path / "moved.arff", place), **how)
                assert model.predict(last.X).tolist() == answers(stem)[2].ravel().tolist()


def test_the_other_split_selection_does_not_depend_on_the_place_either(tmp_path):
    tables = [plane(tmp_path / f"{place}.arff", place) for place in (0, 3)]
    first, last = (fitted("M5P", table, kuenzelEtAlSplitSelection=True) for table in tables)
    assert first.predict(tables[0].X).tolist() == last.predict(tables[0].X).tolist()


def test_m5_as_the_default_of_a_classifier(tmp_path):
    X, y = mixed(nominal=0)
    probabilities = []
    for place in (0, 2):
        table = write_table(tmp_path / "classes.arff", X, y, class_index=place)
        model = wekapet.WekaClassifier("ClassificationViaRegression")
        probabilities.append(
            model.fit(*wekapet.read_data(table.path, target=y.name)).predict_proba(X)
        )
    np.testing.assert_array_equal(*probabilities)


def test_a_mended_model_opens_though_the_column_after_the_target_has_no_coefficient(tmp_path):
    random = np.random.default_rng(0)
    X = mixed(200, nominal=0, missing=0)[0].assign(n0=random.normal(size=200))
    y = (X["n1"] + random.normal(size=200)).rename("y")
    model = fitted("M5P", write_table(tmp_path / "noise.arff", X, y, class_index=0))
    assert "n0" not in model.model_text()
    model.export_weka(tmp_path / "m.model")
    assert wekapet.load(tmp_path / "m.model").predict(X).tolist() == model.predict(X).tolist()


@pytest.mark.parametrize("name", ["m5p.model", "m5p.wekapet"])
def test_a_file_with_the_fault_is_refused(name):
    done = cli("predict", OLD / name, FIRST)
    assert done.exit_code != 0 and name in done.stderr and "Fit it again" in done.stderr


def test_a_pickle_with_the_fault_is_refused():
    model = pickle.loads((OLD / "m5p.pickle").read_bytes())
    with pytest.raises(wekapet.WekapetError, match="wrong columns"):
        model.predict(wekapet.read_data(FIRST, target="price")[0])


@pytest.mark.parametrize("loader", ["SerializedClassifier -model", "Vote -P"])
def test_a_scheme_may_not_load_a_file_with_the_fault(loader):
    with pytest.raises(wekapet.WekapetError, match="wrong columns"):
        wekapet.WekaRegressor(f'{loader} "{OLD}/m5p.model"').fit(
            *wekapet.read_data(FIRST, target="price")
        )


def test_an_old_file_without_the_fault_opens():
    X, y = wekapet.read_data(FIRST, target="price")
    today = wekapet.WekaRegressor("M5P -R -M 30").fit(X, y).predict(X)
    assert wekapet.load(OLD / "constant-leaves.wekapet").predict(X).tolist() == today.tolist()


def test_on_a_jar_only_the_files_with_the_fault_are_refused(jars, tmp_path):
    first, last = plane(tmp_path / "first.arff", 0), plane(tmp_path / "last.arff", 3)
    bagged = "weka.classifiers.meta.Bagging -I 2 -W weka.classifiers.rules.M5Rules"
    jobs = [("save", first, bagged), ("save", last, bagged)]
    wrong, right = run_jobs(jars["3.9.3"], tmp_path / "newer", jobs)
    (older,) = run_jobs(jars["3.6.14"], tmp_path / "older", jobs[:1])
    with pytest.raises(wekapet.ModelFileError, match="wrong columns"):
        wekapet.load(wrong.with_suffix(".model"), weka=jars["3.9.3"])
    for stem, version in ((right, "3.9.3"), (older, "3.6.14")):
        model = wekapet.load(stem.with_suffix(".model"), weka=jars[version])
        assert model.predict(last.X).tolist() == answers(stem)[2].ravel().tolist()


def test_a_jvm_that_ran_m5_before_wekapet_joined_it_refuses_only_what_would_be_wrong():
    succeeds(f"""
        import pytest, wekapet
        from weka.core import classes, jvm
        jvm.start()
        classes.get_jclass("weka.classifiers.trees.m5.RuleNode")
        X, y = wekapet.read_data({str(FIRST)!r}, target="price")
        with pytest.raises(wekapet.WekapetError, match="Put the target last"):
            wekapet.WekaRegressor("M5P").fit(X, y)
        X, y = X.to_numpy(), y.to_numpy()
        assert wekapet.WekaRegressor("M5P").fit(X, y).score(X, y) > 0.99
    """)
