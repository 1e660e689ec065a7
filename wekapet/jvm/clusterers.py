"""Fitted clusterers that live in the JVM."""

from typing import Any, Self

import numpy as np

from wekapet.data.dataset import Floats, Ints, Rows
from wekapet.jvm import faults, instances, runtime
from wekapet.jvm.fitted import JavaObject
from wekapet.jvm.schemes import Scheme


class JavaClusterer(JavaObject):
    java_class = "Clusterers"

    @classmethod
    def fit(cls, scheme: Scheme, rows: Rows) -> Self:
        faults.require_working_parts(scheme)
        table = instances.upload(rows.data, scheme.kinds)
        handle = runtime.call("Clusterers.fit", scheme.command, table, rows.index)
        faults.require_dates_counted(scheme, rows.data, handle)
        return cls(handle, scheme.kinds)

    def count(self) -> int:
        return int(runtime.call("Clusterers.count", self._handle))

    def assign(self, rows: Rows) -> Ints:
        """Give the number of each row's cluster, or -1 for noise."""
        return np.array(self._ask("Clusterers.assign", rows), dtype=np.int64)

    def ignores_rows(self, labels: Ints, rows: Rows) -> bool:
        """Whether it only counts through ``labels``, those of its training rows, as DBSCAN does."""
        changes = np.flatnonzero(labels != labels[0])
        if not len(changes):
            # Counting would not show here.
            return bool(labels[0] < 0 or runtime.call("Clusterers.isKnownToCount", self._handle))
        # Most clusterers give themselves away at once.
        return all(
            np.array_equal(
                self.assign(Rows(rows.data, rows.index[:1].repeat(count))), labels[:count]
            )
            for count in (1, changes[0] + 1)
        )

    def memberships(self, rows: Rows) -> Floats:
        """Give an array of (rows, clusters), whose rows are distributions."""
        flat = self._ask("Clusterers.memberships", rows)
        return np.array(flat).reshape(len(rows), self.count())

    def text(self) -> str:
        return str(runtime.call("Clusterers.text", self._handle))

    def _ask(self, method: str, rows: Rows) -> Any:
        table = instances.upload(rows.data, self.kinds)
        return runtime.call(method, self._handle, table, rows.index)
