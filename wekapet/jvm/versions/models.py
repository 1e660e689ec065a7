"""Models that live in the Weka of a jar: fitted there, or opened there from a .model file."""

import functools
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from wekapet.data.dataset import Column, Dataset, Rows, Schema
from wekapet.jvm import faults, instances, runtime
from wekapet.jvm.fitted import JavaModel
from wekapet.jvm.schemes import J48_CLASS, Scheme
from wekapet.jvm.versions.jars import WekaJar
from wekapet.jvm.versions.schemes import SchemeInJar, describe_in_jar, has_laplace_leaves
from wekapet.jvm.wire import Handle
from wekapet.option_names import option


class ModelInJar(JavaModel):
    """A model that another Weka holds. It predicts, prints and saves, and has no arrays."""

    def __init__(self, held: Handle | bytes, kinds: frozenset[str], jar: WekaJar) -> None:
        super().__init__(held, kinds)
        self.jar = jar

    @classmethod
    def fit_in_jar(cls, scheme: SchemeInJar, rows: Rows) -> Self:
        faults.require_working_parts(scheme, has_groups=rows.data.groups is not None)
        weka, table = scheme.jar.in_java(), instances.upload(rows.data, scheme.kinds)
        handle = runtime.call("Model.fitInJar", weka, scheme.command, table, rows.index)
        faults.require_dates_counted(scheme, rows.data, handle)
        return cls(handle, scheme.kinds, scheme.jar)

    def _deserialised(self, serialised: bytes, trusted: Sequence[str]) -> Handle:
        weka = self.jar.in_java()
        _, classifier, header = runtime.call("WekaFiles.open", serialised, list(trusted), weka)
        handle: Handle = runtime.call("WekaFiles.model", classifier, header)
        return handle

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.to_bytes(), self.kinds, self.jar)


def without_arrays(feature: str, jar: WekaJar) -> str:
    """Word the refusal of something that reads inside a model."""
    return (
        f"{feature} needs the model's arrays, which only the bundled Weka gives. On {jar.title} a "
        f"model can be fitted, used, printed and saved. For more, leave out {option('weka')}."
    )


def sums_to_one(scheme: Scheme, jar: WekaJar) -> bool:
    """Whether a scheme's probabilities do. J48's Laplace leaves did not, until March 2007."""
    return not (has_laplace_leaves(scheme) and _has_faulty_laplace(jar))


@functools.cache
def _has_faulty_laplace(jar: WekaJar) -> bool:
    """Try a leaf that lacks a class. The version cannot tell, as two branches were mended."""
    schema = Schema((Column("x", "numeric"),), Column("y", "nominal", ("a", "b", "absent")), 1)
    rows = Rows(Dataset(schema, np.zeros((2, 1)), np.array([0.0, 1.0]), np.ones(2)))
    model = ModelInJar.fit_in_jar(describe_in_jar(f"{J48_CLASS} -A", jar), rows)
    return not np.allclose(model.distribution(rows).sum(axis=1), 1)
