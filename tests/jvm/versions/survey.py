"""Saves models with an older Weka, and sees what wekapet makes of them with and without its jar."""

import warnings

import numpy as np
import pandas as pd

import wekapet
from tests.jvm.versions.own_process import answers, predictions, raw_table, write_table
from tests.support import mixed

WORDS = ["kiln", "Clay", "glaze", "the", "firing", "fired", "crack", "of", "heat", "cool."]


def tables(folder):
    """Between them, these suit every scheme that learns from flat rows."""
    folder.mkdir(parents=True, exist_ok=True)
    X, y = mixed(rows=90, missing=0, nominal=0, numeric=4, classes=2)
    random = np.random.default_rng(2)
    notes = [" ".join(random.choice(WORDS[3 * code :][:7], 6)) for code in y.cat.codes]
    return {
        "mixed": raw_table(folder / "mixed.arff"),
        "two classes, first": raw_table(folder / "two.arff", class_index=0, classes=2, seed=3),
        "nominal": write_table(folder / "nominal.arff", *mixed(rows=90, missing=0, numeric=0)),
        "counts": write_table(folder / "counts.arff", (X.abs() * 3).round(), y),
        "regression": raw_table(folder / "regression.arff", regression=True),
        "plain regression": write_table(folder / "plain.arff", X.iloc[:, 1:], X["n0"]),
        "text": write_table(folder / "text.arff", pd.DataFrame({"note": notes}), y, text=["note"]),
    }


def outcome(stem, table, weka=None):
    """One of "right", "asked", "refused" and "wrong", with what wekapet said."""
    expected = answers(stem)[2]
    try:
        with warnings.catch_warnings(action="ignore"):
            given = predictions(wekapet.load(stem.with_suffix(".model"), weka=weka), table)
    except wekapet.WekapetError as error:
        return "asked" if "weka='bundled'" in str(error) else "refused", str(error)
    # The older Weka ran on another Java, whose logarithm may differ in the last digit.
    is_right = np.allclose(given, expected, rtol=1e-9, atol=1e-12, equal_nan=True)
    return ("right", "") if is_right else ("wrong", f"by {np.nanmax(abs(given - expected)):.2g}")
