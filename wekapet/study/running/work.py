"""The unit of work: the models that share a learner, on one or several folds of one data set."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from wekapet.data.dataset import Dataset, Rows, Schema
from wekapet.errors import HeapError, JvmError, WekapetError
from wekapet.jvm.experiments import WholeFold
from wekapet.jvm.fitted import Speed
from wekapet.models.core.base import Learner
from wekapet.models.in_studies.fitting import FoldRun, run_fold, run_quick_folds
from wekapet.models.in_studies.measures import MeasuresAndChoices, describe_fit, from_wekas_measures
from wekapet.remarks import collected
from wekapet.resampling.splits import DatasetFolds, Split
from wekapet.shapes.fitted import Fitted
from wekapet.sharing import without_folders
from wekapet.study.running.timing import TimedTraining, borrowed_seconds, fast_paths
from wekapet.study.storing.record import FitFacts, FoldResult, Outcome

# Takes what its caller needs from a model, as it was fitted on a table of that schema.
Inspector = Callable[[Learner, Fitted, Schema], object]


@dataclass(frozen=True, eq=False)
class Unit:
    """Some folds for some models. Only a lone model that is quick in Weka gets several folds."""

    dataset: str
    splits: tuple[int, ...]
    models: Mapping[str, Learner]
    speed: Speed
    inspect: Inspector | None = None


def run_unit(folds: DatasetFolds, unit: Unit, keeps_errors: bool = False) -> Iterator[Outcome]:
    """An error is kept only for this process, as not every one can be pickled."""
    splits = [folds.splits[at] for at in unit.splits]
    training = TimedTraining(folds.data, splits[0].train, unit.speed, [])
    test = Rows(folds.data, splits[0].test)
    for name, model in unit.models.items():
        try:
            with collected(quietly=True) as remarks:
                if len(splits) == 1:
                    results = [_one_fold(model, training, test, name, unit.inspect)]
                else:
                    results = _quick_folds(model, folds.data, splits, unit.speed, name)
        except JvmError:
            raise
        except Exception as error:
            cause = str(error) if isinstance(error, WekapetError) else repr(error)
            failure = failed(unit, name, cause, isinstance(error, HeapError))
            yield replace(failure, remarks=tuple(remarks), error=error if keeps_errors else None)
        else:
            for at, result in zip(unit.splits, results, strict=True):
                yield Outcome(unit.dataset, at, name, result, remarks=tuple(remarks))


def _one_fold(
    model: Learner, training: TimedTraining, test: Rows, name: str, inspect: Inspector | None
) -> FoldResult:
    work = training.next_model()
    run = run_fold(model, training, test, name)
    described = describe_fit(model, run.fitted)
    result = _result(run, test, described, fast_paths(work), borrowed_seconds(work))
    inspected = inspect and inspect(model, run.fitted, test.data.schema)
    return replace(result, decisions=run.decisions, inspected=inspected)


def _quick_folds(
    model: Learner, data: Dataset, splits: list[Split], speed: Speed, name: str
) -> list[FoldResult]:
    runs = run_quick_folds(model, data, [(one.train, one.test) for one in splits], speed, name)
    return [
        _result(run, Rows(data, split.test), from_wekas_measures(run.measured), run.fast_path)
        for run, split in zip(runs, splits, strict=True)
    ]


def _result(
    run: FoldRun | WholeFold,
    test: Rows,
    described: MeasuresAndChoices,
    path: str,
    borrowed: float = 0,
) -> FoldResult:
    measures, chosen = described
    times = {"fit_seconds": run.fit_seconds + borrowed, "predict_seconds": run.predict_seconds}
    facts = FitFacts(times | measures, without_folders(chosen), path, shared=borrowed > 0)
    known, unlabelled = test.data.has_class[test.index], None
    if test.data.schema.classes and not known.all():
        weights = test.data.weights[test.index[~known]]
        unlabelled = np.column_stack([run.distribution[~known], weights])
    seconds = run.fit_seconds + run.predict_seconds
    return FoldResult(run.distribution[known], seconds, facts, unlabelled)


def failed(unit: Unit, model: str, cause: str, out_of_heap: bool = False) -> Outcome:
    cause = " ".join(without_folders(cause).split())[:500]
    return Outcome(unit.dataset, unit.splits[0], model, failure=cause, out_of_heap=out_of_heap)
