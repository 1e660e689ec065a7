"""The cells of the Experimenter's result files: how Weka quotes them, and how they are split."""

import csv
import io
import math
import re
from pathlib import Path
from typing import Any

from wekapet.errors import DataError

Row = dict[str, str]

_ESCAPES = {"\\": r"\\", "'": r"\'", '"': r"\"", "%": r"\%", "\n": r"\n", "\r": r"\r", "\t": r"\t"}
_CHARACTERS = {escape: character for character, escape in _ESCAPES.items()}
_ATTRIBUTE = re.compile(r"""(?im)^\s*@attribute\s+(?:'((?:\\.|[^'\\])*)'|"?([^\s"]+))""")


def escaped(text: str) -> str:
    return text.translate(str.maketrans(_ESCAPES))


def unescaped(text: str) -> str:
    return re.sub(r"\\.", lambda escape: _CHARACTERS.get(escape[0], escape[0]), text)


def as_cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return value if re.fullmatch(r"[\w.\-]+", value) else f"'{escaped(value)}'"
    if value is None or math.isnan(value):
        return "?"
    return repr(float(value)).replace("inf", "Infinity")


def rows_by_line(text: str, path: Path) -> dict[int, Row]:
    """Split ARFF or CSV into cells, whether Weka quoted them or a spreadsheet did."""
    names: list[str] = []
    skipped, separator = 0, ","
    if data := re.search(r"(?im)^\s*@data\s*?$", text):
        names = [one or other for one, other in _ATTRIBUTE.findall(text[: data.start()])]
        skipped, text = text.count("\n", 0, data.end()), text[data.end() :]
    elif after := re.search(r'Key_Dataset"?([,;\t])', text):
        separator = after[1]
    has_wekas_quotes = separator == "," and not re.search(r'(?m)(?:^|,)"', text)
    quoting: dict[str, Any] = {"quotechar": "'", "escapechar": "\\"} if has_wekas_quotes else {}
    if has_wekas_quotes:
        # The csv module would drop each backslash, and so read Weka's \n as a letter.
        text = re.sub(r"\\(.)", r"\\\\\\\1", text)
    reader, rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, **quoting), {}
    try:
        for cells in reader:
            line = skipped + reader.line_num
            if not any(map(str.strip, cells)) or cells == names or (data and cells[0][:1] == "%"):
                continue
            if not names:
                names = cells if "Key_Dataset" in cells else []
            elif len(cells) != len(names):
                raise DataError(
                    f"{path}, line {line}: {len(cells)} values for {len(names)} columns. If the "
                    "experiment was cut short, delete that line."
                )
            else:
                values = map(unescaped if has_wekas_quotes else _unquoted, cells)
                rows[line] = dict(zip(map(unescaped, names), values, strict=True))
    except csv.Error as error:
        raise DataError(f"{path}, line {skipped + reader.line_num}: {error}.") from None
    if not rows or "Key_Dataset" not in names:
        raise DataError(f"{path} has no results. Check that the experiment finished.")
    return rows


def _unquoted(cell: str) -> str:
    return unescaped(cell[1:-1]) if re.fullmatch(r"'.*'", cell) else cell
