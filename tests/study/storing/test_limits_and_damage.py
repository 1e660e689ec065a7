"""Designs too large to hold, and damaged files, get a short message and the status 2."""

import shutil
import warnings

import numpy as np
import pytest

import wekapet
from tests.support import cli, mixed, saved
from wekapet.options.studies import ReportOptions
from wekapet.report import outline, tables
from wekapet.report.data_table import data_table
from wekapet.report.view import views_of


def assert_refused(done, *words):
    assert done.exit_code == 2 and len(done.stderr.splitlines()[-1]) < 400
    assert all(word in done.stderr for word in words), done.stderr


@pytest.mark.parametrize("design", [[], ["--split", 66], ["--groups", "c2"]])
def test_seeds_and_repeats_have_stated_limits(tmp_path, design):
    command = ["compare", saved(tmp_path, missing=0), "-m", "NB", *design]
    assert_refused(cli(*command, "--seed", 2**31 - 1, "--repeats", 2), "Lower --seed")
    assert_refused(cli(*command, "--repeats", 10**8), "limit is 100,000", "Lower --repeats")


def test_many_repeats_of_many_rows_are_refused():
    with pytest.raises(wekapet.DataError, match="limit is 2,000,000,000"):
        wekapet.compare(mixed(rows=30_000), ["ZeroR"], cv=wekapet.WekaKFold(10, 10_000))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("data = " + "[" * 5000 + "]" * 5000, "nested"),
        ("data." + "a." * 300 + "b = 1", "nested"),
        ('data = ["a\\u0000.arff"]', "NUL"),
        ('data = ["synthetic:tree"]\n[run]\nout = "a\\u0000"', "run.out holds a NUL"),
        ("[design]\nfolds = " + "9" * 5000, "number"),
        ("[design]\nfolds = 0x" + "9" * 5000, "design.folds is a larger number"),
        ('data = ["synthetic:tree"]\n[design]\nrepeats = 100000000', "limit"),
    ],
    ids=range(7),
)
def test_a_study_file_that_python_could_not_take(tmp_path, text, cause):
    (tmp_path / "study.toml").write_text(text)
    assert_refused(cli("run", tmp_path / "study.toml"), cause)


def test_a_flipped_bit_in_a_study_is_refused_or_changes_no_score(tmp_path):
    whole = wekapet.compare(mixed(rows=30), ["NB", "ZeroR"], cv=2, out=tmp_path / "whole")
    stored = np.fromfile(tmp_path / "whole" / "study.sqlite", np.uint8)
    damaged, refused = shutil.copytree(tmp_path / "whole", tmp_path / "damaged"), 0
    random = np.random.default_rng(0)
    for place in random.choice(np.flatnonzero(stored), 150, replace=False):
        changed = stored.copy()
        changed[place] ^= 1 << random.integers(8)
        changed.tofile(damaged / "study.sqlite")
        try:
            results = wekapet.Results(damaged)
        except wekapet.StudyError as error:
            refused += 1
            assert "damaged" in str(error) and len(str(error)) < 500
            continue
        with warnings.catch_warnings(action="ignore"):
            tables.score_table(views_of(results, ReportOptions())[0])
            assert outline.design_of(results) and outline.contents(results) and data_table(results)
        assert list(results.scores["cll"]) == list(whole.scores["cll"])
    assert refused > 30
