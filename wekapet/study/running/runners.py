"""Where a unit of work runs: in this process, or in one that can be killed."""

import contextlib
import threading
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Protocol

from wekapet.errors import HeapError, JvmError
from wekapet.jvm import instances, runtime
from wekapet.jvm.packages.used import Build, lacking
from wekapet.models.packages import packages_of
from wekapet.resampling.splits import DatasetFolds
from wekapet.study.running.work import Unit, failed, run_unit
from wekapet.study.storing.record import Outcome
from wekapet.worker_process import Child, Lost


class Runner(Protocol):
    def run(self, unit: Unit, stop: threading.Event) -> Iterator[Outcome]: ...

    def close(self) -> None: ...


class InProcess:
    """Runs units on threads, which use every core since Java holds no interpreter lock."""

    def __init__(self, datasets: Mapping[str, DatasetFolds]) -> None:
        self._datasets = datasets

    def run(self, unit: Unit, stop: threading.Event) -> Iterator[Outcome]:
        runtime.cancel_with(stop)
        return run_unit(self._datasets[unit.dataset], unit, keeps_errors=True)

    def close(self) -> None:
        pass


class InSubprocess:
    """Runs units under a time limit. Only ending its process stops a Weka learner."""

    def __init__(self, datasets: Mapping[str, DatasetFolds], timeout: float) -> None:
        self._datasets, self._timeout = datasets, timeout
        self._child: Child | None = None
        self._sent: set[str] = set()

    def run(self, unit: Unit, stop: threading.Event) -> Iterator[Outcome]:
        waiting = dict(unit.models)
        while waiting:
            child = self._child = self._child or Child(__name__)
            folds = None if unit.dataset in self._sent else self._datasets[unit.dataset]
            self._sent.add(unit.dataset)
            child.send(_run_there, folds, replace(unit, models=waiting), packages_of(waiting))
            if isinstance(ready := child.receive(None, stop), Lost):
                raise JvmError(f"A worker process could not start: {ready.cause}.")
            for name in list(waiting):
                del waiting[name]
                reply = child.receive(self._timeout, stop)
                if isinstance(reply, Lost):
                    self.close()
                    yield failed(unit, name, reply.cause)
                    break
                yield reply

    def close(self) -> None:
        if self._child is not None:
            self._child.close()
        self._child, self._sent = None, set()


def _run_there(
    datasets: dict[str, DatasetFolds], folds: DatasetFolds, unit: Unit, packages: dict[str, Build]
) -> Iterator[Any]:
    if difference := lacking(packages):
        raise JvmError(f"this study began on {difference}")
    folds = datasets.setdefault(unit.dataset, folds)
    # Starting Java and moving the data are not the model's time.
    with contextlib.suppress(HeapError):
        instances.upload(folds.data)
    yield "ready"
    yield from run_unit(folds, unit)
