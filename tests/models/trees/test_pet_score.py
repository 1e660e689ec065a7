"""PET-Score as its users meet it. The learner's own tests are in tests/trees."""

import json
import operator
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

import wekapet
from tests.exporting.running import by_python, by_sql, largest_difference
from tests.support import cli, mixed
from wekapet import PETScore, show

COMPARE = {"<=": operator.le, ">": operator.gt, "=": operator.eq, "!=": operator.ne}
COMPARE |= {"in": lambda cell, labels: cell in labels, "not in": lambda c, labels: c not in labels}


@pytest.fixture(scope="module", params=[2, 3])
def fitted(request):
    X, y = mixed(rows=200, classes=request.param)
    return PETScore(10).fit(X, y), mixed(rows=40, seed=1, missing=0.25)[0]


def passes(test, row):
    """Reads one printed test, as a person would."""
    name, rest = test.strip("()").split(" ", 1)
    if pd.isna(cell := row[name]):
        return rest.endswith("missing")
    if rest.startswith("is "):
        return rest == "is known"
    sign, value = re.fullmatch(r"(not in|\S+) (.+?)(?: or missing)?", rest).groups()
    value = value[1:-1].split(", ") if "in" in sign else value
    return COMPARE[sign](cell, float(value) if sign in ("<=", ">") else value)


def added_by_hand(text, row):
    """Gives the total of each printed column of points, and the numbers of the rules that hold."""
    header, *lines = text.split("\n\n")[0].splitlines()
    totals, held = pd.Series(0, header.split()[1:-2]), []
    for line in lines:
        rule, *points, _, when = line.split(maxsplit=len(totals) + 2)
        if when == "all rows" or all(passes(test, row) for test in when.split(" AND ")):
            totals += list(map(int, points))
            held.append(rule)
    return totals, list(map(int, held[1:]))


def test_the_printed_table_gives_the_answers_and_the_reasons(fitted):
    model, new = fitted
    text = show(model)
    for at, answer in model.predict_distribution(new).iterrows():
        totals, held = added_by_hand(text, new.loc[at])
        odds = 2 ** (totals.reindex(answer.index, fill_value=0) / 10)
        assert answer.tolist() == pytest.approx((odds / odds.sum()).tolist(), abs=1e-12)
        found = wekapet.explain(model, new.loc[[at]])
        label, other = found.start.index[0].split(" against ")
        effects = found.effects.iloc[:, 0]
        assert sorted(found.nodes.index) == held and effects.abs().is_monotonic_decreasing
        assert 2 ** ((found.start.iloc[0] + effects.sum()) / 10) == pytest.approx(
            answer[label] / answer[other]
        )


def test_an_applicant_for_credit_is_added_up_by_hand(uci):
    X, y = wekapet.read_data(uci / "credit-g.arff")
    model = PETScore().fit(X, y)
    totals, held = added_by_hand(show(model), X.iloc[1])
    risk = model.predict_distribution(X.iloc[[1]])["bad"].item()
    assert risk == pytest.approx(1 / (1 + 2 ** (-totals["bad"] / 10)))
    reasons = wekapet.explain(model, X.iloc[[1]]).text
    assert sorted(map(int, re.findall(r"[+-]\d+  rule (\d+):", reasons))) == held
    assert f" {totals['bad']}  in all" in reasons


def test_the_points_are_for_the_class_that_is_named(tmp_path):
    X, y = mixed(rows=100, classes=2)
    first, second = y.cat.categories
    model = PETScore(4).fit(X, y.cat.set_categories(["absent", first, second]))
    wekapet.save(model, tmp_path / "m")
    usual = added_by_hand(show(model), X.iloc[0])[0]
    named = added_by_hand(cli("show", tmp_path / "m", "--positive", first).stdout, X.iloc[0])[0]
    assert named.to_dict() == {first: -usual[second]} and list(usual.index) == [second]
    chances = pd.Series(model.predict_proba(X[:1])[0], model.classes_)
    assert chances[second] == pytest.approx(1 / (1 + 2 ** (-usual[second] / 10)))
    assert model.predict_distribution(X)["absent"].tolist() == pytest.approx([1 / 1002] * 100)
    assert f"{first} against {second}" in wekapet.explain(model, X[:1], positive=first).text
    assert largest_difference(model, X, by_sql(model, X)) <= 1e-12


def test_every_view_has_every_rule(fitted):
    model, _ = fitted
    rules = json.loads(show(model, "json"))["rules"]
    assert len(rules) == len(show(model, "rules").splitlines()) == show(model, "dot").count("n = ")
    assert sum(rules[0]["counts"]) == 200 and not rules[0]["tests"]
    words = " ".join(ElementTree.fromstring(show(model, "svg")).itertext())
    assert all(
        f"{name} {own:+}" in words for r in rules for name, own in r["points"].items() if own
    )
    read = {test["column"] for rule in rules for test in rule["tests"]}
    assert set(model.feature_names_in_[model.feature_importances_ > 0]) == read
    assert model.feature_importances_.sum() == pytest.approx(1)


def test_exports_agree_on_missing_and_unseen_values(fitted):
    model, new = fitted
    new = new.assign(c1=new["c1"].cat.rename_categories({"b": "unseen"}))
    answers = [by_python(model, new), by_sql(model, new), by_sql(model, new, "duckdb")]
    assert max(largest_difference(model, new, own) for own in answers) <= 1e-12


def test_dates_and_long_numbers_are_printed_in_full():
    days = pd.date_range("2020-01-01", periods=60)
    by_day = PETScore(1).fit(pd.DataFrame({"day": days}), days > "2020-02-09")
    assert "day > 2020-02-09\n" in show(by_day)
    serials = 123_456_700 + np.arange(60)
    by_serial = PETScore(1).fit(pd.DataFrame({"serial": serials}), serials > 123_456_741)
    assert "serial > 123456741\n" in show(by_serial)


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks(monkeypatch):
    # They fit it some eighty times, so it gets a lesser teacher and a shorter search.
    monkeypatch.setattr("wekapet.trees.small.teacher._TREES", 4)
    monkeypatch.setattr("wekapet.trees.score.learning._COPIES", 100)
    monkeypatch.setattr("wekapet.trees.score.searching._ROUNDS", 2)
    check_estimator(PETScore(4))


def test_max_rules_is_checked():
    with pytest.raises(wekapet.ModelError, match="max_rules must be a whole number, 1 or more"):
        PETScore(0).fit(*mixed())
