"""Weka's .cost files, which name no classes."""

import re

import jpype
import pytest

import wekapet
from tests.support import INPUTS, cli, saved
from wekapet.metrics.decisions import cost_matrix
from wekapet.readers.cost_files import read_costs

COSTS = "% Rows\tColumns\n3\t3\n% Matrix elements\n0.0\t2.0\t1.5\t\n7.0\t0.0\t3\t\n\n1 11 0\n"


def test_the_total_cost_is_wekas(weka, tmp_path):
    path = saved(tmp_path)
    (tmp_path / "t.cost").write_text(COSTS)
    data, java = weka.read_arff(path.read_text()), jpype.JClass
    matrix = java("weka.classifiers.CostMatrix")(java("java.io.StringReader")(COSTS))
    evaluation = java("weka.classifiers.Evaluation")(data, matrix)
    evaluation.crossValidateModel(
        weka.classifier("weka.classifiers.trees.J48"), data, 10, java("java.util.Random")(1)
    )
    done = cli("evaluate", "-m", "J48", path, "--costs", tmp_path / "t.cost")
    assert float(re.search(r"Total cost +([\d.]+)", done.stdout)[1]) == evaluation.totalCost()
    assert "Warning" not in done.stderr


def test_a_file_follows_the_order_of_the_classes(tmp_path):
    (tmp_path / "costs.txt").write_text(COSTS)
    costs = read_costs(tmp_path / "costs.txt")
    assert cost_matrix(costs, ["a", "b", "c"])[2].tolist() == [1, 11, 0]
    with pytest.raises(wekapet.DataError, match="for 3 classes, and the data has 2"):
        cost_matrix(costs, ["b", "a"])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("2 2\n0 1 5\n1 0\n", "square of 2 by 2"),
        ("2000000000 2000000000\n0 1\n1 0\n", "square of 2000000000"),
        ("2 3\n0 1\n1 0\n", "non-square"),
        ("2 2\n0 a1*2\n1 0\n", "row 1, column 2 is not a number"),
        ("0 1 2.0\n1 0 7.0\n", "the size of the matrix is missing"),
    ],
)
def test_a_faulty_file(tmp_path, text, said):
    (tmp_path / "t.cost").write_text(text)
    with pytest.raises(wekapet.DataError, match=said):
        read_costs(tmp_path / "t.cost")


def test_a_comment_may_end_any_line(tmp_path):
    done = cli(
        "evaluate", "-m", "J48", INPUTS / "kiln.arff", "--costs", INPUTS / "kiln-comments.cost"
    )
    assert re.search(r"Total cost +54\b", done.stdout)
    (tmp_path / "costs.txt").write_bytes(b"  % 9 9\r\n2 2%size\r\n0 3% 1 2\r\n \t% x\r\n4 0 %")
    assert read_costs(tmp_path / "costs.txt").to_numpy().tolist() == [[0, 3], [4, 0]]
