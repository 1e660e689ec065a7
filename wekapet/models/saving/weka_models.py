"""Turns a classifier that Weka fitted into a fitted wekapet estimator."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from wekapet.errors import HeapError, ModelFileError, WekaError
from wekapet.files import StrPath
from wekapet.jvm.fitted_elsewhere import FittedElsewhere
from wekapet.jvm.schemes import Scheme
from wekapet.jvm.unreadable import why_unreadable
from wekapet.jvm.versions.jars import chosen_jar, is_bundled
from wekapet.jvm.versions.known_changes import guard_against_drift
from wekapet.models.core.base import Learner, target_summary
from wekapet.models.in_weka.native import WekaClassifier, WekaRegressor
from wekapet.models.saving.packed_files import MOST_JAVA_BYTES
from wekapet.models.saving.training_file import rows_in_schema, schema_of_headerless


def read_wekas_file(
    content: bytes,
    path: str,
    trusted: Sequence[str],
    train: Any,
    target: str | None,
    weka: StrPath | None,
) -> Learner:
    jar = chosen_jar(weka)
    if len(content) > MOST_JAVA_BYTES:
        raise ModelFileError(f"{path} is over 2 GB, which Java cannot be given.")
    try:
        fitted = FittedElsewhere.from_bytes(content, trusted, path, jar)
        estimator = as_estimator(fitted, path, train, target)
        if jar is None:
            guard_against_drift(fitted.classifier, content, path, is_bundled(weka))
    except HeapError:
        raise
    except WekaError as error:
        raise ModelFileError(why_unreadable(error, path, jar)) from None
    return estimator


def as_estimator(fitted: FittedElsewhere, where: str, train: Any, target: str | None) -> Learner:
    schema = fitted.schema()
    if schema is not None and schema.target is not None:
        model = fitted.model(None)
    else:
        schema = schema_of_headerless(fitted, where, train, target)
        model = fitted.model(schema)
    rows = None if train is None else rows_in_schema(train, schema)
    scheme = Scheme.parse(fitted.command_line())
    text = [column.name for column in schema.columns if column.kind == "text"]
    if text and "RandomProjection" in scheme.options and "StringTo" not in scheme.options:
        raise ModelFileError(
            f"{where} gives the text column {text[0]!r} to RandomProjection, which takes a text's "
            "position in the training file as a number. Fit it again without that column."
        )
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
