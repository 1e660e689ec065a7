"""The unit of work: the models that share a learner, on one fold of one data set."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from wekapet.data.dataset import Dataset, Floats, Rows
from wekapet.errors import HeapError, JvmError, WekapetError
from wekapet.jvm.fitted import Speed
from wekapet.metrics.forecasts import check_distributions
from wekapet.models.base import Classifier
from wekapet.models.training import Training
from wekapet.study.folds import Split


@dataclass(frozen=True, eq=False)
class Job:
    """All that a worker needs of one data set. It is sent once."""

    data: Dataset
    splits: tuple[Split, ...]


@dataclass(frozen=True, eq=False)
class Unit:
    dataset: str
    split: int
    models: Mapping[str, Classifier]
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


def evaluate(job: Job, unit: Unit) -> Iterator[Outcome]:
    split = job.splits[unit.split]
    training = Training(job.data, split.train, unit.speed, one_use=True)
    test = Rows(job.data, split.test)
    for name, model in unit.models.items():
        start = time.perf_counter()
        try:
            probabilities = model._learn(training).distribution(test)
            if model._sums_to_one:
                check_distributions(probabilities, name)
        except JvmError:
            raise
        except Exception as error:
            cause = str(error) if isinstance(error, WekapetError) else repr(error)
            yield failed(unit, name, cause, isinstance(error, HeapError))
        else:
            seconds = time.perf_counter() - start
            yield Outcome(unit.dataset, unit.split, name, probabilities, seconds)


def failed(unit: Unit, model: str, cause: str, out_of_heap: bool = False) -> Outcome:
    cause = " ".join(cause.split())[:500]
    return Outcome(unit.dataset, unit.split, model, failure=cause, out_of_heap=out_of_heap)
