"""Turns a classifier that Weka fitted into a fitted wekapet estimator."""

import os
from typing import Any

import numpy as np
import pandas as pd

from wekapet.data.dataset import Column, Dataset, Schema
from wekapet.errors import ModelFileError, listing
from wekapet.jvm import instances
from wekapet.jvm.fitted_elsewhere import FittedElsewhere
from wekapet.jvm.schemes import Scheme
from wekapet.models.core.base import Learner, target_summary
from wekapet.models.in_weka.native import WekaClassifier, WekaRegressor
from wekapet.option_names import option
from wekapet.readers.options import ReadOptions
from wekapet.readers.reading import read_table
from wekapet.readers.spreadsheets.grid import Grid

_InnerHeaders = list[tuple[list[Column], int]]


def as_estimator(fitted: FittedElsewhere, where: str, train: Any, target: str | None) -> Learner:
    schema, rows = fitted.schema(), None
    if schema is not None and schema.target is not None:
        model = fitted.model(None)
        if train is not None:
            rows = _in_models_schema(train, schema)
    elif train is None:
        raise ModelFileError(
            f"{where} has no header, so its columns and labels are unknown. Name the ARFF file "
            f"that it was trained on with {option('train')}."
        )
    else:
        rows = _checked_rows(train, target, fitted.inner_headers(), where)
        schema, model = rows.schema, fitted.model(rows)
    scheme = Scheme.parse(fitted.command_line())
    text = [column.name for column in schema.columns if column.kind == "text"]
    estimator = (WekaClassifier if schema.classes else WekaRegressor)(
        scheme.class_name, scheme.options, text or None, weka=fitted.jar
    )
    state = {
        "schema": schema,
        "named": True,
        "model": model,
        "summary": None if rows is None else target_summary(rows),
        "classes": pd.Index(schema.classes),
        "seen": np.arange(len(schema.classes)),
    }
    estimator._restore(state)
    return estimator


def _in_models_schema(train: Any, schema: Schema) -> Dataset:
    if isinstance(train, str | os.PathLike):
        return read_table(train, ReadOptions(), schema).model_rows()
    return instances.from_wrapper(train)


def _checked_rows(train: Any, target: str | None, inner: _InnerHeaders, where: str) -> Dataset:
    """Read the training rows, and check them against the headers inside the classifier."""
    own_classes = [columns[at].name for columns, at in inner if at >= 0]
    if isinstance(train, str | os.PathLike):
        table = read_table(train, ReadOptions(target=target))
        if isinstance(table.source, Grid):
            raise ModelFileError(
                f"{train} does not declare the order of its labels, which {where} depends on. Open "
                "it in the Explorer, save it as ARFF, and name that file."
            )
        known = next((name for name in own_classes if name in table.source.names), None)
        if target is None and known is not None:
            table = read_table(train, ReadOptions(target=known))
        rows, name = table.dataset("either"), str(train)
    else:
        rows, name = instances.from_wrapper(train), "train"
    if rows.schema.target is None:
        raise ModelFileError(f"{name} has no class. Set its class index.")
    if own_classes and rows.schema.target.name not in own_classes:
        difference: str | None = f"its class is {own_classes[0]!r}"
    else:
        found = (_difference(columns, rows.schema) for columns, _ in inner)
        difference = next(filter(None, found), None)
    if difference:
        raise ModelFileError(
            f"{where} was not trained on {name}: {difference}. Name its training file with "
            f"{option('train')}, and its class with {option('target')}."
        )
    return rows


def _difference(inner: list[Column], schema: Schema) -> str | None:
    """A filter may have changed an inner table, so only another order of the same names counts."""
    given = {column.name: column for column in schema.with_target}
    names = [column.name for column in inner]
    if names != list(given) and set(names) == set(given):
        return f"its columns are in the order {listing(names)}"
    for column in inner:
        values = given.get(column.name, column).values
        if (
            column.kind == "nominal"
            and values != column.values
            and set(values) == set(column.values)
        ):
            return f"its {column.name!r} is in the order {listing(column.values)}"
    return None
