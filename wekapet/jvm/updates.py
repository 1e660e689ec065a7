"""Teaches a model batch after batch without copying it, while every earlier state stays usable."""

import pickle
from dataclasses import dataclass, field
from typing import Self

from wekapet.data.dataset import Dataset, Rows
from wekapet.jvm import instances, runtime
from wekapet.jvm.wire import Handle

EVERY_CLASS = ("",)
_LEAST_BYTES_BETWEEN_SAVES = 1 << 20


@dataclass(frozen=True)
class Draft:
    """An updateable model that nothing has read yet, so that the next batch may change it in place.

    The first taker gets the object in Java. Any other, such as a copy of the estimator or the
    estimator whose batch failed, builds it again from the last save and the batches since.
    """

    kinds: frozenset[str]
    saved: bytes
    # Pickled, since a caller may fill the same array with the next batch.
    batches: tuple[bytes, ...] = ()
    batch_bytes: int = 0
    untaken: list[Handle] = field(default_factory=list)

    def take(self) -> Handle:
        try:
            return self.untaken.pop()  # This is atomic, so only one thread gets it.
        except IndexError:
            model: Handle = runtime.call("Model.load", self.saved, list(EVERY_CLASS))
        for batch in self.batches:
            self._teach(model, pickle.loads(batch))
        return model

    def after(self, data: Dataset) -> Self:
        model, batch = self.take(), pickle.dumps(data)
        self._teach(model, data)
        size = self.batch_bytes + len(batch)
        # Saving only when the batches outweigh the last save keeps both time and memory linear.
        if size > max(len(self.saved), _LEAST_BYTES_BETWEEN_SAVES):
            return type(self)(self.kinds, bytes(runtime.call("Model.save", model)), untaken=[model])
        return type(self)(self.kinds, self.saved, (*self.batches, batch), size, [model])

    def _teach(self, model: Handle, data: Dataset) -> None:
        runtime.call("Updates.update", model, instances.upload(data, self.kinds), Rows(data).index)
