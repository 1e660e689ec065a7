"""tests/samples/crosscheck-v1 was written by release 0.1.0, from generated data.

The kit is C4.4's on two folds. The verdict is that of its answers and second tree, against C4.5.
"""

import json

import numpy as np
import pandas as pd
import pytest

import wekapet
from tests.support import SAMPLES, cli, mixed, saved_with_class_at

STORED = SAMPLES / "crosscheck-v1"
DATA, MODEL = STORED / "kit" / "data.arff", STORED / "kit" / "models" / "C4.4"


def holds(new, old):
    """Whether every field of ``old`` is in ``new``, with the same value."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], part) for key, part in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == (pytest.approx(old, abs=1e-12) if isinstance(old, float) else old)


def checked(against, fold):
    tree = MODEL / "trees" / f"repeat1-fold{fold}.json"
    return wekapet.check(DATA, against, predictions=MODEL / "probabilities.csv", tree=tree, cv=2)


def test_a_released_kit_and_its_trees_are_still_read():
    for fold in (1, 2):
        verdict = checked("C4.4", fold)
        assert verdict.agrees and (verdict.trees_compared, verdict.departure) == (1, None)


def test_a_kit_still_holds_all_that_a_released_one_did(tmp_path):
    wekapet.export_folds(DATA, tmp_path / "kit", ["C4.4"], cv=2)
    for old in (path for path in (STORED / "kit").rglob("*") if path.is_file()):
        new = tmp_path / old.relative_to(STORED)
        if old.suffix == ".json":
            fields = json.loads(old.read_text())
            fields = {key: fields[key] for key in fields.keys() - {"versions", "dataset"}}
            assert holds(json.loads(new.read_text()), fields), old.name
        else:
            assert (
                new.read_text().replace("@relation data", "@relation generated") == old.read_text()
            )


def test_a_verdict_still_holds_all_that_a_released_one_did():
    old, new = (
        json.loads((STORED / "verdict.json").read_text()),
        json.loads(checked("C4.5", 2).to_json()),
    )
    assert old["findings"][0].pop("text").split(":")[0] == "Equal to J48 -U -O -A"
    assert holds(new, old) and "consistent with J48 -U -O -A" in new["findings"][0]["text"]


def test_the_kit_gives_tans_parents_and_tables(tmp_path):
    path = saved_with_class_at(tmp_path / "data.arff", 1, numeric=0, nominal=4, missing=0)
    options = ["--target", "answer", "--folds", 2]
    assert cli("folds", path, "--out", tmp_path / "kit", "-m", "TAN", *options).exit_code == 0
    folder = tmp_path / "kit" / "models" / "TAN"
    network = json.loads((folder / "networks" / "repeat1-fold2.json").read_text())
    tables, answers = (
        network["tables"],
        pd.read_csv(folder / "probabilities.csv").query("fold == 2"),
    )
    assert list(network["parents"].values()).count(None) == 1
    assert all(
        set(tables[name]["given"]) == {"answer", parent} - {None}
        for name, parent in network["parents"].items()
    )

    def joint(row):
        at = {name: table["values"].index(row[name]) for name, table in tables.items()}
        return np.prod(
            [
                np.reshape(table["probabilities"], [len(tables[n]["values"]) for n in names])[
                    tuple(at[n] for n in names)
                ]
                for name, table in tables.items()
                for names in [[*table["given"], name]]
            ]
        )

    rows = pd.read_csv(tmp_path / "kit" / "data.csv").iloc[answers["row"]].to_dict("records")
    masses = np.array(
        [[joint(row | {"answer": c}) for c in tables["answer"]["values"]] for row in rows]
    )
    np.testing.assert_allclose(
        masses / masses.sum(axis=1)[:, None], answers.filter(like="p_"), 0, 1e-12
    )
    given = [
        "--predictions",
        folder / "probabilities.csv",
        "--tree",
        folder / "networks" / "repeat1-fold2.json",
    ]
    assert "Trees: all 1 equal" in cli("check", path, "--against", "TAN", *given, *options).stdout


@pytest.mark.parametrize(
    "model",
    [
        wekapet.Bagging(wekapet.NaiveBayes(), n_estimators=3, seed=4),
        "Bagging -I 3 -P 60 -W weka.classifiers.bayes.NaiveBayes",
    ],
)
def test_the_kit_gives_the_samples_that_bagging_draws(tmp_path, model):
    X, y = mixed(rows=80)
    wekapet.export_folds((X, y), tmp_path / "kit", {"bags": model}, cv=2)
    folder = tmp_path / "kit" / "models" / "bags"
    samples = pd.read_csv(folder / "samples" / "repeat1-fold2.csv").groupby("member")["row"]
    answers = pd.read_csv(folder / "probabilities.csv").query("fold == 2")
    members = [wekapet.NaiveBayes().fit(X.iloc[rows], y.iloc[rows]) for _, rows in samples]
    each = [member.predict_distribution(X.iloc[answers["row"]]) for member in members]
    assert len(members) == 3
    np.testing.assert_allclose(np.mean(each, axis=0), answers.filter(like="p_"), 0, 1e-12)
