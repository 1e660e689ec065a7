"""Set-ups and results that Weka's own classes write, and exports that they read."""

import math
import shutil

import jpype
import pandas as pd
import pytest

import wekapet
from tests.study.problems import numeric_problem
from tests.support import INPUTS, SAMPLES, cli, mixed, saved_with_class_at
from wekapet.report import writing

SCHEMES = {
    "classes": [
        "weka.classifiers.rules.ZeroR",
        "weka.classifiers.trees.J48 -C 0.1",
        "weka.classifiers.trees.J48 -A",
        "weka.classifiers.lazy.IBk -K 3",
    ],
    "numbers": [
        "weka.classifiers.rules.ZeroR",
        "weka.classifiers.trees.M5P",
        "weka.classifiers.trees.REPTree",
    ],
}
# The columns that docs/experimenter.md promises, times aside.
EXPORTED = {
    "classes": "^(?!Date_time|Elapsed|UserCPU|Serialized|Summary)",
    "numbers": "^(?!Date_time|Elapsed|UserCPU|Serialized|Summary|SF_|Coverage|Size_of)",
}
COMPARED = {
    "classes": {"accuracy": "Percent_correct", "rmse": "Root_mean_squared_error"},
    "numbers": {"mae": "Mean_absolute_error", "rrse": "Root_relative_squared_error"},
}


@pytest.fixture(autouse=True)
def no_report(monkeypatch, request):
    """Drawing it takes most of the time."""
    if "report" not in request.node.name:
        monkeypatch.setattr(writing, "report_files", lambda *arguments: {})


def java(name):
    return jpype.JClass(name if name.startswith("java") else f"weka.experiment.{name}")


def data_files(folder, task, class_first=False):
    folder.mkdir(exist_ok=True)
    paths = [folder / "one.arff", folder / "two.arff"]
    for seed, path in enumerate(paths):
        if task == "numbers":
            X, y = numeric_problem(rows=61, seed=seed)
            wekapet.write_data(path, X, y.mask(y.index == 7 * seed - 1))
        else:
            saved_with_class_at(path, 0 if class_first else 5, [4, 9] * seed, rows=71, seed=seed)
    # A relation that is not the file's name, and a declared class without rows.
    text = paths[1].read_text().replace("@relation two", "@relation 'it\\'s 5%'", 1)
    paths[1].write_text(text.replace("{yes,no,maybe}", "{maybe,absent,yes,no}"))
    return paths


def set_up(weka, files, task, design, schemes=None, listener="InstancesResultListener"):
    """As the Experimenter's Setup tab makes it."""
    evaluator = java(
        "ClassifierSplitEvaluator" if task == "classes" else "RegressionSplitEvaluator"
    )()
    if design == "folds":
        producer = java("CrossValidationResultProducer")()
        producer.setNumFolds(4)
    else:
        producer = java("RandomSplitResultProducer")()
        producer.setTrainPercent(62.5)
        producer.setRandomizeData(design == "split")
    producer.setSplitEvaluator(evaluator)
    experiment = java("Experiment")()
    experiment.setResultProducer(producer)
    experiment.setResultListener(java(listener)())
    experiment.setRunLower(1 if design == "in order" else 2)
    experiment.setRunUpper({"folds": 3, "split": 7, "in order": 1}[design])
    classifiers = [weka.classifier(command) for command in schemes or SCHEMES[task]]
    path = [
        java("PropertyNode")(value, java("java.beans.PropertyDescriptor")(name, kind), kind)
        for value, name, kind in (
            (evaluator, "splitEvaluator", producer.getClass()),
            (evaluator.getClassifier(), "classifier", evaluator.getClass()),
        )
    ]
    experiment.setPropertyPath(path)
    experiment.setPropertyArray(jpype.JClass("weka.classifiers.Classifier")[:](classifiers))
    experiment.setUsePropertyIterator(True)
    for file in files:
        experiment.getDatasets().addElement(java("java.io.File")(str(file)))
    return experiment


def run_in_weka(experiment, path):
    """Its results at full precision, which the ARFF file that it writes to ``path`` has not."""
    listener = experiment.getResultListener()
    listener.setOutputFile(java("java.io.File")(str(path)))
    experiment.initialize()
    experiment.runExperiment(False)
    experiment.postProcess()
    if path.suffix == ".csv":
        return None
    field = listener.getClass().getDeclaredField("m_Instances")
    field.setAccessible(True)
    table = instances(path)
    table.delete()
    for row in field.get(listener):
        table.add(row)
    return table


