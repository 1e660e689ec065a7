"""Files from Weka, R and Excel that are easy to misread, and their near relations."""

import io
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.io import arff

import wekapet
from tests.support import INPUTS, cli
from wekapet import DataError, WekapetWarning
from wekapet.readers.spreadsheets import delimited


def read(name, **options):
    return wekapet.read_data(INPUTS / name, **options)


@pytest.fixture
def read_text(tmp_path):
    def reader(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return wekapet.read_data(tmp_path / name, **options)

    return reader


def fit(tmp_path, name, *options):
    return cli("fit", INPUTS / name, "-m", "C4.5", "--out", tmp_path / "m", *options)


def predictions(tmp_path, train, new, *options):
    assert fit(tmp_path, train, *options).exit_code == 0
    done = cli("predict", tmp_path / "m", INPUTS / new)
    assert done.exit_code == 0 and "Warning" not in done.stderr, done.stderr
    return pd.read_csv(io.StringIO(done.stdout))


def column(table, name):
    return [None if pd.isna(value) else value for value in table[0][name]]


def test_csv_saved_by_weka(tmp_path):
    table = predictions(tmp_path, "weka_saved.arff", "weka_saved.csv")
    assert list(table["predicted"]) == ["grows", "fails"] * 6
    X, _ = read("weka_saved_comma.csv")
    assert list(X) == ["route", "load kg"] and list(X["route"]) == ["hill, east", "coast"] * 4


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("x,c\n'O\\'Hara',p\n'5\\%',q\n'a\\\\n\\nb',p\n", ["O'Hara", "5%", "a\\n\nb"]),
        ("x,c\n'?',p\n?,q\nb,p\n", ["?", None, "b"]),
        ("x;c\n'a;b';p\n'c, d';q\n", ["a;b", "c, d"]),
        ("Spring survey,\nx,c\n'a b',p\nd,q\n", ["a b", "d"]),
        ("'x','c'\n'a','p'\n'?','q'\n", ["a", None]),
        ("x, c\n'a, b' , p\n  \n d,q\n", ["a, b", "d"]),
        ("x,c\nO'Hara,p\n'a b',q\n", ["O'Hara", "'a b'"]),
        ("x,c\n'90s,p\n'80s,q\n", ["'90s", "'80s"]),
        ("x,c\n'(0-5]',p\n'All',q\n", ["'(0-5]'", "'All'"]),
        ('x,c\n"C:\\dir\\",p\n"D:\\",q\n', ["C:\\dir\\", "D:\\"]),
        ('x,c\n"a \\"b\\", c",p\n"C:\\new",q\n', ['a "b", c', "C:\\new"]),
    ],
)
def test_ways_of_quoting(read_text, content, values):
    assert column(read_text(content), "x") == values


def test_a_backslash_before_a_quote():
    assert list(read("backslash_quote.csv")[0]["note"]) == ['1" bore', '2" bore'] * 3


def test_one_column_never_overrules_plain_decimals(read_text):
    with pytest.raises(DataError, match=r"nominal=\[.choices'.*numeric=.*decimal="):
        read("codes_beside_decimals.csv")
    assert read("codes_beside_decimals.csv", numeric=["choices"])[0]["dose"][0] == 1.25
    assert read("codes_beside_decimals.csv", nominal=["choices"])[0]["dose"][0] == 1.25
    X, _ = read("addresses.csv")
    assert X.iloc[0].tolist() == ["192.168.100.101", 1.25]
    assert column(read_text("part,x,c\n1.200.300,1.250,p\n"), "part") == ["1.200.300"]
    assert column(read_text("ip\tx\tc\n192.168.100.101\t1.250\tp\n"), "x") == [1.25]
    codes = "choices\tx\tc\n1,2\t1.250\tp\n2,3\t2.500\tq\n"
    assert column(read_text(codes, nominal=["choices"]), "x") == [1.25, 2.5]
    with pytest.raises(DataError, match=r"could be 1.25 or 1250"):
        read_text(codes)
    assert column(read_text(codes.replace("1,2", "12,5")), "x") == [1250, 2500]


def test_na_from_r(tmp_path):
    X, y = read("r_na.csv")
    assert list(y.cat.categories) == ["no", "yes"] and X["wood"].isna().sum() == 1
    assert "left out 2 rows" in fit(tmp_path, "r_na.csv").stderr


