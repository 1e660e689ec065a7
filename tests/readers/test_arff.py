import gzip
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wekapet
from tests.support import UCI_FILES, cli, quietly, succeeds
from wekapet.data.inputs import dataset_of

HEADER = "@relation r\n@attribute x numeric\n@attribute sky {sun,rain}\n@attribute c {p,q}\n@data\n"
NASTY = [
    "?",
    "",
    " ",
    "%",
    "it's",
    '"',
    "a,b",
    "x\ny",
    "\r",
    "\\",
    "{",
    "=1+1",
    "'=1",
    "-1",
    "+",
    "@data",
    "a ",
    "a '",
    "NA",
]
texts = st.one_of(st.sampled_from(NASTY), st.text(max_size=6))


@st.composite
def tables(draw, text=texts):
    names = draw(st.lists(text, min_size=4, max_size=4, unique=True))
    rows = draw(st.integers(1, 6))

    def cells(values):
        return draw(st.lists(st.one_of(st.none(), values), min_size=rows, max_size=rows))

    values = draw(st.lists(text, min_size=2, max_size=5, unique=True))
    X = pd.DataFrame(
        {
            names[0]: pd.Series(cells(st.floats(allow_infinity=False)), dtype=float),
            names[1]: pd.Categorical(cells(st.sampled_from(values)), values),
            names[2]: pd.Series(cells(st.integers(-(10**12), 4 * 10**12)), dtype=float)
            .to_numpy()
            .astype("datetime64[ms]"),
        }
    )
    return X, pd.Series(pd.Categorical([values[0]] * rows, values), name=names[3])


@pytest.mark.parametrize("name", UCI_FILES)
def test_the_uci_sets_read_as_in_weka(weka, uci, name):
    theirs = weka.jpype.JClass("weka.core.converters.ConverterUtils$DataSource").read(
        str(uci / f"{name}.arff")
    )
    ours = dataset_of(*quietly(uci / f"{name}.arff"))
    for at, (column, cells) in enumerate(
        zip(ours.schema.with_target, [*ours.values.T, ours.labels], strict=True)
    ):
        attribute = theirs.attribute(at)
        assert (column.name, column.values) == (
            attribute.name(),
            tuple(map(attribute.value, range(attribute.numValues()))),
        )
        np.testing.assert_array_equal(cells, theirs.attributeToDoubleArray(at))


@given(table=tables(), suffix=st.sampled_from([".arff", ".arff.gz"]), weight=st.floats(0.001, 9))
def test_the_round_trip_is_exact(tmp_path_factory, table, suffix, weight):
    path = tmp_path_factory.mktemp("arff") / f"t{suffix}"
    wekapet.write_data(path, *table, sample_weight=weight)
    X, y, weights = wekapet.read_data(path, return_weights=True)
    assert dataset_of(X, y, weights).fingerprint == dataset_of(*table, weight).fingerprint


def test_dates_strings_weights_and_relations(tmp_path):
    (tmp_path / "t.arff").write_text(
        "@relation r\n@attribute day date 'dd/MM/yyyy'\n@attribute note string\n"
        "@attribute bag relational\n@attribute in numeric\n@end bag\n@attribute c {p,q}\n@data\n"
        "05/03/2024,'a\\tb','1\\n2',p,{2.5}\n?,?,?,q\n"
    )
    done = succeeds(
        "import wekapet; X, _, weights = wekapet.read_data('t.arff', return_weights=True)\n"
        "print([str(X['day'][0]), X['note'][0], X['bag'][0], weights.tolist()], "
        "X.iloc[1].isna().all())",
        cwd=tmp_path, TZ="Pacific/Auckland",
    )  # fmt: skip
    assert done.stdout == "['2024-03-05 00:00:00', 'a\\tb', '1\\n2', [2.5, 1.0]] True\n"
    with pytest.raises(wekapet.DataError, match="return_weights"):
        wekapet.read_data(tmp_path / "t.arff")


