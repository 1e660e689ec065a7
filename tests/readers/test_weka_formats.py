"""XRFF, Weka's JSON, C4.5 and LibSVM files, as Weka's savers and other programs write them."""

import gzip

import jpype
import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file

import wekapet
from tests.support import cli, mixed, saved
from wekapet.data.inputs import dataset_of

SAVERS = {"xrff": "XRFFSaver", "json": "JSONSaver", "names": "C45Saver", "libsvm": "LibSVMSaver"}
AWKWARD = """@relation r
@attribute 'the class' {z,'a b',never}
@attribute size numeric
@attribute note string
@attribute day date yyyy-MM-dd
@data
z,1.5,x<y&more,2024-03-05,{2.5}
'a b',?,plain,?
z,2,'it\\'s 5\\% \\\\n\\nb',?
?,-3,?,1999-12-31
"""


def saved_by_weka(weka, text, path, target=None):
    saver = jpype.JClass(f"weka.core.converters.{SAVERS[path.suffix[1:]]}")()
    data = weka.read_arff(text, target)
    if target:
        saver.setClassIndex(str(data.classIndex() + 1))
    saver.setInstances(data)
    saver.setFile(jpype.JClass("java.io.File")(str(path)))
    saver.writeBatch()
    return path


def fingerprint(path, **options):
    X, y, weights = wekapet.read_data(path, return_weights=True, **options)
    return dataset_of(X, y.rename("y"), weights).fingerprint


@pytest.mark.parametrize("form", ["xrff", "json", "names"])
def test_what_weka_saved_is_the_table_that_it_was_given(weka, tmp_path, form):
    arff = saved(tmp_path, rows=40)
    path = saved_by_weka(weka, arff.read_text(), tmp_path / f"t.{form}")
    assert fingerprint(path) == fingerprint(arff)
    packed = path.with_name(path.name + ".gz")
    packed.write_bytes(gzip.compress(path.read_bytes().replace(b"\n", b"\r\n")))
    assert fingerprint(packed) == fingerprint(arff)
    for limit in ("columns", "cells"):
        with pytest.raises(wekapet.DataError, match=f"limits=.'{limit}': N"):
            wekapet.read_data(path, limits={limit: 4})


@pytest.mark.parametrize("form", ["xrff", "json"])
def test_the_marked_class_weights_text_and_dates_are_kept(weka, tmp_path, form):
    (tmp_path / "t.arff").write_text(AWKWARD)
    path = saved_by_weka(weka, AWKWARD, tmp_path / f"t.{form}", "the class")
    without_ending = path.rename(tmp_path / "t")
    assert fingerprint(without_ending) == fingerprint(tmp_path / "t.arff", target="the class")


def xrff(rows, doctype=""):
    return f"""<?xml version="1.0"?>{doctype}
<dataset name="r"><header><attributes>
<attribute name="x" type="numeric"/>
<attribute name="c" type="nominal"><labels><label>p</label><label>q</label></labels></attribute>
</attributes></header><body><instances><instance><value>1</value><value>q</value></instance>
<instance>{rows}</instance></instances></body></dataset>"""


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("<value>1</value>", "data row 2: the row has 1 values for 2 attributes"),
        ("<value>1</value><value>r</value>", "data row 2: the value of 'c' is not a declared"),
        ("<value>one</value><value>p</value>", "data row 2: a number is expected"),
        ("<value>1</value><value>p", "line 6: "),
    ],
)
def test_a_faulty_xrff_row_is_named(tmp_path, rows, said):
    (tmp_path / "t.xrff").write_text(xrff(rows))
    with pytest.raises(wekapet.DataError, match=f"t.xrff, {said}"):
        wekapet.read_data(tmp_path / "t.xrff")


def test_xrff_opens_no_file_that_it_names(tmp_path):
    (tmp_path / "label").write_text("p")
    (tmp_path / "broken.dtd").write_text("<!this would stop the parser")
    path, row = tmp_path / "t.xrff", "<value>1</value><value>%s</value>"
    entity = f'<!DOCTYPE dataset [<!ENTITY e SYSTEM "{(tmp_path / "label").as_uri()}">]>'
    path.write_text(xrff(row % "&e;", entity))
    with pytest.raises(wekapet.DataError, match="declares XML entities"):
        wekapet.read_data(path)
    dtd = (tmp_path / "broken.dtd").as_uri()
    path.write_text(xrff(row % "p", f'<!DOCTYPE dataset SYSTEM "{dtd}">'))
    assert list(wekapet.read_data(path)[1]) == ["q", "p"]


def test_json_that_is_cut_short(weka, tmp_path):
    path = saved_by_weka(weka, AWKWARD, tmp_path / "t.json")
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(wekapet.DataError, match=r"t\.json: this is not whole JSON"):
        wekapet.read_data(path)


