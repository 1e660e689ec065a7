import json
import re
import subprocess
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import wekapet
from tests.support import SAMPLES, cli, mixed, program
from tests.trees.rules import OPERATORS, applied, meeting, parsed

FORMATS = ["text", "rules", "json", "dot", "svg"]
AWKWARD = ["<b>&amp;", 'a_b%$|"é\\', "x\ny\x1b"]


@pytest.mark.parametrize("name", ["C4.5", "C4.4", "C4.4-M", "CART", "J48 -B"])
def test_the_rules_give_the_trees_own_probabilities(name):
    model = wekapet.make_model(name).fit(*mixed())
    X, _ = mixed(seed=1, missing=0)
    found = applied(wekapet.show(model, "rules"), X, model.declared_classes_)
    np.testing.assert_allclose(found, model.predict_distribution(X), 0, 1e-6)


@pytest.mark.parametrize("name", ["C4.4", "CART", "J48 -B -U", "PET-Small"])
def test_a_rule_has_no_test_that_another_implies(name):
    X, y = mixed(rows=400, missing=0)
    model = wekapet.make_model(name).fit(X, y)
    rules = [
        [test.split()[:2] for test in tests] for tests, _ in parsed(wekapet.show(model, "rules"))
    ]
    for tests in rules:
        for column in X:
            signs = [sign for name, sign in tests if name == column]
            assert len(signs) <= 1 or signs == [">", "<="] or set(signs) == {"!="}
    depth = int(re.search(r"Depth: (\d+)", wekapet.show(model))[1])
    assert max(map(len, rules)) < depth


@pytest.mark.parametrize("name", ["C4.4", "PET-Small"])
def test_the_json_gives_the_trees_own_probabilities(name):
    X, y = mixed()
    model = wekapet.make_model(name).fit(X, y)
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


@pytest.mark.parametrize("name", ["C4.4", "C4.4-M", "C4.4-LY", "PET-Auto", "CART", "PET-Small"])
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
        assert str(explanation).startswith(f"Probabilities: yes {expected['yes']:.3f}")
        moved = (explanation.start + explanation.effects.sum()) ** explanation.power
        np.testing.assert_allclose(moved / moved.sum(), expected, 0, 1e-9)
        steps = re.findall(r"^  ([ +-]\d\.\d{3})  ", str(explanation).split("\n\n")[1], re.M)
        assert sum(map(float, steps[:-1])) == pytest.approx(expected.max(), abs=0.005)


def test_the_effects_of_columns_by_hand():
    X = pd.DataFrame({"a": list("ppppppqqqqqq"), "b": list("rrrsssrrrsss"), "c": 1.0})
    model = wekapet.J48().fit(X, list("yyynnnnnnnnn"))
    explanation = wekapet.explain(model, X.iloc[0])
    assert explanation.start["y"] == 0.25
    assert explanation.effects["y"].to_dict() == {"b": 0.5, "a": 0.25}
    assert explanation.rule == "a = p AND b = r"
    assert "  +0.500  b is r\n  +0.250  a is p\n" in str(explanation)
    unknown = wekapet.explain(model, {"a": None, "b": "r", "c": 1})
    assert unknown.rule == "all rows" and "There a is missing" in str(unknown)
    assert unknown.effects["y"].to_dict() == {"b": 0.25, "a": 0}


@pytest.mark.parametrize("name", ["PET-Auto", "C4.4-LY"])
def test_an_explanation_prints_no_rule_that_the_row_fails(name):
    model = wekapet.make_model(name).fit(*mixed(missing=0))
    X, _ = mixed(rows=12, seed=1, missing=0)
    for at in range(len(X)):
        row, explanation = X.iloc[[at]], wekapet.explain(model, X.iloc[at])
        tests = re.findall(r"\b[nc]\d (?:<=|>|=) \S+", str(explanation))
        assert tests and meeting(tests, row)
        for rule, fails in explanation.nodes[["rule", "fails"]].head(5).to_numpy():
            assert meeting(rule.split(" AND "), row) != fails


