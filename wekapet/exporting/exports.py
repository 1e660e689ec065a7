"""The public function that exports a model, and the check that every export must pass."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import is_regressor
from sklearn.pipeline import Pipeline

from wekapet.data.dataset import Column, Dataset, Floats, Rows
from wekapet.errors import ModelError, WekaError
from wekapet.exporting import as_python, as_sql
from wekapet.exporting.computation import Computation
from wekapet.exporting.databases import SQLITE, database_named
from wekapet.exporting.describing import describe
from wekapet.exporting.trial_rows import trial_rows
from wekapet.models.core.base import Estimator, Learner
from wekapet.models.showing import fitted_estimator, required_shape
from wekapet.option_names import option
from wekapet.trees.fitted_model import NoShapeError

TOLERANCE = 1e-9
# What to fit in place of a model that does not export, by words in its description.
_NEAREST = {
    "LingYan": "C4.4-M, the same tree with m-Branch leaves",
    "PETAuto|SoftRouting": "PET-Small, or C4.4-M",
    "Forest|Boost|Bagging|Committee|SubSpace": "Weka's RandomForest",
    "DecisionTable|Ridor|rules": "JRip, or PART",
    "Tree|trees": "PET-Small, or J48",
    "": "Logistic, or PET-Small",
}


def export(model: Any, to: str, *, dialect: str | None = None, table: str | None = None) -> str:
    """Write a fitted model as Python or SQL that gives its answers without wekapet or Java.

    The export is first run on generated rows, with missing values and with values at the model's
    thresholds, and is refused unless it answers as the model does. A query for another database is
    tried in its SQLite form.

    Parameters
    ----------
    model : estimator
        A fitted tree whose leaves each have one answer, a forest or bag, a rule list or a linear
        model. It may be calibrated, tuned or preprocessed.
    to : {"python", "sql"}
        A module that imports only the standard library, with ``predict_proba(row)`` and
        ``predict(row)``; or one query, which selects the table's columns, ``predicted`` and
        ``p_<class>``.
    dialect : {"sqlite", "postgres", "duckdb"}, default "sqlite"
        The database that the query is for.
    table : str, default "data"
        The table or view that the query reads. Write "schema.table" for one in another schema.

    Returns
    -------
    str
        The text of the module or query. Save it as UTF-8.

    Raises
    ------
    ModelError
        If the model is of another kind, or its query would pass a limit of the database.

    Examples
    --------
    >>> import wekapet
    >>> model = wekapet.WekaRegressor("LinearRegression").fit([[0], [1], [2]], [1.5, 3.5, 5.5])
    >>> print(wekapet.export(model, "sql", dialect="postgres", table="visits"))  # doctest: +SKIP
    """
    if to not in ("python", "sql"):
        raise ModelError(f"to must be 'python' or 'sql'; got {to!r}.")
    if to == "python" and (dialect, table) != (None, None):
        raise ModelError(
            f"{option('dialect')} and {option('table')} go with {option('to', 'sql')}."
        )
    if table == "":
        raise ModelError(f"{option('table')} must name a table; got an empty name.")
    database = database_named(dialect or "sqlite")
    estimator = _learner(model)
    remedy = f"The nearest that can is {_nearest(estimator)}."
    shape = required_shape(estimator, "be exported", remedy)
    try:
        computation = describe(shape, estimator.schema_, _name(estimator))
    except NoShapeError as reason:
        raise ModelError(f"This model cannot be exported: {reason}. {remedy}") from None
    for column in computation.inputs.values():
        if (zone := column.written.time_zone) not in ("", "UTC"):
            raise ModelError(
                f"This model reads {column.name!r} in the time zone {zone}, and exported code "
                "reads dates as UTC. Fit it again with wekapet, and export that."
            )
    cells = trial_rows(shape, estimator.schema_)
    rows = _as_given(cells, estimator.schema_.columns, computation)
    if to == "python":
        text = as_python.write(computation)
        answers = as_python.run(text, computation, rows)
    else:
        text = as_sql.write(computation, database, table or "data")
        is_tried = database is SQLITE and table is None
        query = text if is_tried else as_sql.write(computation, SQLITE, "data")
        answers = as_sql.run(query, computation, "data", rows)
    _require_agreement(estimator, cells, rows, answers)
    return text


def _learner(model: Any) -> Learner:
    if isinstance(model, Pipeline) and len(model) > 1:
        raise ModelError(
            "A Pipeline cannot be exported, since its earlier steps would be left behind. Export "
            "its last step, and give that the columns that the earlier steps make."
        )
    estimator = fitted_estimator(model)
    if not isinstance(estimator, Learner):
        raise ModelError(
            f"Only a classifier or a regressor can be exported; got {type(estimator).__name__}."
        )
    return estimator


def _name(estimator: Estimator) -> str:
    return " ".join(repr(estimator).split())


def _nearest(estimator: Learner) -> str:
    if is_regressor(estimator):
        return "LinearRegression, REPTree or RandomForest"
    return next(model for words, model in _NEAREST.items() if re.search(words, _name(estimator)))


def _as_given(
    cells: Floats, columns: Sequence[Column], computation: Computation
) -> list[dict[str, Any]]:
    """Gives the rows as a user would. In every other row, a missing label is an unseen one."""

    def given(column: Column, cell: float, row: int) -> object:
        if math.isnan(cell):
            return "unseen " + max(column.values, key=len) if column.values and row % 2 else None
        if column.kind == "date":
            return str(np.datetime64(int(cell), "ms"))
        return column.values[int(cell)] if column.is_nominal else cell

    read = set(computation.inputs.values())
    positions = [at for at, column in enumerate(columns) if column in read]
    return [
        {
            columns[at].name: given(columns[at], cell, number)
            for at, cell in zip(positions, row, strict=True)
        }
        for number, row in enumerate(cells[:, positions].tolist())
    ]


def _models_answers(estimator: Learner, cells: Floats) -> Floats:
    size, model = len(cells), estimator.model_
    table = Dataset(estimator.schema_, cells, np.full(size, np.nan), np.ones(size))
    try:
        return model.distribution(Rows(table))
    except WekaError:
        # ID3 refuses a row with a missing value. Its shape, like its export, gives that no class.
        answers = model.shape().distribution(Rows(table))
        whole = np.flatnonzero(~np.isnan(cells).any(axis=1))
        answers[whole] = model.distribution(Rows(table, whole))
        return answers


def _require_agreement(
    estimator: Learner, cells: Floats, rows: list[dict[str, Any]], answers: list[Sequence[Any]]
) -> None:
    schema, expected = estimator.schema_, _models_answers(estimator, cells)
    found = np.array([answer[-expected.shape[1] :] for answer in answers], dtype=np.float64)
    allowed = TOLERANCE * max(1, np.nanmax(abs(expected), initial=0))
    is_close = np.isclose(found, expected, rtol=0, atol=allowed, equal_nan=True)
    agrees = np.asarray(is_close.all(axis=1))
    if schema.classes:
        likeliest = [schema.classes[own.argmax()] if own.any() else None for own in found]
        agrees &= [label == answer[0] for label, answer in zip(likeliest, answers, strict=True)]
    for at in np.flatnonzero(~agrees):
        raise ModelError(
            f"The export failed its own check, so it is not given. For the row {rows[at]} it "
            f"answers {list(answers[at])}, and the model {expected[at].tolist()}. This is a fault "
            "in wekapet; please report it with the model file."
        )
