import csv
import datetime
import io
import warnings

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wekapet
from tests.readers.test_arff import NASTY, tables
from tests.support import cli, mixed
from wekapet.data.inputs import dataset_of


def table():
    X, y = mixed(rows=40)
    X = X.assign(
        größe=X["n0"] * 1000.25,
        day=pd.date_range("2024-01-05", periods=40, freq="3D").as_unit("ms"),
    )
    X["c1"] = X["c1"].map({"w": "a, b", "b": 'c; "d"', "r": "é|f"})
    for name in ("c0", "c1", "c2"):
        X[name] = X[name].astype(object)
    return X, y.astype(object)


def text(sep=",", end="\n", decimal=".", group="", day="%Y-%m-%d", gap="", pad="", **writer):
    def cell(value):
        if pd.isna(value):
            return gap if gap != "NA" or value is not None else ""
        if isinstance(value, float):
            return f"{value:,}".translate({ord(","): group, ord("."): decimal})
        return value.strftime(day) if isinstance(value, pd.Timestamp) else value

    X, y = table()
    frame, stream = X.assign(answer=y), io.StringIO()
    rows = [
        [None if name[0] == "c" and pd.isna(v) else v for name, v in row.items()]
        for _, row in frame.iterrows()
    ]
    csv.writer(stream, delimiter=sep, lineterminator="\n", **writer).writerows(
        [f"{pad}{cell(value)}{pad}" for value in row] for row in [list(frame), *rows]
    )
    return stream.getvalue().replace("\n", end)