@pytest.mark.parametrize("name", ["PET-Auto", "C4.5-LY"])
def test_a_mixing_model_shows_what_it_gives_its_training_rows(name, tmp_path):
    X, y = mixed(rows=60, missing=0, classes=2)
    weights = np.arange(60) % 3 + 1
    wekapet.save(wekapet.make_model(name).fit(X, y, weights), tmp_path / "m")
    model = wekapet.load(tmp_path / "m")
    shown = {form: wekapet.show(model, form, full=True) for form in FORMATS}
    assert all("mixes many leaves" in text for text in shown.values())
    in_json = [node["probabilities"] for node in json.loads(shown["json"])["nodes"]]
    given, occupied = model.predict_distribution(X), 0
    for tests, answer in parsed(shown["rules"]):
        if not (holds := meeting(tests, X)).any():
            assert answer == {}
            continue
        occupied += 1
        mean = np.average(given[holds], axis=0, weights=weights[holds])
        np.testing.assert_allclose(list(answer.values()), mean, 1e-5)
        assert any(np.allclose(own, mean, 0, 1e-12) for own in filter(None, in_json))
        top = given[holds].iloc[:, mean.argmax()]
        text = f"mean yes {mean[0]:.3f}, no {mean[1]:.3f} "
        text += f"({top.name} {top.min():.2f} to {top.max():.2f})"
        assert all(text in shown[form] for form in ("text", "dot", "svg"))
    assert occupied > 2
    assert all(len(re.findall(r"yes \d\.\d{3}", shown[f])) == occupied for f in ("text", "svg"))


@pytest.mark.parametrize("sample", ["pet-auto", "c4.4-ly"])
def test_an_older_file_of_a_mixing_model_shows_no_probabilities(sample):
    model = wekapet.load(SAMPLES / "model-v1" / f"{sample}.wekapet")
    assert all("fit it again" in wekapet.show(model, form) for form in FORMATS)
    assert all(answer == {} for _, answer in parsed(wekapet.show(model, "rules")))
    assert not any(n["probabilities"] for n in json.loads(wekapet.show(model, "json"))["nodes"])
    for form in ("text", "dot", "svg"):
        assert not re.search(rf"{model.classes_[0]} 0\.\d{{3}}", wekapet.show(model, form))


def test_a_large_tree_folds_to_a_page_and_says_what_is_folded(tmp_path):
    X, y = mixed(rows=1500, missing=0)
    X["place"] = (y.cat.codes * 10 + np.arange(1500) % 15).map("p{}".format)
    model = wekapet.make_model("C4.4-M").fit(X, y)
    leaves = len(wekapet.show(model, "rules").splitlines())
    page, whole = wekapet.show(model), wekapet.show(model, full=True)
    assert whole.count("->") == leaves > 100 and whole == model.model_text()
    folded = sum(map(int, re.findall(r"\.\.\. (\d+) lea", page)))
    assert folded + page.count("->") == leaves and "smaller branches" in page
    assert len(page.splitlines()) < 70
    for form in ("text", "dot", "svg"):
        assert f"{folded} of {leaves} leaves are folded" in wekapet.show(model, form)
    assert int(ElementTree.fromstring(wekapet.show(model, "svg")).get("height")) < 1400
    wekapet.save(model, tmp_path / "m")
    assert cli("show", tmp_path / "m", "--full").stdout == whole + "\n"


def test_importances_are_scikit_learns_for_its_own_tree():
    X, y = mixed(missing=0, numeric=4, nominal=0)
    tree = DecisionTreeClassifier(criterion="entropy", random_state=0)
    expected = tree.fit(X, y.cat.codes).feature_importances_
    found = wekapet.ProbabilityTree(tree).fit(X, y).feature_importances_
    np.testing.assert_allclose(found, expected, 0, 1e-12)


@pytest.mark.parametrize("name", ["C4.5", "C4.4-M", "PET-Auto", "PET-Small", "C4.4-B"])
@pytest.mark.parametrize("wrap", [lambda model: model, wekapet.Preprocessed])
def test_importances_follow_the_users_columns(name, wrap):
    X, _ = mixed(missing=0)
    X.insert(0, "id", [f"row {at}" for at in range(len(X))])
    model = wrap(wekapet.make_model(name))
    assert not hasattr(model, "feature_importances_")
    importances = pd.Series(model.fit(X, X["c1"]).feature_importances_, X.columns)
    assert importances["c1"] == pytest.approx(1) == importances.sum()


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
