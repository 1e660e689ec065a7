"""A worker process imports only what its parent would."""

import sys

import pytest

import wekapet
from tests.support import mixed


@pytest.fixture
def planted(tmp_path, monkeypatch):
    """Modules in the working folder, each of which leaves a file if it is run."""
    for name in ("cloudpickle", "queue", "pandas", "sitecustomize", "_winapi"):
        (tmp_path / f"{name}.py").write_text(f"open('{name}.ran', 'w').close()")
    monkeypatch.chdir(tmp_path)
    yield
    assert [path.name for path in tmp_path.glob("*.ran")] == []


def test_a_timed_study_runs_no_module_of_the_working_folder(planted):
    results = wekapet.compare(mixed(30), ["ZeroR"], cv=2, jobs=1, timeout=120)
    assert len(results.scores) == 2


def test_a_check_runs_only_the_module_that_is_named(planted, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    (tmp_path / "my_prior.py").write_text("from sklearn.dummy import DummyClassifier as Prior")
    verdict = wekapet.check(
        mixed(30),
        "ZeroR",
        estimator="my_prior:Prior",
        cv=2,
        timeout=120,
        tolerance=0.2,
        label_tolerance=0.9,
    )
    assert verdict.agrees
