"""The unit of work: the models that share a learner, on one fold of one data set."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from wekapet.data.dataset import Dataset, Floats, Rows
from wekapet.errors import HeapError, JvmError, WekapetError
from wekapet.jvm.fitted import Speed
from wekapet.models.base import Learner
from wekapet.models.fitting import run_fold
from wekapet.models.training import Training
from wekapet.resampling.splits import Split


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
    probabilities: Floats | None = None
    seconds: float = 0.0
    failure: str = ""
    out_of_heap: bool = False


def run_unit(folds: DatasetFolds, unit: Unit) -> Iterator[Outcome]:
    split = folds.splits[unit.split]
    training = Training(folds.data, split.train, unit.speed, one_use=True)
    test = Rows(folds.data, split.test)
    for name, model in unit.models.items():
        try:
            run = run_fold(model, training, test, name)
        except JvmError:
            raise
        except Exception as error:
            cause = str(error) if isinstance(error, WekapetError) else repr(error)
            yield failed(unit, name, cause, isinstance(error, HeapError))
        else:
            seconds = run.fit_seconds + run.predict_seconds
            yield Outcome(unit.dataset, unit.split, name, run.predictions, seconds)


def failed(unit: Unit, model: str, cause: str, out_of_heap: bool = False) -> Outcome:
    cause = " ".join(cause.split())[:500]
    return Outcome(unit.dataset, unit.split, model, failure=cause, out_of_heap=out_of_heap)
