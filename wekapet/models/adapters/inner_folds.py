"""Folds that a model draws within its training rows, which must keep the study's groups whole."""

import inspect
import numbers
from collections.abc import Iterator
from typing import Any

import numpy as np

from wekapet.data import frames
from wekapet.data.asking import is_pipeline, is_sampler, is_scikit_learns
from wekapet.data.dataset import Dataset, Ints
from wekapet.errors import DataError, ModelError
from wekapet.jvm import faults
from wekapet.models.adapters.abilities import has_parameters, parts_of
from wekapet.models.core.base import Estimator, Learner
from wekapet.options.studies import DesignOptions
from wekapet.resampling.design import Design
from wekapet.resampling.experimenter_folds import ExperimenterFolds

_BLIND_TO_GROUPS = (
    *("KFold", "StratifiedKFold", "RepeatedKFold", "RepeatedStratifiedKFold"),
    *("ShuffleSplit", "StratifiedShuffleSplit"),
)
_SCIKIT_LEARNS_USUAL_FOLDS = 5


def inner_folds(table: Dataset, cv: Any, seed: int = 1) -> list[tuple[Ints, Ints]]:
    """Divide a table whose rows all have a class into pairs of training and test positions.

    ``cv`` is a number of Weka's folds, or a splitter. If the table has groups, grouped folds take
    the place of that number, and of a splitter that would deal out single rows.
    """
    has_groups = table.groups is not None
    is_blind = isinstance(cv, ExperimenterFolds) or (
        is_scikit_learns(cv, "model_selection", *_BLIND_TO_GROUPS)
        and not is_scikit_learns(cv, "model_selection", "GroupShuffleSplit")
    )
    if has_groups and is_blind:
        cv = cv.get_n_splits()
    if hasattr(cv, "split"):
        groups = {"groups": table.groups} if has_groups else {}
        return list(cv.split(frames.to_frame(table), frames.to_labels(table), **groups))
    most = len(table) if table.groups is None else len(np.unique(table.groups))
    if most < 2:
        only = "1 group" if has_groups else "1 sample"
        raise DataError(f"There is {only} only, and inner folds need rows to hold out.")
    design = Design(DesignOptions(folds=min(int(cv), most)), ["groups"] * has_groups, 1, seed)
    return [(split.train, split.test) for split in design.splits(table, "The inner folds")]


def draws_folds(part: Any) -> bool:
    """Whether it is another library's estimator that draws folds by ``cv``, as a search does."""
    if isinstance(part, Learner) or not has_parameters(part):
        return False
    cv = part.get_params(deep=False).get("cv", "none")
    is_drawn = cv is None or isinstance(cv, numbers.Integral) or hasattr(cv, "get_n_splits")
    return is_drawn and hasattr(part, "predict")


def parts_given_every_row(estimator: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the estimator or a pipeline's steps up to any sampler, with each one's prefix."""
    if not is_pipeline(estimator):
        yield prefix, estimator
        return
    for name, step in estimator.steps:
        if is_sampler(step):
            return
        yield from parts_given_every_row(step, f"{prefix}{name}__")


def takes_groups(part: Any) -> bool:
    return hasattr(part, "fit") and "groups" in inspect.signature(part.fit).parameters


def give_grouped_folds(estimator: Any, table: Dataset) -> None:
    """Set each ``cv`` within reach to a list of folds, which every such estimator accepts."""
    for _, part in parts_given_every_row(estimator):
        if draws_folds(part):
            cv = part.get_params(deep=False)["cv"]
            part.set_params(cv=inner_folds(table, _SCIKIT_LEARNS_USUAL_FOLDS if cv is None else cv))


def require_folds_within_reach(estimator: Any) -> None:
    """Refuse another library's estimator if folds are drawn in it where no groups can be sent."""
    reached = [part for _, part in parts_given_every_row(estimator)]
    # One of wekapet's that is given the groups hands them on to those inside it.
    handing_on = [part for part in reached if isinstance(part, Learner) and takes_groups(part)]
    reached += [inner for part in handing_on for inner in parts_of(part)]
    for part in parts_of(estimator):
        has_folds = takes_groups(part) if isinstance(part, Learner) else draws_folds(part)
        if has_folds and not any(part is other for other in reached):
            raise ModelError(
                f"The inner folds of {type(part).__name__} cannot follow the groups in its place, "
                "so they would leak. Make it the outermost estimator, or put it in wekapet.Tuned "
                "or wekapet.Calibrated."
            )


def require_no_folds_in_weka(estimator: Any) -> None:
    """Refuse an estimator if any of Weka's schemes in it draws folds, which know no groups."""
    for part in parts_of(estimator):
        if isinstance(part, Estimator):
            for scheme in part._schemes():
                faults.require_working_parts(scheme, has_groups=True)
