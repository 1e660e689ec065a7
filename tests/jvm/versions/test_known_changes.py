"""Models of older Wekas, opened without their jars, are right, asked about or refused."""

import os
import re
import shlex
import shutil
import subprocess
import zipfile

import pytest

import wekapet
from tests.jvm.versions import survey
from tests.jvm.versions.own_process import predictions, raw_table, run_jobs
from tests.support import INPUTS, cli, program

KILN = INPUTS / "kiln.arff"
FILTERED = 'weka.classifiers.meta.FilteredClassifier -F "weka.filters.{}" -W {}'
NEAREST = "weka.classifiers.lazy.IBk"
RANKED = (
    "weka.classifiers.meta.AttributeSelectedClassifier -S weka.attributeSelection.Ranker "
    "-E weka.attributeSelection.InfoGainAttributeEval"
)
KERNELS = "weka.classifiers.bayes.NaiveBayes -K"
# The version that saves a model, its table and command line, and what is due without the jar.
CASES = [
    ("3.8.1", "mixed", "weka.classifiers.trees.J48", "right"),
    ("3.8.1", "mixed", "weka.classifiers.bayes.NaiveBayes", "right"),
    ("3.8.1", "mixed", RANKED, "right"),
    ("3.8.1", "mixed", KERNELS, "asked"),
    ("3.8.1", "text", "weka.classifiers.bayes.NaiveBayesMultinomialText -normalize", "asked"),
    *(
        ("3.8.1", "mixed", FILTERED.format(name, NEAREST), "refused")
        for name in (
            "unsupervised.attribute.RandomProjection",
            "supervised.attribute.ClassConditionalProbabilities",
        )
    ),
    ("3.8.1", "regression", "weka.classifiers.trees.M5P", "right"),
    ("3.9.3", "mixed", "weka.classifiers.trees.J48 -R", "right"),
    ("3.9.3", "nominal", RANKED, "right"),
    ("3.9.3", "mixed", KERNELS, "asked"),
    ("3.6.14", "mixed", "weka.classifiers.trees.J48", "right"),
    ("3.6.14", "mixed", KERNELS, "refused"),
]


@pytest.mark.parametrize(
    "version", ["3.6.14", "3.9.3", pytest.param("3.8.1", marks=pytest.mark.needs_jar("3.8.1"))]
)
def test_no_saved_model_is_silently_wrong(jars, version, tmp_path):
    tables = survey.tables(tmp_path / "tables")
    cases = [(tables[name], *rest) for saved_by, name, *rest in CASES if saved_by == version]
    stems = run_jobs(jars[version], tmp_path, [("save", table, line) for table, line, _ in cases])
    for (table, command, due), stem in zip(cases, stems, strict=True):
        outcome, said = survey.outcome(stem, table)
        assert outcome == due, (command, said)
        assert due == "right" or "weka=" in said
        assert survey.outcome(stem, table, jars[version]) == ("right", "")


def test_a_projection_of_the_positions_of_texts_is_refused_on_its_own_jar_too(jars, tmp_path):
    table = survey.tables(tmp_path / "tables")["text"]
    command = FILTERED.format("unsupervised.attribute.RandomProjection", NEAREST)
    (stem,) = run_jobs(jars["3.6.14"], tmp_path, [("save", table, command)])
    outcome, said = survey.outcome(stem, table, jars["3.6.14"])
    assert outcome == "refused" and "position" in said


def test_a_ranked_model_of_3_8_1_gets_its_own_count_without_the_jar():
    done = cli("evaluate", INPUTS / "kiln-ranked-381.model", KILN, "--bootstrap", 0)
    assert "Correctly classified 55 " in " ".join(done.stdout.split())


