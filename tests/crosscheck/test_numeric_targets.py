"""A numeric target is compared value by value, and no cause is looked for."""

import json
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import cross_val_score

import wekapet
from tests.support import cli

# With every column kept, Weka's regression is ordinary least squares.
LEAST_SQUARES = "LinearRegression -S 1 -C"
RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.normal(size=(60, 3)), columns=["a", "b", "c"])
Y = pd.Series(X @ [3, -2, 1] + np.abs(X["a"]) + RANDOM.normal(size=60), name="price")


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_the_verdict_does_not_depend_on_the_targets_unit(unit):
    data = (X, Y * unit)
    assert wekapet.check(data, LEAST_SQUARES, estimator=LinearRegression(), cv=3)
    assert not wekapet.check(data, LEAST_SQUARES, estimator=Ridge(alpha=0.1), cv=3)


def test_a_disagreement_is_measured_and_shrunk_and_no_cause_is_looked_for(tmp_path):
    cv, small = wekapet.WekaKFold(3), tmp_path / "small.arff"
    verdict = wekapet.check((X, Y), LEAST_SQUARES, estimator=Ridge(5), cv=cv, minimize=small)
    errors = [
        -cross_val_score(one, X, Y, cv=cv, scoring="neg_root_mean_squared_error").mean()
        for one in (LinearRegression(), Ridge(5))
    ]
    assert json.loads(verdict.to_json())["rmse"] == pytest.approx(errors)
    assert (verdict.rows_differing, verdict.reruns, verdict.cll) == (60, 0, None)
    assert "No cause was looked for" in str(verdict) and "Labels" not in str(verdict)
    worst = verdict.worst_rows[0]
    assert float(worst.actual) == pytest.approx(Y[worst.row])
    assert abs(worst.weka["predicted"] - worst.candidate["predicted"]) == verdict.largest_difference
    assert verdict.minimized.training_rows < 5


def test_a_kit_holds_the_values_and_check_reads_them(tmp_path):
    path, kit = tmp_path / "data.csv", tmp_path / "kit"
    pd.concat([Y, X], axis=1).to_csv(path, index=False)
    options = ["--target", "price", "--folds", 3]
    assert cli("folds", path, "--out", kit, "-m", "LinearRegression", *options).exit_code == 0
    file = kit / "models" / "LinearRegression" / "predictions.csv"
    answers, folds = pd.read_csv(file).query("fold == 2"), pd.read_csv(kit / "folds.csv")
    train = folds.query("fold == 2 and role == 'train'")["row"]
    model = wekapet.WekaRegressor("LinearRegression").fit(X.iloc[train], Y[train])
    assert (
        root_mean_squared_error(model.predict(X.iloc[answers["row"]]), answers["predicted"]) < 1e-9
    )
    for against, status in (("LinearRegression", 0), ("M5P", 1)):
        result = cli("check", path, "--against", against, "--predictions", file, *options)
        assert result.exit_code == status and "Values: largest" in result.stdout


def test_a_command_gives_numbers_for_a_target_of_whole_numbers():
    code = (
        "import sys; train, test = (open(name).readlines()[1:] for name in sys.argv[1:3]); "
        "mean = sum(float(line.split(',')[-1]) for line in train) / len(train); "
        "open(sys.argv[3], 'w').write(f'{mean}\\n' * len(test))"
    )
    command = [sys.executable, "-S", "-c", code, "{train}", "{test}", "{out}"]
    data = (X, (Y > 0).astype(int))
    assert wekapet.check(data, "ZeroR", command=command, cv=2, regression=True).rmse
    assert wekapet.check(data, "ZeroR", command=command, cv=2, regression=True)
    assert wekapet.check(data, "ZeroR", command=command, cv=2).failure
