"""Writes CSV whose text no spreadsheet runs as a formula, and that wekapet reads back unchanged.

An apostrophe goes before text that could be taken for a formula or a missing value, or that starts
with a space; another goes after text that ends with a space. The reader takes them off again.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

import pandas as pd

_RISKY_START = re.compile(r"'*(?:[=+\-@\s]|\??\Z)")
_RISKY_END = re.compile(r"\s'*\Z")
_NEGATIVE_NUMBER = re.compile(r"-\d+(?:\.\d+)?")


def escape(text: str) -> str:
    if _RISKY_END.search(text):
        text += "'"
    return "'" + text if _RISKY_START.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def unescape(text: str) -> str:
    if text.startswith("'") and _RISKY_START.match(text, 1):
        text = text[1:]
    return text[:-1] if text.endswith("'") and _RISKY_END.search(text) else text


def csv_text(
    frame: pd.DataFrame, guard: Callable[[str], str] = escape, copied: Collection[str] = ()
) -> str:
    """Writes full-precision CSV, with missing values empty. ``guard=str`` adds no apostrophes.

    The ``copied`` columns hold the cells of another CSV file, whose gaps stay as they are.
    """

    def guard_again(cell: str) -> str:
        return cell if cell in ("", "?") else guard(unescape(cell))

    columns = [_cells(one, guard_again if name in copied else guard) for name, one in frame.items()]
    return _lines([[guard(str(name)) for name in frame.columns], *zip(*columns, strict=True)])


def _cells(series: pd.Series, guard: Callable[[str], str]) -> list[str]:
    if series.dtype.kind in "fiu":
        return ["" if pd.isna(value) else repr(value) for value in series.tolist()]
    codes, values = pd.factorize(series)
    texts = [*(guard(str(value)) for value in values), ""]
    return [texts[code] for code in codes]


def _lines(rows: Iterable[Sequence[str]]) -> str:
    # A spreadsheet set to split on semicolons or tabs must not find a formula behind one.
    # A last apostrophe, left bare, could close a cell that is quoted as Weka quotes.
    special = re.compile(r"""[",;|\t\r\n]|'\Z""").search
    return "".join(
        ",".join('"' + cell.replace('"', '""') + '"' if special(cell) else cell for cell in row)
        + "\n"
        for row in rows
    )
