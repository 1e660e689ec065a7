"""No command replaces or removes a file that wekapet did not write, or that was edited since."""

import errno
import shutil
from pathlib import Path

import matplotlib.figure
import pytest

import wekapet
from tests.support import SAMPLES, cli, saved
from wekapet.report import figures

STUDY = """data = ["d.arff"]
models = ["NB", "ZeroR"]
design = { folds = 2, repeats = 1 }
report.formats = ["html", "markdown", "latex"]
"""


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def plant(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("mine")


def one_picture(view):
    figure = matplotlib.figure.Figure(figsize=(1, 1))
    figure.text(0, 0, " ".join(view.models))
    return [figures.Picture("roc", "ROC", figure)]


@pytest.fixture
def paper(tmp_path, monkeypatch):
    monkeypatch.setattr(figures, "probability_pictures", one_picture)
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, "d.arff", rows=30)
    (tmp_path / "paper.toml").write_text(STUDY)
    return tmp_path / "paper"


@pytest.mark.parametrize(
    "name",
    [
        "report.html",
        "report.md",
        "report.tex",
        "report.json",
        "scores.csv",
        "fits.csv",
        "manifest.json",
        ".lock",
        "tables/cll.tex",
        "tables/data-sets.tex",
        "figures/roc.pdf",
        "figures",
    ],
)
def test_a_clash_is_refused_before_anything_is_made(paper, name):
    plant(paper, name)
    done = cli("run", "paper.toml")
    assert done.exit_code == 2 and Path(name).name in done.stderr
    assert contents(paper) == {name: b"mine"}


def test_files_that_are_not_in_the_way_stay_through_every_command(paper):
    own = [
        "report.tex",
        "tables/cll.tex",
        "figures/sweep-of-my-model.svg",
        "figures/large-sets.pdf",
    ]
    plant(paper, *own)
    wekapet.compare("d.arff", ["NB", "ZeroR"], cv=2, out=paper)
    for command in (
        ["compare", "d.arff", "-m", "OneR", "--folds", 2, "--repeats", 1, "--out", paper],
        ["study", "rename", paper, "NB", "Bayes"],
        ["study", "drop", paper, "OneR"],
        ["report", paper, "--format", "markdown"],
    ):
        assert cli(*command).exit_code == 0
    assert "'report.tex'" in cli("report", paper, "--format", "latex").stderr
    assert [(paper / name).read_text() for name in own] == ["mine"] * 4


@pytest.mark.parametrize("name", ["tables/cll.tex", "scores.csv", "report.html"])
def test_an_edited_file_is_the_users(paper, name):
    cli("run", "paper.toml")
    (paper / name).write_bytes((paper / name).read_bytes().replace(b"ZeroR", b"Prior"))
    before = contents(paper)
    for command in (["run", "paper.toml"], ["study", "drop", paper, "NB"]):
        assert repr(name) in cli(*command).stderr and contents(paper) == before
    (paper / name).unlink()
    assert cli("study", "drop", paper, "NB").exit_code == 0


def test_write_report_replaces_only_what_it_is_told_to_and_its_own(paper, tmp_path):
    results = wekapet.compare("d.arff", ["NB", "ZeroR"], cv=2, out=paper)
    for folder in (paper, tmp_path / "elsewhere"):
        wekapet.write_report(results, folder / "report.tex")
        wekapet.write_report(results.select("NB"), folder / "report.tex", overwrite=True)
        plant(folder, "figures/roc.pdf")
        before = contents(folder)
        with pytest.raises(wekapet.StudyError, match=r"figures/roc\.pdf"):
            wekapet.write_report(results, folder / "report.tex", overwrite=True)
        assert contents(folder) == before


def test_a_folder_without_a_ledger_is_renewed_and_no_edit_in_it_is_lost(paper):
    cli("run", "paper.toml")
    (paper / ".wekapet-files").unlink()
    edited = (paper / "report.tex").read_bytes().replace(b"The data", b"My data")
    (paper / "report.tex").write_bytes(edited)
    plant(paper, "report.md")
    matplotlib.figure.Figure().savefig(paper / "figures" / "sweep-of-my-model.svg")
    assert "before-0.4" in cli("study", "rename", paper, "NB", "Bayes").stderr
    after = contents(paper)
    assert after["before-0.4/report.tex"] == edited and after["report.md"] == b"mine"
    assert all(b"Bayes" in after[name] for name in ("report.tex", "figures/roc.svg", "fits.csv"))
    assert "figures/sweep-of-my-model.svg" in after


@pytest.mark.parametrize("sample", ["study-v1", "study-v3/study"])
def test_a_stored_folder_keeps_its_users_files(paper, sample):
    shutil.copytree(SAMPLES / sample, paper)
    plant(paper, "report.tex", "figures/roc.pdf", "report.html")
    renaming = ["study", "rename", paper, "-m", wekapet.Results(paper).models[0], "first"]
    assert "'report.html'" in cli(*renaming).stderr
    (paper / "report.html").unlink()
    assert cli(*renaming).exit_code == 0
    assert contents(paper)["report.tex"] == contents(paper)["figures/roc.pdf"] == b"mine"


@pytest.mark.parametrize("step", ["replace", "read_bytes"])
def test_scores_that_are_open_in_excel_are_no_full_disk(paper, monkeypatch, step):
    wekapet.compare("d.arff", ["NB"], cv=2, out=paper)
    real = getattr(Path, step)

    def as_on_windows(*paths):
        if Path(paths[-1]).name == "scores.csv":
            raise PermissionError(errno.EACCES, "Access is denied")
        return real(*paths)

    monkeypatch.setattr(Path, step, as_on_windows)
    with pytest.raises(wekapet.StorageError, match=r"scores\.csv .* Close any program") as caught:
        wekapet.compare("d.arff", ["ZeroR"], cv=2, out=paper)
    assert "space" not in str(caught.value)