def instances(path):
    return jpype.JClass("weka.core.converters.ConverterUtils$DataSource").read(str(path))


def frame(table):
    columns = {}
    for at in range(table.numAttributes()):
        attribute, values = table.attribute(at), list(table.attributeToDoubleArray(at))
        if str(attribute.name()).startswith("Key_"):
            values = [str(attribute.value(int(value))) for value in values]
        columns[str(attribute.name())] = values
    found = pd.DataFrame(columns)
    return found.set_index([name for name in found if name.startswith("Key_")]).sort_index()


def marks_in_weka(table, column):
    """By the Analyse tab's default keys: 1 where a scheme's mean is significantly the higher."""

    def columns(*names):
        positions = (str(table.attribute(name).index() + 1) for name in names)
        return jpype.JClass("weka.core.Range")(",".join(positions))

    tester, fold = java("PairedCorrectedTTester")(), table.attribute("Key_Fold")
    tester.setInstances(table)
    tester.setRunColumn(table.attribute("Key_Run").index())
    tester.setFoldColumn(-1 if fold is None else fold.index())
    tester.setDatasetKeyColumns(columns("Key_Dataset"))
    tester.setResultsetKeyColumns(
        columns("Key_Scheme", "Key_Scheme_options", "Key_Scheme_version_ID")
    )
    firsts = {}
    for row in table:
        firsts.setdefault(row.value(0), row)
    return [
        -tester.calculateStatistics(
            row, 0, other, table.attribute(column).index()
        ).differencesSignificance
        for row in firsts.values()
        for other in range(1, tester.getNumResultsets())
    ]


def marks(results, metric):
    tests = results.tests(metric)
    return [
        0 if outcome == "tie" else math.copysign(1, difference)
        for outcome, difference in zip(tests["outcome"], tests["difference"], strict=True)
    ]


@pytest.mark.parametrize("task", ["classes", "numbers"])
@pytest.mark.parametrize("design", ["folds", "split", "in order"])
def test_a_set_up_gives_the_experimenters_own_results(weka, tmp_path, task, design):
    experiment = set_up(weka, data_files(tmp_path / "there", task), task, design)
    for suffix in ("exp", "xml"):
        java("Experiment").write(str(tmp_path / f"setup.{suffix}"), experiment)
    theirs = run_in_weka(experiment, tmp_path / "weka.arff")
    (tmp_path / "there").rename(tmp_path / "here")
    for suffix in ("exp", "xml"):
        out, export = tmp_path / suffix, tmp_path / f"{suffix}.arff"
        done = cli("run", tmp_path / f"setup.{suffix}", "--data", tmp_path / "here", "--out", out)
        assert done.exit_code == 0, done.stderr
        assert cli("study", "export", out, "--out", export).exit_code == 0
        found = frame(instances(export)).filter(regex="^(?!Elapsed_Time|Dataset_name)")
        assert not set(frame(theirs).filter(regex=EXPORTED[task])) - set(found)
        expected = frame(theirs)[found.columns]
        pd.testing.assert_frame_equal(found, expected, rtol=0, atol=1e-9)
    if design == "in order":
        return
    assert cli("study", "import", tmp_path / "imported", tmp_path / "weka.arff").exit_code == 0
    run, imported = wekapet.Results(out), wekapet.Results(tmp_path / "imported")
    assert run.models == imported.models
    for metric, column in COMPARED[task].items():
        expected = marks_in_weka(theirs, column)
        assert expected == marks_in_weka(instances(export), column)
        assert expected == marks(run, metric) == marks(imported, metric) == marks(imported, column)
        pd.testing.assert_frame_equal(
            *(one.means(metric).reset_index(drop=True) for one in (run, imported)), atol=1e-6
        )
    assert any(marks(run, "rmse"))


def test_the_class_first_and_another_class_for_the_rates(weka, tmp_path):
    files = data_files(tmp_path, "classes", class_first=True)
    experiment = set_up(weka, files, "classes", "folds", SCHEMES["classes"][2:3])
    experiment.classFirst(True)
    experiment.getResultProducer().getSplitEvaluator().setClassForIRStatistics(2)
    theirs = frame(run_in_weka(experiment, tmp_path / "weka.arff"))
    # Saved after its run, it holds a fitted model and an Evaluation too.
    java("Experiment").write(str(tmp_path / "s.exp"), experiment)
    done = cli("run", tmp_path / "s.exp")
    assert done.exit_code == 0, done.stderr
    cli("study", "export", tmp_path / "s", "--out", tmp_path / "ours.arff")
    found = frame(instances(tmp_path / "ours.arff")).filter(regex="^(?!Elapsed_Time|Dataset_name)")
    pd.testing.assert_frame_equal(found, theirs[found.columns], rtol=0, atol=1e-9)


