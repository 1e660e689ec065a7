"""One column of text cells, and the ways in which it could be read as numbers."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekapet.data.dataset import Bools, Floats, Ints

_NO_NUMBER = ["na", "n/a", "n.a.", "nan", "nat", "null", "none", "nil", "#n/a", "#na", "<na>"]
_NO_NUMBER += ["-", "--", "–", "—", "."]
# Any other letter case takes the slower way, through the distinct values.
_USUAL_NO_NUMBER = [*_NO_NUMBER, *map(str.upper, _NO_NUMBER), *map(str.title, _NO_NUMBER)]
_CODE = r"^(0\d+|\d{17,})$"
_UNIT = r"^([+-]?)[$€£¥]\s?|\s?[%$€£¥]$"
_FEW = 100


def _number_pattern(mark: str) -> str:
    point, group = (r"\.", ",") if mark == "." else (",", r"\.")
    grouped = rf"[1-9]\d{{0,2}}(({group}\d{{3}})+|([ '’\x{{a0}}\x{{202f}}]\d{{3}})+)"
    return rf"^[+−-]?(({grouped}|\d+)({point}\d*)?|{point}\d+)([eE][+-]?\d+)?$"


def _flags(array: Any) -> Bools:
    flags: Bools = array.to_numpy(zero_copy_only=False)
    return flags


def _without(cells: pa.ChunkedArray, words: Sequence[str]) -> pa.ChunkedArray:
    is_word = pc.is_in(cells, pa.array(words, cells.type))
    return pc.if_else(is_word, None, cells) if pc.any(is_word).as_py() else cells


def _cast(cells: pa.ChunkedArray) -> Floats | None:
    values, start = np.empty(len(cells)), 0
    try:
        # A failed cast still goes through every cell, so try a few first.
        pc.cast(cells.slice(0, _FEW), pa.float64())
        for chunk in cells.chunks:
            part = pc.cast(chunk, pa.float64()).to_numpy(zero_copy_only=False)
            values[start : start + len(part)] = part
            start += len(part)
    except pa.ArrowInvalid:
        return None
    return values


def _has_codes(texts: pa.Array) -> bool:
    return bool(pc.any(pc.match_substring_regex(texts, _CODE)).as_py())


def _plain(cells: pa.ChunkedArray) -> Floats | None:
    values = _cast(cells)
    if values is None and _cast(_without(cells.slice(0, _FEW), _USUAL_NO_NUMBER)) is not None:
        values = _cast(_without(cells, _USUAL_NO_NUMBER))
    if values is None or np.isinf(values).any() or np.isnan(values).all():
        return None
    whole = cells.filter(values == np.floor(values))
    # Only these can match _CODE, and finding them costs less than hashing a column of integers.
    suspects = whole.filter(
        pc.or_(pc.starts_with(whole, "0"), pc.greater(pc.binary_length(whole), 16))
    )
    return None if _has_codes(suspects.unique()) else values


def _encode(cells: pa.ChunkedArray) -> tuple[pa.Array, Ints]:
    encoded = cells.dictionary_encode().combine_chunks()
    return encoded.dictionary.cast(pa.large_string()), encoded.indices.fill_null(-1).to_numpy()


class Cells:
    """Plain numbers are converted at once. Anything else is judged on its distinct values.

    ``plain`` holds the values if every cell is a number as Python writes it, missing, or NA or its
    like. Making one does the slow work, mostly without the interpreter lock.
    """

    def __init__(self, name: str, cells: pa.ChunkedArray, missing: Sequence[str]) -> None:
        self.name = name
        self._cells = cells
        # Hashing every cell is slow, and needless if none is short enough to be a missing value.
        if missing or (pc.min(pc.binary_length(cells)).as_py() or 0) <= 1:
            self._cells = _without(cells, ["", "?", *missing])
        self._numbers: dict[str, Floats] = {}
        self.plain = _plain(self._cells)
        if self.plain is None:
            self._encoded = _encode(self._cells)

    @cached_property
    def _encoded(self) -> tuple[pa.Array, Ints]:
        return _encode(self._cells)

    @property
    def distinct(self) -> pa.Array:
        return self._encoded[0]

    @property
    def codes(self) -> Ints:
        """Each row's position in ``distinct``; −1 if it is missing."""
        return self._encoded[1]

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes + 1, minlength=len(self.distinct) + 1)[1:]

    @cached_property
    def means_no_number(self) -> Bools:
        return _flags(
            pc.is_in(pc.utf8_lower(self.distinct), pa.array(_NO_NUMBER, pa.large_string()))
        )

    @cached_property
    def has_codes(self) -> bool:
        return _has_codes(self.distinct)

    @cached_property
    def unit(self) -> str:
        """The percent or currency sign on every number, if they all have the same one."""
        written = self.distinct.filter(~self.means_no_number)
        for sign in "%$€£¥":
            if len(written) and sign in written[0].as_py():
                return sign if pc.all(pc.match_substring(written, sign)).as_py() else ""
        return ""

    def numbers(self, mark: str) -> Floats:
        """Each distinct value as a number with this decimal mark; NaN where it is none."""
        if mark not in self._numbers:
            texts = self.distinct
            if self.unit:
                texts = pc.replace_substring_regex(texts, _UNIT, r"\1")
            texts = pc.if_else(pc.match_substring_regex(texts, _number_pattern(mark)), texts, None)
            texts = pc.replace_substring_regex(texts, rf"[^0-9eE+−{mark}-]", "")
            texts = pc.replace_substring(pc.replace_substring(texts, "−", "-"), ",", ".")
            values = pc.cast(texts, pa.float64()).to_numpy(zero_copy_only=False)
            self._numbers[mark] = np.where(np.isinf(values), np.nan, values)
        return self._numbers[mark]

    @cached_property
    def evident_mark(self) -> str | None:
        """The decimal mark under which more of the cells are numbers, if most of them then are."""
        if all(np.isnan(self.numbers(mark)).all() for mark in ".,"):
            return None
        point, comma = (int(self.counts[~np.isnan(self.numbers(mark))].sum()) for mark in ".,")
        if point == comma or max(point, comma) < self.counts[~self.means_no_number].sum() / 2:
            return None
        return "." if point > comma else ","

    @cached_property
    def depends_on_mark(self) -> Bools:
        """The distinct values that are one number with a point and another with a comma."""
        differs: Bools = np.abs(self.numbers(".") - self.numbers(",")) > 0
        return differs

    def spread(self, per_value: Floats) -> Floats:
        return np.append(per_value, np.nan)[self.codes]

    def rows_with(self, chosen: Bools) -> Ints:
        return np.flatnonzero(np.append(chosen, False)[self.codes])

    def text_at(self, row: int) -> str:
        return str(self.distinct[int(self.codes[row])].as_py())
