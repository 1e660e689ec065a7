"""Every figure of an evaluation."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from wekapet.data.dataset import Floats
from wekapet.errors import DataError, counted, listing
from wekapet.evaluation import bootstrap, summary, two_classes
from wekapet.evaluation.pooling import Pooled
from wekapet.metrics.catalog import own_scores
from wekapet.metrics.decisions import cost_matrix
from wekapet.metrics.forecasts import UNCLASSIFIED_RULE, Forecasts, NumericForecasts

_WITH_INTERVALS = ("accuracy", "kappa", "cll", "log_loss", "auc", "brier", "cost")


@dataclass(frozen=True)
class Request:
    """What was asked for beyond the model and the rows."""

    costs: Any = None
    floor: float | None = None
    positive: object = None
    bootstrap: int | None = None
    seed: int = 1


@dataclass(frozen=True, eq=False)
class Findings:
    """``model`` and ``method`` say in words what was judged, and on which rows."""

    model: str
    method: str
    pooled: Pooled
    figures: dict[str, float]
    intervals: dict[str, tuple[float, float]]
    draws: int
    seed: int
    positive: int | None = None

    @classmethod
    def of(cls, model: str, method: str, pooled: Pooled, request: Request) -> "Findings":
        given, positive = pooled.forecasts, None
        if isinstance(given, NumericForecasts):
            for name in ("costs", "floor", "positive"):
                if getattr(request, name) is not None:
                    raise DataError(f"The target is numeric, so leave out --{name} ({name}=).")
            figures, width = summary.of_numbers(given), 1
        else:
            costs = None if request.costs is None else cost_matrix(request.costs, given.classes)
            given = replace(given, floor=request.floor, costs=costs)
            positive = two_classes.positive_class(given, request.positive)
            figures, width = summary.of_classes(given, pooled.priors), given.n_classes
            figures |= {} if positive is None else two_classes.calibration_line(given, positive)
        figures |= {
            "unclassified": float(given.weights[given.is_unclassified].sum()),
            "total": float(given.weights.sum()),
        }

        def resampled(counts: Floats) -> dict[str, float]:
            drawn = replace(given, weights=given.weights * counts)
            if isinstance(drawn, NumericForecasts):
                return summary.of_numbers(drawn)
            names = (name for name in _WITH_INTERVALS if name in figures)
            line = {} if positive is None else two_classes.calibration_line(drawn, positive)
            return {name: own_scores()[name].compute(drawn) for name in names} | line

        rows, draws = len(given.actual), request.bootstrap
        draws = bootstrap.usual_draws(rows * width) if draws is None else draws
        found = bootstrap.intervals(resampled, rows, draws, request.seed)
        pooled = replace(pooled, forecasts=given)
        return cls(model, method, pooled, figures, found, draws, request.seed, positive)

    @property
    def of_classes(self) -> Forecasts | None:
        forecasts = self.pooled.forecasts
        return forecasts if isinstance(forecasts, Forecasts) else None

    def thresholds(self) -> pd.DataFrame | None:
        if self.of_classes is None or self.positive is None:
            return None
        return two_classes.threshold_table(self.of_classes, self.positive)

    def cautions(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        pooled, cautions = self.pooled, []
        if self.of_classes is not None and pooled.unseen:
            unseen = [self.of_classes.classes.index(name) for name in pooled.unseen]
            rows = counted(int(np.isin(self.of_classes.actual, unseen).sum()), "test row")
            cautions.append(
                f"Classes not seen in training: {listing(pooled.unseen)}, in {rows}. Those rows "
                "are scored with the rest."
            )
        if unclassified := int(pooled.forecasts.is_unclassified.sum()):
            rule = UNCLASSIFIED_RULE if self.of_classes else "The errors leave them out."
            cautions.append(f"The model left {counted(unclassified, 'row')} unclassified. {rule}")
        return cautions
