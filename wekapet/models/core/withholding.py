"""Keeps out of a stored model its training texts, and the labels of columns that it never reads.

Model files, pickles and Weka's .model files all get their state from here.
"""

import dataclasses
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from wekapet.data.dataset import Schema
from wekapet.data.withheld import has_telling_labels, is_withheld, schema_without
from wekapet.jvm import withholding
from wekapet.jvm.fitted import JavaFilter, JavaModel, JavaObject
from wekapet.jvm.selections import ColumnChoice
from wekapet.shapes.fitted import Fitted
from wekapet.storable import is_own

# An estimator's attributes, as ``vars`` gives them.
Attributes = dict[str, Any]


def withheld(steps: Sequence[Attributes]) -> list[Attributes]:
    """The attributes to store of one estimator, or of each step of a pipeline."""
    if not all("schema_" in step for step in steps):
        return list(steps)
    columns = [column for step in steps for column in step["schema_"].columns]
    unread = {column.name for column in columns if has_telling_labels(column)}
    if unread:
        unread -= _columns_handed_on(steps[-1])
        for step in steps:
            unread -= _columns_read(step["model_"], step["schema_"])
    if not unread and not any(column.kind == "text" for column in columns):
        return list(steps)
    return [
        {name: _without(value, unread) if name[-1] == "_" else value for name, value in pairs}
        for pairs in map(dict.items, steps)
    ]


def file_for_weka(step: Attributes) -> bytes:
    """The serialised form of an estimator that runs wholly in Weka."""
    (kept,) = withheld([step])
    model: JavaObject = kept["model_"]
    if isinstance(model, JavaModel) and any(map(is_withheld, kept["schema_"].columns)):
        return withholding.with_header_hidden(model)
    return model.to_bytes()


def is_as_stored(step: Attributes) -> bool:
    """Whether the model is as a file held it, so that pickling it again need not start Java."""
    return any(map(withholding.is_as_stored, _java_parts(step.get("model_"))))


def _columns_handed_on(step: Attributes) -> set[str]:
    if isinstance(selection := step["model_"], ColumnChoice):
        pairs = zip(step["schema_"].names, selection.is_chosen, strict=True)
        return {name for name, is_chosen in pairs if is_chosen}
    return set(step["output_schema_"].names if "output_schema_" in step else ())


def _columns_read(model: object, schema: Schema) -> set[str]:
    """Any model whose inside is not known counts as reading every column."""
    if isinstance(model, Fitted):
        return model.core.columns_read(model.core_schema(schema))
    if isinstance(model, JavaFilter):
        return model.columns_read(schema)
    return set() if isinstance(model, ColumnChoice) else set(schema.names)


def _without(value: Any, unread: Collection[str]) -> Any:
    if isinstance(value, Schema):
        return schema_without(value, unread)
    if isinstance(value, JavaObject):
        return withholding.copy_without(value, unread)
    if type(value) is tuple:
        return tuple(_without(item, unread) for item in value)
    if fields := _fields(value):
        return dataclasses.replace(value, **{k: _without(v, unread) for k, v in fields.items()})
    return value


def _java_parts(value: object) -> Iterator[JavaObject]:
    if isinstance(value, JavaObject):
        yield value
    for part in value if type(value) is tuple else _fields(value).values():
        yield from _java_parts(part)


def _fields(value: Any) -> dict[str, Any]:
    if not (is_own(type(value)) and dataclasses.is_dataclass(value)):
        return {}
    return {one.name: getattr(value, one.name) for one in dataclasses.fields(value) if one.init}
