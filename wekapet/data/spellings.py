"""Recognises labels that a person, a spreadsheet, pandas or SciPy has spelled in another way."""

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
# How databases write a truth value, and then the other words that they import as one.
TRUTHS = (("true", "1", "1.0", "yes", "y", "t"), ("false", "0", "0.0", "no", "n", "f"))
# Case often matters in codes: a, Aa and Mb, or the genotype AaBb and the rating Aaa.
_CODE = re.compile(r"(?!(no|ok|on|up|ja|si|sí)$)([\W\d_]*[^\W\d_]){1,2}[\W\d_]*|((.)\4+)+[\d+-]?")


def as_declared(texts: list[str], declared: Sequence[str], spelling: str = "") -> list[str]:
    """Replaces each text that is another spelling of exactly one declared label with that label.

    0.5 is 0.50, True is TRUE, and b'oak' is oak. 7 may be the code 007, which has lost its zeros,
    but nothing adds zeros, so 007 is not 7. Yes is yes, unless the spelling is 'exact' or the
    labels themselves differ by case. Aa is AA only if the spelling is 'unified'.
    """
    exact = set(declared)
    if exact.issuperset(texts):
        return texts
    meanings = list(map(_meaning, declared))
    counts = Counter(meanings)
    label_of = {
        one: label for one, label in zip(meanings, declared, strict=True) if counts[one] == 1
    }
    by_form = {loose_form(label): label for label in declared}
    has_twins = len(by_form) < len(exact)

    def respelled(text: str) -> str:
        if text in exact or re.match(r"0\d", text):
            return text
        pointed = text.replace(",", ".") if _WITH_DECIMAL_COMMA.fullmatch(text) else text
        near = by_form.get(loose_form(text), text)
        is_same = spelling == "unified" or (not spelling and are_one_label([text, near]))
        return label_of.get(_meaning(pointed), near if is_same and not has_twins else text)

    return list(map(respelled, texts))


def as_inputs(texts: list[str], labels: Sequence[str], spelling: str) -> list[str]:
    """Respells as as_declared does, and gives a truth value back the word that it was made of.

    True is the one label that means it, such as yes. So is 1, if the labels are just such a pair.
    """
    respelled, truths = as_declared(texts, labels, spelling), {}
    meant = [[one for one in labels if one.lower() in words] for words in TRUTHS]
    for words, own in zip(TRUTHS, meant):  # noqa: B905
        if len(own) == 1:
            is_pair = len(labels) == 2 and all(meant)
            truths.update(dict.fromkeys(words[: 3 if is_pair else 1], own[0]))
    known = set(labels)
    return [one if one in known else truths.get(one.strip().lower(), one) for one in respelled]


def labels_by_loose_form(labels: Sequence[str], spelling: str) -> dict[str, str]:
    """A text that is no label, and has one of these forms, may or may not mean that label."""
    known = {loose_form(label): label for label in labels}
    return {} if spelling == "exact" or len(known) < len(labels) else known


def loose_form(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split()).removesuffix(".")


def are_one_label(alike: Sequence[str]) -> bool:
    """Whether labels differ only by what means nothing: a word's case, spaces, Unicode form."""
    forms = {" ".join(unicodedata.normalize("NFC", label).split()) for label in alike}
    folded = {form.casefold() for form in forms}
    return len(forms) == 1 or (len(folded) == 1 and not _CODE.fullmatch(min(folded)))


def groups_alike(labels: Sequence[str]) -> list[list[str]]:
    """The groups of labels that differ only in case, in form or by a last full stop."""
    groups: dict[str, list[str]] = {}
    for label in labels:
        groups.setdefault(loose_form(label), []).append(label)
    return [group for group in groups.values() if len(group) > 1]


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
