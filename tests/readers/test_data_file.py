"""What the commands take from a file, sparse or dense, and the limits on the way."""

import gzip

import numpy as np
import openpyxl
import pandas as pd
import pytest

import wekapet
from wekapet.data.inputs import dataset_of
from wekapet.readers import content
from wekapet.readers.options import ReadOptions
from wekapet.readers.reading import read_table

HEADER = (
    "@relation r\n@attribute c {p,q}\n@attribute x numeric\n@attribute k {no,yes}\n"
    "@attribute n numeric\n@data\n"
)
SPARSE = HEADER + "{1 2.5,3 7}\n{0 q,2 yes}\n{0 ?,1 ?,3 -1},{2}\n"
DENSE = HEADER + "p,2.5,no,7\nq,0,yes,0\n?,?,no,-1,{2}\n"


@pytest.fixture
def read(tmp_path):
    def reader(text, schema=None, **options):
        (tmp_path / "t").write_text(text)
        return read_table(tmp_path / "t", ReadOptions(**options), schema)

    return reader


@pytest.mark.parametrize(
    "options",
    [{}, {"nominal": ["n"]}, {"ignore": ["x"]}, {"missing": ["-1", "yes"]}, {"missing": ["0"]}],
)
def test_a_sparse_file_stays_sparse_and_equals_the_dense_one(read, options):
    table, dense = (read(text, target="c", **options) for text in (SPARSE, DENSE))
    data = table.dataset()
    assert data.is_sparse and "values" not in vars(data) and data.schema.class_position == 0
    assert data.schema == dense.dataset().schema
    np.testing.assert_array_equal(data.values, dense.dataset().values)
    assert data.fingerprint == dataset_of(dense.X, dense.y, dense.weights).fingerprint


def test_missing_words_in_arff(read):
    data = read(DENSE, target="c", missing=["-1", "no"]).dataset()
    assert data.schema.columns[1].values == ("yes",)
    np.testing.assert_array_equal(data.values[:, 1:], [[np.nan, 7], [0, 0], [np.nan, np.nan]])


def test_the_cell_limit_applies_where_a_sparse_file_is_made_dense(read):
    table = read(SPARSE, target="c", limits={"cells": 8})
    table.summary(), table.warn_of_identifiers()
    with pytest.raises(wekapet.DataError, match="'cells': N"):
        _ = table.X
    with pytest.raises(wekapet.DataError, match="a dense array"):
        _ = table.dataset().values


def test_a_numeric_target(read):
    assert list(read(SPARSE).dataset("numbers").labels) == [7, 0, -1]
    assert read(SPARSE).dataset("either").schema.target.kind == "numeric"
    assert list(read("x,c\n1,5\n2,3\n").dataset("numbers").labels) == [5, 3]
    assert read("x,c\n1,5\n2,3\n").dataset("either").schema.classes == ("3", "5")
    with pytest.raises(wekapet.DataError, match="a regressor needs numbers"):
        read("x,c\n1,p\n").dataset("numbers")
    with pytest.raises(wekapet.DataError, match=r"nominal=\[.n'"):
        read(SPARSE).dataset()


def test_rows_in_a_models_schema(read):
    schema = read(DENSE, target="c").dataset().schema
    other_order = (
        "@relation r\n@attribute n numeric\n@attribute k {yes,no}\n@attribute id string\n"
        "@attribute x numeric\n@attribute c {q,new,p}\n@data\n{0 7,1 no,2 a,4 p}\n{2 b,3 1,4 new}\n"
    )
    as_csv = "N,k,id,x,c\n7,no,a,0,p\n0,yes,b,1,new\n"
    for text in (other_order, as_csv):
        table = read(text, schema)
        with pytest.warns(wekapet.WekapetWarning, match="not seen in training: 'new'"):
            rows = table.model_rows()
        assert rows.schema == schema and rows.is_sparse == (text is other_order)
        np.testing.assert_array_equal(rows.values, [[0, 0, 7], [1, 1, 0]])
        np.testing.assert_array_equal(rows.labels, [0, np.nan])
        assert list(table.text_of("ID")) == ["a", "b"]
    assert not read("x,k,n\n1,no,2\n", schema).model_rows().has_class.any()


def test_the_text_of_a_column_is_as_written(read):
    table = read("id,x,c\n007,1.50,p\n\n,2,q\n", ignore=["id"])
    assert list(table.text_of("id")) == ["007", ""] and list(table.text_of("x")) == ["1.50", "2"]


def test_a_long_identifier_in_parquet_keeps_its_digits(tmp_path):
    pd.DataFrame({"id": [2**62 + 1], "c": ["p"]}).to_parquet(tmp_path / "t")
    assert list(read_table(tmp_path / "t", ReadOptions()).text_of("id")) == [str(2**62 + 1)]


def test_how_a_file_was_read_is_no_part_of_the_table(read):
    comma, point = read("x;c\n0,5;p\n", missing=["-9"]).dataset(), read("x,c\n0.5,p\n").dataset()
    assert comma.schema.columns[0].notation != point.schema.columns[0].notation
    assert comma.schema == point.schema and comma.fingerprint == point.fingerprint


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("decompressed", b"1,p\n" * 9000),
        ("cells", b"1,p\n" * 9000),
        ("columns", b"1," * 9000),
        ("field", b"x" * 9000),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_large_file_is_refused_before_it_is_held(tmp_path, monkeypatch, name, text):
    monkeypatch.setattr(content, "_READ_UNSURVEYED", 500)
    monkeypatch.setattr(content, "_CHUNK", 100)
    (path := tmp_path / "t.gz").write_bytes(gzip.compress(text))
    assert content.read_bytes(path, ReadOptions()) == text
    with pytest.raises(wekapet.DataError, match=f"limits=.'{name}': N"):
        content.read_bytes(path, ReadOptions(limits={name: 1000}))


def test_the_cell_limit_is_exact(tmp_path):
    (tmp_path / "t.csv").write_text("x,c\n" + "1,p\n" * 3)
    (tmp_path / "t.arff").write_text(
        "@relation r\n@attribute x real\n@attribute c {p}\n@data\n" + "1,p\n" * 3
    )
    book = openpyxl.Workbook()
    for row in (["x", "c"], *[[1, "p"]] * 3):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    for path in tmp_path.iterdir():
        assert len(wekapet.read_data(path, limits={"cells": 6})[0]) == 3
        with pytest.raises(wekapet.DataError, match="'cells': N"):
            wekapet.read_data(path, limits={"cells": 5})
