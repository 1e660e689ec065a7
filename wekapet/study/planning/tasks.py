"""Whether a study predicts classes or numbers, and its models as learners of that."""

from collections.abc import Mapping, Sequence
from typing import Any

from wekapet.data.inputs import TargetKind
from wekapet.errors import DataError
from wekapet.files import StrPath
from wekapet.metrics.catalog import Task
from wekapet.models.core.base import Learner
from wekapet.models.on_jars import models_on_jar
from wekapet.models.specs import as_learner, target_for
from wekapet.option_names import option
from wekapet.study.planning.sources import Source

DEFAULT_MODELS = ("C4.4", "C4.5-L", "C4.4-M", "NB", "TAN")
DEFAULT_REGRESSORS = ("REPTree", "M5P", "LinearRegression")


def target_kind(models: Any, regression: bool, weka: StrPath | None = None) -> TargetKind:
    """Say how the target must be read. This finds a wrong name of a model before any reading."""
    usable = "either" if models is None else target_for(models_on_jar(models, weka).values())
    return "numbers" if regression else usable


def is_regression(data: Mapping[str, Source]) -> bool:
    numeric = [name for name, source in data.items() if not source.data.schema.classes]
    if numeric and len(numeric) < len(data):
        other = next(name for name in data if name not in numeric)
        raise DataError(
            f"{numeric[0]} has a numeric target and {other} has classes, and a study has one kind. "
            f"Run two studies, or see {option('target', of='read_data')}, "
            f"{option('nominal', of='read_data')} and {option('regression', True)}."
        )
    return bool(numeric)


def learners_for(
    data: Mapping[str, Source], models: Any, weka: StrPath | None = None
) -> dict[str, Learner]:
    """Make learners of the given models or, if none are given, of the usual ones for the data."""
    task: Task = "numbers" if is_regression(data) else "classes"
    usual: Sequence[str] = DEFAULT_REGRESSORS
    if task == "classes":
        # m-Branch reads the tree's arrays, which another Weka does not give.
        usual = [name for name in DEFAULT_MODELS if weka is None or name != "C4.4-M"]
    given = models_on_jar(usual if models is None else models, weka)
    return {name: as_learner(model, task) for name, model in given.items()}
