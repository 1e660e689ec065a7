"""Reads the dates that name no time zone in the zone of the model that they are given to."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wekapet.data.dataset import Bools, Floats
from wekapet.errors import DataError

_ENDS_IN_ZONE = r"(?i):\d\d(?:[.,]\d+)?\s*(?:[AP]M)?\s*(?:Z|UTC|[+-][\d:]+)\s*$"


def name_a_zone(dates: pa.Array) -> Bools:
    return np.asarray(pc.match_substring_regex(dates, _ENDS_IN_ZONE).fill_null(False), dtype=bool)


def localised(milliseconds: Floats, is_local: Bools | bool, zone: str, column: str) -> Floats:
    """Correct the dates that were read as UTC, and are times on the clocks of ``zone``."""
    if zone in ("", "UTC"):
        return milliseconds
    clock = pd.DatetimeIndex(np.where(is_local, milliseconds, np.nan).astype("datetime64[ms]"))
    # Java takes the hour that comes twice in autumn for its second time round.
    moments = clock.tz_localize(zone, ambiguous=np.zeros(len(clock), bool), nonexistent="NaT")
    if len(skipped := clock[moments.isna() & clock.notna()]):
        raise DataError(
            f"Column {column!r} has {skipped[0]}, which the clocks skipped in {zone}, the model's "
            "time zone. Correct it, or write its offset from UTC after it."
        )
    offsets = (clock - moments.tz_convert(None)) / pd.Timedelta(milliseconds=1)
    return np.asarray(np.where(is_local, milliseconds - offsets.to_numpy(), milliseconds))