def test_wekas_csv_imports_into_a_report_also_after_a_spreadsheet_saved_it(weka, tmp_path):
    files = data_files(tmp_path, "classes")
    run_in_weka(set_up(weka, files, "classes", "folds"), tmp_path / "r.arff")
    experiment = set_up(weka, files, "classes", "folds", listener="CSVResultListener")
    run_in_weka(experiment, tmp_path / "r.csv")
    table = pd.read_csv(tmp_path / "r.csv", quotechar="'", escapechar="\\", keep_default_na=False)
    table.to_csv(tmp_path / "sheet.csv", sep=";", decimal=",", index=False, encoding="utf-8-sig")
    done = cli("study", "import", tmp_path / "r.csv.study", tmp_path / "r.csv")
    assert "without predictions" in done.stderr
    assert "without predictions" in (tmp_path / "r.csv.study" / "report.html").read_text()
    expected = wekapet.Results(tmp_path / "r.csv.study")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(writing, "report_files", lambda *arguments: {})
        cli("study", "export", tmp_path / "r.csv.study", "--out", tmp_path / "again.csv")
        for name in ("r.arff", "sheet.csv", "again.csv"):
            cli("study", "import", tmp_path / f"{name}.study", tmp_path / name)
            found = wekapet.Results(tmp_path / f"{name}.study")
            pd.testing.assert_frame_equal(found.means("cll"), expected.means("cll"), atol=1e-5)
    assert "needs predictions" in cli("report", tmp_path / "r.csv.study", "--metric", "auc").stderr


def test_wekas_csv_loader_opens_the_export_of_any_model(weka, tmp_path):
    data = {"a b": mixed(), "c": mixed(seed=1)}
    results = wekapet.compare(data, ["ZeroR", "C4.4-M", "C4.4"], cv=5, out=tmp_path)
    cli("study", "export", tmp_path, "--out", tmp_path / "r.csv")
    table = instances(tmp_path / "r.csv")
    assert marks_in_weka(table, "Percent_correct") == marks(results, "accuracy")
    assert "with predictions" in cli("study", "import", tmp_path, tmp_path / "r.csv").stderr
    assert "exists" in cli("study", "export", tmp_path, "--out", tmp_path / "r.csv").stderr


def test_a_folder_of_version_1_exports_wekas_relative_errors(weka, tmp_path):
    old = wekapet.Results(shutil.copytree(SAMPLES / "study-v1", tmp_path / "old"))
    settings = old.manifest["settings"]
    cv = wekapet.WekaKFold(settings["folds"], settings["repeats"])
    wekapet.compare(SAMPLES / "model-v1" / "data.arff", "SVM", cv=cv, out=tmp_path / "new")
    found = {}
    for name in ("old", "new"):
        cli("study", "export", tmp_path / name, "--out", tmp_path / f"{name}.arff")
        table = frame(instances(tmp_path / f"{name}.arff")).query("Key_Scheme.str.endswith('SMO')")
        found[name] = table["Relative_absolute_error"].tolist()
    assert found["old"][:4] == pytest.approx(found["new"]) and found["new"]


@pytest.mark.parametrize("suffix", ["exp", "xml"])
def test_a_class_outside_the_allow_list_is_refused(weka, tmp_path, suffix):
    refused = "weka.classifiers.misc.InputMappedClassifier"
    schemes = [f"weka.classifiers.meta.Bagging -I 2 -W {refused} -- -L other.model"]
    path = tmp_path / f"s.{suffix}"
    files = data_files(tmp_path, "classes")[:1]
    java("Experiment").write(str(path), set_up(weka, files, "classes", "in order", schemes))
    assert f"--trust {refused!r}" in cli("run", path).stderr
    if suffix == "xml":
        path.write_text(path.read_text().replace(refused, "MappedClassifier"))
        assert f"--trust {refused!r}" in cli("run", path).stderr
    assert "allow-list" not in cli("run", path, "--trust", refused).stderr


