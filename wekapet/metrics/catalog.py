"""The metrics of a study, in the order of the columns of scores.csv."""

from collections.abc import Callable
from dataclasses import dataclass

from wekapet.errors import StudyError, suggestion
from wekapet.metrics.forecasts import Forecasts


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    higher_is_better: bool
    compute: Callable[[Forecasts], float]
    decimals: int = 3

    @property
    def sign(self) -> int:
        return 1 if self.higher_is_better else -1

    @property
    def direction(self) -> str:
        return f"{'higher' if self.higher_is_better else 'lower'} is better"


METRICS = {
    metric.name: metric
    for metric in (
        Metric("cll", "CLL", True, Forecasts.cll, decimals=2),
        Metric("auc", "AUC", True, Forecasts.auc),
        Metric("accuracy", "Accuracy", True, Forecasts.accuracy),
        Metric("log_loss", "Log loss", False, Forecasts.log_loss),
        Metric("brier", "Brier score", False, Forecasts.brier),
        Metric("reliability", "Brier reliability", False, Forecasts.reliability),
        Metric("resolution", "Brier resolution", True, Forecasts.resolution),
        Metric("rmse", "RMSE over all classes", False, Forecasts.rmse),
        Metric("rmse_true_class", "RMSE of the true class", False, Forecasts.rmse_true_class),
        Metric("calibration_error", "Calibration error", False, Forecasts.calibration_error),
        Metric("cost", "Expected cost", False, Forecasts.cost),
        Metric("kl", "KL divergence from the truth", False, Forecasts.kl, decimals=4),
        Metric("truth_error", "Squared error from the truth", False, Forecasts.truth_error, 4),
    )
}
NEED_TRUTH = ("kl", "truth_error")
USE_LOGARITHMS = ("cll", "log_loss", "kl")


def metric_named(name: str) -> Metric:
    key = name.lower().replace("-", "_")
    key = {"m_measure": "auc", "expected_cost": "cost"}.get(key, key)
    if key not in METRICS:
        raise StudyError(
            f"There is no metric {name!r}.{suggestion(name, METRICS)} "
            f"The metrics are {', '.join(METRICS)}."
        )
    return METRICS[key]
