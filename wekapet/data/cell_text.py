"""What the text of one cell means. Exported modules copy these, so they use plain Python."""

import contextlib
import datetime
import math
import re
from collections.abc import Sequence

from wekapet.data.dataset import Column

# In any letter case, these stand for a missing value among numbers or dates.
NO_NUMBER = ["na", "n/a", "n.a.", "nan", "nat", "null", "none", "nil", "#n/a", "#na", "<na>"]
NO_NUMBER += ["-", "--", "–", "—", "."]
_DAY_AND_TIME = re.compile(
    r"(?:[a-z]+, )?(\w+?)(?:st|nd|rd|th)?([-/., ]+)(\w+?)(?:st|nd|rd|th)?[-/., ]+(\d+)[T, ]*(.*)",
    re.IGNORECASE,
)


def number_pattern(mark: str) -> str:
    point, group = ("[.]", ",") if mark == "." else (",", "[.]")
    grouped = f"[1-9][0-9]{{0,2}}(({group}[0-9]{{3}})+|([ '’\xa0\u202f][0-9]{{3}})+)"
    return f"^[+−-]?(({grouped}|[0-9]+)({point}[0-9]*)?|{point}[0-9]+)([eE][+-]?[0-9]+)?$"


def number_in(text: str, mark: str) -> float:
    """Gives the number that is written with this decimal mark, or NaN."""
    if not re.match(number_pattern(mark), text):
        return math.nan
    return float(re.sub(f"[^0-9eE+{mark}-]", "", text.replace("−", "-")).replace(",", "."))


def date_in(text: str, order: str) -> float:
    """Gives milliseconds since 1970, or NaN. A time without a zone counts as UTC."""
    if not (parts := _DAY_AND_TIME.fullmatch(text)):
        return math.nan
    first, between, second, third, clock = parts.groups()
    days = ["%Y %m %d"] if len(first) == 4 and first.isdigit() else ["%d %b", "%d %B", "%b %d"]
    if len(days) > 1:
        known = {"dmy": ["%d %m"], "mdy": ["%m %d"]}.get("dmy" if "." in between else order, [])
        days = [day + (" %y" if len(third) == 2 else " %Y") for day in [*days, "%B %d", *known]]
    for day in days:
        with contextlib.suppress(ValueError):
            date = datetime.datetime.strptime(f"{first} {second} {third}", day)
            time = datetime.time.fromisoformat(re.sub(r"^(?=\d:)", "0", clock or "00:00"))
            moment = datetime.datetime.combine(date, time, time.tzinfo or datetime.UTC)
            start = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)
            return float((moment - start) // datetime.timedelta(milliseconds=1))
    return math.nan


def numbers_among(words: Sequence[str], mark: str = ".") -> list[float]:
    """The words that are numbers, so that the missing value -999 also matches -999.0."""
    bare = [word.strip("%$€£¥ ") for word in words]
    readings = ([number_in(word, one) for one in (mark, ".", ",")] for word in bare)
    return [found[0] for own in readings if (found := list(filter(math.isfinite, own)))]


def missing_values(column: Column) -> list[float]:
    """The numbers or dates that the user said are missing, in whatever table they come."""
    written = column.written
    if column.kind == "date":
        moments = (date_in(word, written.date_order) for word in written.missing)
        return list(filter(math.isfinite, moments))
    return [] if column.is_nominal else numbers_among(written.missing, written.decimal or ".")
