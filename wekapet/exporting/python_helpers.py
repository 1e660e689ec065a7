"""The functions that an exported Python module holds copies of. They use only the standard library.

Their docstrings are written for the reader of that module, which has no type annotations.
"""

import csv
import math
import re
import sys
import warnings
from collections.abc import Callable
from typing import Any

from wekapet.data.cell_text import NO_NUMBER, date_in, number_in
from wekapet.data.spellings import as_inputs, labels_by_loose_form, loose_form
from wekapet.readers.safe_text import escape, unescape

MISSING = math.nan
GAPS = ("", "?")  # A module has its own, with the words that its user named as missing.


def _cell(row: Any, column: str) -> Any:
    """Gives None for a missing value: None, NaN or one of pandas' own."""
    if column not in row:
        raise KeyError(f"The model needs the column {column!r}. Give None for a missing value.")
    value = row[column]
    return None if value is None or type(value).__name__ == "NAType" or value != value else value


def _number(row: Any, column: str, mark: str, unit: str) -> float:
    """Reads text with the decimal mark and the sign of training, or as a plain number."""
    value = _cell(row, column)
    text = str(value).strip()  # As text, a float32 is the short decimal that it stands for.
    if value is None or text in GAPS or text.lower() in NO_NUMBER:
        return MISSING
    number = {"true": 1.0, "false": 0.0}.get(text.lower(), number_in(text, "."))
    if isinstance(value, str) and text.lower() not in ("true", "false"):
        bare = text.replace(unit, "").strip()
        point, comma = number_in(bare, "."), number_in(bare, ",")
        number = comma if mark == "," and not math.isnan(comma) else point
        if abs(point - comma) > 0 and (not mark if "," in bare else mark == ","):
            raise ValueError(f"In the column {column!r}, {text!r} could be {point} or {comma}.")
        number = math.nan if unit == "%" and unit not in text else number
    if not math.isfinite(number):
        wanted = "a percentage with its %" if unit == "%" else "a finite number"
        raise ValueError(f"The column {column!r} must hold {wanted}, not {value!r}.")
    return number


def _date(row: Any, column: str, order: str) -> float:
    value = _cell(row, column)
    text = str(value).strip()
    if value is None or text in GAPS or text.lower() in NO_NUMBER:
        return MISSING
    if math.isnan(moment := date_in(text, order)):
        raise ValueError(f"The column {column!r} must hold a date, as 2024-03-17, not {value!r}.")
    return moment


def _label(row: Any, column: str, labels: tuple[str, ...], spelling: str) -> str | float:
    value = _cell(row, column)
    if value is None:
        return MISSING
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    if text not in labels and text.strip() in GAPS:
        return MISSING
    if (label := text if text in labels else as_inputs([text], labels, spelling)[0]) in labels:
        return label
    if near := labels_by_loose_form(labels, spelling).get(loose_form(text)):
        raise ValueError(f"In the column {column!r}, {text!r} may or may not be {near!r}.")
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


def _score_file(answer: Callable[[Any], list[Any]], heading: list[str], columns: Any) -> None:
    """Prints, as CSV, the answer for each row of the file that the command line names."""
    if len(sys.argv) != 2 or sys.argv[1] in ("-h", "--help"):
        sys.exit(f"Usage: python {sys.argv[0]} ROWS.csv > PREDICTIONS.csv   (- reads stdin)")
    path, lines = sys.argv[1], [list(map(escape, heading))]
    place = path
    try:
        with open(0 if path == "-" else path, encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
            reader = csv.reader(file, skipinitialspace=True, strict=True)
            names = [unescape(name.strip()) for name in next(reader, [])]
            if not set(columns) <= set(names) and (mark := re.search(r"[;\t|]", "".join(names))):
                raise ValueError(f"Its cells are parted by {mark[0]!r}. Save it with commas.")
            respelled = {name.casefold(): name for name in columns if name not in names}
            names = [one if one in columns else respelled.get(one.casefold(), one) for one in names]
            rows = [(reader.line_num, cells) for cells in reader]
            while rows and not rows[-1][1]:
                rows.pop()
            for line, cells in rows:
                place = f"{path}, line {line}"
                if not cells and len(names) > 1:  # An empty line is a row only of a single column.
                    continue
                if max(len(cells), 1) != len(names) or len(set(names)) != len(names):
                    raise ValueError("Each cell needs a name of its own in the first line.")
                row = {
                    name: None if cell.strip() in GAPS else unescape(cell.strip())
                    for name, cell in zip(names, cells or [""])  # noqa: B905
                }
                lines.append([escape(one) if isinstance(one, str) else one for one in answer(row)])
    except (OSError, KeyError, ValueError, csv.Error) as error:
        sys.exit(f"{place}: {error.args[0] if isinstance(error, KeyError) else error}")
    try:
        with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as output:
            csv.writer(output).writerows(lines)
    except OSError as error:
        sys.exit(f"The answers could not all be written: {error.strerror}.")
