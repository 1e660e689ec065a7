"""The percentage split of Weka's Explorer and command line."""

from collections.abc import Iterator

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.jvm import experiments
from wekapet.resampling.splits import Split
from wekapet.resampling.weka_split import WekaSplit


class ExplorerSplit(WekaSplit):
    """Shuffles all the rows, and cuts them as if their order were kept. It is not stratified."""

    def _divide(self, labels: Floats, classes: int) -> Iterator[Split]:
        in_order, alike = WekaSplit(self.percent, shuffle=False), np.zeros(len(labels), np.int32)
        for repeat, seed in enumerate(self._seeds(), 1):
            # Without classes, the Experimenter shuffles alike and only cuts elsewhere.
            rows = np.concatenate(experiments.percentage_split(alike, 0, self.percent, seed))
            (cut,) = in_order._divide(labels[rows], classes)
            yield Split(repeat, 1, rows[cut.train], rows[cut.test])
