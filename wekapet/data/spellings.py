"""Recognises labels that a spreadsheet, pandas or SciPy has spelled in its own way."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]\d{1,3})?", re.ASCII)
_WITH_DECIMAL_COMMA = re.compile(r"-?\d+,(?!\d{3}$)\d+")
_AMOUNT = re.compile(r"\s*[+-]?[$€£¥]?(\d[\d.,]*|\.\d+)([eE][+-]?\d+)?\s*[%$€£¥]?\s*")
_FOR_MISSING = {"?", "b'?'", "", "-", "--", ".", "na", "n/a", "nan", "null"}
_NUMBERS_PER_STRAY_WORD = 10


def as_declared(texts: list[str], declared: Sequence[str]) -> list[str]:
    """Replaces each text that is another spelling of exactly one declared label with that label.

    0.5 is 0.50, True is TRUE, and b'oak' is oak. 7 may be the code 007, which has lost its zeros,
    but nothing adds zeros, so 007 is not 7.
    """
    exact = set(declared)
    if exact.issuperset(texts):
        return texts
    meanings = list(map(_meaning, declared))
    counts = Counter(meanings)
    label_of = {
        one: label for one, label in zip(meanings, declared, strict=True) if counts[one] == 1
    }

    def respelled(text: str) -> str:
        if text in exact or re.match(r"0\d", text):
            return text
        pointed = text.replace(",", ".") if _WITH_DECIMAL_COMMA.fullmatch(text) else text
        return label_of.get(_meaning(pointed), text)

    return list(map(respelled, texts))


def words_among_numbers(labels: Sequence[str]) -> list[str]:
    """The few labels, such as ?, that keep the others from being read as numbers."""
    words = [label for label in labels if not _AMOUNT.fullmatch(label)]
    numbers = len(labels) - len(words)
    are_gaps = numbers > 1 and all(word.strip().lower() in _FOR_MISSING for word in words)
    return words if are_gaps or numbers > _NUMBERS_PER_STRAY_WORD * len(words) else []


def _meaning(text: str) -> str | Decimal:
    bare = re.sub(r"\Ab?'(.*)'\Z", r"\1", unicodedata.normalize("NFC", text)).strip()
    if _NUMBER.fullmatch(bare):
        return Decimal(bare)
    return bare.lower() if bare.lower() in ("true", "false") else bare
