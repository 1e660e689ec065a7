"""Counts a step that several models share, such as growing a tree, in the fitting time of each."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TypeVar

from wekapet.data.dataset import Dataset, Ints
from wekapet.jvm.fitted import JavaModel, Speed
from wekapet.jvm.schemes import Scheme
from wekapet.models.core.training import Training

T = TypeVar("T")


@dataclass(eq=False)
class TimedStep:
    """One timed step of fitting, which several models may share. A whole fit is a step too."""

    dependencies: set["TimedStep"] = field(default_factory=set)
    fast_paths: set[str] = field(default_factory=set)
    own_seconds: float = 0.0
    seconds_in_dependencies: float = 0.0
    run_by: "TimedStep | None" = None

    def with_dependencies(self) -> set["TimedStep"]:
        return {self}.union(*(step.with_dependencies() for step in self.dependencies))


class TimedTraining(Training):
    def __init__(
        self, data: Dataset, index: Ints | None, speed: Speed, running_steps: list[TimedStep]
    ) -> None:
        super().__init__(data, index, speed, one_use=True)
        self._running = running_steps
        self._finished: dict[Hashable, TimedStep] = {}

    def next_model(self) -> TimedStep:
        self._running[:] = [TimedStep()]
        return self._running[0]

    def on(self, data: Dataset, index: Ints | None = None) -> Training:
        return TimedTraining(data, index, self.speed, self._running)

    def shared(self, key: Hashable, make: Callable[[], T]) -> T:
        def timed() -> T:
            step, start = TimedStep(run_by=self._running[0]), time.perf_counter()
            self._running.append(step)
            try:
                value = make()
            finally:
                self._running.pop()
            elapsed = time.perf_counter() - start
            step.own_seconds = elapsed - step.seconds_in_dependencies
            self._running[-1].seconds_in_dependencies += elapsed
            self._finished[key] = step
            return value

        value = super().shared(key, timed)
        self._running[-1].dependencies.add(self._finished[key])
        return value

    def native(self, scheme: Scheme) -> JavaModel:
        model = super().native(scheme)
        self._running[-1].fast_paths.add(model.fast_path)
        return model


def borrowed_seconds(fit: TimedStep) -> float:
    """Sum the time of the steps that a fit used and that an earlier model had already run."""
    return sum(one.own_seconds for one in fit.with_dependencies() if one.run_by not in (None, fit))


def fast_paths(fit: TimedStep) -> str:
    paths = {path for step in fit.with_dependencies() for path in step.fast_paths}
    return ", ".join(sorted(paths - {""}))
