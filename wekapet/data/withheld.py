"""Stand-ins for the labels of a column that a stored model never reads."""

from collections.abc import Collection
from dataclasses import replace

from wekapet.data.dataset import Column, Schema
from wekapet.data.label_order import noting
from wekapet.data.spellings import TRUTHS


def _stand_in(position: int) -> str:
    # Model files hold these, and Withholding.java has the same.
    return f"<withheld {position + 1}>"


def is_withheld(column: Column) -> bool:
    return column.values[:1] == (_stand_in(0),)


def has_telling_labels(column: Column) -> bool:
    """Yes and no tell nothing of anyone, and Weka checks a test file only against true labels."""
    is_truth = all(any(label.lower() in words for words in TRUTHS) for label in column.values)
    return column.is_nominal and not is_truth and not is_withheld(column)


def schema_without(schema: Schema, unread: Collection[str]) -> Schema:
    """The same columns, without any free text and without the labels of those in ``unread``."""

    def without_values(column: Column) -> Column:
        if column.kind == "text":
            return replace(column, values=())
        if column.name in unread:
            stand_ins = tuple(map(_stand_in, range(len(column.values))))
            return replace(noting(column, ()), values=stand_ins)
        return column

    return replace(schema, columns=tuple(map(without_values, schema.columns)))