FORMS = {
    "comma": text().encode(),
    "semicolon": text(";", decimal=",").encode(),
    "tab": text("\t").encode(),
    "bar": text("|").encode(),
    "thousands": text(group=",").encode(),
    "european thousands": text(";", decimal=",", group=".").encode(),
    "spaced thousands": text(";", decimal=",", group="\u202f").encode(),
    "quoted decimal commas": text(decimal=",").encode(),
    "all quoted": text(quoting=csv.QUOTE_ALL).encode(),
    "mark": text().encode("utf-8-sig"),
    "utf-16": text("\t", "\r\n").encode("utf-16"),
    "utf-16 without a mark": text().encode("utf-16-be"),
    "windows": text(end="\r\n").encode(),
    "old mac": text(end="\r").encode(),
    "titles": ("Survey, spring\n\nExported 2024\n" + text()).encode(),
    "padded title": ("Survey;;;;;;;\n;;;;;;;\n" + text(";")).encode(),
    "excel's hint": ("sep=;\r\n" + text(";")).encode(),
    "blank rows": text(end="\n\n,,,,,,,\n  \n").encode(),
    "trailing columns": text(end=",,\n").encode(),
    "trailing columns on some rows": text().replace("\n", ",,\n", 3).encode(),
    "spaces": text(pad=" ").encode(),
    "spaces outside quotes": text("\t", quoting=csv.QUOTE_ALL).replace("\t", " , ").encode(),
    "question marks": text(gap="?").encode(),
    "NA": text(gap="NA").encode(),
    "no last line end": text().rstrip().encode(),
    **{
        day: text(day=day).encode()
        for day in (
            "%d/%m/%Y",
            "%m/%d/%y",
            "%d.%m.%Y",
            "%d-%b-%Y",
            "%B %d, %Y",
            "%Y/%m/%d 12:00 AM",
        )
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_values(tmp_path, form):
    (tmp_path / "t.csv").write_bytes(FORMS[form])
    assert (
        dataset_of(*wekapet.read_data(tmp_path / "t.csv")).fingerprint
        == dataset_of(*table()).fingerprint
    )


def test_arff_csv_and_xlsx_give_the_same_scores(tmp_path):
    X, y = table()
    X.assign(answer=y).to_excel(tmp_path / "c.xlsx", index=False, startrow=2)
    for name in ("a.arff", "b.csv"):
        wekapet.write_data(tmp_path / name, X, y)
    means = wekapet.compare(sorted(tmp_path.iterdir()), ["C4.4", "NB", "SVM"], cv=3).means()
    np.testing.assert_allclose(means, [means.iloc[0]] * 3, 0, 1e-9)


@pytest.fixture
def read(tmp_path):
    def reader(content, **options):
        (tmp_path / "t.csv").write_text(content)
        return wekapet.read_data(tmp_path / "t.csv", **options)

    return reader


def test_words_that_look_missing_and_codes(read):
    X, _ = read("size,pet,zip,empty,c\nNA,None,01,,p\n2,cat,10,,q\nn/a,?,2,,p\n")
    assert X["size"].isna().tolist() == [True, False, True]
    assert X["pet"].tolist()[:2] == ["None", "cat"] and X["zip"].tolist() == ["01", "10", "2"]
    assert X["empty"].isna().all() and X["pet"].isna().sum() == 1


@pytest.mark.parametrize("preprocess", ["none", "paper"])
def test_an_empty_column_is_harmless(tmp_path, preprocess):
    X, y = mixed(rows=60)
    wekapet.write_data(tmp_path / "with.csv", X.assign(empty=np.nan), y)
    wekapet.write_data(tmp_path / "without.csv", X, y)
    models = ["C4.4", "NB", "TAN", "KNN-5", "SVM", "NBTree", "PET-Auto", "CART"]
    results = wekapet.compare(list(tmp_path.iterdir()), models, cv=3, preprocess=preprocess)
    means = results.means()[["C4.4", "NB", "KNN-5", "SVM"]]
    assert results.failures.empty
    np.testing.assert_allclose(means.loc["with"], means.loc["without"], rtol=1e-6)


def test_names(read):
    with pytest.warns(wekapet.WekapetWarning, match="now 'a_2'"):
        assert list(read("a,,a,c\n1,2,3,p\n")[0]) == ["a", "column_2", "a_2"]
    model = wekapet.J48().fit(*read("a,c\n1,p\n2,q\n"))
    with pytest.raises(wekapet.DataError, match="more than one column is named 'a'"):
        read("a,a\n1,2\n", model=model)


def test_labels_are_sorted(read):
    X, y = read("n,c\n10,yes\n9,no\n10,Yes\n", nominal=["N", "c"])
    assert list(y.cat.categories) == ["Yes", "no", "yes"] and list(X["n"].cat.categories) == [
        "9",
        "10",
    ]


def test_stray_words_name_their_lines(read):
    content = 'title\nnote,x,c\n"two\nlines",1,p\n\n' + "a,2,p\n" * 9 + "b,unknown,q\n"
    with pytest.raises(
        wekapet.DataError,
        match=r"'x' holds numbers, but has 'unknown' on line 15.*missing=.*nominal=",
    ):
        read(content)
    assert read(content, missing=["unknown"])[0]["x"].isna().sum() == 1
    assert read(content, nominal=["x"])[0]["x"].dtype == "category"
    with pytest.raises(wekapet.DataError, match=r"'more' on line 4.*nominal="):
        read("x,c\n" + "2,p\n4,q\nmore,p\n" * 3)
    with pytest.raises(wekapet.DataError, match="'untested' on line 3"):
        read("x,c\n" + "".join(f"{at}.5,p\nuntested,q\nuntested,p\n" for at in range(15)))


@pytest.mark.parametrize(
    ("content", "option", "settled"),
    [
        ('x,c\n"1,234",p\n7,q\n', "decimal", {".": 1234, ",": 1.234}),
        ("x;c\n1.234;p\n7;q\n", "decimal", {".": 1.234, ",": 1234}),
        (
            "x,c\n01/02/2024,p\n",
            "date_order",
            {"dmy": pd.Timestamp(2024, 2, 1), "mdy": pd.Timestamp(2024, 1, 2)},
        ),
        ("1.5,p\n2.5,q\n", "header_row", {0: 1.5, 1: 2.5}),
    ],
)
def test_an_ambiguous_file_names_the_option(read, content, option, settled):
    with pytest.raises(wekapet.DataError, match=option + "="):
        read(content)
    assert {value: read(content, **{option: value})[0].iloc[0, 0] for value in settled} == settled


def test_other_columns_settle_the_decimal_mark(read):
    assert read("a;b;c\n1.234;0,5;p\n")[0].iloc[0].tolist() == [1234, 0.5]
    assert read("a;b;c\n1.234;0,5;p\n", ignore=["b"])[0].iloc[0].tolist() == [1234]
    assert read("a,c\n1.234,p\n")[0].iloc[0, 0] == 1.234


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,c\n1,2,p\n3,4\n", "line 3: this row has 2 cells"),
        ("a,b,c\n1,2,p\n3,4,5,q\n", "line 3: this row has 4 cells"),
        ('a,c\nx,p\n"y,q\nz,p\n', "line 3: a quotation mark"),
        ("a c\n1 p\n", "separator="),
        ("a,c\n1,p\ninf,q\n2,p\n", "'inf' on line 3"),
        (
            "a,c\n2024-01-01,p\n2024-02-30,q\n2024-01-02,p\n",
            "holds dates, but has '2024-02-30' on line 3",
        ),
    ],
)
def test_errors_name_the_place(read, content, message):
    with pytest.raises(wekapet.DataError, match=message):
        read(content)


def test_target_ignore_and_identifiers(read):
    content = "Kind,name,id,x\n" + "".join(f"{at % 2},n{at},{at * 7},0.5\n" for at in range(20))
    with pytest.raises(wekapet.DataError, match="Did you mean 'Kind'"):
        read(content, target="knid")
    with pytest.warns(wekapet.WekapetWarning, match=r"identifier.*ignore=\['name'"):
        read(content, target="KIND", ignore=["id"])
    X, y = read(content, target="KIND", ignore=["name", "id"])
    assert list(X) == ["x"] and y.dtype == np.int64


