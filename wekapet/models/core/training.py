"""The training rows of one fit or fold, and the work that several models can share on them."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from wekapet.data.dataset import Dataset, Ints, Rows
from wekapet.jvm.fitted import JavaModel, Speed
from wekapet.jvm.fitted_elsewhere import require_matching_models
from wekapet.jvm.schemes import Scheme
from wekapet.jvm.versions.models import ModelInJar
from wekapet.jvm.versions.schemes import SchemeInJar
from wekapet.models.core.label_positions import require_declared_order
from wekapet.models.core.text_use import require_text

T = TypeVar("T")


class Training(Rows):
    """Training rows. Those without a class are kept, as Weka's filters and samples count them.

    ``one_use`` promises that each model predicts once, which saves resetting its state.
    """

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

    def labelled(self) -> "Training":
        """Only the rows that have a class, which is what a learner in Python needs."""
        known = self.data.has_class[self.index]
        if known.all():
            return self
        return self.shared("labelled", lambda: self.on(self.data, self.index[known]))

    def shared(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._shared:
            self._shared[key] = make()
        value: T = self._shared[key]
        return value

    def native(self, scheme: Scheme) -> JavaModel:
        require_text(scheme, self.data)
        require_declared_order(scheme, self.data.schema)
        model: JavaModel
        if isinstance(scheme, SchemeInJar):
            model = ModelInJar.fit_in_jar(scheme, self)
        elif scheme.is_j48:
            first, model = self.shared(
                scheme.without_laplace, lambda: (scheme, JavaModel.fit(scheme, self, self.speed))
            )
            model = model if first == scheme else model.toggle_laplace()
        else:
            require_matching_models(scheme, self.data)
            model = JavaModel.fit(scheme, self, self.speed)
        model.used_once = self.one_use or scheme.is_j48
        return model
