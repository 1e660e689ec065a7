"""The public function that exports a model, and the check that every export must pass."""

import math
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wekapet.data.cell_text import missing_values
from wekapet.data.dataset import Column, Dataset, Floats, Rows
from wekapet.errors import ModelError, WekaError, suggestion
from wekapet.exporting import as_python, as_sql
from wekapet.exporting.computation import Computation
from wekapet.exporting.databases import SQLITE, database_named
from wekapet.exporting.describing import describe
from wekapet.exporting.tree_steps import require_room_for_trees
from wekapet.exporting.trial_rows import trial_rows
from wekapet.jvm.fitted import JavaModel
from wekapet.jvm.saved_model import SavedModel
from wekapet.models.adapters.pipelines import reaching_last_step, steps_of, whole_shape
from wekapet.models.core.base import Learner
from wekapet.models.showing import fitted_estimator, for_class, needing_shape, positive_class
from wekapet.option_names import option

TOLERANCE = 1e-9
_REMEDY = (
    "These export: PET-Small, C4.4-M, J48, REPTree, Weka's RandomForest, JRip, PART, Logistic, "
    "PET-Score, LinearRegression and NaiveBayes -D."
)


def export(
    model: Any,
    to: str,
    *,
    dialect: str | None = None,
    table: str | None = None,
    prefix: str = "",
    columns: Mapping[str, str] | None = None,
) -> str:
    """Write a fitted model as Python or SQL that gives its answers without wekapet or Java.

    The export is first run on generated rows, with missing values and with values at the model's
    thresholds, and is refused unless it answers as the model does. A query for another database is
    tried in its SQLite form.

    Parameters
    ----------
    model : estimator
        A fitted tree whose leaves each have one answer, or a bag, rule list, scorecard or linear
        model. It may be filtered, calibrated, tuned or decided, or end a Pipeline of wekapet's
        filters and selectors.
    to : {"python", "sql"}
        A module that imports only the standard library, with ``predict_proba(row)`` and
        ``predict(row)``; or one query, which selects the table's columns, ``predicted``,
        ``p_<class>`` and ``prediction_note``, which says what could not be read.
    dialect : {"sqlite", "postgres", "duckdb"}, default "sqlite"
        The database that the query is for.
    table : str, default "data"
        The table or view that the query reads. Write "schema.table" for one in another schema.
    prefix : str, default ""
        Goes before the name of each column that the query or the script adds.
    columns : dict of str, optional
        For a column of the model, the name that it has where the export runs.

    Returns
    -------
    str
        The text of the module or query. Save it as UTF-8.

    Raises
    ------
    ModelError
        If the model is of another kind, its trees hold over 2,000,000 numbers, or its query would
        pass a limit of the database.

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
    if type(core := estimator.model_.core) is JavaModel:  # Its shape is not yet read.
        nodes, leaves = core.nodes_and_leaves_in_bag()
        require_room_for_trees(nodes, leaves, estimator.schema_)
    with needing_shape("be exported", _REMEDY):
        shape, schema = whole_shape(model)
        # scikit-learn breaks a long command line into several strings.
        name = " ".join(re.sub(r"'\n +'", "", repr(model)).split())
        computation = describe(for_class(shape, positive_class(estimator, None)), schema, name)
    for column in computation.inputs.values():
        if (zone := column.written.time_zone) not in ("", "UTC"):
            raise ModelError(
                f"This model reads {column.name!r} in the time zone {zone}, and exported code "
                "reads dates as UTC. Fit it again with wekapet, and export that."
            )
    renamed = _renamed(schema.columns, columns or {})
    inputs = {variable: renamed[column] for variable, column in computation.inputs.items()}
    computation = replace(computation, inputs=inputs, prefix=prefix)
    cells = trial_rows(shape, schema)
    rows = _as_given(cells, list(renamed.values()), computation)
    for at, column in enumerate(renamed):
        cells[np.isin(cells[:, at], missing_values(column)), at] = np.nan
    if to == "python":
        text = as_python.write(computation)
        answers = as_python.run(text, computation, rows)
    else:
        text = as_sql.write(computation, database, table or "data")
        is_tried = database is SQLITE and table is None
        query = text if is_tried else as_sql.write(computation, SQLITE, "data")
        answers = as_sql.run(query, computation, "data", rows)
    trial = Dataset(schema, cells, np.full(len(cells), np.nan), np.ones(len(cells)))
    if len(steps_of(model)) > 1:
        with warnings.catch_warnings(action="ignore"):
            trial = reaching_last_step(model, trial)
    _require_agreement(estimator, trial, rows, answers)
    return text


def _learner(model: Any) -> Learner:
    estimator = fitted_estimator(model)
    if not isinstance(estimator, Learner):
        raise ModelError(
            f"Only a classifier or a regressor can be exported; got {type(estimator).__name__}."
        )
    return estimator


def _renamed(columns: Sequence[Column], names: Mapping[str, str]) -> dict[Column, Column]:
    known, given = {column.name for column in columns}, option("columns", flag="column")
    for name in sorted(names.keys() - known):
        raise ModelError(f"{given} names {name!r}, which the model lacks.{suggestion(name, known)}")
    renamed = {one: replace(one, name=names.get(one.name, one.name)) for one in columns}
    if len({column.name for column in renamed.values()}) < len(columns):
        raise ModelError(f"{given} would give two columns one name. Give each its own.")
    return renamed


def _as_given(
    cells: Floats, columns: Sequence[Column], computation: Computation
) -> list[dict[str, Any]]:
    """Gives the rows as a user would. In every other row, a missing label is an unseen one."""

    def given(column: Column, cell: float, row: int) -> object:
        if math.isnan(cell):
            return "unseen " + max(column.values, key=len) if column.values and row % 2 else None
        if column.kind == "date":
            return str(np.datetime64(int(cell), "ms"))
        if column.is_nominal:
            return column.values[int(cell)]
        return f"{cell:.17e}%" if column.written.unit == "%" else cell

    read = set(computation.inputs.values())
    used = [(at, column) for at, column in enumerate(columns) if column in read]
    return [{c.name: given(c, float(row[at]), n) for at, c in used} for n, row in enumerate(cells)]


def _models_answers(estimator: Learner, table: Dataset) -> Floats:
    model = estimator.model_
    if isinstance(model.core, SavedModel):  # Its file holds the shape, and so needs no Java.
        model = model.shape()
    try:
        return model.distribution(Rows(table))
    except WekaError:
        # ID3 refuses a row with a missing value. Its shape, like its export, gives that no class.
        answers = model.shape().distribution(Rows(table))
        whole = np.flatnonzero(~np.isnan(table.values).any(axis=1))
        answers[whole] = model.distribution(Rows(table, whole))
        return answers


def _require_agreement(
    estimator: Learner, trial: Dataset, rows: list[dict[str, Any]], answers: list[Sequence[Any]]
) -> None:
    schema, expected = estimator.schema_, _models_answers(estimator, trial)
    found = np.array([answer[-expected.shape[1] :] for answer in answers], dtype=np.float64)
    allowed = TOLERANCE * max(1, np.nanmax(abs(expected), initial=0))
    is_close = np.isclose(found, expected, rtol=0, atol=allowed, equal_nan=True)
    agrees = np.asarray(is_close.all(axis=1))
    if schema.classes:
        chosen = estimator.model_.decisions(Rows(trial), found)
        chosen = found.argmax(axis=1) if chosen is None else chosen
        labels = np.where(
            found.any(axis=1), np.array(schema.classes, dtype=object)[chosen], np.array(None)
        )
        agrees &= labels == np.array([answer[0] for answer in answers], dtype=object)
    for at in np.flatnonzero(~agrees):
        raise ModelError(
            f"The export failed its own check, so it is not given. For the row {rows[at]} it "
            f"answers {list(answers[at])}, and the model {expected[at].tolist()}. This is a fault "
            "in wekapet; please report it with the model file."
        )