def test_a_file_is_read_against_a_model(read):
    model = wekapet.J48().fit(*read("code,x,c\n" + "01,1,p\n7,1,q\n" * 5))
    X, y = read("junk,x,code\n1/2/2024,1,7\n", model=model)
    assert y is None and list(model.predict(X)) == ["q"]
    with pytest.raises(wekapet.DataError, match="missing: 'code'"):
        read("x\n1\n", model=model)
    with pytest.raises(wekapet.DataError, match="'high' on line 2"):
        read("x,code\nhigh,7\n", model=model)


def test_numbers_kept_as_text_in_a_workbook(tmp_path):
    def read_rows(*rows, **options):
        book = openpyxl.Workbook()
        for row in (["a", "b", "c"], *rows):
            book.active.append(row)
        book.save(tmp_path / "t.xlsx")
        return wekapet.read_data(tmp_path / "t.xlsx", **options)[0].to_numpy().tolist()

    assert read_rows(["1,5", "2.000", "p"], ["2", "14", "q"]) == [[1.5, 2000], [2, 14]]
    assert read_rows(["1,5", 2.125, "p"], ["2", 14, "q"]) == [[1.5, 2.125], [2, 14]]
    mixed_kinds = ["2.000", 2.125, "p"], ["3", "2,500", "q"], ["4", 1e16, "q"]
    assert read_rows(*mixed_kinds, decimal=",") == [[2000, 2.125], [3, 2.5], [4, 1e16]]
    with pytest.raises(wekapet.DataError, match="has '1,5' on line 4"):
        read_rows([2.125, 1, "p"], [3.125, 1, "q"], ["1,5", 1, "q"])


@pytest.mark.parametrize("word", ["NA", "n/a", "nULL", "-"])
@pytest.mark.parametrize("row", [0, 150])
def test_a_word_for_no_number_anywhere_in_a_long_column(read, word, row):
    numbers = np.random.default_rng(1).normal(size=200)
    cells = [word if at == row else repr(number) for at, number in enumerate(numbers.tolist())]
    X, _ = read("x,c\n" + "".join(f"{cell},p\n" for cell in cells))
    numbers[row] = np.nan
    np.testing.assert_array_equal(X["x"], numbers)


def test_workbooks(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["zip", "when", "x", "c"],
        [7, datetime.datetime(2024, 1, 2, 3), 1.234, True],
        [12, None, "2", False],
    ):
        book.active.append(row)
    book.active["A2"].number_format = "000"
    book.create_sheet("Notes", 0).append(["Measured in spring"])
    book.create_sheet("Other").append(["a", "b"])
    book["Other"].append(["=1+1", "p"])
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(wekapet.DataError, match=r"'Sheet', 'Other' each hold a table.*sheet="):
        wekapet.read_data(tmp_path / "t.xlsx")
    X, y = wekapet.read_data(tmp_path / "t.xlsx", sheet="Sheet")
    assert X.iloc[0].tolist() == ["007", pd.Timestamp(2024, 1, 2, 3), 1.234] and list(y) == [
        "True",
        "False",
    ]
    with pytest.raises(wekapet.DataError, match="cell A2: the formula has no stored result"):
        wekapet.read_data(tmp_path / "t.xlsx", sheet="Other")


@given(table=tables(st.one_of(st.sampled_from(NASTY), st.text("ab'=-+@ ,;\"\n\té?", max_size=5))))
def test_written_csv_is_safe_and_comes_back(tmp_path_factory, table):
    X, y = table
    path = tmp_path_factory.mktemp("csv") / "t.csv"
    wekapet.write_data(path, X, y)
    with path.open(newline="") as file:
        for cell in (cell for row in csv.reader(file) for cell in row):
            assert not cell.startswith(tuple("=+-@\t\r")) or float(cell) <= 0
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        back, labels = wekapet.read_data(
            path, model=wekapet.J48().fit(X, y), separator=",", header_row=1
        )
    assert list(back) == list(X) and list(labels) == list(y)
    for name in X:
        assert back[name].isna().equals(X[name].isna()) and list(back[name].dropna()) == list(
            X[name].dropna()
        )


def test_predictions_are_safe_to_open(tmp_path):
    (tmp_path / "t.csv").write_text("x,c\n" + "1,=1+1\n9,@cmd\n" * 2)
    cli("fit", tmp_path / "t.csv", "-m", "C4.5", "--out", tmp_path / "m")
    (tmp_path / "out.csv").write_text(cli("predict", tmp_path / "m", tmp_path / "t.csv").stdout)
    assert (tmp_path / "out.csv").read_text().splitlines()[1] == "'=1+1,1.0,0.0"
    assert list(wekapet.read_data(tmp_path / "out.csv", target="predicted")[1][:2]) == [
        "=1+1",
        "@cmd",
    ]
