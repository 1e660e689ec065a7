"""A table comes back from every dialect in which Weka, R and others write it."""

import csv
import io
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wekapet
from tests.support import UCI_FILES, quietly
from wekapet.readers.options import ReadOptions
from wekapet.readers.reading import read_table


def as_r_writes(frame, function, row_names=True):
    separator, mark, quote = {
        "write.csv": (",", ".", '""'),
        "write.csv2": (";", ",", '""'),
        "write.table": (" ", ".", '\\"'),
    }[function]

    def cell(value):
        if isinstance(value, str):
            return '"' + value.replace('"', quote) + '"'
        return "NA" if pd.isna(value) else f"{value:.15g}".replace(".", mark)

    header, rows = list(frame), frame.astype(object).to_numpy().tolist()
    if row_names:
        header = header if function == "write.table" else ["", *header]
        rows = [[str(number), *row] for number, row in enumerate(rows, 1)]
    return "".join(separator.join(map(cell, row)) + "\n" for row in [header, *rows])


def save_with_weka(weka, arff, path, step=1):
    java = weka.jpype.JClass
    saver = java("weka.core.converters.CSVSaver")()
    table = java("weka.core.converters.ConverterUtils$DataSource").read(str(arff))
    chosen = java("weka.core.Instances")(table, 0)
    for row in range(0, table.numInstances(), step):
        chosen.add(table.instance(row))
    saver.setInstances(chosen)
    saver.setFile(java("java.io.File")(str(path)))
    saver.writeBatch()


@pytest.mark.parametrize("name", UCI_FILES)
def test_the_uci_sets_predict_alike_from_weka_and_r(weka, uci, tmp_path, name):
    # The larger sets are thinned to 1,000 rows, unless WEKAPET_EXAMPLES is raised.
    X, y = quietly(uci / f"{name}.arff")
    step = 1 + len(X) // (25 * settings().max_examples + 1)
    X, y = X[::step].reset_index(drop=True), y[::step].reset_index(drop=True)
    model = wekapet.J48().fit(X, y)
    expected = model.predict_proba(X)
    save_with_weka(weka, uci / f"{name}.arff", tmp_path / "weka.csv", step)
    for function in ("write.csv", "write.csv2", "write.table"):
        (tmp_path / function).write_text(as_r_writes(X.assign(**{y.name: y}), function))
    for path in tmp_path.iterdir():
        rows, labels = wekapet.read_data(path, model=model)
        assert list(labels) == list(y) and rows.isna().equals(X.isna()), path.name
        np.testing.assert_array_equal(model.predict_proba(rows), expected, path.name)


def with_csv_module(frame, separator, mark, **style):
    def cell(value):
        if isinstance(value, str):
            return value
        return "" if pd.isna(value) else repr(value).removesuffix(".0").replace(".", mark)

    stream = io.StringIO()
    rows = [list(frame), *frame.astype(object).to_numpy().tolist()]
    csv.writer(stream, delimiter=separator, **style).writerows(map(cell, row) for row in rows)
    return stream.getvalue()


def with_weka(frame, path, weka):
    wekapet.write_data(path.with_suffix(".arff"), frame)
    save_with_weka(weka, path.with_suffix(".arff"), path)


TEXT_DIALECTS = {
    **{
        f"{function}, row names {row_names}": lambda frame, f=function, r=row_names: as_r_writes(
            frame, f, r
        )
        for function in ("write.csv", "write.csv2", "write.table")
        for row_names in (True, False)
    },
    **{
        f"{separator!r} {mark!r} {name}": lambda frame, s=separator, m=mark, style=style: (
            with_csv_module(frame, s, m, **style)
        )
        for separator, mark in (",.", ";,", ";.", "\t.", "\t,", "|.")
        for name, style in {
            "minimal": {},
            "all quoted": {"quoting": csv.QUOTE_ALL},
            "backslash": {"quoting": csv.QUOTE_ALL, "doublequote": False, "escapechar": "\\"},
        }.items()
    },
}
OTHER_DIALECTS = {
    "weka": with_weka,
    "wekapet": lambda frame, path, _: wekapet.write_data(path, frame),
    "xlsx": lambda frame, path, _: frame.to_excel(path.open("wb", 0), index=False),
    "parquet": lambda frame, path, _: frame.to_parquet(path),
    "feather": lambda frame, path, _: frame.to_feather(path),
}
# A label has a letter at each end, so that no format takes it for a number, a gap or padding.
labels = st.text("ab é,;|\t'\"%{\n1.", max_size=5).map("x{}y".format) | st.sampled_from("pq")
numbers = st.one_of(
    st.integers(-9999, 9999).map(float),
    st.integers(-(10**6), 10**6).map(lambda thousandths: thousandths / 1000),
    st.integers(1, 99).map(lambda tenths: tenths / 10),
)


@st.composite
def frames(draw):
    size = draw(st.integers(1, 7))
    names = draw(st.lists(labels.map("n{}".format), min_size=2, max_size=5, unique=True))

    def cells(values):
        return draw(st.lists(values | st.just(np.nan), min_size=size - 1, max_size=size - 1))

    kinds = [draw(st.sampled_from([labels, numbers])) for _ in names[:-1]]
    columns = [draw(st.permutations([draw(kind), *cells(kind)])) for kind in kinds]
    classes = draw(st.lists(labels, min_size=size, max_size=size))
    return pd.DataFrame(dict(zip(names, [*columns, classes], strict=True)))


@pytest.mark.parametrize("dialect", [*TEXT_DIALECTS, *OTHER_DIALECTS])
def test_a_table_comes_back_or_is_refused(weka, tmp_path_factory, dialect):
    outcomes = []

    @settings(max_examples=max(10, settings().max_examples // 4))
    @given(frame=frames(), encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    def round_trip(frame, encoding):
        path = tmp_path_factory.mktemp("dialect") / "t.csv"
        if dialect in TEXT_DIALECTS:
            path.write_bytes(TEXT_DIALECTS[dialect](frame).encode(encoding))
        else:
            OTHER_DIALECTS[dialect](frame, path, weka)
        named = encoding if encoding == "cp1252" and dialect in TEXT_DIALECTS else None
        try:
            with warnings.catch_warnings(action="ignore"):
                table = read_table(path, ReadOptions(encoding=named))
        except wekapet.DataError:
            outcomes.append(False)
            return
        outcomes.append(True)
        back = pd.concat([table.X, table.y], axis=1)
        pd.testing.assert_frame_equal(back.astype(object), frame.astype(object), check_exact=True)

    round_trip()
    assert np.mean(outcomes) >= 0.5


def test_a_tie_between_separators_is_refused_unless_the_commas_are_text(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("a,b;c\nx;y,z\n")
    with pytest.raises(wekapet.DataError, match="separator="):
        read_table(path, ReadOptions())
    assert list(read_table(path, ReadOptions(separator=",")).X) == ["a"]
    path.write_text("size, cm;class\n1,5;p\n2,5;q\n")
    assert read_table(path, ReadOptions()).X["size, cm"].tolist() == [1.5, 2.5]
