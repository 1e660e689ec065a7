"""What show gives of models that are not one C4.5 tree."""

import json
import re
import subprocess
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import wekapet
from tests.support import cli, mixed, program
from tests.trees.rules import applied

AWKWARD = ["<b>&amp;", 'a_b%$|"é\\', "it's\ny\x1b"]


def svg_texts(svg):
    return [text for text in ElementTree.fromstring(svg).itertext() if text.strip()]


def graphviz_texts(dot):
    command = [program("dot"), "-Tsvg"]
    return svg_texts(subprocess.run(command, input=dot.encode(), capture_output=True).stdout)


@pytest.mark.parametrize("member", ["C4.5-L", "C4.4-M"])
def test_the_members_rules_give_the_bagged_probabilities(member, tmp_path):
    bagged = wekapet.Bagging(wekapet.make_model(member), n_estimators=3).fit(*mixed())
    X, _ = mixed(seed=1, missing=0)
    rules = [wekapet.show(bagged, "rules", member=at) for at in range(3)]
    mean = sum(applied(one, X, bagged.declared_classes_) for one in rules) / 3
    np.testing.assert_allclose(mean, bagged.predict_distribution(X), 0, 1e-6)
    assert len(set(rules)) == 3 and all(one in wekapet.show(bagged, "rules") for one in rules)
    assert len(json.loads(wekapet.show(bagged, "json"))) == 3
    for text in (wekapet.show(bagged), *svg_texts(wekapet.show(bagged, "svg"))[:1]):
        assert text.startswith("Member 0")
    assert graphviz_texts(wekapet.show(bagged, "dot")).count("all rows") == 3
    wekapet.save(bagged, tmp_path / "m")
    assert cli("show", tmp_path / "m", "--format", "rules", "--member", 2).stdout == rules[2] + "\n"
    with pytest.raises(wekapet.ModelError, match="members 0 to 2"):
        wekapet.show(bagged, member=3)


def test_members_that_are_not_c45_trees():
    X, y = mixed()
    bayes = wekapet.Bagging(wekapet.NaiveBayes(), n_estimators=2).fit(X, y)
    assert wekapet.show(bayes).count("Naive Bayes Classifier") == 2
    forest = wekapet.make_model("RandomForest -I 4").fit(X, y)
    assert svg_texts(wekapet.show(forest, "svg")).count("all rows") == 4
    assert wekapet.show(forest, "weka", member=1).lstrip().startswith("RandomTree")


@pytest.mark.parametrize(
    "name",
    ["REPTree -P", "RandomTree -depth 3", "FilteredClassifier -F Randomize -W J48"],
)
def test_a_scheme_that_draws_itself_has_the_tests_of_its_own_text(name):
    name = name.replace("AllF", "weka.filters.AllF").replace("-W ", "-W weka.classifiers.trees.")
    model = wekapet.make_model(name).fit(*mixed(missing=0))
    expected = re.findall(r"^[| ]*([nc]\d [<>=]+ [\w.-]+)", model.model_text(), re.M)
    assert len(expected) > 5 and wekapet.show(model, "weka") == model.model_text()
    drawn = svg_texts(wekapet.show(model, "svg", full=True))
    assert [text for text in drawn if re.match(r"[nc]\d ", text)] == expected
    assert set(expected) <= set(graphviz_texts(wekapet.show(model, "dot", full=True)))
    assert "leaves below" in wekapet.show(model, max_depth=1)
    if name.startswith("Filtered"):
        assert wekapet.show(model) == model.model_text()
        with pytest.raises(wekapet.ModelError, match="text, dot or svg"):
            wekapet.show(model, "rules")


def test_a_regression_tree():
    X = pd.DataFrame({"x": np.arange(60.0)})
    model = wekapet.WekaRegressor("REPTree", "-L 1 -P").fit(X, np.where(X["x"] < 30, 2.5, 7.5))
    texts = svg_texts(wekapet.show(model, "svg"))
    assert texts[2:5] == ["n = 30", "2.5", "x < 29.5"]


def test_nbtree():
    X, _ = mixed(rows=400, missing=0)
    model = wekapet.NBTree().fit(X, (X["c0"] == "w") ^ (X["c1"] == "w"))
    leaves = re.findall(r"^[| ]*(.*): (NB ?\d+)$", model.model_text(), re.M)
    texts = svg_texts(wekapet.show(model, "svg"))
    assert len(leaves) > 1
    assert all(texts[texts.index(label) + 1] == test for test, label in leaves)


def test_tans_tables_give_its_probabilities():
    X, y = mixed(missing=0, numeric=0, nominal=4)
    model = wekapet.TAN().fit(X, y)
    joint, edges = pd.DataFrame(1.0, X.index, y.cat.categories), set()
    for table in wekapet.show(model).split("\n\nP(")[1:]:
        title, header, *lines = table.split("\n\n")[0].splitlines()
        name, *parents = re.findall(r"\w+", title)
        values, cells = header.split()[len(parents) :], {}
        for words in map(str.split, lines):
            for value, p in zip(values, words[len(parents) :], strict=True):
                cells[*words[: len(parents)], value] = float(p)
        edges |= {(parent, name) for parent in parents}
        for label in joint:
            rows = X.assign(answer=label)[[*parents, name]].itertuples(index=False, name=None)
            joint[label] *= [cells[row] for row in rows]
    found = joint.div(joint.sum(axis=1), axis=0)
    np.testing.assert_allclose(found, model.predict_distribution(X), 0, 0.01)
    dot = wekapet.show(model, "dot")
    names = dict(re.findall(r'(n\d+) \[label="(\w+)"', dot))
    assert {(names[a], names[b]) for a, b in re.findall(r"(n\d+) -> (n\d+)", dot)} == edges
    assert len(edges) == 7 and set(X) < set(svg_texts(wekapet.show(model, "svg")))


@pytest.mark.parametrize("name", ["TAN", "REPTree -P"])
def test_names_stay_text(name):
    X = pd.DataFrame({AWKWARD[1]: AWKWARD * 3, AWKWARD[2]: ["same"] * 8 + ["other"]})
    model = wekapet.make_model(name).fit(X, AWKWARD * 3)
    wanted = [AWKWARD[1], "it's\\ny\\x1b"]
    if name != "TAN":
        wanted = [f"{AWKWARD[1]} = {value}" for value in (AWKWARD[0], *wanted)]
    assert set(wanted) <= set(svg_texts(wekapet.show(model, "svg")))
    assert set(wanted) <= set(graphviz_texts(wekapet.show(model, "dot")))


def test_messages_name_the_parameter_in_python_and_the_flag_on_the_command_line(tmp_path):
    tree, network = (wekapet.make_model(name).fit(*mixed(900)) for name in ("C4.4", "TAN"))
    wekapet.save(tree, tmp_path / "tree")
    wekapet.save(network, tmp_path / "network")
    assert "use full=True." in wekapet.show(tree)
    assert "use --full." in cli("show", tmp_path / "tree").stdout
    with pytest.raises(wekapet.ModelError, match="Leave out max_depth="):
        wekapet.show(network, max_depth=1)
    assert "Leave out --depth." in cli("show", tmp_path / "network", "--depth", 1).stderr


def test_any_other_model_shows_wekas_text():
    model = wekapet.NaiveBayes().fit(*mixed())
    assert wekapet.show(model).startswith("Naive Bayes Classifier")
    assert not hasattr(model, "feature_importances_")
    with pytest.raises(wekapet.ModelError, match="plain text only"):
        wekapet.show(model, "svg")
    with pytest.raises(wekapet.ModelError, match="no members"):
        wekapet.show(model, member=0)
