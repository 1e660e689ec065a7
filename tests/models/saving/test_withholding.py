"""What stored models must not hold: free text, and the values of columns that they never read."""

import io
import pickle
import struct
import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

import wekapet
from tests.support import INPUTS, cli
from wekapet import WekaClassifier, WekaFilter

pytestmark = pytest.mark.filterwarnings("ignore:.*distinct")

PRIVATE = INPUTS / "private.csv"
FILTERS = "weka.filters.unsupervised.attribute"
J48 = "weka.classifiers.trees.J48"
NB = "weka.classifiers.bayes.NaiveBayes"
WORDS = f'FilteredClassifier -F "{FILTERS}.StringToWordVector'


def patients():
    """The class follows from ``ward``. ``town`` has few labels, and tells nothing."""
    at = np.arange(80)
    X = pd.DataFrame(
        {
            "town": np.array(["Secretville", "Secretford"])[at // 40],
            "ward": np.array(["east", "west"])[at % 2],
            "age": 20.0 + 40 * (at // 2 % 2),
        }
    )
    return X, pd.Series(np.where(at % 2 == 1, "ill", "well"), name="state")


def notes():
    X, y = patients()
    said = np.where(y == "ill", "a cough and a fever", "nothing of note")
    return X[["age"]].assign(note=[f"visit {at}; says {one}" for at, one in enumerate(said)]), y


def unpacked(path):
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def stored_forms(model, X, folder):
    """The bytes of its model file and its pickle, once both have given the model's answers."""
    expected = model.predict_proba(X)
    wekapet.save(model, folder / "m.wekapet")
    pickled = pickle.dumps(model)
    for again in wekapet.load(folder / "m.wekapet"), pickle.loads(pickled), model:
        assert (again.predict_proba(X) == expected).all()
    return unpacked(folder / "m.wekapet"), pickled


@pytest.mark.parametrize(
    "options",
    [
        "--text note --ignore name -m NaiveBayesMultinomialText",
        "--text note --ignore name -m SGDText",
        "-m J48",
        "-m PET-Small",
        "-m PET-Score",
        "-m NB --preprocess paper",
    ],
)
def test_a_file_from_the_command_line_holds_no_name_and_no_note(tmp_path, options):
    assert cli("fit", PRIVATE, *options.split(), "--out", tmp_path / "m").exit_code == 0
    content = unpacked(tmp_path / "m")
    assert b"Person0" not in content and b"has cough" not in content
    assert struct.pack(">d", 31923.87) not in content
    done = cli("predict", tmp_path / "m", PRIVATE, "--keep", "name")
    assert "Invented Person007," in done.stdout and "not seen" not in done.stderr


@pytest.mark.parametrize(
    "model",
    [
        *map(WekaClassifier, ["REPTree -P", "JRip", "PART", "OneR", "DecisionTable", "ZeroR"]),
        *map(
            WekaClassifier,
            ["AdaBoostM1", "LogitBoost", "LMT", "SimpleLogistic", f"Bagging -W {J48}"],
        ),
        WekaClassifier(f'Vote -B {J48} -B "weka.classifiers.meta.MultiClassClassifier -W {J48}"'),
        WekaClassifier(f"AttributeSelectedClassifier -W {NB}"),
        WekaClassifier(f'FilteredClassifier -F "{FILTERS}.Remove -R 1" -W .lazy.IBk'),
        wekapet.Calibrated(wekapet.ProbabilityTree()),
        wekapet.Tuned(wekapet.J48(), {"min_leaf": [2, 3]}),
        make_pipeline(WekaFilter("Remove -R 1"), WekaClassifier(NB)),
        make_pipeline(wekapet.WekaSelector(), WekaClassifier(NB)),
    ],
    ids=lambda model: " ".join(repr(model).split())[:70],
)
def test_the_labels_of_a_column_that_nothing_reads_are_withheld(tmp_path, model):
    X, y = patients()
    assert not any(b"Secret" in form for form in stored_forms(model.fit(X, y), X, tmp_path))
    moved = wekapet.load(tmp_path / "m.wekapet").predict_proba(X.assign(town="Elsewhere"))
    assert (moved == model.predict_proba(X)).all()


def test_a_pipelines_filter_withholds_what_it_hands_on_in_vain(tmp_path):
    X, y = patients()
    model = make_pipeline(WekaFilter("ReplaceMissingValues"), wekapet.J48()).fit(X, y)
    assert b"Secret" not in stored_forms(model, X, tmp_path)[0]


@pytest.mark.parametrize(
    "command", [NB, "IBk", f'FilteredClassifier -F "{FILTERS}.NominalToBinary" -W {NB}']
)
def test_a_model_keeps_the_labels_that_it_reads(tmp_path, command):
    X, y = patients()
    forms = stored_forms(WekaClassifier(command).fit(X, y), X, tmp_path)
    assert all(b"Secretford" in form for form in forms)


@pytest.mark.parametrize(
    "model",
    [
        WekaClassifier("Bagging -I 2 -W .NaiveBayesMultinomialText", text_columns=["note"]),
        WekaClassifier(f'{WORDS}" -W .lazy.IBk', text_columns=["note"]),
        WekaClassifier(
            f'{WORDS} -tokenizer weka.core.tokenizers.CharacterNGramTokenizer" -W {NB}',
            text_columns=["note"],
        ),
        make_pipeline(WekaFilter("StringToWordVector", text_columns=["note"]), wekapet.J48()),
    ],
)
def test_no_text_is_stored_even_after_predicting(tmp_path, model):
    X, y = notes()
    assert not any(b"; says" in form for form in stored_forms(model.fit(X, y), X, tmp_path))


def test_a_string_kernel_keeps_the_texts_that_it_compares(tmp_path):
    X, y = notes()
    kernel = "weka.classifiers.functions.supportVector.StringKernel"
    model = WekaClassifier(f"SMO -K {kernel}", text_columns=["note"]).fit(X[["note"]][:12], y[:12])
    assert b"; says" in stored_forms(model, X[["note"]][:20], tmp_path)[0]


@pytest.mark.parametrize("to", ["python", "sql"])
def test_an_export_holds_no_label_of_a_column_that_it_never_reads(to):
    assert "Secret" not in wekapet.export(wekapet.J48().fit(*patients()), to)


def wekas_command_line(weka, scheme, model, test):
    evaluation = weka.jpype.JClass("weka.classifiers.Evaluation")
    words = ["-l", str(model), "-T", str(test), "-p", "0", "-distribution"]
    return str(evaluation.evaluateModel(weka.classifier(scheme), words))


@pytest.mark.parametrize(
    "command", ["J48", f'{WORDS}" -W {J48}', "NaiveBayesMultinomialText", f'{WORDS}" -W {NB}']
)
def test_weka_runs_the_exported_model_on_rows_with_the_true_values(weka, tmp_path, command):
    X, y = patients()
    text = None if command == "J48" else ["note"]
    X = X.assign(note=notes()[0].note).drop(columns="ward" if text else "note")
    model = WekaClassifier(command, text_columns=text).fit(X, y)
    model.export_weka(tmp_path / "m.model")
    content = (tmp_path / "m.model").read_bytes()
    assert b"; says" not in content and (b"Secret" in content) == ("NaiveBayes" in command)
    assert (wekapet.load(tmp_path / "m.model").predict_proba(X) == model.predict_proba(X)).all()

    types = {"town": "{Secretford,Secretville}", "ward": "{east,west}", "note": "string"}
    header = "".join(f"@attribute {name} {types.get(name, 'numeric')}\n" for name in X)
    rows = X.assign(state=y).to_csv(index=False, header=False, quoting=1)
    (tmp_path / "t.arff").write_text(
        f"@relation t\n{header}@attribute state {{ill,well}}\n@data\n{rows}"
    )
    scheme = model.command_line().split()[0]
    printed = wekas_command_line(weka, scheme, tmp_path / "m.model", tmp_path / "t.arff")
    answers = [
        line.split()[-1].replace("*", "").split(",") for line in printed.splitlines() if "*" in line
    ]
    assert np.array(answers, float) == pytest.approx(model.predict_proba(X), abs=5e-4)


@pytest.mark.parametrize("labels", [("Secretville", "Secretford"), ("y", "n")])
def test_the_wrapper_opens_the_exported_model_and_yes_and_no_keep_its_header(
    weka, tmp_path, labels
):
    from weka.classifiers import Classifier

    X, y = patients()
    X["town"] = np.repeat(labels, 40)
    wekapet.J48().fit(X, y).export_weka(tmp_path / "m.model")
    classifier, header = Classifier.deserialize(str(tmp_path / "m.model"))
    rows = wekapet.to_instances(X, y)
    assert [classifier.classify_instance(row) for row in rows] == list(y == "well")
    assert header.equal_headers(rows) is None if "y" in labels else header is None


@pytest.mark.parametrize("version", ["3.6.14", "3.9.3"])
def test_a_model_on_an_older_weka_withholds_them_too(jars, tmp_path, version):
    X, y = patients()
    model = WekaClassifier(J48, weka=jars[version]).fit(X, y)
    wekapet.save(model, tmp_path / "m.wekapet")
    model.export_weka(tmp_path / "m.model")
    assert b"Secret" not in unpacked(tmp_path / "m.wekapet") + (tmp_path / "m.model").read_bytes()
    for name in "m.wekapet", "m.model":
        again = wekapet.load(tmp_path / name, weka=jars[version])
        assert (again.predict_proba(X) == model.predict_proba(X)).all()
