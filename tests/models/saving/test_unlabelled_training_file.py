"""A training file whose rows have no class still gives a model its header."""

import pytest

import wekapet
from tests.support import INPUTS, cli


def test_the_header_is_enough():
    files = [INPUTS / name for name in ("kiln-bare.model", "kiln.arff", "kiln-unlabelled.arff")]
    done = cli("predict", *files[:2], "--train", files[2])
    assert "0.8461538461538461" in done.stdout.splitlines()[1]
    assert done.stdout == cli("predict", *files[:2], "--train", files[1]).stdout


@pytest.mark.parametrize("kind, value", [("{b,a}", "a"), ("numeric", "2.5")])
def test_a_model_that_keeps_no_header_takes_it_from_such_a_file(weka, tmp_path, kind, value):
    header = f"@relation r\n@attribute y {kind}\n@attribute x numeric\n@data\n"
    model = weka.classifier("weka.classifiers.rules.ZeroR")
    rows = weka.read_arff(f"{header}{value},1\n", "y")
    model.buildClassifier(rows)
    weka.jpype.JClass("weka.core.SerializationHelper").write(str(tmp_path / "m.model"), model)
    (tmp_path / "d.arff").write_text(f"{header}?,1\n?,2\n")
    loaded = wekapet.load(tmp_path / "m.model", train=tmp_path / "d.arff", target="y")
    assert str(loaded.predict([{"x": 3}])[0]) == value
