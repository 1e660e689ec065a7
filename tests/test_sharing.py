"""What people share holds no absolute path."""

import contextlib
import json
import shutil
import sqlite3
import sys

import pytest

import wekapet
from tests.support import SAMPLES, cli, saved
from wekapet.report import figures
from wekapet.sharing import shareable_names, without_folders

CODE = """from sklearn.dummy import DummyClassifier as Prior
class Broken(Prior):
    def fit(self, X, y):
        raise RuntimeError(f"no {__file__}.weights")
"""


@pytest.mark.parametrize(
    ("text", "shared"),
    [
        (
            "wekapet compare /home/jo/a.arff /b/c.csv --out=/home/jo/s",
            "wekapet compare a.arff c.csv --out=s",
        ),
        (
            "-m x=/home/jo/m.py:M --data '/home/J. O Doe/my data/a b.csv'",
            "-m x=m.py:M --data 'a b.csv'",
        ),
        ("no /home/Jo O'Doe/x.bin in 3/4 of folds", "no x.bin in 3/4 of folds"),
        (r"Error('C:\\Users\\Jo Doe\\w.bin') at D:\jo\x.py:3", "Error('w.bin') at x.py:3"),
        (r"-C \\server\jo\c.cost -B C:/Users/jo/n.xml", "-C c.cost -B n.xml"),
        ("Stop(path=PosixPath('/home/jo/s')) file:///home/jo/t", "Stop(path=PosixPath('s')) t"),
        (
            '-F "X -stopwords \\"/home/jo/s.txt\\"" -C /home/jo/dir/',
            '-F "X -stopwords \\"s.txt\\"" -C dir/',
        ),
        *(
            (same, same)
            for same in (
                "data/a.arff ../b/c.csv n/a tcp://host:1/x https://openml.org/d/1 1/2/2020",
                r"-E (A-MIN)/(MAX-MIN)/2 a / b / c -delimiters ' \\r\\n\\t/' '\\w+\\b'",
            )
        ),
    ],
)
def test_paths_lose_their_folders_and_other_text_stays(text, shared):
    assert without_folders(text) == shared


def test_names_stay_distinct():
    names = shareable_names(["/a/m.py:M", "m.py:M", "/b/m.py:M"])
    assert list(names.values()) == ["m.py:M (2)", "m.py:M", "m.py:M (3)"]


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(figures, "probability_pictures", lambda view: [])
    monkeypatch.setattr(sys, "path", list(sys.path))
    (home := tmp_path / "Jo Secret").mkdir()
    saved(home, "d.arff", rows=30, nominal=0, missing=0)
    (home / "shared_models.py").write_text(CODE)
    return home


def leaking(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path.name for path in files if b"Secret" in path.read_bytes() + bytes(path)]


def test_no_output_names_the_users_folders(home, tmp_path, monkeypatch):
    out, data, code = tmp_path / "out", home / "d.arff", home / "shared_models.py"
    words = ["compare", data, "-m", f"{code}:Prior", "-m", f"{code}:Broken", "--folds", 2]
    words += ["--repeats", 1, "--baseline", f"{code}:Prior", "--out", out / "s"]
    monkeypatch.setattr(sys, "argv", ["wekapet", *map(str, words)])
    assert "shared_models.py.weights" in cli(*words).stdout
    assert "wekapet compare d.arff -m shared_models.py:Prior" in (out / "s/report.html").read_text()
    cli("study", "export", out / "s", "--out", out / "r.arff")
    cli("folds", data, "-m", f"{code}:Prior", "--folds", 2, "--out", out / "kit")
    for name, command in {
        "folds.json": ["evaluate", "-m", "NB", data, "--out", out / "e.html", "--bootstrap", 0],
        "test.json": ["evaluate", "-m", "NB", data, "--test", data, "--bootstrap", 0],
        "verdict.json": ["check", data, "--against", "NB", "--estimator", f"{code}:Broken"],
    }.items():
        (out / name).write_text(json.dumps(json.loads(cli(*command, "--json").stdout)))
    assert all((out / name).exists() for name in ("r.arff", "kit", "e.html")) and not leaking(out)


def test_models_that_differ_in_a_folder_do_not_share_folds(home, tmp_path):
    def run(folder):
        folder.mkdir(exist_ok=True)
        (folder / "c.cost").write_text("3 3\n0 1 1\n1 0 1\n1 1 0\n")
        model = f'CostSensitiveClassifier -C "{(folder / "c.cost").as_posix()}"'
        return wekapet.compare(home / "d.arff", {"costly": model}, cv=2, out=tmp_path / "s")

    assert run(home).scores.equals(run(home).scores)
    assert cli("study", "export", tmp_path / "s", "--out", tmp_path / "s/r.csv").exit_code == 0
    assert not leaking(tmp_path / "s")
    with pytest.raises(wekapet.StudyError, match="a file in another folder"):
        run(home / "other")


def test_an_older_folders_paths_reach_no_report(home, tmp_path):
    folder = shutil.copytree(SAMPLES / "study-v3" / "study", tmp_path / "s")
    with contextlib.closing(sqlite3.connect(folder / "study.sqlite")) as database, database:
        (text,) = database.execute("SELECT json FROM manifest").fetchone()
        text = text.replace("../model-v2", "/home/Secret").replace("mine.py", "/Secret/mine.py")
        database.execute("UPDATE manifest SET json=?", [text])
        for table in ("predictions", "fits", "unlabelled"):
            database.execute(f"UPDATE {table} SET model=replace(model, 'mine', '/Secret/mine')")
    (folder / "manifest.json").write_bytes(text.encode())
    assert cli("report", folder).exit_code == 0
    assert "report.html" not in leaking(folder)
    wekapet.compare(home / "d.arff", ["ZeroR"], cv=2, out=folder)
    assert not leaking(folder)
    assert len(wekapet.Results(folder, models="mine.py:labels").scores) == 2