def test_na_is_missing_only_where_the_file_shows_it(read_text):
    assert column(read_text('"x","c"\n"NA","p"\nNA,"q"\n"EU","p"\n'), "x") == ["NA", None, "EU"]
    for content in ("x,n,c\nNA,1,p\nEU,2,q\n", '"a, b",x,c\n"d, e",NA,p\nf,EU,q\n'):
        with pytest.raises(DataError, match=r"missing=\[.NA'.*nominal="):
            read_text(content)
        assert column(read_text(content, nominal=["x"]), "x") == ["NA", "EU"]
        assert column(read_text(content, missing=["NA"]), "x") == [None, "EU"]
    for word in ("NA", "NULL"):
        content = f"x,n,c\n{word},1,p\nEU,{word},q\n"
        with pytest.warns(WekapetWarning, match="read as missing, as it is in 'n'"):
            assert column(read_text(content), "x") == [None, "EU"]
        assert column(read_text(content, nominal=["x"]), "x") == [word, "EU"]


def test_row_names(read_text):
    X, y = read("r_table.tsv")
    assert list(X) == ["wood", "finish"] and (y.name, len(y)) == ("holds", 12)
    assert column(read_text('"x" "c"\n"1" 1.5 "a b"\n"2" NA "d"\n'), "x") == [1.5, None]
    genes = "x\tc\ngene1\t1.5\tp\ngene2\t2\tq\n"
    with pytest.raises(DataError, match=r"one cell short.*ignore=\['column_1'"):
        read_text(genes)
    assert column(read_text(genes, ignore=["column_1"]), "x") == [1.5, 2]
    with pytest.raises(DataError, match="line 2: this row has 3 cells and line 1 has 2"):
        read_text("x,c\n1,5,p\n1,6,q\n")
    with pytest.raises(DataError, match="line 1: this could be a title"):
        read_text('"x","c"\n"r1","a","p"\n"r2","b","q"\n')
    assert column(read_text('"x","c",\n"1",5,"p",\n"2",6,"q",\n'), "x") == [5, 6]
    assert column(read_text("Survey, spring\nid,x,c\n1,5,p\n2,6,q\n"), "x") == [5, 6]


def test_words_without_a_header(read_text):
    with pytest.raises(DataError, match=r"line 1: this looks like data.*header_row=0"):
        read("no_header_words.csv")
    assert len(read("no_header_words.csv", header_row=0)[0]) == 12
    with pytest.raises(DataError, match=r"recur as values.*header_row=1"):
        read_text("text,spam\nhello,ham\nbuy,spam\n")
    assert len(read_text("text,spam\nhello,ham\nbuy,spam\n", header_row=1)[0]) == 2


def test_a_sheet_that_misstates_its_size():
    assert list(read("stale_dimension.xlsx", sheet="data")[0]["x"]) == [10, 20, 30]


def test_labels_that_meka_marks(read_text):
    with pytest.raises(DataError, match=r"-C 2.*labels.*target=.*ignore="):
        read("meka.arff")
    X, y = read("meka.arff", target="sings", ignore=["dives"])
    assert (list(X), y.name) == (["wing", "beak"], "sings")
    with pytest.raises(DataError, match=r"ignore=\['dives'.*nominal=\['dives'"):
        read("meka.arff", target="sings")
    assert "dives" in read("meka.arff", target="sings", nominal=["dives"])[0]
    text = (INPUTS / "meka.arff").read_text()
    for relation, name in {"b: -C 1": "sings", "b: -C -1": "beak", "b-Add -C 2": "beak"}.items():
        assert read_text(text.replace("birds: -C 2", relation), "t.arff")[1].name == name


def test_a_relational_attribute_is_refused(tmp_path):
    done = fit(tmp_path, "relational.arff")
    assert done.exit_code != 0 and "'trace' is a relational attribute" in done.stderr
    with warnings.catch_warnings(action="ignore"):
        X, y = read("relational.arff")
    with pytest.raises(DataError, match="'trace' is a relational attribute"):
        wekapet.J48().fit(X, y)


def test_a_class_of_free_text(tmp_path):
    assert "free text" in fit(tmp_path, "class_first_text.csv").stderr
    with pytest.warns(WekapetWarning, match=r"'note', which looks like free text.*target="):
        read("class_first_text.csv")


def test_question_marks_that_pandas_and_scipy_leave():
    frame = pd.read_csv(INPUTS / "question_marks.csv")
    with pytest.raises(DataError, match=r"'weight' holds numbers as text, beside '\?'"):
        wekapet.J48().fit(frame[["weight"]], frame["ripe"])
    frame = pd.DataFrame(arff.loadarff(INPUTS / "question_marks_scipy.arff")[0])
    with pytest.raises(DataError, match=r"'skin' has b'\?'"):
        wekapet.J48().fit(frame[["skin"]], frame["ripe"])


