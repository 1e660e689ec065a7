import contextlib
import json
import shutil
import sqlite3
import tomllib
import zipfile
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, ShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import wekapet
from tests.support import SAMPLES, cli, mixed, saved
from wekapet.reproducing.recipe import as_toml
from wekapet.reproducing.verifying import runs_code

CODE = """
from sklearn.dummy import DummyClassifier

from packed_helpers.shares import SHARE


class Blend(DummyClassifier):
    def predict_proba(self, X):
        return SHARE * super().predict_proba(X) + (1 - SHARE) / len(self.classes_)
"""
STUDY = """
[data.wards]
file = "../elsewhere/wards.csv"
target = "answer"
ignore = ["c0"]

[models]
Mine = { model = "blend.py:Blend", parameters = { strategy = "prior" } }
J48 = { model = "J48 -A", sweep = { "-M" = [2, 9] } }

[design]
folds = 3
repeats = 1
seed = 4

[report]
baseline = "Mine"
formats = []
"""
TEXT = st.text('a4. "\\\n\x7fé😀')


def verified(*arguments):
    done = cli("study", "verify", *arguments)
    return done.exit_code, " ".join(done.output.split())


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    """A study that was grown by a study file and then by flags, with data outside its folder."""
    root = tmp_path_factory.mktemp("author")
    for name in ("work/packed_helpers", "elsewhere"):
        (root / name).mkdir(parents=True)
    saved(root / "elsewhere", "wards.csv", rows=40)
    (root / "work/blend.py").write_text(CODE)
    (root / "work/packed_helpers/shares.py").write_text("SHARE = 0.75\n")
    (root / "work/study.toml").write_text(STUDY)
    with contextlib.chdir(root / "work"):
        assert cli("run", "study.toml").exit_code == 0
        other = saved(root / "elsewhere", "other.arff", rows=30)
        wekapet.compare(other, "NB", folds=3, repeats=1, seed=4, out="study")
    done = cli("study", "pack", root / "work/study", "--out", root / "pack.zip")
    assert done.exit_code == 0 and "Not packed" not in done.stderr
    return root


@pytest.fixture
def unpacked(packed, tmp_path):
    shutil.unpack_archive(packed / "pack.zip", tmp_path / "pack")
    return tmp_path / "pack"


