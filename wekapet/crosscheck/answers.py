"""What a candidate says about the test rows, checked and put in the declared order of classes."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekapet.data import frames
from wekapet.data.dataset import Floats
from wekapet.errors import DataError, WekapetError, listing
from wekapet.readers import content, safe_text
from wekapet.readers.options import ReadOptions
from wekapet.readers.spreadsheets.delimited import DelimitedText


class CandidateFailure(WekapetError):
    """The candidate crashed, hung or gave something that is no answer."""


@dataclass(frozen=True, eq=False)
class Answer:
    """Labels are held as rows of zeros with a single one. ``warning`` says it did not converge."""

    probabilities: Floats
    labels_only: bool = False
    tree: Any = None
    warning: str = ""


def from_labels(labels: Any, classes: Sequence[str], rows: int) -> Answer:
    given = np.asarray(labels, dtype=object)
    if given.shape not in ((rows,), (rows, 1)):
        raise CandidateFailure(f"it gave labels of shape {given.shape} for {rows} test rows")
    positions, unknown = frames.positions(pd.Series(given.ravel()), classes)
    if unknown:
        raise CandidateFailure(
            f"it gave {listing(unknown)}; the classes are {listing(classes, 10)}"
        )
    if np.isnan(positions).any():
        raise CandidateFailure(
            f"it gave no label (NaN) for test row {np.isnan(positions).argmax()}"
        )
    return Answer(np.eye(len(classes))[positions.astype(np.intp)], labels_only=True)


def from_probabilities(
    matrix: Any, names: Sequence[str] | None, classes: Sequence[str], rows: int
) -> Answer:
    """Without ``names``, the columns are taken to be in the declared order."""
    names = classes if names is None else names
    try:
        given = np.asarray(matrix, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise CandidateFailure(f"its probabilities are not a table of numbers: {error}") from None
    if given.shape != (rows, len(names)):
        raise CandidateFailure(
            f"it gave probabilities of shape {given.shape} "
            f"for {rows} test rows and {len(names)} classes"
        )
    for row, _ in np.argwhere(~np.isfinite(given)):
        raise CandidateFailure(f"it gave NaN or infinity for test row {row}: {given[row].tolist()}")
    if not set(names) <= set(classes) or len(set(names)) < len(names):
        raise CandidateFailure(
            f"its columns are {listing(names)}; the classes are {listing(classes, 10)}"
        )
    probabilities = np.zeros((rows, len(classes)))
    probabilities[:, [classes.index(name) for name in names]] = given
    return Answer(probabilities)


def read_rows(path: Path) -> list[list[str]]:
    options = ReadOptions()
    text = DelimitedText.sniff(content.to_utf8(content.read_bytes(path, options), path, options))
    return [[cell.strip() for cell in row] for _, row in text.records(path) if row]


def from_rows(
    header: list[str] | None, body: list[list[str]], classes: Sequence[str], rows: int
) -> Answer:
    """Columns p_<class> or <class> if there are any; otherwise 'predicted' or the only column."""
    widths = {len(row) for row in body} | ({len(header)} if header else set())
    if len(widths) > 1:
        raise CandidateFailure(f"its rows have different numbers of cells: {sorted(widths)}")
    table = np.array(body, dtype=object).reshape(len(body), max(widths, default=1))
    if header is None and table.shape[1] > 1:
        return from_probabilities(table, None, classes, rows)
    names = {
        at: name
        for at, cell in enumerate(header or ())
        if (name := _class_of(cell, classes)) is not None
    }
    if names and (
        stray := [
            cell for at, cell in enumerate(header or ()) if cell[:2] == "p_" and at not in names
        ]
    ):
        raise CandidateFailure(f"{listing(stray)} names no class; they are {listing(classes, 10)}")
    if names:
        return from_probabilities(table[:, list(names)], list(names.values()), classes, rows)
    if header and "predicted" not in header and len(header) > 1:
        raise CandidateFailure(f"its header is {listing(header)}; expected p_<class> or predicted")
    labels = table[:, header.index("predicted") if header and "predicted" in header else 0]
    return from_labels(
        [one if one in classes else safe_text.unescape(one) for one in labels], classes, rows
    )


def from_output(path: Path, classes: Sequence[str], rows: int) -> Answer:
    table = read_rows(path)
    is_named = any(cell == "predicted" or cell.startswith("p_") for cell in table[0])
    if (is_named and not set(table[0]) <= set(classes)) or (
        len(table) == rows + 1 and len(table[0]) > 1 and set(table[0]) <= set(classes)
    ):
        return from_rows(table[0], table[1:], classes, rows)
    if len(table) == rows + 1 and len(table[0]) == 1 and table[0][0] not in classes:
        table = table[1:]
    return from_rows(None, table, classes, rows)


def read_tree(path: Path) -> Any:
    try:
        return json.loads(content.read_bytes(path, ReadOptions()))
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise DataError(
            f"{path} is not JSON: {error}. See docs/formats.md for a tree's form."
        ) from None


def _class_of(cell: str, classes: Sequence[str]) -> str | None:
    spellings = (cell[2:], cell) if cell.startswith("p_") else (cell, safe_text.unescape(cell))
    return next((name for name in spellings if name in classes), None)
