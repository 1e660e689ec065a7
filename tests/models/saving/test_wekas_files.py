"""Models that Weka itself fitted and saved."""

import gzip
import io
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wekapet
from tests.support import INPUTS, cli, mixed, program, saved_with_class_at

PACKAGE = "weka.classifiers."
J48 = f"{PACKAGE}trees.J48"
REMOVE = '-F "weka.filters.unsupervised.attribute.Remove -R 2"'
COMMANDS = [J48, "trees.NBTree", "trees.RandomForest -I 4", "bayes.BayesNet", "functions.SMO -M"]
COMMANDS += [f"meta.FilteredClassifier {REMOVE} -W {J48}"]


def saved_by_weka(weka, command, data, position, path):
    """Through Weka's command line, as in: java J48 -t data -c 1 -d path."""
    name, _, options = (PACKAGE + command.removeprefix(PACKAGE)).partition(" ")
    general = ["-t", str(data), "-c", str(position + 1), "-d", str(path), "-no-cv", "-v"]
    words = [*general, *map(str, weka.jpype.JClass("weka.core.Utils").splitOptions(options))]
    scheme = weka.jpype.JClass(name)()
    weka.jpype.JClass(f"{PACKAGE}Evaluation").evaluateModel(
        scheme, weka.jpype.JArray(weka.jpype.JString)(words)
    )
    return path


def wekas_answers(weka, path, data, target="answer"):
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    stream = weka.jpype.JClass("java.io.ByteArrayInputStream")(content)
    model = weka.jpype.JClass("weka.core.SerializationHelper").read(stream)
    return [
        list(model.distributionForInstance(row)) for row in weka.read_arff(data.read_text(), target)
    ]


def reordered_csv(data):
    """Its columns are reversed, and its labels, which are not declared, come out sorted."""
    X, y = wekapet.read_data(data, target="answer")
    X.assign(answer=y).iloc[:, ::-1].to_csv(data.with_suffix(".csv"), index=False)
    return data.with_suffix(".csv")


def predicted(*arguments):
    done = cli("predict", *arguments)
    assert done.exit_code == 0, done.stderr
    return pd.read_csv(io.BytesIO(done.stdout_bytes), engine="pyarrow")


@pytest.fixture
def data(tmp_path):
    return saved_with_class_at(tmp_path / "d.arff", 0)


@pytest.fixture
def j48(weka, data, tmp_path):
    return saved_by_weka(weka, J48, data, 0, tmp_path / "j48.model")


@pytest.mark.parametrize("position", [0, 5])
@pytest.mark.parametrize("command", COMMANDS, ids=lambda one: one.split()[0].rpartition(".")[2])
def test_it_predicts_what_weka_does(weka, tmp_path, command, position):
    data = saved_with_class_at(tmp_path / "d.arff", position)
    path = saved_by_weka(weka, command, data, position, tmp_path / "m.model")
    expected = wekas_answers(weka, path, data)
    for rows in (data, reordered_csv(data)):
        assert predicted(path, rows)[["p_yes", "p_no", "p_maybe"]].to_numpy().tolist() == expected


@pytest.mark.parametrize("position", [0, 5])
def test_a_gzipped_regressor(weka, tmp_path, position):
    X, y = mixed(missing=0)
    table = X.drop(columns="n0").assign(answer=y)
    table.insert(position, "n0", X["n0"])
    wekapet.write_data(data := tmp_path / "d.arff", table)
    path = saved_by_weka(weka, "trees.M5P", data, position, tmp_path / "m.model.gz")
    expected = [one for (one,) in wekas_answers(weka, path, data, "n0")]
    for rows in (data, reordered_csv(data)):
        assert predicted(path, rows)["predicted"].tolist() == expected
    assert cli("fit", data, "--target", "n0", "-m", "M5P", "--out", tmp_path / "own").exit_code == 0
    assert predicted(tmp_path / "own", data)["predicted"].tolist() == expected


def test_a_tree_from_weka_3_6(data, tmp_path):
    if not (jar := Path("/usr/share/java/weka.jar")).exists():
        pytest.skip("Debian's weka package is not installed")
    run = [program("java"), "-cp", jar, J48, "-t", data, "-c", "1", "-d", tmp_path / "old.model"]
    printed = subprocess.run(
        [*run, "-T", data, "-p", "0", "-distribution"], capture_output=True, text=True, check=True
    ).stdout
    lines = [line.split()[-1] for line in printed.splitlines() if "*" in line]
    expected = [[float(cell.lstrip("*")) for cell in line.split(",")] for line in lines]
    found = predicted(tmp_path / "old.model", reordered_csv(data))
    # It prints three decimals.
    np.testing.assert_allclose(found[["p_yes", "p_no", "p_maybe"]], expected, 0, 5.001e-4)
    assert "MBranch" in cli("show", tmp_path / "old.model", "--smoothing", "m-branch").stdout
    assert wekapet.load(tmp_path / "old.model").command_line() == wekapet.J48().command_line()
    wekapet.save(wekapet.load(tmp_path / "old.model"), tmp_path / "again")
    assert predicted(tmp_path / "again", data).equals(found)


