"""Imported labels are not scored as if they were probabilities."""

import numpy as np

import wekapet
from tests.support import cli, mixed
from wekapet.report import figures


def test_labels_have_only_the_metrics_of_labels(tmp_path, monkeypatch):
    monkeypatch.setattr(figures, "probability_pictures", lambda view: [])
    folder, file = tmp_path / "s", tmp_path / "mine.csv"
    results = wekapet.compare({"a": mixed(30), "b": mixed(30, seed=1)}, ["NB"], cv=2, out=folder)
    table = results.predictions("a", "NB")
    table["predicted"] = table.filter(like="p_").idxmax(axis=1).str.removeprefix("p_")
    table[["row", "predicted"]].to_csv(file, index=False)
    assert cli("study", "import", folder, file, "--dataset", "a").exit_code == 0
    stored = wekapet.Results(folder)
    assert stored.means("accuracy").loc["a"].nunique(dropna=False) == 1
    assert np.isnan(stored.means("cll").loc["a", "mine"])
    results.predictions("b", "NB").filter(regex="^row|^p_").to_csv(file, index=False)
    assert "another --name" in cli("study", "import", folder, file, "--dataset", "b").stderr
