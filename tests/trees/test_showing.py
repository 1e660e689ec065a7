import json
import operator
import re
import subprocess
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import wekapet
from tests.support import mixed, program

AWKWARD = ["<b>&amp;", 'a_b%$|"é\\', "x\ny\x1b"]
OPERATORS = {"=": operator.eq, "!=": operator.ne, "<=": operator.le, ">": operator.gt}


@pytest.mark.parametrize("name", ["C4.5", "C4.4", "C4.4-M", "CART", "J48 -B"])
def test_the_rules_give_the_trees_own_probabilities(name):
    model = wekapet.make_model(name).fit(*mixed())
    X, _ = mixed(seed=1, missing=0)
    found, fired = pd.DataFrame(0.0, X.index, model.declared_classes_), np.zeros(len(X))
    for rule in wekapet.show(model, "rules").splitlines():
        tests, answer = re.fullmatch(r"IF (.*) THEN (.*) \(support [\d.]+\)", rule).groups()
        holds = np.ones(len(X), dtype=bool)
        for column, sign, value in map(str.split, tests.split(" AND ")):
            holds &= OPERATORS[sign](X[column], float(value) if column[0] == "n" else value)
        fired += holds
        for label, probability in map(str.split, answer.split(", ")):
            found.loc[holds, label] = float(probability)
    assert (fired == 1).all()
    np.testing.assert_allclose(found, model.predict_distribution(X), 0, 1e-6)


def test_the_json_gives_the_trees_own_probabilities():
    X, y = mixed()
    model = wekapet.make_model("C4.4").fit(X, y)
    nodes = json.loads(wekapet.show(model, "json"))["nodes"]

    def answer(node, row):
        if "column" not in node:
            return np.array(node["probabilities"])
        cell = row[node["column"]]
        return sum(
            answer(nodes[b["node"]], row)
            * (b["share"] if pd.isna(cell) else OPERATORS[b["op"]](cell, b["value"]))
            for b in node["branches"]
        )

    np.testing.assert_allclose(
        [answer(nodes[0], row) for _, row in X.iterrows()], model.predict_distribution(X), 0, 1e-12
    )


@pytest.mark.parametrize("name", ["C4.4", "C4.4-M", "C4.4-LY", "PET-Auto", "CART"])
@pytest.mark.parametrize("wrap", [lambda model: model, wekapet.Preprocessed])
def test_an_explanation_adds_up_to_the_prediction(name, wrap):
    X, y = mixed(missing=0.3)
    model = wrap(wekapet.make_model(name)).fit(X, y)
    for row in range(8):
        explanation = wekapet.explain(model, X.iloc[row])
        mixture = (
            explanation.nodes["weight"] @ explanation.nodes.filter(like="p_")
        ) ** explanation.power
        expected = model.predict_distribution(X.iloc[[row]]).iloc[0]
        np.testing.assert_allclose(mixture / mixture.sum(), expected, 0, 1e-12)
        assert f"Probabilities: yes {expected['yes']:.3f}" in str(explanation)


def test_text_and_a_depth_limit():
    X, y = pd.DataFrame({"x": [1, 2, 8, 9]}), list("aabb")
    assert wekapet.show(wekapet.J48(laplace=True).fit(X, y)).splitlines()[:3] == [
        "all rows  [a 2, b 2]",
        "|   x <= 2  [a 2, b 0]  ->  a 0.750, b 0.250",
        "|   x > 2  [a 0, b 2]  ->  a 0.250, b 0.750",
    ]
    model = wekapet.make_model("C4.4").fit(*mixed())
    shallow = wekapet.show(model, max_depth=1)
    assert "leaves below" in shallow and "|   |" not in shallow and "|   |" in wekapet.show(model)
    assert all(
        "branches" not in node
        for node in json.loads(wekapet.show(model, "json", max_depth=1))["nodes"][1:]
    )


def test_other_models_show_wekas_text():
    model = wekapet.NaiveBayes().fit(*mixed())
    assert wekapet.show(model).startswith("Naive Bayes Classifier")
    with pytest.raises(wekapet.ModelError, match="plain text only"):
        wekapet.show(model, "svg")


def test_names_stay_text():
    model = wekapet.J48().fit(pd.DataFrame({AWKWARD[1]: AWKWARD * 3}), AWKWARD * 3)
    drawn = subprocess.run(
        [program("dot"), "-Tsvg"],
        input=wekapet.show(model, "dot").encode(),
        capture_output=True,
        check=True,
    )
    for svg in (wekapet.show(model, "svg"), drawn.stdout):
        texts = list(ElementTree.fromstring(svg).itertext())
        assert all(f"{AWKWARD[1]} = {value}" in texts for value in (*AWKWARD[:2], "x\\ny\\x1b"))
    assert json.loads(wekapet.show(model, "json"))["classes"] == sorted(AWKWARD)
    assert len(wekapet.show(model, "rules").splitlines()) == 3 and "\x1b" not in wekapet.show(model)