@pytest.mark.parametrize("smoother", [wekapet.MBranch(), wekapet.LingYan()], ids=repr)
def test_leaves_are_re_estimated_without_the_data(j48, data, tmp_path, smoother):
    X, y = wekapet.read_data(data, target="answer")
    model = wekapet.reestimate(wekapet.load(j48), smoother)
    expected = wekapet.ProbabilityTree(wekapet.J48(), smoother).fit(X, y).predict_distribution(X)
    wekapet.save(model, tmp_path / "m")
    assert wekapet.load(tmp_path / "m").predict_distribution(X).equals(expected)
    assert repr(smoother) in wekapet.show(model)
    with pytest.raises(wekapet.ModelError, match="Only one J48"):
        wekapet.reestimate(wekapet.NaiveBayes().fit(X, y), smoother)


def test_a_classifier_of_the_wrapper(weka, data):
    from weka.classifiers import Classifier

    X, y = wekapet.read_data(data, target="answer")
    theirs, rows = Classifier(f"{PACKAGE}bayes.NaiveBayes"), wekapet.to_instances(X, y)
    theirs.build_classifier(rows)
    expected = [theirs.distribution_for_instance(row).tolist() for row in rows]
    model, shuffled = wekapet.load(theirs), pd.read_csv(reordered_csv(data))
    assert model.predict_distribution(shuffled).to_numpy().tolist() == expected
    for like in (model, theirs):
        followed = wekapet.to_instances(shuffled, shuffled["answer"], model=like)
        assert followed.equal_headers(rows) is None and str(followed) == str(rows)
    assert wekapet.to_instances(shuffled, model=model).get_instance(0).is_missing(0)


@pytest.mark.parametrize(
    "scheme",
    [
        f"{PACKAGE}misc.SerializedClassifier -model {{}}",
        f"{PACKAGE}misc.InputMappedClassifier -L {{}}",
        f'{PACKAGE}meta.Vote -B "{PACKAGE}misc.SerializedClassifier -model {{}}"',
    ],
)
def test_a_scheme_that_loads_a_model_needs_its_header(j48, data, scheme):
    X, y = wekapet.read_data(data, target="answer")
    model = wekapet.make_model(scheme.format(j48))
    np.testing.assert_allclose(
        model.fit(X, y).predict_distribution(X), wekapet.load(j48).predict_distribution(X)
    )
    with pytest.raises(wekapet.ModelError, match=r"another header.*wekapet\.load"):
        model.fit(*wekapet.read_data(reordered_csv(data), target="answer"))


def test_a_bad_file_gets_a_short_message(weka, j48, data, tmp_path):
    def serialised(name):
        weka.jpype.JClass("weka.core.SerializationHelper").write(
            str(tmp_path / "one"), weka.jpype.JClass(name)()
        )
        return (tmp_path / "one").read_bytes()

    whole, name = j48.read_bytes(), J48.encode()
    version = whole.index(name) + len(name)
    for content, message in (
        (whole[: len(whole) // 2], "cut short"),
        (whole[:-9], "cut short"),
        (gzip.compress(whole)[:-30], "cut short"),
        (b"\x80\x04K\x01.", "not a model"),
        (serialised("weka.clusterers.SimpleKMeans"), "SimpleKMeans, which is no classifier"),
        (serialised("java.util.PriorityQueue"), "not on the allow-list"),
        (whole[:version] + bytes(8) + whole[version + 8 :], "another version of Weka"),
        (whole.replace(b"\0\x1a" + name, b"\0\x1bweka.classifiers.bayes.AODE"), "averagedOne"),
    ):
        (tmp_path / "bad.model").write_bytes(content)
        done = cli("predict", tmp_path / "bad.model", data)
        assert (done.exit_code, done.stderr.count("\n")) == (2, 1), done.stderr
        assert message in done.stderr and "bad.model" in done.stderr


def test_predict_keeps_columns_and_writes_files(tmp_path):
    (tmp_path / "train.csv").write_text("x,sign\n1,+\n2,+\n8,-\n9,-\n")
    (tmp_path / "new.csv").write_text("ID,x\n007,1\n=1+1,9\n")
    assert cli("fit", tmp_path / "train.csv", "-m", "C4.5", "--out", tmp_path / "m").exit_code == 0
    run = ["predict", tmp_path / "m", tmp_path / "new.csv", "--keep", "id"]
    assert cli(*run).stdout == "ID,predicted,p_+,p_-\n007,'+,1.0,0.0\n'=1+1,'-,0.0,1.0\n"
    assert cli(*run, "--raw", "--out", tmp_path / "out.csv").stdout == ""
    assert cli(*run, "--out", tmp_path / "out.csv").exit_code == 2
    assert (tmp_path / "out.csv").read_text().splitlines()[1:] == [
        "007,+,1.0,0.0",
        "=1+1,-,0.0,1.0",
    ]


@settings(max_examples=150)
@given(bit=st.integers(0, 8 * len((INPUTS / "kiln-ranked-381.model").read_bytes()) - 1))
def test_a_flipped_bit_gives_answers_or_a_short_message(bit, tmp_path_factory):
    damaged = bytearray((INPUTS / "kiln-ranked-381.model").read_bytes())
    damaged[bit // 8] ^= 1 << bit % 8
    (path := tmp_path_factory.getbasetemp() / "flipped.model").write_bytes(damaged)
    done = cli("predict", path, INPUTS / "kiln.arff")
    assert done.exit_code in (0, 2) and len(done.stderr) < 2000, done.stderr
