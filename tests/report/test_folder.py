"""A study folder remembers its report options, and none of its files contradicts the study."""

import errno
import json
import shutil

import numpy as np
import pandas as pd
import pytest

import wekapet
from tests.support import SAMPLES, cli, saved
from wekapet import files
from wekapet.report import figures
from wekapet.study.storing import own_files

STUDY = """
data = ["alpha.arff", "beta.arff", "gamma.arff"]
[models]
NB = "NB"
tree = { model = "J48", sweep = { "-M" = [2, 20] } }
[design]
folds = 3
repeats = 1
[report]
metrics = ["log_loss"]
floor = 0.001
holm = true
baseline = "tree M=20"
formats = ["latex"]
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    home = tmp_path_factory.mktemp("remembering")
    for seed, name in enumerate(["alpha", "beta", "gamma"]):
        saved(home, f"{name}.arff", seed=seed, rows=60)
    (home / "study.toml").write_text(STUDY)
    assert cli("run", home / "study.toml").exit_code == 0
    return home


@pytest.fixture
def folder(original, tmp_path, monkeypatch):
    # Drawing takes most of the time, and other tests look at it.
    monkeypatch.setattr(figures, "probability_pictures", lambda view: [])
    monkeypatch.setattr(figures, "rendered", lambda figure, kind: b"new")
    return shutil.copytree(original, tmp_path / "copy") / "study"


def files_naming(word, folder):
    texts = (one for one in folder.rglob("*.*") if one.suffix not in (".sqlite", ".pdf"))
    return [one.name for one in texts if word in one.read_text()]


def test_a_report_has_the_options_of_the_study_file(folder):
    done = cli("report", folder, "--format", "markdown")
    text = (folder / "report.md").read_text()
    assert "Log loss with a floor of 0.001" in text and "Holm-adjusted" in text
    assert "than tree M=20" in text and "floor = 0.001" in done.stderr
    cli("report", folder, "--format", "markdown", "--no-holm")
    assert "Holm-adjusted" not in (folder / "report.md").read_text()
    cli("report", folder, "--format", "markdown", "--defaults")
    assert json.loads((folder / "report.json").read_text())["options"] == {}
    assert "floor of" not in (folder / "report.md").read_text()


def test_the_stored_options_of_version_1_are_read(folder):
    shutil.copy(SAMPLES / "report-options-1.json", folder / "report.json")
    cli("report", folder, "--format", "markdown")
    text = (folder / "report.md").read_text()
    assert (
        "Expected cost" in text
        and "positive class is 'maybe'" in text
        and "Wilcoxon's test" in text
    )


def test_no_file_names_what_was_dropped_and_the_users_own_stay(folder):
    cli("report", folder, "--format", "latex", "--metric", "accuracy")
    own = [folder / "tables" / "mine.tex", folder / "figures" / "mine.svg"]
    for path in own:
        path.write_text("mine")
    assert "log_loss.tex" in files_naming("gamma", folder)
    assert cli("study", "drop", folder, "gamma", "beta").exit_code == 0
    assert files_naming("gamma", folder) == [] and all(path.exists() for path in own)
    assert "floor of 0.001" in (folder / "tables" / "log_loss.tex").read_text()
    assert not list(folder.glob("*/*ranking*")) + list(folder.glob("*/critical-difference*"))


def test_the_baseline_follows_a_renaming_and_survives_being_dropped(folder):
    cli("study", "rename", folder, "tree M=20", "stump")
    assert "than stump" in (folder / "tables" / "log_loss.tex").read_text()
    assert cli("study", "drop", folder, "stump").exit_code == 0
    assert files_naming("stump", folder) == []


def test_a_study_that_python_extends_renews_its_reports(folder):
    wekapet.compare(folder.parent / "alpha.arff", ["ZeroR"], cv=3, out=folder, metrics="log_loss")
    assert {"report.tex", "log_loss.tex"} <= set(files_naming("ZeroR", folder))


def test_a_folder_runs_no_code_and_says_which_metric_it_left_out(folder):
    code = folder.parent / "mine.py"
    code.write_text("import wekapet\nleast = wekapet.Metric('least', lambda y, p: p.min(), True)")
    cli("report", folder, "--format", "latex", "--metric", f"{code}:least")
    assert (folder / "tables" / "least.tex").exists() and files_naming("mine.py", folder) == []
    assert "'least' is left out" in cli("study", "drop", folder, "gamma").stderr
    assert not (folder / "tables" / "least.tex").exists()


def test_a_stored_edit_whose_report_fails_says_not_to_repeat_it(folder, monkeypatch):
    def full_disk(path, *arguments, **options):
        if path.suffix == ".tex":
            with files.writing_to(path):
                raise OSError(errno.ENOSPC, "No space")
        files.write_atomically(path, *arguments, **options)

    monkeypatch.setattr(own_files, "write_atomically", full_disk)
    done = cli("study", "drop", folder, "gamma")
    assert "The change is stored" in done.stderr and "wekapet report" in done.stderr
    assert "again" not in done.stderr and files_naming("gamma", folder) == []


def test_a_report_finishes_an_edit_that_was_killed_after_its_commit(folder, tmp_path):
    edited = shutil.copytree(folder, tmp_path / "edited")
    cli("study", "drop", edited, "gamma")
    shutil.copy(edited / "study.sqlite", folder)
    assert cli("report", folder).exit_code == 0
    assert files_naming("gamma", folder) == []
    assert (folder / "scores.csv").read_text() == (edited / "scores.csv").read_text()


def test_a_swept_parameter_is_a_column_and_a_plot(folder):
    scores = pd.read_csv(folder / "scores.csv")
    swept = scores.groupby("model")["swept_M"].first()
    assert swept.dropna().to_dict() == {"tree M=2": 2, "tree M=20": 20}
    line = wekapet.plots.sweep_curves(wekapet.Results(folder), "accuracy", dataset="beta").lines[0]
    means = scores.query("dataset == 'beta'").groupby("swept_M")["accuracy"].mean()
    np.testing.assert_allclose(line.get_xydata(), means.reset_index())
    assert (folder / "figures" / "sweep-tree-M-log_loss.pdf").exists()


def test_a_refusal_lists_every_stale_model_and_a_sweep_is_recomputed_by_name(folder):
    file = folder.with_suffix(".toml")
    file.write_text(STUDY.replace('"J48"', '"J48 -A"').replace('NB = "NB"', 'NB = "TAN"'))
    refusal = cli("run", file).stderr
    assert all(name in refusal for name in ("'NB' is", "'tree M=2' is", "'tree M=20' is"))
    assert "--recompute 'NB' --recompute 'tree'," in refusal
    assert cli("run", file, "--recompute", "NB", "--recompute", "tree").exit_code == 0


def test_the_table_of_data_sets_counts_what_is_in_the_file(folder):
    X, y = wekapet.read_data(folder.parent / "alpha.arff")[:2]
    missing, sizes = f"{X.isna().to_numpy().mean():.1%}".replace("%", r"\%"), y.value_counts()
    row = f"alpha & 60 & 2 & 3 & {missing} & 3 & {sizes.max() / sizes.min():.1f}"
    assert row in (folder / "tables" / "data-sets.tex").read_text()
