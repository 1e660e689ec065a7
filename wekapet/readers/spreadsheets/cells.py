"""One column of text cells, and the ways in which it could be read as numbers."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekapet.data.cell_text import NO_NUMBER, number_pattern
from wekapet.data.dataset import Bools, Floats, Ints

# Any other letter case takes the slower way, through the distinct values.
_USUAL_NO_NUMBER = [*NO_NUMBER, *map(str.upper, NO_NUMBER), *map(str.title, NO_NUMBER)]
# These are seldom labels, unlike "none" and "-".
MISSING_WORDS = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "NaN", "nan")
_OCTET = r"(25[0-5]|2[0-4]\d|[01]?\d?\d)"
_ADDRESS = rf"^{_OCTET}(\.{_OCTET}){{3}}$"
_EITHER_MARK = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
_CODE = r"^(0\d+|\d{17,})$"
_UNIT = r"^([+-]?)[$€£¥]\s?|\s?[%$€£¥]$"
_FEW = 100
_SWAP_MARKS = bytes.maketrans(b".,", b",.")


def _flags(array: Any) -> Bools:
    flags: Bools = array.to_numpy(zero_copy_only=False)
    return flags


def _without(cells: pa.ChunkedArray, words: Sequence[str]) -> pa.ChunkedArray:
    is_word = pc.is_in(cells, pa.array(words, cells.type))
    return pc.if_else(is_word, None, cells) if pc.any(is_word).as_py() else cells


def _cast(cells: pa.ChunkedArray) -> Floats | None:
    values, start = np.empty(len(cells)), 0
    try:
        for chunk in cells.chunks:
            part = pc.cast(chunk, pa.float64()).to_numpy(zero_copy_only=False)
            values[start : start + len(part)] = part
            start += len(part)
    except pa.ArrowInvalid:
        return None
    return values


def _has_codes(texts: pa.Array) -> bool:
    return bool(pc.any(pc.match_substring_regex(texts, _CODE)).as_py())


def _with_marks_swapped(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Swaps points and commas. No cell changes its length, so this beats Arrow's replace."""
    chunks = []
    for chunk in cells.chunks:
        valid, offsets, text = chunk.buffers()
        buffers = [valid, offsets, pa.py_buffer(bytes(text or b"").translate(_SWAP_MARKS))]
        chunks.append(pa.Array.from_buffers(chunk.type, len(chunk), buffers, offset=chunk.offset))
    return pa.chunked_array(chunks, cells.type)


def _plain(cells: pa.ChunkedArray, mark: str) -> Floats | None:
    pointed = _with_marks_swapped if mark == "," else lambda same: same
    if _cast(pointed(_without(cells.slice(0, _FEW), _USUAL_NO_NUMBER))) is None:
        return None
    values = _cast(pointed(cells))
    if values is None:
        values = _cast(pointed(_without(cells, _USUAL_NO_NUMBER)))
    if values is None or np.isinf(values).any() or np.isnan(values).all():
        return None
    whole = cells.filter(pa.array(values == np.floor(values)))
    # Only these can match _CODE, and finding them costs less than hashing a column of integers.
    suspects = whole.filter(
        pc.or_(pc.starts_with(whole, "0"), pc.greater(pc.binary_length(whole), 16))
    )
    return None if _has_codes(suspects.unique()) else values


def _encode(cells: pa.ChunkedArray) -> tuple[pa.Array, Ints]:
    encoded = cells.dictionary_encode().combine_chunks()
    return encoded.dictionary.cast(pa.large_string()), encoded.indices.fill_null(-1).to_numpy()


