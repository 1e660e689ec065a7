"""Studies and checks whose models run on other versions of Weka."""

import hashlib
import shutil

import pytest
from sklearn.naive_bayes import GaussianNB

import wekapet
from tests.support import INPUTS, cli, mixed

KILN = INPUTS / "kiln.arff"


def test_one_study_file_holds_three_versions_and_resumes_only_on_the_same_jars(jars, tmp_path):
    shutil.copyfile(jars["3.9.3"], tmp_path / "old.jar")
    text = f"""
        data = [{str(KILN)!r}]
        design = {{ folds = 3, repeats = 1 }}
        report = {{ formats = [] }}
        [models]
        today = "J48 -U -A"
        old = {{ model = "J48 -U -A", weka = "old.jar", sweep = {{ "-M" = [2] }} }}
        debian = {{ model = "J48 -R", weka = {str(jars["3.6.14"])!r}, tune = {{ "-M" = [1, 5] }} }}
    """
    file = tmp_path / "study.toml"
    file.write_text(text)
    done = cli("run", file, "--jobs", 1)
    assert done.exit_code == 0, done.output
    models = wekapet.Results(tmp_path / "study").manifest["models"]
    checksum = hashlib.sha256(jars["3.9.3"].read_bytes()).hexdigest()
    assert models["old M=2"]["weka_jars"] == [{"version": "3.9.3", "sha256": checksum}]
    assert models["debian"]["weka_jars"][0]["version"] == "3.6.14"
    assert [one["sums_to_one"] for one in models.values()] == [True, True, True]
    assert "weka_jars" not in models["today"] and str(tmp_path) not in str(models)

    (tmp_path / "old.jar").rename(tmp_path / "moved.jar")
    file.write_text(text.replace("old.jar", "moved.jar"))
    assert cli("run", file).exit_code == 0
    shutil.copyfile(jars["3.6.14"], tmp_path / "moved.jar")
    refusal = cli("run", file).stderr
    assert "on Weka 3.9.3" in refusal and "on Weka 3.6.14" in refusal and "must not mix" in refusal


def test_compare_moves_wekas_models_to_the_jar_also_under_a_time_limit(jars):
    data, jar = mixed(), jars["3.6.14"]
    with pytest.warns(wekapet.WekapetWarning, match="collapses every tree"):
        models = ["C4.4", "J48 -R", GaussianNB()]
        moved = wekapet.compare(data, models, cv=3, weka=jar, timeout=120, jobs=1)
    named = {one: wekapet.WekaClassifier(one, weka=jar) for one in ("J48 -U -A", "J48 -R")}
    direct = wekapet.compare(data, {**named, "other": GaussianNB()}, cv=3)
    assert moved.failures.empty and moved.scores["cll"].equals(direct.scores["cll"])


@pytest.mark.parametrize("model", ["C4.4-M", wekapet.Calibrated(wekapet.J48())])
def test_a_model_that_would_stay_on_the_bundled_weka_is_refused(jars, model):
    with pytest.raises(wekapet.ModelError, match="runs partly in Python"):
        wekapet.compare(mixed(), [model], weka=jars["3.9.3"])


def test_a_check_is_against_the_named_version_and_names_no_cause_from_todays(jars):
    today = wekapet.NaiveBayes(kernel_density=True)
    old = wekapet.WekaClassifier("NaiveBayes -K", weka=jars["3.9.3"])
    against = {"against": "NaiveBayes -K", "weka": jars["3.9.3"], "cv": 3}
    assert wekapet.check(KILN, estimator=old, **against)
    verdict = wekapet.check(KILN, estimator=today, **against)
    assert not verdict and "Weka 3.9.3" in str(verdict) and "Confirmed" not in str(verdict)
