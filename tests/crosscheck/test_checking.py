import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import CategoricalNB

import wekapet
from tests.crosscheck.port import Port, PortWithTree
from tests.support import cli, finish, mixed, saved, start
from wekapet.testing import assert_matches_weka

SHAPE = {"rows": 200, "numeric": 0, "nominal": 6}
COMPLETE, WITH_GAPS = mixed(**SHAPE, missing=0), mixed(**SHAPE, missing=0.05)


def findings(verdict):
    return {finding.kind: finding.text for finding in verdict.findings}


class LikeWeka(CategoricalNB):
    def fit(self, X, y):
        counts = y.value_counts()[sorted(set(y))].to_numpy() + 1
        self.class_prior, self.min_categories = counts / counts.sum(), [2, 3, 4] * 2
        return super().fit(X, y)


def test_categorical_nb_agrees_once_it_is_set_up_like_weka():
    assert_matches_weka(COMPLETE, "NB", estimator=LikeWeka(), tolerance=1e-12)
    with pytest.raises(AssertionError, match="your class prior adds 0 to each count, not 1"):
        assert_matches_weka(COMPLETE, "NB", estimator=CategoricalNB)


@pytest.mark.parametrize("data", [COMPLETE, WITH_GAPS], ids=["complete", "with gaps"])
def test_a_right_tree_agrees_node_for_node(data):
    verdict = wekapet.check(data, "C4.4", estimator=PortWithTree(), tolerance=1e-12)
    assert verdict.agrees and (verdict.trees_compared, verdict.departure, verdict.findings) == (
        10,
        None,
        [],
    )


@pytest.mark.parametrize(
    ("port", "against", "data", "expected"),
    [
        (Port("pseudo-count"), "C4.4", COMPLETE, {"configuration": "your pseudo-count is 0.5."}),
        (
            Port("2006"),
            "C4.4",
            COMPLETE,
            {"sums": "do not sum to one", "configuration": "as in 2006"},
        ),
        (
            Port(),
            "J48 -U -A",
            COMPLETE,
            {"configuration": "Equal to J48 -U -O -A: your tree is not collapsed."},
        ),
        (
            Port(collapse=True),
            "C4.4",
            COMPLETE,
            {"configuration": "Equal to J48 -U -A: your tree is collapsed."},
        ),
        (Port("gain"), "C4.4", COMPLETE, {"configuration": "information gain, not gain ratio"}),
        (Port("swapped"), "C4.4", COMPLETE, {"class_order": "your 'yes' is Weka's 'maybe'"}),
        (
            Port("one branch"),
            "C4.4",
            WITH_GAPS,
            {"configuration": "largest branch only", "missing_values": "All"},
        ),
        (
            Port("empty"),
            "C4.4",
            COMPLETE,
            {"configuration": "give 1/K", "empty_leaves": "reach an empty leaf"},
        ),
        (Port("last tie"), "C4.4", COMPLETE, {"ties": "tie in gain ratio"}),
    ],
    ids=lambda value: getattr(value, "fault", ""),
)
def test_a_planted_fault_is_caught_and_nothing_else_is_blamed(port, against, data, expected):
    verdict = wekapet.check(data, against, estimator=port, cv=5)
    found = findings(verdict)
    assert not verdict and found.keys() == expected.keys(), verdict
    assert all(text in found[kind] for kind, text in expected.items()), verdict
    worst = verdict.worst_rows[0]
    assert (
        max(abs(worst.weka[name] - worst.candidate[name]) for name in worst.weka)
        == verdict.largest_difference
    )
    assert worst.paths[0] in str(verdict)


def test_dependence_on_the_order_of_columns():
    verdict = wekapet.check(COMPLETE, "C4.4", estimator=Port("running sum"), cv=3)
    assert findings(verdict).keys() == {"column_order"}, verdict


def test_the_columns_that_a_candidate_ignores_are_named():
    class FirstColumns(Port):
        def fit(self, X, y):
            return super().fit(X.iloc[:, :4], y)

        def predict_proba(self, X):
            return super().predict_proba(X.iloc[:, :4])

    (finding,) = wekapet.check(COMPLETE, "C4.4", estimator=FirstColumns(), cv=3).findings
    assert (finding.certainty, finding.causes) == ("confirmed", ["ignored_columns"])
    named = [name for name in COMPLETE[0] if repr(name) in finding.text]
    assert named == list(COMPLETE[0])[4:]


