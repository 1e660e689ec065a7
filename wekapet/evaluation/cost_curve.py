"""What the test rows would cost at each threshold on the positive class's probability."""

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.metrics.costs import costs_of_decisions
from wekapet.metrics.forecasts import Forecasts
from wekapet.shapes.decision import Decision


class CostCurve:
    """The cost changes only at ``thresholds``, which are 0, 1 and the rows' own probabilities."""

    def __init__(self, forecasts: Forecasts, positive: int) -> None:
        order = np.argsort(risks := forecasts.probabilities[:, positive])
        called, uncalled = (
            costs_of_decisions(forecasts, Decision(positive, None, at).of(forecasts.probabilities))
            * (forecasts.weights / forecasts.total)
            for at in (0, np.inf)
        )
        self._risks = risks[order]
        # Entry n is for calling all rows positive but the n least likely.
        self._costs = np.append(0, uncalled[order].cumsum())
        self._costs[:-1] += called[order][::-1].cumsum()[::-1]
        self.thresholds = np.unique([0, *risks, 1])

    def at(self, thresholds: Floats | float) -> Floats:
        """Gives the cost per row."""
        return np.asarray(self._costs[np.searchsorted(self._risks, thresholds)])

    def cheapest_threshold(self) -> float:
        """It has the fewest digits that call the same rows, so it can be typed as it is shown."""
        best = int(self.at(self.thresholds).argmin())
        low, high = self.thresholds[[max(best - 1, 0), best]].tolist()
        rounded = (round((low + high) / 2, digits) for digits in range(1, 17))
        return float(next((one for one in rounded if low < one <= high), high))