@pytest.mark.parametrize("command", ["predict", "evaluate", "show"])
def test_a_kernel_estimator_stops_until_its_weka_is_named(command):
    words = [command, INPUTS / "kiln-kernel-381.model", *([] if command == "show" else [KILN])]
    stopped, meant = cli(*words), cli(*words, "--weka", "bundled")
    assert stopped.exit_code != 0 and not stopped.stdout
    assert "changed in Weka 3.8.5" in stopped.stderr and "--weka 'bundled'" in stopped.stderr
    assert meant.exit_code == 0 and "3.8.5" not in meant.stderr


def test_each_weka_that_is_named_gives_its_own_answer(jars):
    X, _ = wekapet.read_data(KILN)
    for weka, expected in (("bundled", 0.729), (jars["3.9.3"], 0.723)):
        model = wekapet.load(INPUTS / "kiln-kernel-381.model", weka=weka)
        assert model.predict_proba(X)[0].max() == pytest.approx(expected, abs=5e-4)


def test_a_model_file_of_another_bundled_weka_stops_until_this_one_is_meant(tmp_path):
    wekapet.save(wekapet.make_model(KERNELS).fit(*wekapet.read_data(KILN)), tmp_path / "made")
    with zipfile.ZipFile(tmp_path / "made") as made, zipfile.ZipFile(tmp_path / "m", "w") as edited:
        for name in made.namelist():
            edited.writestr(name, re.sub(rb'"weka": "[\d.]+"', b'"weka": "3.9.4"', made.read(name)))
    with pytest.raises(wekapet.ModelFileError, match=r"made with Weka 3.9.4.*weka='bundled'"):
        wekapet.load(tmp_path / "m")
    assert wekapet.load(tmp_path / "m", weka="bundled").command_line() == KERNELS


def test_a_kernel_estimator_in_wekapets_own_file_opens(tmp_path):
    cli("fit", KILN, "-m", KERNELS, "--out", tmp_path / "own.wekapet")
    assert wekapet.load(tmp_path / "own.wekapet").command_line() == KERNELS


@pytest.mark.parametrize(
    "version", ["3.9.3", pytest.param("3.8.1", marks=pytest.mark.needs_jar("3.8.1"))]
)
def test_an_older_set_up_gets_the_defaults_of_later_options(jars, version, tmp_path):
    scheme = FILTERED.format("supervised.attribute.Discretize", "weka.classifiers.trees.J48")
    saving = shlex.split(
        "weka.experiment.Experiment -s old.exp -L 1 -U 1 -T kiln.arff "
        "-D weka.experiment.CSVResultListener -P weka.experiment.CrossValidationResultProducer -- "
        f"-X 3 -W weka.experiment.ClassifierSplitEvaluator -- -W {scheme.replace(' ', ' -- ', 1)}"
    )
    shutil.copy(KILN, tmp_path)
    java = [program("java"), "--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", jars[version]]
    home = {**os.environ, "WEKA_HOME": str(tmp_path)}
    subprocess.run([*java, *saving], cwd=tmp_path, env=home, check=True, capture_output=True)
    assert cli("run", tmp_path / "old.exp", "--out", tmp_path / "study").exit_code == 0
    ran = wekapet.Results(tmp_path / "study")
    (entry,) = ran.manifest["models"].values()
    assert "-precision 6" in entry["weka_command"]
    assert list(ran.scores["cll"]) == list(wekapet.compare(KILN, [scheme], cv=3).scores["cll"])


def test_what_todays_weka_saved_is_not_mended(tmp_path):
    classes, numbers = raw_table(tmp_path / "c.arff"), raw_table(tmp_path / "n.arff", True, 0)
    for model, table in (
        (wekapet.make_model(RANKED), classes),
        (wekapet.WekaRegressor("M5P"), numbers),
    ):
        model.fit(*wekapet.read_data(table.path, target=table.y.name))
        model.export_weka(tmp_path / "today.model", overwrite=True)
        again = wekapet.load(tmp_path / "today.model")
        assert (predictions(again, table) == predictions(model, table)).all()
