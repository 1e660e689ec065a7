"""Dates in their usual spellings."""

import datetime
import re
from collections.abc import Sequence

import numpy as np

from wekapet.data.dataset import Floats

_MONTHS = [
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
]
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r"\s*(?P<half>[AP]M)?\s*(?P<zone>Z|UTC|[+-]\d\d(?::?\d\d)?)?)?"
)
_YEAR = r"(?P<year>\d{4}|\d\d)"
_SPELLINGS = [
    re.compile(day + _TIME, re.IGNORECASE | re.ASCII)
    for day in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",
        r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",
        rf"(?P<first>\d\d?)/(?P<next>\d\d?)/{_YEAR}",
        r"(?P<first>\d\d?)-(?P<next>\d\d?)-(?P<year>\d{4})",
        rf"(?:[a-z]+, )?(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[- ](?P<name>[a-z]{{3,}})\.?,?[- ]{_YEAR}",
        rf"(?:[a-z]+, )?(?P<name>[a-z]{{3,}})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? {_YEAR}",
    )
]
_EPOCH = datetime.datetime(1970, 1, 1)


def spelling(text: str) -> dict[str, str] | None:
    for pattern in _SPELLINGS:
        if found := pattern.fullmatch(text):
            return found.groupdict()
    return None


def evident_orders(spelled: Sequence[dict[str, str] | None]) -> set[str]:
    """The orders that some date proves, by having a day above 12."""
    pairs = [
        (int(parts["first"]), int(parts["next"])) for parts in spelled if parts and "next" in parts
    ]
    return {"dmy" if a > 12 else "mdy" for a, b in pairs if (a > 12) != (b > 12)}


def depends_on_order(parts: dict[str, str] | None) -> bool:
    return parts is not None and "next" in parts and int(parts["first"]) != int(parts["next"])


def milliseconds(spelled: Sequence[dict[str, str] | None], order: str) -> Floats:
    """Since 1970, in UTC where a zone is given. NaN for what is no date."""
    return np.array([_milliseconds(parts, order) if parts else np.nan for parts in spelled])


def _milliseconds(parts: dict[str, str], order: str) -> float:
    if "next" in parts:
        day, month = (int(parts["first"]), int(parts["next"]))[:: 1 if order == "dmy" else -1]
    elif "name" in parts:
        name = parts["name"].lower()
        day = int(parts["day"])
        month = next((at for at, full in enumerate(_MONTHS, 1) if full.startswith(name)), 0)
    else:
        day, month = int(parts["day"]), int(parts["month"])
    year, hour = int(parts["year"]), int(parts["hour"] or 0)
    if len(parts["year"]) == 2:
        year += 2000 if year < 69 else 1900
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"].upper() == "PM" else 0)
    try:
        moment = datetime.datetime(year, month, day, hour, int(parts["minute"] or 0))
    except ValueError:
        return np.nan
    seconds = (moment - _EPOCH).total_seconds() + float((parts["second"] or "0").replace(",", "."))
    if (zone := parts["zone"] or "Z")[0] in "+-":
        digits = zone[1:].replace(":", "").ljust(4, "0")
        seconds -= int(zone[0] + "1") * (int(digits[:2]) * 3600 + int(digits[2:]) * 60)
    return float(round(seconds * 1000))
