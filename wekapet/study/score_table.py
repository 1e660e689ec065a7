"""Scores by data set, model and fold: all that tests, plots and reports need of a study."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wekapet.data.dataset import Floats
from wekapet.errors import StudyError, listing, suggestion
from wekapet.metrics.catalog import own_scores, score_named
from wekapet.metrics.forecasts import Forecasts
from wekapet.metrics.metric import Score
from wekapet.study.record import Pair

_NEEDED = {
    "costs": "a cost matrix. Give --costs FILE (costs= in Python)",
    "truth": "generated data, such as synthetic:tree",
    None: "predictions, which this study does not have",
}


def usable_metric(name: str, at_hand: Mapping[str, Score]) -> Score:
    score = score_named(name, {**own_scores(), **at_hand}.values())
    if score.name not in at_hand:
        raise StudyError(f"The metric {score.name!r} needs {_NEEDED[score.needs]}.")
    return score


def model_named(name: str, models: Iterable[str]) -> str:
    """Exactly, or else in any letter case."""
    models = list(models)
    alike = (model for model in models if model.casefold() == name.strip().casefold())
    if (found := name if name in models else next(alike, None)) is None:
        hint = suggestion(name, models) or f" Its models are {listing(models, 20)}."
        raise StudyError(f"The study has no model {name!r}.{hint}")
    return found


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """``frame`` is scores.csv. ``chosen`` are the metrics that were asked for, if any.

    ``pooled`` gives a pair's predictions over all its folds, or None where there are none.
    """

    manifest: dict[str, Any]
    frame: pd.DataFrame
    metrics: dict[str, Score]
    failures: pd.DataFrame
    chosen: list[str] = field(default_factory=list)
    floor: float | None = None
    pooled: Callable[[Pair], Forecasts | None] = lambda pair: None

    @property
    def datasets(self) -> list[str]:
        return list(self.manifest["datasets"])

    @property
    def models(self) -> list[str]:
        return list(self.manifest["models"])

    def metric(self, name: str) -> Score:
        return usable_metric(name, self.metrics)

    def model(self, name: str | None) -> str:
        """The first by default."""
        return self.models[0] if name is None else model_named(name, self.models)

    def dataset(self, name: str) -> str:
        if name not in self.datasets:
            hint = suggestion(name, self.datasets)
            raise StudyError(f"The study has no data set {name!r}.{hint}")
        return name

    @cached_property
    def finished(self) -> dict[Pair, Any]:
        """The positions in ``frame`` of each pair that has all its folds."""
        return dict(self.frame.groupby(["dataset", "model"], sort=False).indices)

    @cached_property
    def _columns(self) -> dict[str, Floats]:
        return {str(name): column.to_numpy() for name, column in self.frame.items()}

    def per_fold(self, column: str, pair: Pair) -> Floats:
        values: Floats = self._columns[column][self.finished.get(pair, [])]
        return values

    def means(self, metric: str) -> pd.DataFrame:
        return self._per_pair(metric, lambda known: known.mean() if len(known) else math.nan)

    def deviations(self, metric: str) -> pd.DataFrame:
        def deviation(known: Floats) -> float:
            is_defined = len(known) > 1 and np.isfinite(known).all()
            return float(known.std(ddof=1)) if is_defined else math.nan

        return self._per_pair(metric, deviation)

    def comparable(self, metric: str) -> pd.DataFrame:
        """The means of the models that have any, on the data sets that they all have."""
        return self.means(metric).dropna(axis=1, how="all").dropna()

    def _per_pair(self, metric: str, summarise: Callable[[Floats], float]) -> pd.DataFrame:
        name = self.metric(metric).name
        folds = [
            [self.per_fold(name, (one, model)) for model in self.models] for one in self.datasets
        ]
        cells = [[summarise(values[~np.isnan(values)]) for values in row] for row in folds]
        return pd.DataFrame(
            cells, pd.Index(self.datasets, name="dataset"), self.models, dtype=float
        )
