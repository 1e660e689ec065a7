import os
import pty
import re
import subprocess
import sys

import pandas as pd
import pytest

import wekapet
from tests.support import INPUTS, cli, environment, mixed, saved
from wekapet.models.named import NAMED


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path)
    return tmp_path


def test_compare_prints_tables_and_writes_its_folder(folder):
    done = cli("compare", "data.arff", "-m", "nb", "-m", "ZeroR", "-m", "CART", "--out", "s")
    scores = pd.read_csv("s/scores.csv")
    own = scores.query("model == 'ZeroR'")["cll"]
    assert done.exit_code == 0 and len(scores) == 300 and (folder / "s" / "report.html").is_file()
    assert f"{own.mean():.2f}±{own.std():.2f} ●" in done.stdout
    assert f"−∞ ({scores['zeros'].sum():,} zeros)" in done.stdout
    assert re.search(r"^NB +· +1/0/0 +1/0/0$", done.stdout, re.MULTILINE)
    assert re.match(
        r"data.arff: 150 rows, 2 numeric and 3 nominal columns, "
        r"3 classes in 'answer', \d+ missing cells\n",
        done.stderr,
    )
    floored = cli("compare", "data.arff", "-m", "CART", "--out", "s", "--floor", "1e-6")
    assert (
        "floor of 1e-06" in floored.stdout
        and "−∞" not in floored.stdout
        and "Resuming" in floored.stderr
    )
    assert set(pd.read_csv("s/scores.csv")["floor"]) == {1e-6}


def test_compare_without_a_file():
    done = cli("compare", "-m", "NB", "--repeats", 1)
    assert done.exit_code == 0 and all(
        name in done.stdout for name in ("iris", "wine", "breast_cancer", "digits")
    )


def test_a_terminal_gets_a_progress_bar():
    reader, terminal = pty.openpty()
    command = [sys.executable, "-m", "wekapet", "compare", "data.arff", "-m", "NB"]
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=terminal, env=environment(TERM="xterm"), timeout=120
    )
    assert b"100/100" in os.read(reader, 1 << 16) and b"\x1b" not in done.stdout
    os.close(reader)
    os.close(terminal)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "dat.arff"], "no such file. Did you mean 'data.arff'"),
        (["compare", "."], "this is a folder"),
        (["compare", INPUTS / "undeclared_value.arff"], "line 6"),
        (["compare", "data.arff", "-m", "C44"], "Did you mean 'C4.4'"),
        (["compare", "data.arff", "-m", "KNN-0"], "1 or more"),
        (["compare", "data.arff", "-m", "weka.classifiers.trees.J48 -Z"], "Illegal options: -Z"),
        (["compare", "data.arff", "-m", "weka.classifiers.trees.J48 -C x"], "a number is expected"),
        (["compare", "data.arff", "-m", "weka.classifiers.trees.J48 -C 7"], "Confidence"),
        (["compare", "data.arff", "-m", 'SMO -K "open'], "Weka refused"),
        (["compare", "data.arff", "--target", "n0", "-m", "NB"], "'n0' is numeric"),
        (["compare", INPUTS / "missing_value.arff"], "7 rows cannot fill 10 folds"),
        (["compare", "data.arff", "data.arff"], "Rename one"),
        (["compare", "data.arff", "--metric", "aux"], "Did you mean 'auc'"),
        (["compare", "data.arff", "--metric", "cost"], "--costs"),
        (["compare", "data.arff", "--baseline", "SVM"], "Add it with -m"),
        (["compare", "data.arff", "--floor", "2"], "floor"),
        (["compare", "data.arff", "--out", "data.arff"], "cannot be the study folder"),
        (["compare", "data.arff", "--limit", "rows=3"], "no limit 'rows'"),
        (["fit", "data.arff", "-m", "NB", "--out", "data.arff"], "--overwrite"),
        (
            ["fit", "data.arff", "-m", "C4.4-M", "--out", "m", "--export-weka", "w"],
            "partly in Python",
        ),
        (["predict", "data.arff", "data.arff"], "not a model"),
        (["report", "."], "holds no study"),
        (["check", "data.arff", "--against", "NB", "--command", "true {train}"], "{test} or {out}"),
    ],
)
def test_bad_input_gets_a_short_message_and_status_2(arguments, message):
    done = cli(*arguments)
    assert done.exit_code == 2 and not done.stdout
    assert message in done.stderr.splitlines()[-1] and len(done.stderr) < 500


def test_rows_without_a_class_are_counted():
    X, y = mixed()
    wekapet.write_data("gaps.arff", X, y.where(y.index > 2))
    assert (
        "left out 3 rows without a class"
        in cli("compare", "gaps.arff", "-m", "NB", "--repeats", 1).stderr
    )


def test_models_and_doctor():
    listed = cli("models").stdout
    assert all(f"\n{name} " in listed for name in NAMED) and "trees.J48 -O -U -A" in listed
    assert re.search(
        r"Python .*Bridge .*Java .*Weka +3\.9.*Heap .*right probability",
        cli("doctor").stdout,
        re.DOTALL,
    )


def test_fit_predict_and_show(folder):
    assert (
        cli("fit", "data.arff", "-m", "C4.4-M", "--preprocess", "paper", "--out", "m").exit_code
        == 0
    )
    X, y = mixed()
    expected = wekapet.Preprocessed(wekapet.make_model("C4.4-M")).fit(X, y).predict_distribution(X)
    (folder / "p.csv").write_text(cli("predict", "m", "data.arff").stdout)
    found = pd.read_csv("p.csv", engine="pyarrow")
    assert list(found.pop("predicted")) == list(expected.idxmax(axis=1)) and found.equals(
        expected.add_prefix("p_")
    )
    (folder / "costs.csv").write_text(",maybe,no,yes\nyes,1,1,0\nno,1e6,0,1e6\nmaybe,0,1,1\n")
    assert {
        line[:3]
        for line in cli("predict", "m", "data.arff", "--costs", "costs.csv").stdout.splitlines()[1:]
    } == {"no,"}
    assert (
        "Expected cost"
        in cli("compare", "data.arff", "-m", "NB", "--repeats", 1, "--costs", "costs.csv").stdout
    )
    assert cli("show", "m", "--format", "svg", "--depth", 2).stdout.startswith("<svg")
    assert (
        f"yes {expected['yes'][4]:.3f}"
        in cli("show", "m", "--explain", "data.arff", "--row", 4).stdout.splitlines()[0]
    )