@pytest.mark.parametrize(
    ("train", "new", "expected"),
    [
        ("thousands.csv", "thousands_new.csv", ["B"]),
        ("percent.csv", "percent.xlsx", ["low"] * 20 + ["high"] * 20),
        ("percent.xlsx", "percent.csv", ["low"] * 20 + ["high"] * 20),
        ("empty_row.csv", "empty_row_new.csv", ["A", "A", "B"]),
        ("number_labels.arff", "number_labels_new.csv", ["yes", "no", "no"]),
        ("flags.csv", "flags_new.csv", ["A", "B"]),
    ],
)
def test_new_files_are_read_as_in_training(tmp_path, train, new, expected):
    assert list(predictions(tmp_path, train, new)["predicted"]) == expected
    with warnings.catch_warnings(action="ignore"):
        X, y = read(train)
    wekapet.save(wekapet.J48().fit(X[::-1], y[::-1]), tmp_path / "python")
    model = wekapet.load(tmp_path / "python")
    assert list(model.predict(read(new, model=model)[0])) == expected


def test_a_word_for_missing_is_remembered(tmp_path, read_text):
    table = predictions(tmp_path, "sentinel.csv", "sentinel_new.csv", "--missing", "-999")
    assert table.iloc[0].tolist() == table.iloc[1].tolist() and 0 < table["p_A"][0] < 1
    model = wekapet.load(tmp_path / "m")
    assert column(read_text("x\n-999.0\n5\n", model=model), "x") == [None, 5]
    header = "@relation r\n@attribute x numeric\n@data\n"
    assert column(read_text(header + "-999\n5\n", model=model), "x") == [None, 5]
    assert column(read_text(header + "{0 -999}\n{}\n", model=model), "x") == [None, 0]


def test_what_is_remembered_gives_way_to_evidence_and_options(read_text):
    rows = "0,5;1,5;25/03/2024;p\n2,5;3;01/02/2024;q\n"
    model = wekapet.J48().fit(*read_text("x;z;day;c\n" + rows * 2))

    def new(row, **options):
        return read_text(f"x;z;day\n{row}\n", model=model, **options)[0].iloc[0].tolist()

    assert new("2.300;1;03/04/2024") == [2300, 1, pd.Timestamp(2024, 4, 3)]
    assert new("2.300;0.5;03/14/2024") == [2.3, 0.5, pd.Timestamp(2024, 3, 14)]
    told = new("2.300;1;03/04/2024", decimal=".", date_order="mdy")
    assert told == [2.3, 1, pd.Timestamp(2024, 3, 4)]
    with pytest.raises(DataError, match=r"2.3 or 2300.*decimal="):
        read_text("x,z,day\n2.300,1,\n", model=model)


def test_a_remembered_mark_serves_the_whole_file_but_not_another_kind(read_text):
    model = wekapet.J48().fit(*read_text("x;z;c\n900;0,5;p\n12;1;q\n"))
    assert column(read_text("x;z\n2.300;1\n", model=model), "x") == [2300]
    model = wekapet.J48().fit(*read_text("x,z,c\n0.5,1,p\n12,1,q\n"))
    assert column(read_text("x;z\n2.300;1\n", model=model), "x") == [2.3]
    with pytest.raises(DataError, match="decimal="):
        read_text("x;z\n2,300;1\n", model=model)
    model = wekapet.J48().fit(*read_text("x;z;c\n1,500;1;p\n12;1;q\n", decimal="."))
    assert column(read_text("x;z\n2,300;1\n", model=model), "x") == [2300]


def test_one_column_from_weka(read_text):
    model = wekapet.J48().fit(*read("weka_saved_comma.csv", ignore=["load kg"]))
    X, _ = read_text("route\ncoast\n'hill, east'\n?\n", model=model)
    assert column([X], "route") == ["coast", "hill, east", None]


def test_percentages_are_converted_exactly(tmp_path, read_text):
    with pytest.warns(WekapetWarning, match="without its %"):
        model = wekapet.J48().fit(*read("percent.csv"))
        expected = read("percent.csv")[0]["rate"]
    np.testing.assert_array_equal(read("percent.xlsx", model=model)[0]["rate"], expected)


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("x\n1\n\n9\n", [1, None, 9]),
        ('x\n""\n9\n\n', [None, 9]),
        ("x\n12,5\n\n13,5\n", [12.5, None, 13.5]),
        ('"x"\n"1" 4\n"2" NA\n', [4, None]),
        ("Title,\nX,z\n,\n1,a\n\n  \n,\n", [None, 1, None]),
    ],
)
def test_every_row_to_predict_on_is_kept(read_text, content, values):
    model = wekapet.J48().fit(*read("empty_row.csv"))
    assert column(read_text(content, model=model), "x") == values