def test_string_attributes_reach_schemes_that_take_them(tmp_path):
    rows = "".join(
        f"'{colour} thing {at}',{colour}\n" for at in range(10) for colour in ("red", "blue")
    )
    (tmp_path / "t.arff").write_text(
        f"@relation r\n@attribute s string\n@attribute c {{red,blue}}\n@data\n{rows}"
    )
    model = "FilteredClassifier -F weka.filters.unsupervised.attribute.StringToWordVector"
    with pytest.warns(wekapet.WekapetWarning, match="takes each as one label"):
        means = wekapet.compare(tmp_path / "t.arff", [model, "C4.5"], cv=2).means("accuracy")
    assert means.iloc[0].tolist() == [1, 0.5]
    (tmp_path / "new.csv").write_text("s\nso very blue\n")
    cli("fit", tmp_path / "t.arff", "-m", model, "--out", tmp_path / "m")
    assert cli("predict", tmp_path / "m", tmp_path / "new.csv").stdout.endswith("blue,0.0,1.0\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1,sun,p\nlots,sun,p\n", "line 7: 'lots' in 'x' is not a number"),
        (HEADER + "1,sun,p\n2,sun\n3,sun,p\n", "line 7: the row ends before 'c'"),
        (HEADER + "1,sun,p\n2,su", "line 7: 'su' is not a declared value of 'sky'"),
        (HEADER + "{1 fog}\n", "line 6: 'fog' is not a declared value of 'sky'"),
        (HEADER + "Infinity,sun,p\n", "data row 1: 'x' is infinite"),
        (HEADER, "no rows"),
        (HEADER.replace("numeric", "numbr"), "line 2: no valid attribute type"),
        (HEADER.replace("sky", "x"), "line 3: the attribute 'x' is declared twice"),
        (HEADER[:32], "cut short"),
        ("a,b\n1,2\n", "line 1: keyword @relation expected"),
    ],
)
def test_errors_name_the_place(tmp_path, text, message):
    (tmp_path / "t.arff").write_text(text)
    with pytest.raises(wekapet.DataError, match=message):
        wekapet.read_data(tmp_path / "t.arff")


@pytest.mark.parametrize("row", ["2,sun,p,q", "2,sun,p,?", "2,sun,p,7"])
def test_a_value_too_many_is_refused(tmp_path, row):
    (tmp_path / "t.arff").write_text(HEADER + f"1,sun,p,\n{row}\n")
    with pytest.raises(wekapet.DataError, match="line 7: there are more values"):
        wekapet.read_data(tmp_path / "t.arff")


def test_the_weights_of_attributes_travel_with_the_frame(tmp_path):
    (tmp_path / "t.arff").write_text(
        "@relation r\n@attribute x numeric {0.5}\n@attribute c {p,q}\n@data\n1,p\n2,q\n"
    )
    model = wekapet.WekaClassifier("NaiveBayes").fit(*wekapet.read_data(tmp_path / "t.arff"))
    assert model.schema_.columns[0].weight == 0.5


@pytest.mark.parametrize("suffix", [".arff", ".csv", ".arff.gz", ".csv.gz", ".xlsx"])
@given(
    share=st.floats(0, 0.999),
    byte=st.one_of(st.none(), st.sampled_from(b"\0\xff\"'{,"), st.integers(0, 255)),
)
def test_damage_gives_a_data_error_or_keeps_every_row(tmp_path_factory, suffix, share, byte):
    path = tmp_path_factory.mktemp("damage") / f"t{suffix}"
    X, y = (
        pd.DataFrame({"x": np.arange(8) + 0.5, "s": ["é f", "g,h"] * 4}),
        pd.Series(list("pq") * 4, name="c"),
    )
    if suffix == ".xlsx":
        X.assign(c=y).to_excel(path, index=False)
    else:
        wekapet.write_data(path, X, y)
    content = path.read_bytes()
    at = int(share * len(content))
    path.write_bytes(content[:at] + (b"" if byte is None else bytes([byte]) + content[at + 1 :]))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            rows = len(wekapet.read_data(path)[0])
        except wekapet.DataError as error:
            assert str(path) in str(error)
            return
    if byte is None and suffix in (".arff", ".csv"):
        # Text that is cut between two rows is a whole, shorter file.
        assert rows == sum(b".5" in line for line in content[:at].splitlines())
    else:
        # A quote in place of a line end makes the next row one value too many, as in Weka.
        is_told = any("more values than attributes" in str(one.message) for one in caught)
        assert rows == 8 or byte == ord("%") or (rows == 7 and is_told)


def test_limits(tmp_path):
    (tmp_path / "t.arff.gz").write_bytes(gzip.compress((HEADER + "1,rain,p\n" * 500).encode()))
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(b"x,sky,c\n" + b"1,rain,p\n2,sun,q\n" * 250))
    for path in tmp_path.iterdir():
        for name, most in {
            "size": 9,
            "decompressed": 999,
            "columns": 2,
            "cells": 99,
            "field": 3,
            "classes": 1,
        }.items():
            with pytest.raises(wekapet.DataError, match=f"limits=.'{name}': N"):
                wekapet.read_data(path, limits={name: most})
        assert len(wekapet.read_data(path)[0]) == 500
