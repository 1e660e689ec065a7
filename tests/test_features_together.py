"""Decisions, searches and baselines, where they meet packs, packages and pages."""

import shutil

import pytest
import sklearn

import wekapet
from tests.support import INPUTS, cli, mixed
from wekapet.models.in_studies.definition import describe_model
from wekapet.models.packages import schemes_in


def test_a_pack_holds_the_cost_files_of_its_models(tmp_path):
    (work := tmp_path / "work").mkdir()
    for name, cost in ("decide.csv", 5), ("tune.csv", 3):
        (work / name).write_text(f"actual,sound,cracked\nsound,0,1\ncracked,{cost},0\n")
    (work / "s.toml").write_text(f"""
        data = [{str(INPUTS / "kiln.arff")!r}]
        design = {{ folds = 2, repeats = 1 }}
        report.formats = []
        models.costly = {{ model = "J48", costs = "decide.csv" }}
        [models.tuned]
        model = "NB"
        threshold = 0.5
        tune.threshold.uniform = [0.1, 0.9]
        tune_budget = 2
        tune_metric = "cost"
        tune_costs = "tune.csv"
    """)
    assert cli("run", work / "s.toml").exit_code == 0
    listed = " ".join(cli("study", "list", work / "s").stdout.split())
    assert "0.1 to 0.9 (uniform); chosen by average_cost on 3 inner folds." in listed
    assert listed.count("Weka 3.9.7") == 3
    assert "Not packed" not in cli("study", "pack", work / "s", "--out", tmp_path / "s.zip").stderr
    shutil.rmtree(work)
    assert "2 equal" in cli("study", "verify", tmp_path / "s.zip", "--run-code").stdout


@pytest.mark.parametrize("model", ["J48", wekapet.J48()])
def test_the_scheme_inside_a_decision_is_found_so_that_its_package_is_recorded(model):
    schemes = schemes_in(wekapet.Decided(model, threshold=0.2))
    assert [scheme.class_name.rpartition(".")[2] for scheme in schemes] == ["J48"]


def test_an_evaluation_names_a_baseline_in_words():
    done = cli("evaluate", INPUTS / "kiln.arff", "-m", "LR", "--folds", 2)
    assert done.stdout.splitlines()[0].endswith("on one-hot and standardised columns")


def test_a_positive_class_without_a_rule_is_sent_to_the_views(tmp_path):
    options = ["-m", "J48", "--positive", "cracked", "--out", tmp_path / "m"]
    assert "'wekapet show'" in cli("fit", INPUTS / "kiln.arff", *options).stderr


def test_the_library_of_a_baseline_inside_a_decision_is_recorded():
    described = describe_model(wekapet.Decided("LR", threshold=0.2))
    assert described["libraries"]["scikit-learn"] == sklearn.__version__


def test_an_evaluations_heading_has_the_properties_that_were_set():
    model = wekapet.WekaClassifier("J48").set_params(minNumObj=7)
    found = wekapet.evaluate(model, *mixed(rows=40), cv=2, bootstrap=0)
    assert "-M 7" in str(found).splitlines()[0]
