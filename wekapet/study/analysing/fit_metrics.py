"""Times, sizes and Weka's additional measures, as metrics. Only a fit can give them."""

import math
import re
from collections.abc import Iterable

from wekapet.metrics.metric import DeclaredMetric

TIMES = ("fit_seconds", "predict_seconds")

_OWN = {
    "fit_seconds": ("Seconds to fit", 4, ("fit_time",)),
    "predict_seconds": ("Seconds to predict", 4, ("predict_time",)),
    "tree_size": ("Tree size", 1, ("measureTreeSize",)),
    "leaves": ("Leaves", 1, ("measureNumLeaves",)),
    "rules": ("Rules", 1, ("measureNumRules",)),
}
# Weka does not say which way a column is better. Its errors, times, sizes and counts are costs.
_HIGHER_IS_BETTER = re.compile(
    r"(?<!in)correct|kappa|gain|information|true_|precision|recall|f_measure|correlation|area_"
    r"|coverage|score|bdeu|percentatt",
    re.IGNORECASE,
)


def _not_of_predictions(forecasts: object) -> float:
    return math.nan


def fit_metrics(measures: Iterable[str]) -> dict[str, DeclaredMetric]:
    """Declare the times and sizes that every study has, and the named measures of Weka's."""
    metrics = {
        name: DeclaredMetric(
            name, title, False, _not_of_predictions, decimals=decimals, aliases=aliases
        )
        for name, (title, decimals, aliases) in _OWN.items()
    }
    for name in measures:
        is_gain = _HIGHER_IS_BETTER.search(name) is not None
        metrics.setdefault(name, DeclaredMetric(name, name, is_gain, _not_of_predictions))
    return metrics
