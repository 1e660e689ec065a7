"""Indexes, identifiers, totals, spellings and units: the right table, or a stop with its remedy."""

import csv
import io
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wekapet
from tests.support import INPUTS, cli
from wekapet import DataError, WekapetWarning

FORMATS = ["csv", "xlsx", "parquet"]


@pytest.fixture
def read(tmp_path):
    def reader(table, form="csv", **options):
        path = tmp_path / f"t.{form}"
        if isinstance(table, str):
            path.write_text(table, "utf-8")
        else:
            getattr(table, "to_" + form.replace("xlsx", "excel"))(path, index=False)
        return wekapet.read_data(path, **options)

    return reader


def noise(rows=40, **first):
    x, z = np.random.default_rng(0).uniform(1, 9, (2, rows)).round(2)
    return pd.DataFrame({**first, "x": x, "z": z, "c": np.repeat(["no", "yes"], rows // 2)})


def predicted(tmp_path, train, new, *options):
    assert cli("fit", train, "-m", "J48", "--out", tmp_path / "m").exit_code == 0
    done = cli("predict", tmp_path / "m", new, *options)
    return done.stderr if done.exit_code else list(pd.read_csv(io.StringIO(done.stdout)).predicted)


@pytest.mark.parametrize(
    ("name", "options", "correct"),
    [
        ("indexed.csv", {}, 99),
        ("patient.csv", {"ignore": ["patient"]}, 99),
        ("patient.csv", {"numeric": ["patient"]}, 199),
        ("unknown.csv", {"missing": ["unknown"]}, 186),
        ("case.csv", {}, 199),
    ],
)
def test_scores(name, options, correct):
    scores = wekapet.evaluate("J48", wekapet.read_data(INPUTS / name, **options))
    assert scores.accuracy == pytest.approx(correct / 200)


@pytest.mark.parametrize(
    "save",
    [
        lambda frame: frame.to_csv(),
        lambda frame: frame.sample(frac=1, random_state=0).to_csv(sep=";", decimal=","),
        lambda frame: frame.rename("car {}".format).to_csv(quoting=csv.QUOTE_NONNUMERIC),
        lambda frame: pd.read_csv(io.StringIO(frame.to_csv())).to_csv(),
    ],
)
def test_an_index_is_no_column(read, save):
    assert list(read(save(noise()))[0]) == ["x", "z"]


def test_an_index_in_other_formats(tmp_path, read):
    noise().to_excel(tmp_path / "i.xlsx")
    assert list(wekapet.read_data(tmp_path / "i.xlsx")[0]) == ["x", "z"]
    frame = pd.read_csv(INPUTS / "indexed.csv")
    assert list(read(frame, "parquet")[0]) == ["x", "z"]
    with pytest.raises(DataError, match="'Unnamed: 0' looks like an identifier"):
        wekapet.J48().fit(frame.drop(columns="ill"), frame["ill"])


@pytest.mark.parametrize("index", [np.arange(40) % 20, np.arange(40) / 8])
def test_a_nameless_column_that_may_be_data(read, index):
    text = noise().set_axis(index).to_csv()
    with pytest.raises(DataError, match=r"ignore=\['column_1'.*numeric=\['column_1'"):
        read(text)
    assert list(read(text, numeric=["column_1"])[0]["column_1"]) == list(index)
    assert list(read(text, ignore=["column_1"])[0]) == ["x", "z"]


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("visit", np.arange(40) ** 2 + 500),
        ("ticket", 900 - np.arange(40) * 3),
        ("X", np.arange(40) * 7 % 40),
        ("customer", np.arange(40) * 37 % 101),
    ],
)
def test_an_identifier_stops_until_it_is_ignored_or_kept(read, form, name, values):
    table = noise(**{name: values})
    with pytest.raises(DataError, match=rf"ignore=\['{name}'.*numeric=\['{name}'"):
        read(table, form)
    model = wekapet.J48().fit(*read(table, form, numeric=[name]))
    assert list(read(table, form, model=model)[0][name]) == list(values)


@pytest.mark.parametrize(
    "column",
    [
        {"season": np.arange(1980, 2020)},
        {"dose_mg": np.arange(40) * 5},
        {"SalePrice": np.arange(40) ** 2 + 90_000},
        {"mileage": 9000 - np.arange(40) ** 2},
        {"level": np.arange(40) // 2},
        {"stock": np.arange(40) * 37 % 101},
    ],
)
def test_whole_measurements_are_no_identifiers(read, column):
    assert list(read(noise(**column))[0]) == [*column, "x", "z"]


def test_an_identifier_at_each_entry_point(tmp_path):
    path, frame = INPUTS / "patient.csv", pd.read_csv(INPUTS / "patient.csv")
    said = cli("evaluate", "-m", "J48", path, "--preprocess", "paper").stderr
    assert "--ignore 'patient', or keep it with --numeric 'patient'" in said
    assert cli("describe", path).exit_code == 0
    with pytest.raises(DataError, match=r"'patient' looks like an identifier.*astype\(float\)"):
        wekapet.evaluate("J48", (frame.drop(columns="ill"), frame["ill"]))
    study = f"data = ['{path}']\nmodels = ['NB']\n[design]\nfolds = 2\nrepeats = 1\n"
    (tmp_path / "s.toml").write_text(study)
    assert 'numeric = ["patient"]' in cli("run", tmp_path / "s.toml").stderr
    reading = "[reading]\nnumeric = ['patient']\nunify = ['ill']\ntotals = 'keep'\n"
    (tmp_path / "s.toml").write_text(study + reading)
    assert cli("run", tmp_path / "s.toml").exit_code == 0
    wekapet.write_data(tmp_path / "t.arff", frame.drop(columns="ill"), frame["ill"])
    with pytest.warns(WekapetWarning, match="identifier"):
        assert "patient" in wekapet.read_data(tmp_path / "t.arff")[0]


def with_totals(table, label, how="sum"):
    row = {"region": label, **table.select_dtypes("number").agg(how).round(2)}
    return pd.concat([table, pd.DataFrame([row])], ignore_index=True)


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("label", ["Total", "Total (all regions)", "Summa", None])
def test_totals_are_no_row(read, form, label):
    table = noise(region=["N", "S"] * 20)
    X, y = read(with_totals(table, label), form)
    assert list(X["x"]) == list(table["x"]) and list(X["region"].cat.categories) == ["N", "S"]
    assert len(read(with_totals(table, label), form, model=wekapet.J48().fit(X, y))[0]) == 40
    assert len(read(with_totals(table, label), form, totals="keep")[0]) == 41


def test_other_shapes_of_totals(read):
    table = noise(region=["N", "S"] * 20)
    summed = with_totals(table, "Total")
    both = pd.concat([summed, with_totals(table, "Average", "mean")[-1:]])
    for content in (both, summed[::-1], summed.to_csv(sep=";", decimal=",")):
        assert len(read(content)[0]) == 40
    assert len(read(with_totals(table, None)[["x", "z"]])[0]) == 40
    assert read("year,n,c\n2020,1,p\n2021,2,q\nTotal,3,\n")[0]["year"].tolist() == [2020, 2021]
    assert "200 rows" in (said := cli("describe", INPUTS / "total.csv").stdout)
    assert "1 row of totals left out" in said


@pytest.mark.parametrize(
    "content", ["firm,x,c\nBP,1,p\nEni,2,q\nTotal,7,q\n", "k,x,c\na,3,1\nb,4,2\na,5,3\n,12,6\n"]
)
def test_a_last_row_in_doubt(read, content):
    with pytest.raises(DataError, match=r"last row could be data.*totals='keep'.*totals='drop'"):
        read(content)
    rows = content.count("\n") - 1
    assert [len(read(content, totals=how)[0]) for how in ("keep", "drop")] == [rows, rows - 1]


@pytest.mark.parametrize(
    "content",
    [
        "a,b,c\n1,2,p\n2,3,q\n3,5,p\n",
        "a,b\n1,2\n1,2\n1,2\n3,6\n",
        "kind,x,c\ntotal,1,0\npartial,2,1\ntotal,3,1\n",
        "dose,x\n" + "".join(f"{2**at},{2**at}\n" for at in range(25)),
        "club,x,c\nLeeds,1,p\nYork,2,q\nAll Saints,9,p\n",
    ],
)
def test_a_row_that_only_resembles_totals_is_kept(read, content):
    assert len(read(content)[0]) == content.count("\n") - 1


@given(seed=st.integers(0, 10**6), rows=st.integers(3, 60))
def test_ordinary_rows_are_never_left_out(tmp_path_factory, seed, rows):
    path, random = tmp_path_factory.mktemp("rows") / "t.csv", np.random.default_rng(seed)
    columns = {"x": random.integers(-3, 4, rows), "y": random.poisson(0.3, rows)}
    pd.DataFrame({**columns, "z": random.normal(size=rows).round(1)}).to_csv(path, index=False)
    assert len(wekapet.read_data(path)[0]) == rows


@pytest.mark.parametrize("form", FORMATS)
def test_words_among_numbers(read, form):
    table = noise().astype({"x": str})
    table.loc[::3, "x"] = "refused"
    with pytest.raises(DataError, match=r"missing=\['refused'\].*nominal=\['x'\]"):
        read(table, form)
    X, y = read(table, form, missing=["refused"], numeric=["x"])
    np.testing.assert_array_equal(X["x"], pd.to_numeric(table["x"], errors="coerce"))
    assert read(table, form, model=wekapet.J48().fit(X, y))[0].equals(X)


@pytest.mark.parametrize("values", [[1.5, "unknown", 2.5, 4], ["Yes", "yes", "no", "no"]])
def test_a_frame_in_doubt_stops_until_it_is_categorical(values):
    X, y = pd.DataFrame({"x": values}), list("ppqq")
    with pytest.raises(DataError, match="make it a categorical"):
        wekapet.J48().fit(X, y)
    assert len(wekapet.J48().fit(X.astype("category"), y).schema_.columns[0].values) >= 3


@pytest.mark.parametrize("form", FORMATS)
def test_words_in_any_case_are_one_label(read, form):
    towns = ["New York", "new york", "New York", "NEW  YORK", "Köln", "Ko\u0308ln", "Köln"]
    table = pd.DataFrame({"town": towns, "c": ["No", "no", "no", "NO", "yes", "yes", "Yes"]})
    X, y = read(table, form)
    assert list(X["town"]) == ["New York"] * 4 + ["Köln"] * 3
    assert list(y.cat.categories) == ["no", "yes"]
    assert read(table, form, nominal=["town"])[0]["town"].tolist() == towns


@pytest.mark.parametrize("codes", [("AA", "Aa"), ("AaBb", "aabb"), ("m", "M"), ("low", "low.")])
def test_codes_are_in_doubt_and_the_choice_is_remembered(tmp_path, read, codes):
    one, other = codes
    content = f"g,c\n{one},p\n{one},p\n{other},q\n"
    with pytest.raises(DataError, match=r"unify=\['g'.*nominal=\['g'"):
        read(content)
    assert list(read(content, unify=["g"])[0]["g"]) == [one] * 3
    assert list(read(content, nominal=["g"])[0]["g"]) == [one, one, other]

    def answer(**options):
        model = wekapet.J48().fit(*read("g,c\n" + f"{one},p\nzz,q\n" * 3, **options))
        wekapet.save(model, tmp_path / "m", overwrite=True)
        return wekapet.load(tmp_path / "m").predict_proba(pd.DataFrame({"g": [other]}))[0, 0]

    with pytest.raises(DataError, match="could be the model's label"):
        answer()
    assert answer(unify=["g"]) == 1
    with pytest.warns(WekapetWarning, match="not seen in training"):
        assert answer(nominal=["g"]) == 0.5


def test_a_new_file_may_spell_a_word_in_another_case(tmp_path):
    assert predicted(tmp_path, INPUTS / "smokes.csv", INPUTS / "smokes-new.csv") == ["ill"] * 2
    model = wekapet.load(tmp_path / "m")
    assert list(model.predict(pd.DataFrame({"smoker": ["YES", "No"]}))) == ["ill", "well"]


def test_a_model_whose_labels_differ_by_case_keeps_them_apart(read):
    X = pd.DataFrame({"x": pd.Categorical(["Yes", "yes"] * 3)})
    model = wekapet.J48().fit(X, list("pq") * 3)
    assert list(model.predict(read("x\nyes\nYes\n", model=model)[0])) == ["q", "p"]
    with pytest.warns(WekapetWarning, match="not seen in training"):
        model.predict(read("x\nYES\n", model=model)[0])


def test_a_lost_percent_sign_on_the_command_line(tmp_path):
    files = INPUTS / "rate.csv", INPUTS / "rate-new.csv"
    with warnings.catch_warnings(action="ignore"):
        assert "--percent-scale 1 if 0.85 stands for 85%" in predicted(tmp_path, *files)
    assert cli("predict", tmp_path / "m", files[1], "--percent-scale", 1).stdout.count("\nhi") == 2


@pytest.mark.filterwarnings("ignore:.*without its")
@pytest.mark.parametrize("form", FORMATS)
def test_units_in_doubt(read, form):
    percent = wekapet.J48().fit(*read("x,c\n7%,p\n85%,q\n"))
    new = pd.DataFrame({"x": [0.07]})
    with pytest.raises(DataError, match="unit is in doubt"):
        read(new, form, model=percent)
    for scale, value in {1: 7, 100: 0.07}.items():
        X, _ = read(new, form, model=percent, percent_scale=scale)
        assert X["x"][0] == value and len(percent.predict(X)) == 1
    with pytest.raises(DataError, match=r"read_data\(model="):
        percent.predict(read("x,c\n0.07,p\n")[0])
    plain = wekapet.J48().fit(*read("x,c\n0.07,p\n0.85,q\n"))
    assert read("x\n85%\n", model=plain, percent_scale=1)[0]["x"][0] == 0.85
    with pytest.raises(DataError, match=r"is in €, and in training it was in \$"):
        read("x\n€5\n", model=wekapet.J48().fit(*read("x,c\n$7,p\n$8,q\n")))


@pytest.mark.parametrize(("encoding", "town"), [("cp1252", "Köln"), ("cp1250", "Łódź")])
def test_a_code_page_is_never_guessed(tmp_path, encoding, town):
    (tmp_path / "t.csv").write_bytes(f"town;c\r\n{town};p\r\n".encode(encoding))
    with pytest.raises(DataError, match=r"line 2: .*UTF-8.*encoding='cp1252'"):
        wekapet.read_data(tmp_path / "t.csv")
    assert wekapet.read_data(tmp_path / "t.csv", encoding=encoding)[0]["town"][0] == town


def test_the_csv_modules_limit_is_left_alone(read):
    before = csv.field_size_limit(1000)
    try:
        assert len(read("x,c\n" + "a" * 200_000 + ",p\n")[0]["x"][0]) == 200_000
        assert csv.field_size_limit() == 1000
    finally:
        csv.field_size_limit(before)


def test_a_second_line_of_names_is_pointed_out(read):
    content = "size,,kind\nheight,width,c\n1,2,p\n3,4,q\n"
    with pytest.raises(DataError, match=r"has the names, read_data\(header_row=2"):
        read(content)
    assert list(read(content, header_row=2)[0]) == ["height", "width"]