def test_labels_only_where_a_tie_is_no_disagreement():
    class LastOfTheBest:
        def fit(self, X, y):
            self.port = Port().fit(X, y)

        def predict(self, X):
            return np.array(self.port.classes_[::-1])[
                self.port.predict_proba(X)[:, ::-1].argmax(axis=1)
            ]

    assert wekapet.check(COMPLETE, "C4.4", estimator=LastOfTheBest).agrees
    verdict = wekapet.check(COMPLETE, "NB", estimator=LastOfTheBest)
    assert not verdict and verdict.cll is None and 0 < verdict.label_share < 0.6
    assert wekapet.check(COMPLETE, "NB", estimator=LastOfTheBest, label_tolerance=0.6).agrees


def test_shrinking_writes_a_small_file_that_still_disagrees(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small = wekapet.check(
        COMPLETE, "C4.4", estimator=Port("gain"), cv=3, minimize="small.arff"
    ).minimized
    assert small.runs <= 300 and small.training_rows <= 25 and small.columns <= 4
    Path("faulty.py").write_text("from tests.crosscheck.port import Port\nmodel = Port('gain')")
    for name, status in (("faulty:model", 1), ("tests.crosscheck.port:Port", 0)):
        assert (
            cli(
                "check", "small.arff", "--against", "C4.4", "--estimator", name, "--last-row"
            ).exit_code
            == status
        )
    cut_short = wekapet.check(
        COMPLETE, "C4.4", estimator=Port("gain"), cv=3, minimize="two.arff", budget=2
    )
    assert (cut_short.minimized.runs, cut_short.minimized.complete) == (2, False)


def test_a_port_can_test_itself_from_the_kit(tmp_path):
    path, kit = saved(tmp_path, **SHAPE), tmp_path / "kit"
    assert cli("folds", path, "--out", kit, "-m", "C4.4", "-m", "NB", "--repeats", 2).exit_code == 0
    manifest = json.loads((kit / "manifest.json").read_text())
    types = {
        one["name"]: pd.CategoricalDtype(one["values"])
        for one in [*manifest["columns"], manifest["class"]]
    }
    X = pd.read_csv(kit / "data.csv", dtype=types)
    y, folds = X.pop("answer"), pd.read_csv(kit / "folds.csv").query("repeat == 2 and fold == 3")
    train, test = (folds.query("role == @role")["row"].tolist() for role in ("train", "test"))
    assert train == list(wekapet.WekaKFold(10, 2).split(X, y))[12][0].tolist()
    answers = kit / manifest["models"]["C4.4"]["folder"] / "probabilities.csv"
    expected = pd.read_csv(answers).query("repeat == 2 and fold == 3").filter(like="p_")
    np.testing.assert_allclose(
        Port().fit(X.iloc[train], y[train]).predict_proba(X.iloc[test]), expected, 0, 1e-12
    )

    check = ["check", path, "--predictions", answers, "--tolerance", 0]
    tree = ["--tree", answers.parent / "trees" / "repeat2-fold3.json"]
    assert "Trees: all 1 equal" in cli(*check, "--against", "C4.4", "--repeats", 2, *tree).stdout
    assert "first departs" in cli(*check, "--against", "C4.5-L", "--repeats", 2, *tree).stdout
    assert "folds and repeats must be the same" in cli(*check, "--against", "C4.4").stderr
    assert cli("folds", path, "--out", kit).exit_code == 2


def test_where_no_cause_is_known_none_is_said_to_have_been_ruled_out():
    verdict = wekapet.check(COMPLETE, "JRip", estimator=wekapet.NaiveBayes(), cv=2)
    assert "No cause was looked for" in str(verdict) and "No known cause" not in str(verdict)


def test_a_tree_that_was_not_handed_over_is_asked_for_and_two_infinities_have_no_change():
    verdict = wekapet.check(COMPLETE, "J48 -U", estimator=wekapet.J48(confidence=0.4), cv=2)
    assert "tree_json()" in str(verdict)
    assert "Weka −∞, candidate −∞, change n/a" in str(verdict), verdict


def test_a_candidates_repeated_warning_is_shown_once(tmp_path):
    (tmp_path / "noisy.py").write_text(
        "import warnings, wekapet\n"
        "class Noisy(wekapet.NaiveBayes):\n"
        "    def fit(self, X, y):\n"
        "        warnings.simplefilter('always')\n"
        "        warnings.warn('an old ' + 'option', FutureWarning)\n"
        "        return super().fit(X, y)\n"
    )
    candidate = ["--estimator", f"{tmp_path / 'noisy.py'}:Noisy", "--folds", 3]
    done = finish(start("-m", "wekapet", "check", "synthetic:tree", "--against", "NB", *candidate))
    assert done.stderr.count("an old option") == 1, done.stderr
