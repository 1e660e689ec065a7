"""A stored fold is served only if running it again would give the same."""

import json
import sqlite3
from collections import UserDict, deque
from contextlib import closing
from types import MappingProxyType, SimpleNamespace

import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV

import wekapet
from wekapet.models.in_studies.fingerprint import fingerprint

DATA = wekapet.make_data("tree", rows=60)[:2]
SOURCE = """
import wekapet

class Mine(wekapet.Smoother):
    def estimates(self, tree):
        counts = tree.counts + {0}
        return counts / counts.sum(axis=1, keepdims=True)

def score(y, answers):
    return {0}
"""


def written(number):
    names = {"__name__": "__main__"}
    exec(SOURCE.format(number), names)
    return SimpleNamespace(**names)


def tuned(grid):
    return wekapet.Tuned(wekapet.ProbabilityTree(), grid, cv=2)


@pytest.mark.parametrize(
    "make",
    [
        lambda code: tuned([{"smoothing": [code.Mine()]}]),
        lambda code: tuned(({"smoothing": (code.Mine(),)},)),
        lambda code: tuned(deque([UserDict(smoothing=[code.Mine()])])),
        lambda code: tuned(MappingProxyType({"smoothing": [code.Mine()]})),
        lambda code: wekapet.Calibrated(tuned([{"smoothing": [code.Mine()]}])),
        lambda code: wekapet.Tuned("J48", {"-M": [2]}, wekapet.Metric("own", code.score, True)),
        lambda code: GridSearchCV(LogisticRegression(), {}, scoring=make_scorer(code.score)),
    ],
    ids=["list", "tuple", "deque", "proxy", "nested", "metric", "scorer"],
)
def test_an_edit_is_noticed_in_any_container(make):
    first, same, edited = (fingerprint(make(written(number))) for number in (1, 1, 2))
    assert first == same != edited


def test_an_older_study_resumes_and_then_notices_an_edit(tmp_path):
    def run(number):
        model = tuned([{"smoothing": [written(number).Mine()]}])
        return wekapet.compare(DATA, {"m": model}, cv=2, out=tmp_path)

    before = run(1).fits
    with closing(sqlite3.connect(tmp_path / "study.sqlite")) as database, database:
        manifest = json.loads(database.execute("SELECT json FROM manifest").fetchone()[0])
        manifest["models"]["m"]["code"] = []  # As version 3 had it.
        database.execute("UPDATE manifest SET json=?", [json.dumps(manifest)])
    with pytest.warns(wekapet.WekapetWarning, match="holds in a list"):
        assert run(1).fits.equals(before)
    with pytest.raises(wekapet.StudyError, match="ran other code"):
        run(2)


def test_stock_runs_again_only_the_folds_of_a_fast_path(tmp_path):
    fast, stock, again = (
        wekapet.compare(DATA, ["J48", "OneR"], cv=2, out=tmp_path, stock=stock).fits
        for stock in (False, True, False)
    )
    assert (fast["fast_path"] != "").tolist() == [True, True, False, False]
    assert (stock["fast_path"] == "").all()
    assert stock["fit_seconds"][2:].equals(fast["fit_seconds"][2:])
    assert again.equals(stock)
