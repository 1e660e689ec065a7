import io
import json
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import wekapet
from tests.support import SAMPLES, cli, mixed

X, Y = mixed()
RELEASED = SAMPLES / "model-v1"


@pytest.fixture(scope="module")
def content(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "m"
    wekapet.save(wekapet.Preprocessed(wekapet.NaiveBayes()).fit(X, Y), path)
    return path.read_bytes()


def rewritten(content, change):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return result.getvalue()


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.wekapet")), ids=lambda path: path.stem)
def test_version_1_files_open(path):
    rows = wekapet.read_data(RELEASED / "data.arff")[0][:5]
    model = wekapet.load(path)
    found = model.predict_proba(rows) if hasattr(model, "predict_proba") else model.predict(rows)
    np.testing.assert_allclose(
        found, json.loads((RELEASED / "expected.json").read_text())[path.stem], 0, 1e-12
    )


@pytest.mark.parametrize(
    "name",
    ["RandomForest -I 3", "LMT", "PART", "DecisionTable", "KStar", "LWL", "Logistic", "AdaBoostM1",
     "MultilayerPerceptron -N 5", "DecisionStump", "FilteredClassifier", "Stacking",
     "AttributeSelectedClassifier", "RandomSubSpace", "ClassificationViaRegression", "Vote"],
)  # fmt: skip
def test_the_allow_list_covers_wekas_classifiers(name, tmp_path):
    days = pd.date_range("2024-01-01", periods=len(X))
    rows = X if name in ("KStar", "LWL") else X.assign(day=days)  # These two refuse dates.
    model = wekapet.make_model(name).fit(rows, Y)
    wekapet.save(model, tmp_path / "m")
    assert np.array_equal(
        wekapet.load(tmp_path / "m").predict_proba(rows), model.predict_proba(rows)
    )


def test_a_filter_that_keeps_statistics_is_saved(tmp_path):
    doubling = wekapet.WekaFilter("weka.filters.unsupervised.attribute.MathExpression", "-E A*MAX")
    wekapet.save(doubling.fit(pd.DataFrame({"x": [1.0, 2.0]})), tmp_path / "m")
    assert wekapet.load(tmp_path / "m").transform(pd.DataFrame({"x": [4.0]}))["x"].tolist() == [8]


def test_the_file_names_the_versions_that_made_it(content):
    index = json.loads(zipfile.ZipFile(io.BytesIO(content)).read("model.json"))
    assert index["version"] == 4 and index["made_by"]["wekapet"] == wekapet.__version__
    assert index["made_by"]["weka"].startswith("3.9")


@given(share=st.floats(0, 0.999), cut=st.booleans())
def test_damage_gives_an_error_or_the_same_model(content, tmp_path_factory, share, cut):
    folder, at = tmp_path_factory.mktemp("damaged"), int(share * len(content))
    (folder / "whole").write_bytes(content)
    (folder / "m").write_bytes(
        content[:at] + (b"" if cut else bytes([content[at] ^ 255]) + content[at + 1 :])
    )
    try:
        model = wekapet.load(folder / "m")
    except wekapet.ModelFileError as error:
        assert str(folder / "m") in str(error)
    else:
        assert not cut
        assert np.array_equal(
            model.predict_proba(X), wekapet.load(folder / "whole").predict_proba(X)
        )


def test_foreign_and_newer_files(content, tmp_path):
    newer = rewritten(content, lambda name, part: part.replace(b'"version": 4', b'"version": 99'))
    for stored, message in (
        (pickle.dumps(1), "not a model"),
        (b"\xac\xed\0\5", "cut short"),
        (newer, "newer"),
    ):
        (tmp_path / "m").write_bytes(stored)
        with pytest.raises(wekapet.ModelFileError, match=message):
            wekapet.load(tmp_path / "m")


@pytest.mark.parametrize(
    "name", ["java.util.PriorityQueue", "weka.classifiers.misc.SerializedClassifier"]
)
def test_a_class_off_the_allow_list_is_not_deserialised(weka, content, tmp_path, name):
    stream = weka.jpype.JClass("java.io.ByteArrayOutputStream")()
    weka.jpype.JClass("weka.core.SerializationHelper").write(stream, weka.jpype.JClass(name)())
    other = bytes(memoryview(stream.toByteArray()))
    (tmp_path / "m").write_bytes(
        rewritten(content, lambda entry, part: other if entry.endswith(".ser") else part)
    )
    with pytest.raises(wekapet.ModelFileError, match=f"{name} is not on the allow-list"):
        wekapet.load(tmp_path / "m")


def test_nothing_is_overwritten_or_pickled(tmp_path):
    model = wekapet.J48().fit(X, Y)
    (tmp_path / "m").write_text("mine")
    with pytest.raises(wekapet.DataError, match="overwrite"):
        wekapet.save(model, tmp_path / "m")
    pipeline = make_pipeline(StandardScaler(), wekapet.J48()).fit([[0], [1]], [0, 1])
    with pytest.raises(wekapet.ModelFileError, match="StandardScaler"):
        wekapet.save(pipeline, tmp_path / "m", overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_refusal_names_the_parameter_in_python_and_the_flag_on_the_command_line():
    path = SAMPLES / "model-v2" / "c4.4.wekapet"
    with pytest.raises(wekapet.ModelFileError, match="leave out train="):
        wekapet.load(path, train="data.arff")
    assert "leave out --train" in cli("show", path, "--train", "data.arff").stderr
