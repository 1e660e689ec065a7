"""Scores in which a rare class counts: averages that weigh classes alike, and those of one class.

They are defined as in scikit-learn and imbalanced-learn, as Weka has none of them.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from wekapet.data.dataset import Floats, Ints
from wekapet.data.frames import value_name
from wekapet.errors import DataError, counted, listing, suggestion
from wekapet.metrics.catalog import declare
from wekapet.metrics.confusion import strictly_against_rest
from wekapet.metrics.forecasts import Forecasts, PerFold, ratio
from wekapet.metrics.ranking import areas_by_class
from wekapet.option_names import option

MINORITY = "minority"
_FEW_ROWS = 10

_declare = functools.partial(declare, higher_is_better=True, is_share=True)


def class_named(wanted: object, classes: Sequence[str], actual: Ints, weights: Floats) -> int:
    """Find a class by its name or, for "minority", the last of the rarest that have rows."""
    if (name := value_name(wanted)) in classes:
        return list(classes).index(name)
    if name != MINORITY:
        hint = suggestion(name, [*classes, MINORITY]) or (
            f" They are {listing(classes, 10)}, and {MINORITY!r} takes the rarest."
        )
        raise DataError(f"The positive class {name!r} is not one of the classes.{hint}")
    sizes = np.bincount(actual, weights, len(classes))
    return int(np.flatnonzero(sizes == sizes[sizes > 0].min())[-1])


def positive_among(classes: Sequence[str], sizes: Floats | Ints, wanted: object) -> int | None:
    """Find the wanted class, or else the second of two. Classes without rows do not count."""
    if wanted is not None:
        return class_named(wanted, classes, np.arange(len(classes)), sizes.astype(np.float64))
    present = range(2) if len(classes) == 2 else np.flatnonzero(sizes)
    return int(present[1]) if len(present) == 2 else None


def remark_on_minority(wanted: object, name: str, rows: int) -> str | None:
    """The rarest class may be a few stray labels, which the caller never meant."""
    if value_name(wanted) != MINORITY or name == MINORITY or rows >= _FEW_ROWS:
        return None
    return (
        f"The positive class is the rarest, {name!r}, which has only {counted(rows, 'row')}, so "
        f"its scores are unsteady. Another can be named with {option('positive')}."
    )


def _weights_by_class(forecasts: Forecasts) -> tuple[Floats, Floats, Floats]:
    """Weigh each class's hits, rows and predictions. An unclassified row is a miss."""
    confusion = forecasts.confusion
    rows = forecasts.tally(forecasts.actual, forecasts.weights, forecasts.n_classes)
    return confusion.diagonal(axis1=-2, axis2=-1), rows, confusion.sum(axis=-2)


def _mean_where_defined(per_class: Floats) -> PerFold:
    return ratio(np.nansum(per_class, axis=-1), (~np.isnan(per_class)).sum(axis=-1))


def _precisions(forecasts: Forecasts) -> Floats:
    hits, _, predicted = forecasts.shared(_weights_by_class)
    return np.asarray(np.nan_to_num(ratio(hits, predicted)))


def _recalls(forecasts: Forecasts) -> Floats:
    hits, rows, _ = forecasts.shared(_weights_by_class)
    return ratio(hits, rows)


def _f_measures(forecasts: Forecasts) -> Floats:
    hits, rows, predicted = forecasts.shared(_weights_by_class)
    return ratio(2 * hits, rows + predicted)


@_declare(24, "balanced_accuracy", "Balanced accuracy", needs_only_labels=True)
def balanced_accuracy(forecasts: Forecasts) -> PerFold:
    """The mean recall of the classes that have rows."""
    return _mean_where_defined(_recalls(forecasts))


def _strict_macro_f1(forecasts: Forecasts) -> PerFold:
    table = strictly_against_rest(forecasts)
    errors = table.false_alarms + table.misses
    return _mean_where_defined(ratio(2 * table.hits, 2 * table.hits + errors))


@_declare(
    25,
    "macro_f1",
    "Macro F1",
    aliases=("f1_macro",),
    needs_only_labels=True,
    strict_function=_strict_macro_f1,
)
def macro_f1(forecasts: Forecasts) -> PerFold:
    """The mean F-measure of the classes that have rows or are predicted."""
    return _mean_where_defined(_f_measures(forecasts))


@_declare(26, "g_mean", "G-mean", aliases=("gmean",), needs_only_labels=True)
def g_mean(forecasts: Forecasts) -> PerFold:
    """The geometric mean of the classes' recalls; zero if one is predicted but has no rows."""
    recalls = np.where(_f_measures(forecasts) == 0, 0, _recalls(forecasts))
    with np.errstate(divide="ignore"):
        return np.exp(_mean_where_defined(np.log(recalls)))


def _declare_for_positive_class(
    place: int, average: str, title: str, per_class: Callable[[Forecasts], Floats], **traits: Any
) -> None:
    def of_positive_class(forecasts: Forecasts) -> PerFold:
        has_rows = forecasts.shared(_weights_by_class)[1] > 0
        return np.where(has_rows, per_class(forecasts), np.nan)[..., forecasts.positive]

    _declare(
        place,
        f"positive_{average}",
        f"{title} of the positive class",
        needs="positive",
        replaces=average,
        is_headline=True,
        **traits,
    )(of_positive_class)


_declare_for_positive_class(27, "precision", "Precision", _precisions, needs_only_labels=True)
_declare_for_positive_class(28, "recall", "Recall", _recalls, needs_only_labels=True)
_declare_for_positive_class(29, "f_measure", "F-measure", _f_measures, needs_only_labels=True)
_declare_for_positive_class(
    30, "pr_auc", "PR-AUC", lambda rows: rows.shared(areas_by_class)[1], compares_rows=True
)
_declare_for_positive_class(
    31, "roc_area", "ROC area", lambda rows: rows.shared(areas_by_class)[0], compares_rows=True
)
