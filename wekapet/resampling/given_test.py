"""Test rows that came in a table of their own."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekapet.data.dataset import Dataset
from wekapet.resampling.splits import Resampling, Split


@dataclass(frozen=True)
class GivenTest(Resampling):
    """The test rows follow the first ``training_rows``."""

    training_rows: int = 0

    def _splits(self, data: Dataset) -> Iterator[Split]:
        train, test = np.split(np.arange(len(data), dtype=np.int32), [self.training_rows])
        yield Split(1, 1, train, test)

    def _settings(self) -> dict[str, Any]:
        return {"cv": self._title()}

    def _title(self) -> str:
        return "a fixed test set"
