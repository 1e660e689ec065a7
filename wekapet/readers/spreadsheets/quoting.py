"""Rewrites cells quoted with backslashes, or with Weka's apostrophes, in standard CSV's way.

A file is taken to use a way only if all of it follows that way's grammar. The patterns run in
Arrow's RE2, which takes linear time.
"""

import re

import pyarrow as pa
import pyarrow.compute as pc

_WEKA_ESCAPES = {b"'": b"''", b"n": b"\n", b"r": b"\r", b"t": b"\t", b"u001E": b"\x1e"}


def is_tidy(content: bytes, separator: str, quote: str = '"', *, line_ends: bool = True) -> bool:
    """Whether each quoted cell closes, with nothing around its quotes. Arrow does not check."""
    inside = f"[^{quote}]" if line_ends else rf"[^{quote}\r\n]"
    return _all_cells_match(content, separator, f"{quote}(?:{inside}|{quote * 2})*{quote}", quote)


def without_backslashes(content: bytes, separator: str) -> bytes:
    r"""R's write.table and many databases write \" for a quotation mark inside a quoted cell."""
    if b"\\" not in content or b'\\"' not in content or is_tidy(content, separator):
        return content
    if not _all_cells_match(content, separator, r'"(?:[^"\\]|\\.)*"', '"'):
        return content
    return re.sub(rb'\\(["\\])', lambda found: b'""' if found[1] == b'"' else b"\\", content)


def is_single_quoted(content: bytes, separator: str) -> bool:
    """Whether cells are in apostrophes, as Weka's CSVSaver writes. O'Hara and '90s are not."""
    if b"'" not in content:
        return False
    mark = re.escape(separator)
    # Title rows, which fill one cell, need not follow the grammar.
    titles = re.match(rf"(?:[^{mark}\r\n']*+{mark}*+[\r\n])*+".encode(), content)
    table = content[titles.end() if titles else 0 :]
    if not _all_cells_match(table, separator, r"'(?:[^'\\\r\n]|\\.)*'", "'\" ", padding=" *"):
        return False
    # Quotes that nothing calls for, as in the label '(0-5]' of a binned column, are text.
    called_for = rf"(?:\A|[\r\n{mark}]) *'(?:\?'|[^']*[ ,%{{}}\\{mark}])"
    return table.startswith(b"'") or _matches(table, called_for)


def doubled_single_quotes(content: bytes, separator: str) -> bytes:
    """Undoes Weka's escapes, for a parser whose quotation mark is the apostrophe."""
    if not re.match(rb"'\w+'", content):
        # Weka quotes ? only where it is a label, which safe_text writes as '?.
        bounds = re.escape(separator.encode()) + rb"\r\n"
        content = re.sub(rb"'\?'(?<![^%b]...)(?![^%b])" % (bounds, bounds), b"'''?'", content)
    escape = rb"""\\(u001E|[\\'"%nrt])"""
    return re.sub(escape, lambda found: _WEKA_ESCAPES.get(found[1], found[1]), content)


def _all_cells_match(
    content: bytes, separator: str, quoted: str, never_bare: str, padding: str = ""
) -> bool:
    ends = rf"\x{ord(separator):02x}\r\n"
    cell = f"{padding}(?:{quoted}|[^{never_bare}{ends}]*){padding}"
    return _matches(content, rf"(?s)\A(?:{cell}[{ends}])*{cell}\z")


def _matches(content: bytes, pattern: str) -> bool:
    offsets = pa.array([0, len(content)], pa.int64()).buffers()[1]
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, pa.py_buffer(content)])
    return bool(pc.match_substring_regex(whole, pattern)[0].as_py())
