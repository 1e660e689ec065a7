"""Command lines as people paste them, and advice on the schemes that Weka lacks."""

import struct

import pytest

import wekapet
from tests.study.experimenter.test_experimenter_files import java, set_up
from tests.support import cli, mixed, saved
from wekapet.jvm.schemes import describe

FUNCTIONS, TREES = "weka.classifiers.functions", "weka.classifiers.trees"


@pytest.mark.parametrize(
    ("pasted", "in_full"),
    [
        ("Bagging -W Logistic -- -R 2", f"Bagging -W {FUNCTIONS}.Logistic -- -R 2"),
        ('SMO -K "PolyKernel -E 2"', f'SMO -K "{FUNCTIONS}.supportVector.PolyKernel -E 2"'),
        ('Vote -B "Bagging -W SMO -- -K PolyKernel"', f'Vote -B "Bagging -W {FUNCTIONS}.SMO"'),
        (f"{TREES}.J48 -- -C 0.1", "J48 -C 0.1"),
        ("Bagging -- -I 3 -W J48 -- -M 5", f"Bagging -I 3 -W {TREES}.J48 -- -M 5"),
        ("Bagging -- -M 5", f"Bagging -W {TREES}.REPTree -- -M 5"),
        (f"{TREES}.Id3", "wekapet.ID3"),
        ("Bagging -W Id3", "Bagging -W wekapet.ID3"),
    ],
)
def test_a_pasted_line_means_what_the_full_one_does(pasted, in_full):
    assert describe(pasted) == describe(in_full)


def test_further_options_override_those_of_a_pasted_line():
    for pasted, in_full in (("J48 -- -M 2", "J48 -M 4"), ("J48 -- -C 0.1", "J48 -C 0.1 -M 4")):
        assert wekapet.WekaClassifier(pasted, "-M 4").command_line() == describe(in_full).command


@pytest.mark.parametrize("suffix", ["exp", "xml"])
def test_a_set_up_that_names_wekas_id3_runs_ours(weka, tmp_path, suffix):
    data = saved(tmp_path, rows=40, numeric=0, missing=0)
    schemes = ["wekapet.ID3", "weka.classifiers.meta.Bagging -W wekapet.ID3"]
    path, experiment = tmp_path / f"s.{suffix}", set_up(weka, [data], "classes", "folds", schemes)
    java("Experiment").write(str(path), experiment)
    # The name and the serial number become those of Weka's own class.
    ours, wekas = b"wekapet.ID3", b"weka.classifiers.trees.Id3"
    if suffix == "exp":
        ours = struct.pack(">H11sq", 11, ours, 1)
        wekas = struct.pack(">H26sq", 26, wekas, -2693678647096322561)
    assert ours in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(ours, wekas))
    done = cli("run", path)
    assert done.exit_code == 0, done.stderr
    ran = [
        entry["weka_command"]
        for entry in wekapet.Results(tmp_path / "s").manifest["models"].values()
    ]
    assert ran == [describe(command).command for command in schemes]


@pytest.mark.parametrize("version", ["3.6.14", "3.9.3"])
def test_another_weka_takes_them_too(jars, version):
    X, y = mixed(rows=40)
    pasted, in_full = (
        wekapet.WekaClassifier(command, weka=jars[version]).fit(X, y).predict_proba(X)
        for command in ("Bagging -- -I 2 -W Logistic", f"Bagging -I 2 -W {FUNCTIONS}.Logistic")
    )
    assert (pasted == in_full).all()


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("FilteredClassifier -F Discretize", "could be weka.filters.supervised.* or weka.filters"),
        ("Bagging -W Stump", "no scheme 'Stump'"),
        ("A1DE", "'wekapet packages install AnDE'"),
        ("Bagging -W MultiSearch", "'wekapet packages install multisearch'"),
        ("Dl4jMlpClassifier", "'wekapet packages install wekaDeeplearning4j'"),
    ],
)
def test_a_name_that_cannot_be_resolved_gets_advice(command, words):
    with pytest.raises(wekapet.ModelError, match=words):
        wekapet.make_model(command)
