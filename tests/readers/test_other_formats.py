"""Parquet, Feather, standard input, frames of other libraries, and what is not read at all."""

import bz2
import gzip
import io
import lzma
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest
from click.testing import CliRunner

import wekapet
from tests.readers.spreadsheets.test_spreadsheets import table
from tests.support import INPUTS, cli
from wekapet.cli.main import main
from wekapet.data.inputs import dataset_of


def to_stream(frame, path):
    table = pa.Table.from_pandas(frame)
    with pa.ipc.new_stream(path, table.schema) as stream:
        stream.write_table(table, max_chunksize=30)


WRITERS = {
    "parquet": pd.DataFrame.to_parquet,
    "feather": pd.DataFrame.to_feather,
    "stream": to_stream,
}


@pytest.mark.parametrize("form", WRITERS)
def test_columnar_files_keep_values_types_and_order(tmp_path, form):
    X, y = table()
    X["c0"] = pd.Categorical(X["c0"], ["w", "never", "b"])
    frame = X.assign(answer=y).set_axis([f"row{at}" for at in range(len(X))])
    WRITERS[form](frame, tmp_path / "t")
    assert (
        dataset_of(*wekapet.read_data(tmp_path / "t")).fingerprint == dataset_of(X, y).fingerprint
    )


@pytest.mark.parametrize("form", WRITERS)
def test_columnar_files_take_options_and_limits(tmp_path, form):
    frame = pd.DataFrame({"k": [0, 1] * 50, "x": [-9, 2] * 50, "n": [3, 4] * 50, "v": [[1]] * 100})
    WRITERS[form](frame, path := tmp_path / "t")
    X, y = wekapet.read_data(path, target="K", missing=[-9], nominal=["n"], ignore=["v"])
    assert y.dtype == np.int64 and X["x"].isna().sum() == 50 and X["n"][0] == "3"
    done = cli("fit", path, "--target", "k", "-m", "NB", "--out", tmp_path / "m")
    assert "'v' is a relational attribute" in done.stderr
    for name in ("columns", "cells", "decompressed"):
        with pytest.raises(wekapet.DataError, match=f"limits=.'{name}': N"):
            wekapet.read_data(path, limits={name: 3})
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(wekapet.DataError, match="damaged or cut short"):
        wekapet.read_data(path)


def test_a_categorical_of_numbers_is_nominal_in_parquet_as_in_feather(tmp_path):
    assert wekapet.read_data(INPUTS / "coded.parquet")[0]["site"].dtype == "category"
    frame = pd.DataFrame({"site": [10, 2, None, 2], "flag": [True, False] * 2, "c": [3, 1, 1, 3]})
    for form in WRITERS:
        WRITERS[form](frame.astype("category"), tmp_path / form)
    tables = [dataset_of(*wekapet.read_data(tmp_path / form)) for form in WRITERS]
    assert len({one.fingerprint for one in tables}) == 1
    assert tables[0].schema.columns[0].values == ("2", "10")


@pytest.mark.parametrize("keys", [["code"], ["year", "dose"], ["flag", "answer"], []])
def test_a_partitioned_folder_is_the_table_that_pandas_saved(tmp_path, keys):
    frame = pd.DataFrame({"code": ["007", "010"] * 3, "year": [9, 9, 10, 10, 11, 11]})
    frame = frame.assign(dose=[0.5, 1.5, 2.5] * 2, flag=[True, False] * 3, x=range(6))
    frame["answer"] = ["a b", "c/d"] * 3
    frame.to_parquet(tmp_path / "whole")
    pyarrow.parquet.write_to_dataset(pa.Table.from_pandas(frame), tmp_path / "t", keys)
    (tmp_path / "t" / "_SUCCESS").touch()
    X, y = wekapet.read_data(tmp_path / "t")
    order = X["x"].argsort()
    whole = dataset_of(*wekapet.read_data(tmp_path / "whole"))
    assert dataset_of(X.iloc[order], y.iloc[order]).fingerprint == whole.fingerprint
    assert "year" not in keys or X["year"].is_monotonic_increasing
    for name in ("size", "columns", "cells", "decompressed"):
        with pytest.raises(wekapet.DataError, match=f"limits=.'{name}': N"):
            wekapet.read_data(tmp_path / "t", limits={name: 3})


