"""What a metric is, whether a user's or wekapet's own."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.errors import StudyError
from wekapet.metrics.forecasts import Forecasts, NumericForecasts, weighted_mean, weighted_sum


@dataclass(frozen=True)
class Metric:
    """A function of your own, as a score in a study's tables, tests and reports.

    Parameters
    ----------
    name : str
        Its column in ``Results.scores``, and what to pass as ``metric``.
    function : callable
        ``function(y, probabilities)`` gives one number for a fold's test rows, or NaN where it is
        undefined. ``probabilities`` is a (rows, classes) array in the declared order of classes,
        and ``y`` holds each row's class as a position in that order. If the function has
        parameters of these names, it is also given ``sample_weight``, ``labels`` (every position)
        and ``classes`` (their names). In a regression study it gets ``(y, predicted)``.
        A function of scikit-learn's or imbalanced-learn's, or a ``functools.partial`` of one, gets
        what it takes: predicted labels or probabilities. Of two classes, its positive one is the
        partial's ``pos_label``, the study's ``positive``, the class "1", or else the second.
    higher_is_better : bool
        The direction, for ranks, wins and losses.
    title : str, optional
        The name in reports. The default is ``name``.
    decimals : int, default 3
        The decimals in tables.

    Examples
    --------
    >>> def worst(y, probabilities):
    ...     return probabilities[range(len(y)), y].min()
    >>> metric = Metric("worst", worst, higher_is_better=True)
    >>> from sklearn.metrics import f1_score
    >>> metric = Metric("f1", f1_score, higher_is_better=True)
    """

    __module__ = "wekapet"  # The name that a pickle has.

    name: str
    function: Callable[..., Any]
    higher_is_better: bool
    _: KW_ONLY
    title: str = ""
    decimals: int = 3

    def __post_init__(self) -> None:
        for parameter, holds, rule in (
            ("name", isinstance(self.name, str) and self.name.strip(), "a string"),
            ("function", callable(self.function), "a function"),
            ("higher_is_better", isinstance(self.higher_is_better, bool), "True or False"),
            ("decimals", self.decimals in range(16), "from 0 to 15"),
        ):
            if not holds:
                value = getattr(self, parameter)
                raise StudyError(f"Metric: {parameter} must be {rule}; got {value!r}.")
        object.__setattr__(self, "title", self.title or self.name)


@dataclass(frozen=True)
class DeclaredMetric:
    """All that studies, tests, tables and evaluations know of a metric.

    They go by these fields and never by the name, so a metric acts alike whatever it is called.
    """

    name: str
    title: str
    higher_is_better: bool
    # From Forecasts to a number or, if it takes_stacks, to an array for a stack of folds.
    function: Callable[[Any], Any]
    takes_stacks: bool = False
    decimals: int = 3
    aliases: tuple[str, ...] = ()
    # What it needs besides the predictions. Without that, a study leaves it out.
    needs: Literal["costs", "truth", "positive"] | None = None
    # The metric that this one stands in for, wherever it can be computed.
    replaces: str = ""
    # Whether it looks only at the predicted class, so that a model without probabilities has it.
    needs_only_labels: bool = False
    # Each row's own score, where the metric is their mean or sum. NaN leaves a row out.
    per_row: Callable[[Any], Floats] | None = None
    is_sum: bool = False
    # Whether each row scores 1 or 0, as McNemar's test requires.
    is_right_or_wrong: bool = False
    # Whether a zero probability makes it infinite, unless there is a floor.
    takes_logarithms: bool = False
    # Whether it can be shown as a percentage.
    is_share: bool = False
    is_in_units_of_target: bool = False
    # Whether it sets rows against each other, which misleads when each had a model of its own.
    compares_rows: bool = False
    # Whether small folds bias it, so that tables and tests score each repeat's rows together.
    is_pooled_over_repeat: bool = False
    # For strict.py: a function of its own; or that even a wrong answer can improve the score.
    strict_function: Callable[[Any], Any] | None = None
    needs_every_row: bool = False
    # Whether an evaluation shows it unasked, with an interval.
    is_headline: bool = False
    # Its column in the Experimenter's results, and the factor from that column's unit.
    wekas_column: tuple[str, float] | None = None

    def compute(self, forecasts: Forecasts | NumericForecasts) -> float:
        return float(self.function(forecasts))

    def from_rows(self, values: Floats, weights: Floats) -> float:
        """Make the score from values of ``per_row``."""
        weights = np.where(np.isnan(values), 0, weights)
        return float((weighted_sum if self.is_sum else weighted_mean)(values, weights))

    @property
    def sign(self) -> int:
        return 1 if self.higher_is_better else -1

    @property
    def worst(self) -> float:
        return -self.sign * math.inf

    @property
    def best_end(self) -> str:
        return "highest" if self.higher_is_better else "lowest"

    @property
    def direction(self) -> str:
        return f"{'higher' if self.higher_is_better else 'lower'} is better"
