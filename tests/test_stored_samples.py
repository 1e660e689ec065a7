"""Files of versions 2 to 4, as first written. Those of version 1 are tested with each format."""

import io
import json
import pickle
import shutil

import numpy as np
import pandas as pd
import pytest

import wekapet
from tests.support import SAMPLES, cli, finish, start

MODELS = SAMPLES / "model-v2"
EXPECTED = json.loads((MODELS / "expected.json").read_text())
EXPECTED_3 = json.loads((SAMPLES / "model-v3" / "expected.json").read_text())
SMOOTHER = """
import wekapet

@wekapet.register
class AddHalf(wekapet.Smoother):
    def estimates(self, tree):
        raise AssertionError("the file holds the estimates")
"""


def probabilities(printed):
    return pd.read_csv(io.StringIO(printed)).drop(columns="predicted")


@pytest.mark.parametrize("name", sorted(EXPECTED.keys() - {"registered"}))
def test_a_model_predicts_and_shows(name):
    # Weka's own file holds no order of day and month.
    order = ["--date-order", "dmy"] if name == "from-weka" else []
    done = cli("predict", MODELS / f"{name}.wekapet", MODELS / "new.csv", *order)
    np.testing.assert_allclose(probabilities(done.stdout), EXPECTED[name], 0, 1e-12)
    assert "size" in cli("show", MODELS / f"{name}.wekapet").stdout


def test_a_model_with_a_registered_class_predicts(tmp_path):
    (tmp_path / "mine.py").write_text(SMOOTHER)
    files = [MODELS / "registered.wekapet", MODELS / "new.csv", "--import", tmp_path / "mine.py"]
    done = finish(start("-m", "wekapet", "predict", *files))
    np.testing.assert_allclose(probabilities(done.stdout), EXPECTED["registered"], 0, 1e-12)


@pytest.mark.parametrize("name", ["classes", "numbers"])
def test_a_study_opens_whole_and_its_file_resumes_it(name, tmp_path):
    for sample in ("study-v2", "model-v2"):
        shutil.copytree(SAMPLES / sample, tmp_path / sample)
    folder = tmp_path / "study-v2" / name
    # That release wrote an apostrophe in an empty cell.
    written = {
        table: pd.read_csv(folder / f"{table}.csv", na_values="'") for table in ("scores", "fits")
    }
    assert cli("run", folder.with_suffix(".toml")).exit_code == 0
    # Times differ from run to run, so equal fits show that no fold was run again.
    for table, before in written.items():
        after = pd.read_csv(folder / f"{table}.csv")
        pd.testing.assert_frame_equal(after[before.columns], before, rtol=1e-9)
    assert len(wekapet.Results(SAMPLES / "study-v2" / name).scores) == len(written["scores"])


def test_a_study_file_of_a_later_version_is_refused(tmp_path):
    (tmp_path / "s.toml").write_text('version = 2\nnew_key = 1\ndata = ["synthetic:tree"]\n')
    assert "Upgrade wekapet" in cli("run", tmp_path / "s.toml").stderr


ON_ITS_JAR = pytest.param("on-jar", marks=pytest.mark.needs_jar("3.8.1"))


@pytest.mark.parametrize("name", [*sorted(EXPECTED_3.keys() - {"on-jar"}), ON_ITS_JAR])
def test_a_model_of_version_3_predicts(name, request):
    jar = request.getfixturevalue("jars")["3.8.1"] if name == "on-jar" else None
    model = wekapet.load(SAMPLES / "model-v3" / f"{name}.wekapet", weka=jar)
    rows = pd.read_csv(MODELS / "new.csv", sep=";", decimal=",")[["size", "colour"]]
    np.testing.assert_allclose(model.predict_proba(rows), EXPECTED_3[name], 0, 1e-12)


def test_a_model_of_another_weka_asks_for_its_jar():
    done = cli("predict", SAMPLES / "model-v3" / "on-jar.wekapet", MODELS / "new.csv")
    assert done.exit_code == 2 and "Weka 3.8.1" in done.stderr and "--weka" in done.stderr


def test_a_study_of_version_3_opens_whole_and_resumes_only_with_its_jar(tmp_path):
    for sample in ("study-v3", "model-v2"):
        shutil.copytree(SAMPLES / sample, tmp_path / sample)
    folder = tmp_path / "study-v3" / "study"
    written, opened = pd.read_csv(folder / "scores.csv"), wekapet.Results(folder)
    assert set(opened.models) == {"mine.py:labels", "J48 M=2", "J48 M=5", "tuned", "old"}
    for column in ("cll", "accuracy"):
        np.testing.assert_allclose(opened.scores[column], written[column], rtol=1e-9)
    done = cli("run", folder.with_suffix(".toml"))
    assert done.exit_code == 2 and "weka-3.8.1.jar" in done.stderr


@pytest.mark.needs_jar("3.8.1")
def test_a_study_of_version_3_opens_whole_and_its_file_resumes_it(jars, tmp_path):
    for sample in ("study-v3", "model-v2"):
        shutil.copytree(SAMPLES / sample, tmp_path / sample)
    shutil.copy(jars["3.8.1"], tmp_path / "study-v3")
    folder = tmp_path / "study-v3" / "study"
    written = {table: pd.read_csv(folder / f"{table}.csv") for table in ("scores", "fits")}
    assert cli("run", folder.with_suffix(".toml")).exit_code == 0
    for table, before in written.items():
        after = pd.read_csv(folder / f"{table}.csv")
        pd.testing.assert_frame_equal(after[before.columns], before, rtol=1e-9)


FOURTH = SAMPLES / "version-4"
EXPECTED_4 = json.loads((FOURTH / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED_4)
def test_a_model_and_a_pickle_of_version_4_predict(name):
    rows = wekapet.read_data(FOURTH / "data.arff")[0][:6]
    pickled = pickle.loads((FOURTH / "models.pickle").read_bytes())[name]
    for model in (wekapet.load(FOURTH / f"{name}.wekapet"), pickled):
        np.testing.assert_allclose(model.predict_proba(rows), EXPECTED_4[name]["p"], 0, 1e-12)
        assert model.predict(rows).tolist() == EXPECTED_4[name]["predicted"]


@pytest.mark.filterwarnings("ignore:.*without a class")
def test_a_study_of_version_4_opens_whole_and_its_pack_and_kit_repeat_it():
    written, opened = (
        pd.read_csv(FOURTH / "study" / "scores.csv"),
        wekapet.Results(FOURTH / "study"),
    )
    pd.testing.assert_frame_equal(
        opened.scores[written.columns], written, check_dtype=False, rtol=1e-9
    )
    assert "without a class" in opened.remarks["text"][0]
    assert cli("study", "verify", FOURTH / "pack.zip").exit_code == 0
    again = wekapet.compare(FOURTH / "data.arff", ["C4.4"], splits=FOURTH / "kit" / "folds.csv")
    rerun, stored = (results.predictions("data", "C4.4") for results in (again, opened))
    pd.testing.assert_frame_equal(rerun, stored, check_dtype=False)
