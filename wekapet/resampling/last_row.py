"""The one split of the small file that 'wekapet check' makes to show a disagreement."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wekapet.data.dataset import Dataset
from wekapet.resampling.splits import Resampling, Split


class LastRow(Resampling):
    """The last row is tested, and the rest train in their order."""

    def _splits(self, data: Dataset) -> Iterator[Split]:
        rows = np.flatnonzero(data.has_class).astype(np.int32)
        yield Split(1, 1, rows[:-1], rows[-1:])

    def _settings(self) -> dict[str, Any]:
        return {}
