import contextlib
import json
import shutil
import signal
import sqlite3

import numpy as np
import pandas as pd
import psutil
import pytest

import wekapet
from tests.support import ENDLESS, SAMPLES, cli, finish, mixed, saved, start, succeeds, wait_for
from wekapet.study.running import runners

MODELS = ["C4.4", "C4.4-M", "NBTree", "SVM", "PET-Auto", "MultilayerPerceptron -N 60"]
CV = wekapet.WekaKFold(10, 4)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    path = saved(tmp_path_factory.mktemp("study"), rows=300)
    arguments = [
        "-m",
        "wekapet",
        "compare",
        path,
        "--repeats",
        4,
        *(word for name in MODELS for word in ("-m", name)),
    ]
    return path, arguments, wekapet.compare(path, MODELS, cv=CV, jobs=1).scores


def stored(folder):
    if not (folder / "manifest.json").exists():
        return 0
    with contextlib.closing(sqlite3.connect(folder / "study.sqlite", timeout=60)) as database:
        return database.execute("SELECT count(*) FROM predictions").fetchone()[0]


@pytest.fixture
def units(monkeypatch):
    done, evaluate = [], runners.run_unit
    monkeypatch.setattr(
        runners,
        "run_unit",
        lambda job, unit, **how: (
            done.extend((unit.dataset, name) for name in unit.models for _ in unit.splits)
            or evaluate(job, unit, **how)
        ),
    )
    return done


@pytest.mark.parametrize(
    "how", [{"jobs": 2}, {"stock": True}, {"timeout": 120, "jobs": 1}], ids=str
)
def test_scores_do_not_depend_on_how_the_work_is_run(study, how):
    assert wekapet.compare(study[0], MODELS, cv=CV, **how).scores.equals(study[2])


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT], ids=lambda blow: blow.name)
def test_a_stopped_run_resumes(study, tmp_path, units, blow):
    path, arguments, expected = study
    process = start(*arguments, "--out", tmp_path, "--jobs", 1)
    wait_for(lambda: stored(tmp_path) > 10)
    process.send_signal(blow)
    done, kept = finish(process), stored(tmp_path)
    assert (
        done.returncode == (130 if blow == signal.SIGINT else -9) and "Traceback" not in done.stderr
    )
    assert kept < len(expected) and len(wekapet.Results(tmp_path).failures)
    assert wekapet.compare(path, MODELS, cv=CV, out=tmp_path).scores.equals(expected)
    assert len(units) == len(expected) - kept
    pd.testing.assert_frame_equal(
        pd.read_csv(tmp_path / "scores.csv", engine="pyarrow"),
        expected,
        check_exact=True,
    )


def test_a_full_disk_loses_nothing(study, tmp_path):
    path, arguments, expected = study
    done = finish(start("-c", f"""
import resource, sys
from wekapet.cli.main import main
resource.setrlimit(resource.RLIMIT_FSIZE, (130_000, 130_000))
main({list(map(str, [*arguments[2:], "--out", tmp_path]))!r})
"""))  # fmt: skip
    assert (
        done.returncode == 1 and "Free some space" in done.stderr and "Traceback" not in done.stderr
    )
    assert 0 < stored(tmp_path) < len(expected)
    assert wekapet.compare(path, MODELS, cv=CV, out=tmp_path).scores.equals(expected)


def test_only_what_is_new_is_computed(tmp_path, units):
    data = {"one": mixed(), "two": mixed(seed=1)}
    wekapet.compare({"one": data["one"]}, ["C4.4"], cv=2, out=tmp_path)
    units.clear()
    both = wekapet.compare(data, ["C4.4", "C4.4-M"], cv=2, out=tmp_path)
    assert sorted(units) == sorted([("one", "C4.4-M"), ("two", "C4.4"), ("two", "C4.4-M")] * 2)
    assert wekapet.compare({"two": data["two"]}, "C4.4-M", cv=2, out=tmp_path).means().shape == (
        1,
        1,
    )
    assert (
        wekapet.Results(tmp_path).scores.equals(both.scores)
        and len(pd.read_csv(tmp_path / "scores.csv")) == 8
    )


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"data": {"set": mixed(seed=9)}}, "other data for 'set'"),
        ({"cv": 3}, "folds = 2, not 3"),
        ({"preprocess": "per-fold"}, "preprocess = none, not per-fold"),
        (
            {"models": {"mine": wekapet.ProbabilityTree(smoothing=wekapet.MBranch(2))}},
            r"m=4.*not.*m=2",
        ),
    ],
)
def test_changes_never_mix_with_old_results(tmp_path, change, reason):
    model = wekapet.ProbabilityTree(smoothing=wekapet.MBranch(4))
    first = {"data": {"set": mixed()}, "models": {"mine": model}, "cv": 2, "out": tmp_path}
    wekapet.compare(**first)
    before = (tmp_path / "study.sqlite").read_bytes()
    with pytest.raises(wekapet.StudyError, match=reason):
        wekapet.compare(**first | change)
    assert (tmp_path / "study.sqlite").read_bytes() == before