@pytest.mark.parametrize("keys", [["site"], ["year", "site"]])
def test_a_folder_from_polars_has_its_keys_in_the_files_too(tmp_path, keys):
    sites = pl.Series(["west", "east"] * 2, dtype=pl.Enum(["west", "east"]))
    frame = pl.DataFrame({"site": sites, "year": [9, 9, 10, 10], "x": range(4)})
    frame = frame.with_columns(answer=pl.Series(list("pqqp")))
    frame.write_parquet(tmp_path / "whole")
    frame.write_parquet(tmp_path / "t", partition_by=keys)
    X, y = wekapet.read_data(tmp_path / "t")
    order = X["x"].argsort()
    whole = dataset_of(*wekapet.read_data(tmp_path / "whole"))
    assert dataset_of(X.iloc[order], y.iloc[order]).fingerprint == whole.fingerprint


def test_a_folder_in_doubt(tmp_path):
    with pytest.raises(wekapet.DataError, match="this folder has no files"):
        wekapet.read_data(tmp_path)
    table = pa.table({"year": [1, 2], "x": [0.5, 1.5], "c": ["p", "q"]})
    pyarrow.parquet.write_to_dataset(table, tmp_path, ["year"])
    with pytest.raises(wekapet.DataError, match=r"'year', names the subfolders.*target="):
        wekapet.read_data(tmp_path)
    assert list(wekapet.read_data(tmp_path, target="c")[0]) == ["x", "year"]
    pyarrow.parquet.write_table(table.select(["x"]), tmp_path / "year=1" / "other.parquet")
    with pytest.raises(wekapet.DataError, match="different columns"):
        wekapet.read_data(tmp_path)
    (tmp_path / "t.csv").write_text("x,c\n1,p\n")
    with pytest.raises(wekapet.DataError, match=r"t\.csv is not Parquet"):
        wekapet.read_data(tmp_path)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("name", ["weka_saved.csv", "weka_saved.arff"])
def test_standard_input(tmp_path, name, pack):
    def piped(*arguments):
        content = pack((INPUTS / name).read_bytes())
        return CliRunner().invoke(main, list(map(str, arguments)), input=content)

    assert "stdin: 12 rows" in piped("fit", "-", "-m", "C4.5", "--out", tmp_path / "m").stderr
    lines = piped("predict", tmp_path / "m", "-").stdout.splitlines()
    assert [line.split(",")[0] for line in lines[1:]] == ["grows", "fails"] * 6


def zipped(content):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("t.csv", content)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "what"),
    [
        (zipped(b"x,c\n1,p\n"), "a zip archive"),
        (bz2.compress(b"x,c\n1,p\n"), "bzip2"),
        (lzma.compress(b"x,c\n1,p\n"), "xz"),
        (b'[\n {"x": 1, "c": "p"}]', "JSON"),
        (gzip.compress(b'{"x": 1, "c": "p"}\n{"x": 2, "c": "q"}\n'), "JSON"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504), r"old \(.xls\)"),
        (b'<?xml version="1.0"?>\n<dataset name="r">', "XML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_format_is_told_what_it_is(tmp_path, content, what):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(wekapet.DataError, match=f"this is .*{what}"):
        wekapet.read_data(tmp_path / "t.csv")


@pytest.mark.parametrize("name", ["PAR1", "BZh", "PK", "[kg]", "{x}", "ARROW1"])
def test_a_column_name_is_no_signature(tmp_path, name):
    (tmp_path / "t.csv").write_text(f"{name},c\n1,p\n")
    assert list(wekapet.read_data(tmp_path / "t.csv")[0]) == [name]


ORDER, LABELS = ["z", "unused", "a"], ["a", "z", "a", "z"]
DICTIONARY = pa.DictionaryArray.from_arrays([2, 0, 2, 0], ORDER)


@pytest.mark.parametrize(
    ("X", "y"),
    [
        (
            pl.DataFrame({"x": LABELS}, {"x": pl.Enum(ORDER)}),
            pl.Series(LABELS, dtype=pl.Enum(ORDER)),
        ),
        (pa.table({"x": DICTIONARY}), DICTIONARY),
        (
            pd.DataFrame({"x": pd.arrays.ArrowExtensionArray(DICTIONARY)}),
            pd.Series(pd.arrays.ArrowExtensionArray(DICTIONARY)),
        ),
    ],
    ids=["polars", "arrow", "arrow in pandas"],
)
def test_declared_orders_of_other_libraries(X, y):
    model = wekapet.J48().fit(X, y)
    assert list(model.schema_.columns[0].values) == list(model.declared_classes_) == ORDER
    assert list(model.predict(X)) == LABELS
