"""The rows that models learn from, and what several models can share there."""

from collections.abc import Callable, Hashable
from typing import Any, Protocol, TypeVar

from wekapet.data.dataset import Dataset, Floats, Ints, Rows
from wekapet.jvm import schemes
from wekapet.jvm.fitted import JavaModel, Speed
from wekapet.jvm.schemes import Scheme

J48_CLASS = "weka.classifiers.trees.J48"

T = TypeVar("T")


class Fitted(Protocol):
    def distribution(self, rows: Rows) -> Floats:
        """(rows, declared classes)."""
        ...


def is_j48(scheme: Scheme) -> bool:
    return scheme.command.startswith(J48_CLASS + " ")


def without_laplace(scheme: Scheme) -> Scheme:
    """J48's -A changes how leaves answer, not the tree."""
    if not is_j48(scheme):
        return scheme
    return schemes.describe(" ".join(word for word in scheme.command.split() if word != "-A"))


class Training(Rows):
    """``one_use`` promises that each model predicts once, which saves resetting its state."""

    def __init__(
        self,
        data: Dataset,
        index: Ints | None = None,
        speed: Speed = "portable",
        one_use: bool = False,
    ) -> None:
        super().__init__(data, index)
        self.speed = speed
        self.one_use = one_use
        self._shared: dict[Hashable, Any] = {}

    def on(self, data: Dataset, index: Ints | None = None) -> "Training":
        return Training(data, index, self.speed, self.one_use)

    def shared(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._shared:
            self._shared[key] = make()
        value: T = self._shared[key]
        return value

    def native(self, scheme: Scheme) -> JavaModel:
        if is_j48(scheme):
            grown = without_laplace(scheme)
            model = self.shared(grown, lambda: JavaModel.fit(grown, self, self.speed))
            model = model if grown == scheme else model.with_laplace()
        else:
            model = JavaModel.fit(scheme, self, self.speed)
        model.used_once = self.one_use or is_j48(scheme)
        return model
