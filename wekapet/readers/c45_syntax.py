"""Rewrites C4.5's files in the narrower syntax that Weka's loader reads.

C4.5 ignores the spaces around a value, takes an apostrophe as a letter, escapes with a backslash
and lets a list of values run over several lines. Quinlan's own examples do most of these.
"""

import re
from pathlib import Path

from wekapet.errors import DataError, counted

_COMMENT = re.compile(rb"(?<!\\)\|[^\r\n]*")
_QUOTED = rb'"(?:\\.|[^"\\\r\n])*+"'
_PADDING = re.compile(rb"(%s)|[ \t]*+(\.?[\r\n]|[,:])[ \t]*+" % _QUOTED)
# Weka takes a value in quotes, which C4.5 does not, so such a value is matched first.
_VALUE = re.compile(
    rb"""[ \t]*+(["'])([^\r\n]*?)\1[ \t.]*+(?=[,:\r\n])|(?:\\.|[^,:\r\n])++""",
)
_NEEDS_QUOTES = re.compile(rb"""['"\\]""")


def declares_columns(names: bytes) -> bool:
    """Whether a .names file starts with the classes and a column, and is not only prose."""
    lines = [line for line in names_for_weka(names).splitlines() if line]
    return len(lines) > 1 and b":" not in lines[0] and b":" in lines[1]


def names_for_weka(names: bytes) -> bytes:
    return re.sub(rb"([,:])[\r\n]+", rb"\1", rows_for_weka(names))


def rows_for_weka(rows: bytes) -> bytes:
    """Every line keeps its number."""
    text = _COMMENT.sub(b"", rows) + b"\n"
    if _NEEDS_QUOTES.search(text):
        text = _VALUE.sub(_quoted_if_need_be, text)
    return _PADDING.sub(rb"\1\2", text).lstrip(b" \t")


def _quoted_if_need_be(found: re.Match[bytes]) -> bytes:
    if found[1]:
        value = found[2]
    elif _NEEDS_QUOTES.search(found[0]):
        value = re.sub(rb"\\(.)", rb"\1", re.sub(rb"[ \t]+\.$", b".", found[0].strip()))
    else:
        return found[0]
    return b'"%s"' % re.sub(rb'["\\]', rb"\\\g<0>", value)


def require_equal_rows(rows: bytes, path: Path) -> None:
    """Weka's loader would carry a value too many over into the next row."""
    width = first = 0
    for number, line in enumerate(re.sub(_QUOTED, b"x", rows).splitlines(), 1):
        if line and not width:
            width, first = line.count(b",") + 1, number
        if line and line.count(b",") + 1 != width:
            raise DataError(
                f"{path}, line {number}: the row has {counted(line.count(b',') + 1, 'value')}, and "
                f"that on line {first} has {width}. Correct the one that is wrong."
            )
