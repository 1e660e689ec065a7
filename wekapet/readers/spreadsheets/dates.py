"""Recognises the usual spellings of dates, and rewrites them so that pandas need not guess."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wekapet.data.dataset import Bools, Floats

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_TIME = (
    r"(?:(?:T|,? +)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[AP]M)?\s*(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?)?"
)
_BEFORE_YEAR = "|".join(
    (
        r"\d\d\.\d\d\.",
        r"\d\d?/\d\d?/",
        rf"(?:[a-z]+, )?(?:{_DAY}[- ]{_MONTH},?[- ]|{_MONTH} {_DAY},? )",
    )
)
_DATE = (
    rf"(?i)^(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|(?:\d\d?\. ?\d\d?\. ?|\d\d?-\d\d?-)\d{{4}}"
    rf"|(?:{_BEFORE_YEAR})(?:\d\d)?\d\d){_TIME}$"
)
_EITHER_ORDER = r"^(\d\d?)[-/](\d\d?)[-/](\d{4})"
_REWRITES = (
    (rf"(?i)^({_BEFORE_YEAR})(69|[7-9]\d)(\D|$)", r"\119\2\3"),
    (rf"(?i)^({_BEFORE_YEAR})(\d\d)(\D|$)", r"\120\2\3"),
    (r"^(\d{4})[/.](\d\d?)[/.](\d\d?)", r"\1-\2-\3"),
    (r"^(\d\d?)\. ?(\d\d?)\. ?(\d{4})", r"\3-\2-\1"),
    # Nanoseconds would narrow the years that pandas can hold.
    (r"(:\d\d)[.,](\d{1,6})\d*", r"\1.\2"),
)


def are_dates(texts: pa.Array) -> Bools:
    found: Bools = pc.match_substring_regex(texts, _DATE).to_numpy(zero_copy_only=False)
    return found


def evidence_of_order(texts: pa.Array) -> tuple[set[str], Bools]:
    """The orders that some date proves, by a day above 12, and the dates that depend on it."""
    parts = pc.extract_regex(texts, r"^(?P<first>\d\d?)[-/](?P<second>\d\d?)[-/]")
    first, second = (
        np.where(are_dates(texts), pc.cast(part, pa.int8()).fill_null(0).to_numpy(), 0)
        for part in parts.flatten()
    )
    proofs = {"dmy": (first > 12) & (second <= 12), "mdy": (second > 12) & (first <= 12)}
    return {order for order, proof in proofs.items() if proof.any()}, first != second


def milliseconds(texts: pa.Array, order: str) -> Floats:
    """Each date as milliseconds since 1970, in UTC where it has a zone; NaN if it is not a date."""
    texts = pc.if_else(pc.match_substring_regex(texts, _DATE), texts, None)
    year_first = (_EITHER_ORDER, r"\3-\2-\1" if order == "dmy" else r"\3-\1-\2")
    for pattern, replacement in (*_REWRITES, year_first):
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    moments = pd.to_datetime(
        texts.to_numpy(zero_copy_only=False), format="mixed", utc=True, errors="coerce"
    )
    exact = moments.tz_convert(None).round("ms").to_numpy(dtype="datetime64[ms]")
    result: Floats = (exact - np.datetime64(0, "ms")) / np.timedelta64(1, "ms")
    return result
