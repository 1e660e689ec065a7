"""Stops a scheme that counts labels by position, where the order of those labels is in doubt."""

import re
from collections.abc import Iterator

from wekapet.data.dataset import Column, Schema
from wekapet.data.label_order import both_orders, declaration, rival_order
from wekapet.errors import DataError
from wekapet.jvm.schemes import Scheme
from wekapet.option_names import for_caller, option

# These match in a command line with every option spelled out, at any depth of quoting.
_OWN_OPTIONS = r"(?:(?!weka\.).)*?"
_COUNTS_CLASSES = re.compile(
    r"\b(CostSensitive\w+|MetaCost|OrdinalClassClassifier)\b"
    rf"|\b(ThresholdSelector){_OWN_OPTIONS} -C [12]\b"
    rf"|\b(SMOTE){_OWN_OPTIONS} -C [1-9]"
    r"| (-class-value-index|-IRclass) \d+\b"
)
_COUNTS_LABELS = re.compile(
    r"\b(MakeIndicator|MergeManyValues|MergeTwoValues|OrdinalToNumeric|SwapValues"
    rf"|RemoveWithValues(?={_OWN_OPTIONS} -L ))\b(?:{_OWN_OPTIONS} -C (\w+))?"
)
_MAY_MOVE_COLUMNS = re.compile(r"\.attribute\.|AttributeSelectedClassifier|RandomSubSpace")


def require_declared_order(scheme: Scheme, schema: Schema) -> None:
    for counter, column in _counted_columns(scheme.command, schema):
        if first_seen := rival_order(column):
            orders = [declaration(column.name, one) for one in (first_seen, column.values)]
            remedy = " or ".join(option("nominal", [one], of="read_data") for one in orders)
            in_python = f", or with pandas.Categorical(values, {list(first_seen)!r})"
            raise DataError(
                f"{counter} counts the labels of {column.name!r} by position, and "
                f"{both_orders(column.values, first_seen)}. Declare the order that you mean with "
                f"{remedy}{for_caller(python=in_python, command_line='')}."
            )


def _counted_columns(command: str, schema: Schema) -> Iterator[tuple[str, Column]]:
    if schema.target is not None and (match := _COUNTS_CLASSES.search(command)):
        yield next(filter(None, match.groups())), schema.target
    columns = schema.with_target
    for match in _COUNTS_LABELS.finditer(command):
        number = {"first": "1", "last": str(len(columns))}.get(match[2], match[2] or "")
        earlier = command[: match.start()].rpartition("weka.")[0]
        if not number.isdigit():
            meant = schema.columns
        else:
            # After another filter, a number may mean any column.
            meant = columns if _MAY_MOVE_COLUMNS.search(earlier) else columns[int(number) - 1 :][:1]
        yield from ((match[1], column) for column in meant)
