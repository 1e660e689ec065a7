"""What a candidate says about the test rows, checked and put in the declared order of classes."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekapet.data import frames
from wekapet.data.dataset import Floats, Ints
from wekapet.errors import DataError, Remark, WekapetError, listing
from wekapet.readers import content, safe_text
from wekapet.readers.options import ReadOptions
from wekapet.readers.predictions import class_columns
from wekapet.readers.spreadsheets.delimited import DelimitedText


class CandidateFailure(WekapetError):
    """The candidate crashed, hung or gave something that is no answer."""


@dataclass(frozen=True, eq=False)
class Answer:
    """The candidate's answer on one fold, and its own ``warning`` if it did not converge.

    Where it gave ``labels_only``, each row of ``probabilities`` is zeros with a single one. For a
    numeric target, each row is the one predicted number.
    """

    probabilities: Floats
    labels_only: bool = False
    tree: Any = None
    warning: str = ""
    remarks: tuple[Remark, ...] = ()
    decisions: Ints | None = None  # The classes that it predicted, beside its probabilities.


def from_predicted(labels: Any, classes: Sequence[str], rows: int) -> Answer:
    """Take a label for each row or, where there are no classes, a number."""
    given = np.asarray(labels, dtype=object)
    if given.shape not in ((rows,), (rows, 1)):
        raise CandidateFailure(f"it gave predictions of shape {given.shape} for {rows} test rows")
    if not classes:
        return from_probabilities(given.reshape(rows, 1), None, ["predicted"], rows)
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
        raise CandidateFailure(f"its answers are not a table of numbers: {error}") from None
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


def from_output(path: Path, classes: Sequence[str], rows: int) -> Answer:
    """Read what a command wrote: a line for each test row in order, with or without a header."""
    options = ReadOptions()
    text = DelimitedText.sniff(content.to_utf8(content.read_bytes(path, options), path, options))
    lines = [[cell.strip() for cell in row] for _, row in text.records(path) if row]
    if len(widths := {len(line) for line in lines}) > 1:
        raise CandidateFailure(f"its rows have different numbers of cells: {sorted(widths)}")
    table = np.array(lines, dtype=object)
    header = lines[0] if _is_header(lines[0], classes, len(lines) == rows + 1) else []
    table = table[bool(header) :]
    labels = table[:, header.index("predicted") if "predicted" in header else 0]
    plain = [one if one in classes else safe_text.unescape(one) for one in labels]
    if columns := class_columns(header, classes, path):
        cells = table[:, [header.index(name) for name in columns]]
        answer = from_probabilities(cells, list(columns.values()), classes, rows)
        if "predicted" not in header or "predicted" in columns:
            return answer
        # An unclassified row needs no label.
        answered = np.where(answer.probabilities.any(axis=1), plain, classes[0])
        one_hot = from_predicted(answered, classes, rows).probabilities
        return replace(answer, decisions=one_hot.argmax(axis=1))
    if table.shape[1] > 1 and classes and not header:
        return from_probabilities(table, None, classes, rows)
    if table.shape[1] > 1 and "predicted" not in header:
        raise CandidateFailure(f"its header is {listing(header)}; expected p_<class> or predicted")
    return from_predicted(plain, classes, rows)


def _is_header(first: list[str], classes: Sequence[str], is_a_line_over: bool) -> bool:
    if set(first) <= set(classes):
        return is_a_line_over and len(first) > 1
    is_named = any(cell == "predicted" or cell.startswith("p_") for cell in first)
    return is_named or (is_a_line_over and len(first) == 1)


def read_tree(path: Path) -> Any:
    try:
        return json.loads(content.read_bytes(path, ReadOptions()))
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise DataError(
            f"{path} is not JSON: {error}. See docs/formats.md for a tree's form."
        ) from None