def test_a_pack_holds_everything_and_no_absolute_path(packed):
    with zipfile.ZipFile(packed / "pack.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert files.keys() >= {"code/blend.py", "code/packed_helpers/shares.py", "data/other.arff"}
    assert files["data/wards.csv"] == (packed / "elsewhere/wards.csv").read_bytes()
    assert f"numpy=={np.__version__}\n" in files["requirements.txt"].decode()
    assert not [name for name, content in files.items() if str(packed).encode() in content]


def test_its_study_file_repeats_the_results(packed, unpacked):
    assert cli("run", unpacked / "study.toml").exit_code == 0
    first, again = (wekapet.Results(x).means() for x in (packed / "work/study", unpacked / "rerun"))
    assert again.where(first.notna()).equals(first)


def test_only_code_that_the_user_has_run_runs_unasked(packed, tmp_path):
    status, text = verified(packed / "work/study")
    assert status == 0 and "4 equal" in text
    status, text = verified(packed / "pack.zip", "--sample", 1)
    assert status == 1 and "Mine not checked" in text and "J48 M=9 equal 1 of 3 folds" in text
    assert verified(packed / "pack.zip", "--run-code")[0] == 0
    shutil.copytree(packed / "work/study", tmp_path / "sent")
    assert "other.arff is not found" in verified(tmp_path / "sent")[1]
    status, text = verified(tmp_path / "sent", "--data", packed)
    assert status == 1 and "3 equal" in text and "add --run-code" in text


def test_a_changed_cell_is_named(unpacked):
    lines = (unpacked / "data/wards.csv").read_text().splitlines(keepends=True)
    lines[5] = "7.5" + lines[5][lines[5].index(",") :]
    (unpacked / "data/wards.csv").write_text("".join(lines))
    status, text = verified(unpacked)
    assert status == 1 and "the data in wards.csv is not the study's" in text and "1 equal" in text


def test_an_edited_line_is_named(unpacked):
    (unpacked / "code/blend.py").write_text(CODE.replace("(1 - SHARE)", "0.25"))
    status, text = verified(unpacked, "--run-code")
    assert status == 1 and "the code of blend.py" in text and "though the predictions" in text


@pytest.mark.parametrize(
    ("table", "column", "kind", "message"),
    [
        ("predictions", "probabilities", "<f8", "first repeat 1, fold 1"),
        ("datasets", "labels", "<i4", "the stored classes"),
    ],
)
def test_an_altered_result_is_named(unpacked, table, column, kind, message):
    with contextlib.closing(sqlite3.connect(unpacked / "results/study.sqlite")) as database:
        order = "split" if table == "predictions" else "rowid"
        query = f"SELECT rowid, {column} FROM {table} WHERE dataset = 'other' ORDER BY {order}"
        row, blob = database.execute(query).fetchone()
        values = np.frombuffer(zlib.decompress(blob), kind).copy()
        values[0] = np.nextafter(values[0], 2) if kind == "<f8" else (values[0] + 1) % 3
        with database:
            query = f"UPDATE {table} SET {column} = ? WHERE rowid = ?"
            database.execute(query, (zlib.compress(values.tobytes()), row))
    status, text = verified(unpacked, "--run-code")
    assert status == 1 and message in text and "3 equal, 1 different" in text


def test_without_data_it_needs_the_readers_copy(packed, tmp_path):
    pack = tmp_path / "bare.zip"
    assert (
        cli("study", "pack", packed / "work/study", "--out", pack, "--without-data").exit_code == 0
    )
    with zipfile.ZipFile(pack) as archive:
        assert not [name for name in archive.namelist() if name.startswith("data")]
        assert len(json.loads(archive.read("pack.json"))["withheld"]) == 2
    assert "wards.csv is not found" in verified(pack)[1]
    assert verified(pack, "--data", packed, "--run-code", "--sample", 1)[0] == 0


def test_a_study_from_python_packs_what_can_be_written(tmp_path):
    X, y = mixed(40, missing=0, nominal=0)
    models = {
        "Line": make_pipeline(StandardScaler(), LogisticRegression(C=0.5)),
        "Local": make_pipeline(FunctionTransformer(lambda X: X), LogisticRegression()),
        "Tree": wekapet.J48(laplace=True),
    }
    study, pack = tmp_path / "study", tmp_path / "pack.zip"
    wekapet.compare({"own": (X, y)}, models, cv=KFold(2, shuffle=True, random_state=3), out=study)
    assert "write_data('own.arff', X, y)" in verified(study)[1]
    wekapet.write_data(tmp_path / "own.arff", X, y)
    assert (
        "Not packed: Local: <lambda> lives in" in cli("study", "pack", study, "--out", pack).stderr
    )
    status, text = verified(pack, "--run-code")
    assert status == 1 and "Line equal" in text and "Tree equal" in text and "<lambda>" in text
    shuffled = ShuffleSplit(2, random_state=0)
    wekapet.compare(tmp_path / "own.arff", "NB", cv=shuffled, out=tmp_path / "shuffled")
    assert "cannot be rebuilt" in verified(tmp_path / "shuffled")[1]


@pytest.mark.parametrize(
    "design",
    [
        {"split": 60, "keep_order": True},
        {"split": 60, "repeats": 2, "train_sizes": [50, 100], "preprocess": "per-fold"},
        {"leave_one_out": True, "groups": "c2"},
        {"cv": 2, "target": "n0", "ignore": "answer"},
    ],
)
def test_each_design_is_rebuilt(tmp_path, design):
    wekapet.compare(saved(tmp_path, rows=40, missing=0), "REPTree", out=tmp_path / "s", **design)
    assert verified(tmp_path / "s")[0] == 0


def test_an_earlier_releases_folder_is_guessed_at_until_it_is_run_again(tmp_path):
    assert "data SVM equal 1 of 4" in verified(SAMPLES / "study-v1", "--sample", 1)[1]
    for sample in ("study-v2", "model-v2"):
        shutil.copytree(SAMPLES / sample, tmp_path / sample)
    assert "Run the study's command again" in verified(tmp_path / "study-v2/numbers")[1]
    assert cli("run", tmp_path / "study-v2/numbers.toml").exit_code == 0
    assert verified(tmp_path / "study-v2/numbers")[0] == 0


def test_a_published_table_decides_the_status(packed, tmp_path):
    mean = wekapet.Results(packed / "work/study").means("accuracy").loc["other", "NB"]
    for printed, status in ((100 * mean, 0), (200, 1)):
        (tmp_path / "table.csv").write_text(f"Data,nb\nOTHER,{printed:.1f}\n")
        flags = ("--sample", 0, "--published", tmp_path / "table.csv", "--metric", "accuracy")
        assert verified(packed / "pack.zip", *flags)[0] == status


@pytest.mark.parametrize(
    ("name", "flags", "message"),
    [
        ("../outside.txt", [], "could lead out"),
        ("large.txt", ["--limit", "decompressed=10"], "over the limit"),
        ("notes.txt", [], "not a whole pack"),
    ],
)
def test_a_zip_is_checked_before_it_is_unpacked(tmp_path, name, flags, message):
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr(name, "more than ten bytes")
    status, text = verified(tmp_path / "other.zip", *flags)
    assert status == 2 and message in text


def test_a_packs_study_file_stays_inside_it(unpacked):
    file = unpacked / "study.toml"
    file.write_text(file.read_text().replace("data/wards.csv", "../wards.csv"))
    assert "is not inside it" in verified(unpacked)[1]


@pytest.mark.parametrize(
    ("entry", "runs"),
    [
        ({"model": "J48 -M {M}", "parameters": {"M": 3}, "tune": {"-C": [0.1, 0.2]}}, False),
        ({"model": "{name}", "parameters": {"name": "mine.py:Mine"}}, True),
        ({"model": "x=SerializedClassifier -model m"}, True),
        ({"model": "NB", "weka": "weka.jar"}, True),
        ({"model": "SerializedClassifier", "parameters": {"-model": 1}}, True),
    ],
)
def test_what_counts_as_code(entry, runs):
    assert runs_code(entry) == runs


@given(st.dictionaries(TEXT, TEXT | st.lists(st.floats(allow_nan=False) | st.booleans())))
def test_any_name_survives_in_a_study_file(entry):
    study = {"version": 1, "models": {"C4.4": entry}}
    assert tomllib.loads(as_toml(study)) == study