def test_empty_rows_of_a_workbook_are_kept(tmp_path):
    model = wekapet.J48().fit(*read("empty_row.csv"))
    pd.DataFrame({"x": [None, 1, None, 9]}).to_excel(tmp_path / "t.xlsx", index=False)
    assert column(wekapet.read_data(tmp_path / "t.xlsx", model=model), "x") == [None, 1, None, 9]


def test_labels_that_pandas_has_respelled():
    for train, new in (
        ("flags.csv", "flags_new.csv"),
        ("number_labels.arff", "number_labels_new.csv"),
    ):
        model = wekapet.J48().fit(*read(train))
        expected = model.predict_proba(read(new, model=model)[0])
        np.testing.assert_array_equal(model.predict_proba(pd.read_csv(INPUTS / new)), expected)


def test_a_label_is_not_taken_for_another(read_text):
    model = wekapet.J48().fit(*read_text("x,c\n" + "1.1,p\n1.10,q\n7,p\n" * 2, nominal=["x"]))
    X, _ = read_text("x\n1.100\n007\n7.0\n", model=model)
    with pytest.warns(WekapetWarning, match="'x': '007', '1.100'|'x': '1.100', '007'"):
        model.predict(X)


def test_scoring_on_classes_that_training_never_saw():
    model = wekapet.J48().fit(*read("class_dot_train.csv"))
    X, y = read("class_dot_test.csv")
    with pytest.warns(WekapetWarning, match="not seen in training: 'lower', 'higher'"):
        assert model.score(X, y.str.replace(".", "er")) == 0
    with pytest.raises(DataError, match=r"'high.' in .* could be the model's label 'high'.*unify="):
        model.score(X, y)
    assert model.score(*read("class_dot_test.csv", model=model, unify=[y.name])) == 1
    X, y = read("integer_labels.csv")
    model = wekapet.J48().fit(X, y)
    assert model.score(*read("integer_labels.csv", model=model)) == (model.predict(X) == y).mean()


def test_keel(read_text):
    X, y = read("keel.dat")
    assert (X.shape, y.name) == ((8, 2), "Class")
    X, y = read_text(
        "@relation r\n@attribute c{p,q}\n@attribute id integer[1,2]\n@attribute x real[0,1]\n"
        "@inputs x\n@output c\n@data\np, 1, <null>\nq, 2, 0.5\n",
        "t.dat",
    )
    assert (list(X), column([X], "x"), list(y)) == (["x"], [None, 0.5], ["p", "q"])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("no_arff_header.arff", "looks like CSV"),
        ("no_rows.arff", "has 1 attribute and no rows. Check that the file is whole.$"),
        ("unquoted_space.arff", "line 6: dark green has a space in it, so it needs quotes"),
    ],
)
def test_a_refusal_names_its_cause(name, message):
    with pytest.raises(DataError, match=message):
        read(name)


@pytest.mark.parametrize(
    ("declaration", "row", "phrase"),
    [
        ("c {dark green,dark blue}", "1,dark green", "line 3: dark green"),
        ("c {dark green,blue}", "1,dark green", "line 5: dark green"),
        ("leaf colour {green,blue}", "1,green", "line 3: leaf colour"),
    ],
)
def test_other_spaces_that_need_quotes(read_text, declaration, row, phrase):
    with pytest.raises(DataError, match=f"{phrase} has a space"):
        read_text(f"@relation r\n@attribute x real\n@attribute {declaration}\n@data\n{row}\n")


def test_a_quoted_line_end_across_two_of_arrows_blocks(read_text, monkeypatch):
    row = b'"a\r\nb",p\r\n'
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 1000)
    for padding in range(len(row)):
        content = b"x,c\r\n" + b"z" * (padding + 1) + b",q\r\n" + row * 420
        assert len(read_text(content)[0]["x"].cat.categories) == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("name", ["BMI", "ID3", "größe"])
def test_encodings(read_text, encoding, name):
    content = f"{name},c\n" + "1,p\n" * 60_000 + "2,é\n"
    X, y = read_text(content.encode(encoding))
    assert list(X) == [name] and y.iloc[-1] == "é"
