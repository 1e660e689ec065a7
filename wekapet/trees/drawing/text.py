"""Writes names, cells and probabilities as text."""

import numpy as np

from wekapet.data.dataset import Column, Floats, Schema
from wekapet.errors import printable

_MOST_CLASSES_SHOWN = 6


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def cell_text(column: Column, value: float, exact: bool = False) -> str:
    if np.isnan(value):
        return "?"
    if column.is_nominal:
        return printable(column.values[int(value)])
    if column.kind == "date" and abs(value) < 1e15:
        return str(np.datetime_as_string(np.datetime64(int(value), "ms"), unit="auto"))
    return repr(float(value)).removesuffix(".0") if exact else f"{value:.7g}"


def answer_names(schema: Schema) -> list[str]:
    """Names the entries of an answer: the classes, or else the numeric target."""
    return list(schema.classes) or [schema.target.name if schema.target else "target"]


def class_columns(schema: Schema) -> list[str]:
    """Names the entries of an answer as the columns of a table."""
    return [f"p_{name}" for name in schema.classes] or ["predicted"]


def by_class(
    schema: Schema, values: Floats, probabilities: bool, chosen: list[int] | None = None
) -> str:
    """Writes a value for each chosen class or, if they are many, the largest values.

    A numeric target has one value, which is a prediction or a count.
    """
    if not schema.classes:
        return f"{values[0]:.6g}" if probabilities else number(values[0])
    if chosen is not None:
        target = Column("", "nominal", tuple(schema.classes[at] for at in chosen))
        schema, values = Schema((), target), values[chosen]
    order = list(range(len(values)))
    if len(order) > _MOST_CLASSES_SHOWN:
        order = [at for at in np.argsort(-values, kind="stable")[:4] if values[at] > 0]
    texts = [
        f"{printable(schema.classes[at])} "
        + (f"{values[at]:.3f}" if probabilities else number(values[at]))
        for at in order
    ]
    more = len(values) > _MOST_CLASSES_SHOWN and (values > 0).sum() > len(order)
    return ", ".join([*texts, *(["..."] if more else [])]) or "none"
