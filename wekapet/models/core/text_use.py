"""Tells which schemes read free text, and keeps a table's text from being misused in silence."""

import re

from wekapet.data.dataset import Dataset
from wekapet.data.identifiers import identifier_columns
from wekapet.errors import DataError
from wekapet.jvm.schemes import Scheme
from wekapet.option_names import for_caller, option

# Weka's capabilities say only that a scheme lets text pass, as ZeroR and most filters do.
_NEEDS_TEXT = re.compile(
    r"\b(\w*StringToWordVector|NaiveBayesMultinomialText|SGDText|StringKernel)\b"
)
_TELLS_TEXT_FROM_LABELS = re.compile(r"\b(StringToNominal|RemoveType)\b")
_MAKES_TEXT = re.compile(r"\bNominalToString\b")


def reads_text(command: str) -> bool:
    """Whether any scheme in a command line treats free text otherwise than as labels."""
    return bool(_NEEDS_TEXT.search(command) or _TELLS_TEXT_FROM_LABELS.search(command))


def require_text(scheme: Scheme, data: Dataset) -> None:
    """Refuses a table in which a scheme that reads words would find none, as Weka does not."""
    reader = _NEEDS_TEXT.search(scheme.command)
    if reader is None or _MAKES_TEXT.search(scheme.command):
        return
    if not any(column.kind == "text" for column in data.schema.columns):
        labels = [column for column in data.schema.columns if column.is_nominal]
        longest = max(labels, key=lambda one: max(map(len, one.values), default=0), default=None)
        names = ["COLUMN" if longest is None else longest.name]
        remedy = for_caller(
            python=f"text_columns={names!r}, or read the file with read_data(text={names!r})",
            command_line=option("text", names),
        )
        raise DataError(
            f"{reader[1]} reads free text, and no column is read as text. Name one, as in {remedy}."
        )
    if "text" not in scheme.kinds:
        raise DataError(
            f"{reader[1]} reads free text, which another part of {scheme.class_name} does not "
            "take. Put that part in a FilteredClassifier with StringToWordVector or RemoveType."
        )


def remarks_on_unread_text(data: Dataset) -> list[str]:
    """Warnings for a model that takes each text as a label, where nearly all are distinct."""
    columns = (data.schema.columns[at] for at in identifier_columns(data))
    return [
        f"Nearly every text in {column.name!r} is distinct, as in an identifier, and a model that "
        "does not read words takes each as one label. StringToWordVector reads them."
        for column in columns
        if column.is_free_text
    ]