NAMES = """| A comment: with a colon.

big one, small.   | the classes

age:    continuous.
serial: ignore.
kind:   Self-emp, größe.
"""


def test_c45_files_as_people_type_them(tmp_path):
    (tmp_path / "t.names").write_text(NAMES, "utf-8")
    (tmp_path / "t.data").write_text(" 39, a, größe, small\n\n?, b, ? , big one .\n", "utf-8")
    (tmp_path / "t.test").write_text("|1x3 Cross validator\n2.5, c, Self-emp, small.")
    for name in ("t.names", "t.data"):
        X, y = wekapet.read_data(tmp_path / name)
        assert list(X) == ["age", "kind"] and list(X["kind"].cat.codes) == [1, -1]
        np.testing.assert_array_equal(X["age"], [39, np.nan])
        assert list(y) == ["small", "big one"] == list(y.cat.categories[::-1])
    assert wekapet.read_data(tmp_path / "t.test")[0].to_numpy().tolist() == [[2.5, "Self-emp"]]


def test_c45_lists_over_several_lines_apostrophes_and_escapes(tmp_path):
    names = "Won't fire,\n  Fires.\nkiln:\n  O'Hara's, a\\, b, | more follow\n  'c, d', 6\" pipe.\n"
    (tmp_path / "t.names").write_text(names)
    rows = "O'Hara's, Won't fire.\na\\, b, Fires\n'c, d', Won't fire\n6\" pipe, Fires\n"
    (tmp_path / "t.data").write_text(rows)
    X, y = wekapet.read_data(tmp_path / "t.names")
    assert list(X["kiln"]) == ["O'Hara's", "a, b", "c, d", '6" pipe']
    assert list(y) == ["Won't fire", "Fires"] * 2


@pytest.mark.parametrize("row", ["1, a, other, small", "1, a, small", "1, a, größe, small, 7"])
def test_a_faulty_c45_row_is_named(tmp_path, row):
    (tmp_path / "t.names").write_text(NAMES, "utf-8")
    (tmp_path / "t.data").write_text(f"1, a, größe, small\n{row}\n1, a, größe, small\n", "utf-8")
    with pytest.raises(wekapet.DataError, match=r"t\.data, line 2: "):
        wekapet.read_data(tmp_path / "t.names")


def test_a_names_file_that_is_prose_leaves_its_data_as_csv(tmp_path):
    (tmp_path / "t.names").write_text("1. Title: Plants\n\n2. Sources:\n   (a) A garden\n")
    (tmp_path / "t.data").write_text("x,c\n1,p\n")
    assert list(wekapet.read_data(tmp_path / "t.data")[0]) == ["x"]
    with pytest.raises(wekapet.DataError, match=r"not a C4\.5 names file"):
        wekapet.read_data(tmp_path / "t.names")


def test_libsvm_is_what_scikit_learn_wrote_and_stays_sparse(tmp_path):
    X, y = mixed(30, missing=0, numeric=4, nominal=0)
    X, y = X.clip(lower=0).to_numpy(), y.cat.codes.to_numpy() - 1
    dump_svmlight_file(X, y, str(tmp_path / "train"), zero_based=False, comment="Made here")
    found, labels = wekapet.read_data(tmp_path / "train")
    np.testing.assert_array_equal(found, X)
    assert list(found) == ["att_1", "att_2", "att_3", "att_4"] and list(labels) == list(y)
    done = cli("fit", tmp_path / "train", "-m", "NB", "--out", tmp_path / "m")
    assert "30 sparse rows" in done.stderr
    (tmp_path / "new").write_text("+1\n\n-1 2:0.5\n")
    lines = cli("predict", tmp_path / "m", tmp_path / "new").stdout.splitlines()
    model = wekapet.WekaClassifier("NaiveBayes").fit(X, y)
    expected = model.predict_proba([[0, 0, 0, 0], [0, 0.5, 0, 0]])
    assert [list(map(float, line.split(",")[1:])) for line in lines[1:]] == expected.tolist()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("1 0:1 1:2\n", "zero_based=False"),
        ("1 1:1\n0 2:x\n", "line 2: a number is expected"),
        ("1 1:1\n0 2\n", "line 2: "),
        ("1 1:1\n0 2000000000:1\n", "limit of 100,000 columns"),
    ],
)
def test_faulty_libsvm(tmp_path, text, said):
    (tmp_path / "t").write_text(text)
    with pytest.raises(wekapet.DataError, match=said):
        wekapet.read_data(tmp_path / "t")


def test_csv_that_starts_with_a_time_is_not_libsvm(tmp_path):
    (tmp_path / "t").write_text("2024-03-05 12:30,1\n2024-03-06 12:30,0\n")
    assert wekapet.read_data(tmp_path / "t", header_row=0)[0]["column_1"].dtype.kind == "M"
