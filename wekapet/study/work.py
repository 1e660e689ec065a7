"""The unit of work: the models that share a learner, on one fold of one data set."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from wekapet.data.dataset import Dataset, Rows
from wekapet.errors import HeapError, JvmError, WekapetError
from wekapet.jvm.fitted import Speed
from wekapet.models.base import Learner
from wekapet.models.fitting import run_fold
from wekapet.models.measures import describe_fit
from wekapet.resampling.splits import Split
from wekapet.study.record import FitFacts, FoldResult
from wekapet.study.timing import TimedTraining, borrowed_seconds, fast_paths


@dataclass(frozen=True, eq=False)
class DatasetFolds:
    """All that a worker needs of one data set. It is sent once."""

    data: Dataset
    splits: tuple[Split, ...]


@dataclass(frozen=True, eq=False)
class Unit:
    dataset: str
    split: int
    models: Mapping[str, Learner]
    speed: Speed


@dataclass(frozen=True, eq=False)
class Outcome:
    dataset: str
    split: int
    model: str
    result: FoldResult | None = None
    failure: str = ""
    out_of_heap: bool = False


def run_unit(folds: DatasetFolds, unit: Unit) -> Iterator[Outcome]:
    split = folds.splits[unit.split]
    training = TimedTraining(folds.data, split.train, unit.speed, [])
    test = Rows(folds.data, split.test)
    for name, model in unit.models.items():
        try:
            result = _result(model, training, test, name)
        except JvmError:
            raise
        except Exception as error:
            cause = str(error) if isinstance(error, WekapetError) else repr(error)
            yield failed(unit, name, cause, isinstance(error, HeapError))
        else:
            yield Outcome(unit.dataset, unit.split, name, result)


def _result(model: Learner, training: TimedTraining, test: Rows, name: str) -> FoldResult:
    work = training.next_model()
    run = run_fold(model, training, test, name)
    measures, chosen = describe_fit(model, run.fitted)
    borrowed = borrowed_seconds(work)
    times = {"fit_seconds": run.fit_seconds + borrowed, "predict_seconds": run.predict_seconds}
    facts = FitFacts(times | measures, chosen, fast_paths(work), shared=borrowed > 0)
    unlabelled = None
    if len(run.unscored) and test.data.schema.classes:
        rows = test.index[~test.data.has_class[test.index]]
        unlabelled = np.column_stack([run.unscored, test.data.weights[rows]])
    return FoldResult(run.predictions, run.fit_seconds + run.predict_seconds, facts, unlabelled)


def failed(unit: Unit, model: str, cause: str, out_of_heap: bool = False) -> Outcome:
    cause = " ".join(cause.split())[:500]
    return Outcome(unit.dataset, unit.split, model, failure=cause, out_of_heap=out_of_heap)
