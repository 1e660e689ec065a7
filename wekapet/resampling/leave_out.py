"""Leave-one-out cross-validation."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wekapet.data.dataset import Dataset
from wekapet.errors import DataError
from wekapet.option_names import option
from wekapet.resampling.splits import Resampling, Split

# The lists of training rows then take 400 MB.
_MOST_ROWS = 10_000


class EachInTurn(Resampling):
    """Each row is tested alone or, where there are groups, each group."""

    def _splits(self, data: Dataset) -> Iterator[Split]:
        rows = np.flatnonzero(data.has_class).astype(np.int32)
        units = rows if data.groups is None else data.groups[rows]
        distinct = np.unique(units)
        if len(distinct) < 2:
            raise DataError("leave-one-out needs two rows or groups.")
        if len(distinct) * len(rows) > _MOST_ROWS**2:
            raise DataError(
                f"leave-one-out would fit each model {len(distinct):,} times on {len(rows):,} "
                f"rows. Use {option('cv', 10, flag='folds')}."
            )
        for fold, unit in enumerate(distinct, 1):
            yield Split(1, fold, rows[units != unit], rows[units == unit])

    def _settings(self) -> dict[str, Any]:
        return {"cv": self._title()}

    def _title(self) -> str:
        return "leave-one-out"