@pytest.mark.parametrize("suffix", ["exp", "xml"])
def test_wrappers_that_name_no_file_run(weka, tmp_path, suffix):
    schemes = [
        "weka.classifiers.misc.InputMappedClassifier -M -W "
        "weka.classifiers.functions.MultilayerPerceptron -- -L 0.2 -N 5",
        "weka.classifiers.meta.Bagging -P 90 -I 2 -W weka.classifiers.meta.Vote",
        "weka.classifiers.meta.FilteredClassifier -F "
        "weka.filters.unsupervised.attribute.AddCluster",
    ]
    path, files = tmp_path / f"s.{suffix}", data_files(tmp_path, "classes")[:1]
    experiment = set_up(weka, files, "classes", "in order", schemes)
    java("Experiment").write(str(path), experiment)
    theirs = frame(run_in_weka(experiment, tmp_path / "weka.arff"))["Root_mean_squared_error"]
    done = cli("run", path)
    assert done.exit_code == 0, done.stderr
    found = wekapet.Results(tmp_path / "s").means("rmse").iloc[0]
    assert sorted(found) == pytest.approx(sorted(theirs), abs=1e-12)


def test_a_set_up_from_java_8_runs(tmp_path):
    done = cli("run", INPUTS / "java8.exp", "--out", tmp_path)
    assert done.exit_code == 0, done.stderr
    means = wekapet.Results(tmp_path).means("accuracy").iloc[0].to_dict()
    assert means == pytest.approx({"J48": 0.8, "NaiveBayes": 0.8833}, abs=5e-5)


def test_a_set_ups_listeners_name_no_class_to_load(weka, tmp_path):
    path, files = tmp_path / "s.exp", data_files(tmp_path, "classes")[:1]
    java("Experiment").write(str(path), set_up(weka, files, "classes", "in order", None))
    # One null listener goes in. Its type's name is the file's first string, which is no class.
    before, name, after = path.read_bytes().partition(b"javax.swing.event.EventListenerList")
    empty, listed = b"\x78\x70\x70\x78", b"\x78\x70\x71\0\x7e\0\x01\x70\x70\x78"
    assert after.find(empty) == 11
    path.write_bytes(before + name + after.replace(empty, listed, 1))
    assert cli("run", path).exit_code == 0


def test_data_from_another_machine_and_files_that_are_no_set_up(weka, tmp_path):
    experiment = set_up(weka, ["C:\\Users\\me\\uci\\one.arff"], "classes", "in order")
    java("Experiment").write(str(path := tmp_path / "s.exp"), experiment)
    assert "--data FOLDER" in cli("run", path).stderr
    for name in ("old", "new"):
        data_files(tmp_path / name, "classes")
    assert "could be" in cli("run", path, "--data", tmp_path).stderr
    (tmp_path / "new").rename(tmp_path / "uci")
    assert str(tmp_path / "uci" / "one.arff") in cli("run", path, "--data", tmp_path).stderr
    experiment.setResultProducer(java("LearningRateResultProducer")())
    java("Experiment").write(str(path), experiment)
    assert "uses weka.experiment.LearningRateResultProducer" in cli("run", path).stderr
    for name in ("s.exp", "s.xml"):
        (tmp_path / name).write_text("<html/>")
        assert "is not a set-up" in cli("run", tmp_path / name).stderr


@pytest.mark.parametrize("class_first", [False, True])
def test_a_set_up_with_a_csv_file_gives_the_experimenters_own_results(weka, tmp_path, class_first):
    X, y = mixed(missing=0)
    X.insert(0 if class_first else X.shape[1], "answer", y)
    X.to_csv(tmp_path / "one.csv", index=False)
    schemes = ["weka.classifiers.trees.RandomTree"]
    experiment = set_up(weka, [tmp_path / "one.csv"], "classes", "folds", schemes)
    experiment.classFirst(class_first)
    java("Experiment").write(str(tmp_path / "setup.exp"), experiment)
    theirs = frame(run_in_weka(experiment, tmp_path / "weka.arff"))
    assert cli("run", tmp_path / "setup.exp", "--out", tmp_path / "study").exit_code == 0
    cli("study", "export", tmp_path / "study", "--out", tmp_path / "own.arff")
    ours = frame(instances(tmp_path / "own.arff"))
    for column in ("Percent_correct", "IR_recall"):
        assert list(ours[column]) == pytest.approx(list(theirs[column]), abs=1e-9)
