import shutil

import numpy as np
import pytest

import wekapet
from tests.support import INPUTS, cli, succeeds


def read(name, **options):
    return wekapet.read_data(INPUTS / name, **options)


def predicted(tmp_path, train, test):
    assert cli("fit", INPUTS / train, "-m", "C4.5", "--out", tmp_path / "m").exit_code == 0
    return cli("predict", tmp_path / "m", INPUTS / test)


def test_european_excel():
    X, y = read("european_excel.csv")
    assert [*X.columns, y.name] == ["größe", "farbe", "klasse"]
    np.testing.assert_array_equal(X["größe"], [1.5, 2.25, np.nan])


@pytest.mark.parametrize(
    ("name", "column", "values"),
    [
        ("title_row.csv", "depth", [1.5, 2.5]),
        ("apostrophe.csv", "owner", ["O'Hara", "Lee"]),
        ("quoted_newline.csv", "note", ["two\nlines", "plain"]),
        ("trailing_comma.arff", "x", [1, 2]),
        ("integer_range.arff", "wheels", [2, 4]),
        ("sparse_quoted.arff", "x", [0, 3]),
        ("bom.arff", "x", [1, 2]),
    ],
)
def test_values(name, column, values):
    assert read(name)[0][column].tolist() == values


def test_sparse_labels():
    assert read("sparse_quoted.arff")[1].tolist() == ["go on", "no go"]


def test_labels_match_by_name(tmp_path):
    lines = predicted(tmp_path, "label_order_train.csv", "label_order_test.csv").stdout.splitlines()
    assert lines == ["predicted,p_go,p_stay", "stay,0.0,1.0", "go,1.0,0.0"]


def test_an_unseen_value(tmp_path):
    done = predicted(tmp_path, "label_order_train.csv", "unseen_value_test.csv")
    assert done.stdout.splitlines()[1] == "go,0.5,0.5"
    assert done.stderr.count("Warning") == 1 and "'sky': 'fog'" in done.stderr


def test_columns_match_by_name(tmp_path):
    assert predicted(tmp_path, "column_order_train.csv", "column_order_test.csv").stdout.endswith(
        "\np,1.0,0.0\n"
    )


def test_integer_labels(tmp_path):
    X, y = read("integer_labels.csv")
    assert wekapet.J48().fit(X, y).predict(X).dtype == np.int64
    assert predicted(tmp_path, "integer_labels.csv", "integer_labels.csv").stdout.startswith(
        "predicted,p_0,p_1\n0,1.0"
    )


def test_utf8_in_a_c_locale_and_a_non_ascii_folder(tmp_path):
    (tmp_path / "żółć").mkdir()
    shutil.copy(INPUTS / "utf8.arff", tmp_path / "żółć")
    done = succeeds(
        "import pathlib, wekapet; X, _ = wekapet.read_data(next(pathlib.Path().glob('*/*.arff')))\n"
        "print(ascii(list(X['city'])))",
        cwd=tmp_path, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0",
    )  # fmt: skip
    assert done.stdout.strip() == ascii(["Łódź", "Köln"])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (
            "undeclared_value.arff",
            r", line 6: 'Sun' is not a declared value of 'sky'\. Did you mean 'sun'\?",
        ),
        ("duplicate_label.arff", ", line 2: 'sky' declares the value 'sun' twice"),
    ],
)
def test_errors(name, message):
    with pytest.raises(wekapet.DataError, match=name + message):
        read(name)


def test_missing_value():
    X, y = read("missing_value.arff")
    found = wekapet.J48().fit(X, y).predict_proba(X)[[0, 4, 6]]
    np.testing.assert_allclose(found, [[6 / 7, 1 / 7], [0, 1], [4 / 7, 3 / 7]])
