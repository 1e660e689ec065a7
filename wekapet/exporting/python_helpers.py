"""The functions that an exported Python module holds copies of. They use only the standard library.

Their docstrings are written for the reader of that module, which has no type annotations.
"""

import csv
import datetime
import math
import sys
import warnings
from collections.abc import Callable
from typing import Any

from wekapet.data.spellings import as_declared
from wekapet.readers.safe_text import escape, unescape

MISSING = math.nan


def _cell(row: Any, column: str) -> Any:
    """Gives None for a missing value: None, NaN or one of pandas' own."""
    if column not in row:
        raise KeyError(f"The model needs the column {column!r}. Give None for a missing value.")
    value = row[column]
    return None if value is None or type(value).__name__ == "NAType" or value != value else value


def _number(row: Any, column: str) -> float:
    value = _cell(row, column)
    if value is None or (isinstance(value, str) and value.strip() in ("", "?")):
        return MISSING
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.inf
    if math.isinf(number):
        raise ValueError(f"The column {column!r} must hold a finite number, not {value!r}.")
    return MISSING if math.isnan(number) else number


def _date(row: Any, column: str) -> float:
    """Gives milliseconds since 1970. A time without a zone counts as UTC."""
    value = _cell(row, column)
    if value is None or str(value).strip() in ("", "?"):
        return MISSING
    try:
        moment = datetime.datetime.fromisoformat(str(value).strip())
    except ValueError:
        raise ValueError(f"The column {column!r} must hold an ISO date, not {value!r}.") from None
    start = datetime.datetime(1970, 1, 1, tzinfo=moment.tzinfo and datetime.UTC)
    return float((moment - start) // datetime.timedelta(milliseconds=1))


def _label(row: Any, column: str, labels: tuple[str, ...], spelling: str) -> str | float:
    value = _cell(row, column)
    if value is None:
        return MISSING
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    label = text if text in labels else as_declared([text], labels, spelling)[0]
    if label in labels:
        return label
    if text.strip() not in ("", "?"):
        warnings.warn(f"{column!r}: {text!r} was not seen in training, so it counts as missing.")  # noqa: B028
    return MISSING


def _walk(cells: Any, trees: int, branches: Any, leaves: Any) -> list[float]:
    """Sends a row down the trees, and adds up the answers of the leaves that it reaches."""
    ways, answers = [(root, 1.0) for root in reversed(range(trees))], []
    while ways:
        node, part = ways.pop()
        if node in leaves:
            answers.append([part * answer for answer in leaves[node]])
        for child, cell, least, most, share in branches.get(node, ()):
            if least <= cells[cell] <= most:
                ways.append((child, part))
            elif cells[cell] is MISSING and share:
                ways.append((child, part * share))
    width = len(next(iter(leaves.values())))
    return [math.fsum(answer[at] for answer in answers) for at in range(width)]


def _score_file(answer: Callable[[Any], list[Any]], heading: list[str], gaps: Any) -> None:
    """Prints, as CSV, the answer for each row of the file that the command line names."""
    if len(sys.argv) != 2 or sys.argv[1] in ("-h", "--help"):
        sys.exit(f"Usage: python {sys.argv[0]} ROWS.csv > PREDICTIONS.csv   (- reads stdin)")
    path, lines = sys.argv[1], [list(map(escape, heading))]
    place = path
    try:
        with open(0 if path == "-" else path, encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
            reader = csv.reader(file, skipinitialspace=True, strict=True)
            names = [unescape(name.strip()) for name in next(reader, [])]
            for cells in filter(None, reader):
                place = f"{path}, line {reader.line_num}"
                if len(cells) != len(names) or len(set(names)) != len(names):
                    raise ValueError("Each cell needs a name of its own in the first line.")
                row = {
                    name: None if cell.strip() in gaps.get(name, ("", "?")) else unescape(cell)
                    for name, cell in zip(names, cells)  # noqa: B905
                }
                lines.append([escape(one) if isinstance(one, str) else one for one in answer(row)])
    except (OSError, KeyError, ValueError, csv.Error) as error:
        sys.exit(f"{place}: {error.args[0] if isinstance(error, KeyError) else error}")
    try:
        with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as output:
            csv.writer(output).writerows(lines)
    except OSError as error:
        sys.exit(f"The answers could not all be written: {error.strerror}.")