def test_a_folder_has_one_writer_and_others_files_are_safe(tmp_path):
    path = saved(tmp_path)
    process = start("-m", "wekapet", "compare", path, "-m", ENDLESS, "--out", tmp_path / "busy")
    try:
        wait_for((tmp_path / "busy" / "manifest.json").exists)
        with pytest.raises(wekapet.StudyError, match="Another run"):
            wekapet.compare(path, "NB", out=tmp_path / "busy")
    finally:
        process.send_signal(signal.SIGINT)
    assert finish(process).returncode == 130
    (tmp_path / "scores.csv").write_text("mine")
    with pytest.raises(wekapet.StudyError, match="which wekapet did not write"):
        wekapet.compare(path, "NB", out=tmp_path)


def test_failures_are_recorded_and_the_rest_finishes(tmp_path):
    before = set(psutil.Process().children(recursive=True))
    done = cli(
        "compare",
        saved(tmp_path),
        "-m",
        ENDLESS,
        "-m",
        "SGD",
        "-m",
        "NB",
        "--repeats",
        1,
        "--jobs",
        1,
        "--timeout",
        5,
        "--out",
        tmp_path / "s",
    )
    results = wekapet.Results(tmp_path / "s")
    assert done.exit_code == 1 and "failed" in done.stdout
    assert ["timed out" in cause for cause in results.failures["cause"]] == [True, False]
    assert "multi-valued" in results.failures["cause"][1] and set(results.scores["model"]) == {"NB"}
    assert set(psutil.Process().children(recursive=True)) <= before


def test_a_model_that_runs_out_of_heap_fails_alone(tmp_path):
    greedy = "Bagging -I 500000000"
    arguments = [
        "compare",
        saved(tmp_path),
        "-m",
        greedy,
        "-m",
        "C4.4",
        "--jobs",
        2,
        "--repeats",
        2,
        "--out",
        tmp_path / "s",
    ]
    assert finish(start("-m", "wekapet", *arguments, WEKAPET_HEAP="64m")).returncode == 1
    failures = wekapet.Results(tmp_path / "s").failures
    assert failures["model"].tolist() == [greedy] and "WEKAPET_HEAP" in failures["cause"][0]


def test_a_version_1_folder_opens_without_a_jvm_and_resumes(tmp_path, units):
    folder = shutil.copytree(SAMPLES / "study-v1", tmp_path / "s")
    done = succeeds(
        f"import json, wekapet\n"
        f"print(json.dumps(list(wekapet.Results({str(folder)!r}).scores.cll)))",
        JAVA_HOME="/no/java",
    )
    np.testing.assert_allclose(
        json.loads(done.stdout), pd.read_csv(folder / "scores.csv")["cll"], 0, 1e-12
    )
    data = [SAMPLES / "model-v1" / "data.arff", "synthetic:tree,rows=30"]
    wekapet.compare(
        data, ["C4.4-M", "SVM", "PET-Auto", "NB"], cv=wekapet.WekaKFold(2, 2), out=folder
    )
    assert {model for _, model in units} == {"NB"}


def test_a_damaged_or_newer_folder_gets_a_clear_error(tmp_path):
    database = shutil.copytree(SAMPLES / "study-v1", tmp_path / "s") / "study.sqlite"
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(wekapet.StudyError, match="newer wekapet"):
        wekapet.Results(database.parent)
    database.write_bytes((SAMPLES / "study-v1" / "study.sqlite").read_bytes()[:9000])
    with pytest.raises(wekapet.StudyError, match="cannot be read as a study"):
        wekapet.Results(database.parent)