class Cells:
    """A column of text cells. Plain numbers are converted at once; the rest, by distinct value.

    ``plain`` holds the numbers if every cell is missing, a word such as NA, or a number with the
    decimal mark ``plain_mark`` and no other sign. The constructor does the slow work, mostly
    without the interpreter lock, so that columns can be read in parallel.
    """

    def __init__(self, name: str, cells: pa.ChunkedArray, missing: Sequence[str] = ()) -> None:
        self.name = name
        self._cells = cells
        # Hashing every cell is slow, and needless if none is short enough to be a missing value.
        shortest = pc.min(pc.binary_length(cells)).as_py() or 0
        if any(len(word.encode()) >= shortest for word in missing):
            self._cells = _without(cells, missing)
        self._numbers: dict[str, Floats] = {}
        self.plain, self.plain_mark = _plain(self._cells, "."), "."
        if self.plain is None:
            self.plain, self.plain_mark = _plain(self._cells, ","), ","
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
            pc.is_in(pc.utf8_lower(self.distinct), pa.array(NO_NUMBER, pa.large_string()))
        )

    @cached_property
    def has_codes(self) -> bool:
        written = self.distinct.filter(pa.array(~self.means_no_number))
        are_addresses = pc.all(pc.match_substring_regex(written, _ADDRESS)).as_py()
        return bool(are_addresses) or _has_codes(written)

    def holds(self, text: str) -> bool:
        """Whether any cell contains this text."""
        chunks = [self.distinct] if self.plain is None else self._cells.chunks
        # Looking through the bytes is quick, but they may include those of missing values.
        likely = (chunk for chunk in chunks if text.encode() in bytes(chunk.buffers()[2] or b""))
        return any(pc.any(pc.match_substring(chunk, text)).as_py() for chunk in likely)

    def among(self, words: Sequence[str]) -> set[str]:
        """Those of the words that are whole cells."""
        texts = self.distinct if self.plain is None else self._cells
        return set(texts.filter(pc.is_in(texts, pa.array(words, texts.type))).unique().to_pylist())

    @cached_property
    def is_all_numbers(self) -> bool:
        """Whether every cell is a number, leaving aside words such as NA."""
        if self.plain is not None:
            return True
        written = ~self.means_no_number
        return bool(written.any()) and any(
            not np.isnan(self.numbers(mark)[written]).any() for mark in ".,"
        )

    @cached_property
    def is_mostly_numbers(self) -> bool:
        if self.plain is not None:
            return True
        return bool(self.counts[~np.isnan(self.numbers("."))].sum() >= self.counts.sum() / 2)

    @cached_property
    def unit(self) -> str:
        """The percent or currency sign on every number, if they all have the same one."""
        written = self.distinct.filter(pa.array(~self.means_no_number))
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
            texts = pc.if_else(pc.match_substring_regex(texts, number_pattern(mark)), texts, None)
            texts = pc.replace_substring_regex(texts, rf"[^0-9eE+−{mark}-]", "")
            texts = pc.replace_substring(pc.replace_substring(texts, "−", "-"), ",", ".")
            values = pc.cast(texts, pa.float64()).to_numpy(zero_copy_only=False)
            self._numbers[mark] = np.where(np.isinf(values), np.nan, values)
        return self._numbers[mark]

    @cached_property
    def evident_mark(self) -> str | None:
        """The decimal mark under which more of the cells are numbers, if most of them then are."""
        if self.plain is not None:
            chunks = (self._cells.slice(0, _FEW), *self._cells.chunks)
            for chunk in chunks if self.holds(self.plain_mark) else ():
                marked = chunk.filter(pc.match_substring(chunk, self.plain_mark))
                if pc.all(pc.match_substring_regex(marked, _EITHER_MARK)).as_py() is False:
                    return self.plain_mark
            return None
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

    @cached_property
    def could_be_choices(self) -> bool:
        """Whether the cells could be lists such as 1,2 and 2,5, as questionnaires give them."""
        written = self.distinct.filter(pa.array(~self.means_no_number))
        if not pc.all(pc.match_substring_regex(written, r"^[1-9]\d?(,[1-9]\d?)*$")).as_py():
            return False
        lists = (list(map(int, text.split(","))) for text in written.to_pylist())
        return all(choices == sorted(set(choices)) for choices in lists)

    def spread(self, per_value: Floats) -> Floats:
        return np.append(per_value, np.nan)[self.codes]

    def rows_with(self, chosen: Bools) -> Ints:
        return np.flatnonzero(np.append(chosen, False)[self.codes])

    def text_at(self, row: int) -> str:
        return str(self.distinct[int(self.codes[row])].as_py())
