"""Generates seeded data whose true class probabilities are known."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from wekapet.data import frames
from wekapet.data.dataset import Column, Dataset, Floats, Ints, Schema
from wekapet.errors import DataError, suggestion

_PREFIX = "synthetic:"
_MOST_ROWS = 100_000_000


class _Random:
    """Draws random numbers from PCG64's raw stream, which NumPy promises never to change."""

    def __init__(self, *seed: int) -> None:
        self._bits = np.random.PCG64(list(seed))

    def uniform(self, *shape: int) -> Floats:
        uniform: Floats = ((self._bits.random_raw(shape) >> np.uint64(12)) + 0.5) / 2**52
        return uniform

    def below(self, bound: int) -> int:
        return int(self.uniform(1)[0] * bound)

    def distributions(self, *shape: int, concentration: float) -> Floats:
        gamma: Floats = special.gammaincinv(concentration, self.uniform(*shape)) + 0.01
        gamma /= gamma.sum(axis=-1, keepdims=True)
        return gamma

    def choose(self, probabilities: Floats) -> Ints:
        drawn: Ints = (
            self.uniform(len(probabilities), 1) > probabilities.cumsum(axis=1)[:, :-1]
        ).sum(1)
        return drawn


def _nominal(name: str, size: int) -> Column:
    return Column(name, "nominal", tuple("abcdefgh"[:size]))


def _tree(model: _Random, sample: _Random, rows: int) -> tuple[list[Column], Floats, Floats]:
    """A random tree of depth 4 over four numeric and four nominal columns; three classes."""
    columns = [Column(f"x{i}", "numeric") for i in range(1, 5)]
    columns += [_nominal(f"x{i}", 3) for i in range(5, 9)]
    values = sample.uniform(rows, 8)
    values[:, 4:] = np.floor(values[:, 4:] * 3)
    truth = np.empty((rows, 3))

    def grow(reaching: Ints, unused: list[int]) -> None:
        if len(unused) == 4:
            truth[reaching] = model.distributions(3, concentration=0.5)
            return
        column = unused[model.below(len(unused))]
        cells = values[reaching, column]
        branch = cells if column >= 4 else cells > 0.3 + 0.4 * model.uniform(1)[0]
        for value in range(3 if column >= 4 else 2):
            grow(reaching[branch == value], [other for other in unused if other != column])

    grow(np.arange(rows), list(range(8)))
    return columns, values, truth


def _network(model: _Random, sample: _Random, rows: int) -> tuple[list[Column], Floats, Floats]:
    """Eight nominal columns, each depending on the class and on up to two earlier columns."""
    prior = model.distributions(3, concentration=8)
    label = sample.choose(np.tile(prior, (rows, 1)))
    values, joint = np.zeros((rows, 8), dtype=np.intp), np.tile(prior, (rows, 1))
    for column in range(8):
        context = np.zeros(rows, dtype=np.intp)
        for parent in sorted({model.below(column) for _ in range(min(column, model.below(3)))}):
            context = 3 * context + values[:, parent]
        table = model.distributions(9, 3, 3, concentration=2.5)[context]
        values[:, column] = sample.choose(table[np.arange(rows), label])
        joint *= table[np.arange(rows), :, values[:, column]]
    columns = [_nominal(f"x{i}", 3) for i in range(1, 9)]
    return columns, values.astype(np.float64), joint / joint.sum(axis=1, keepdims=True)


def _slope(x: Floats, y: Floats) -> Any:
    """A straight boundary, blurred, that runs across both axes."""
    return special.expit(9 * (x + y - 1))


def _waves(x: Floats, y: Floats) -> Any:
    """A winding boundary, blurred more on the right than on the left."""
    return special.expit((y - 0.5 - 0.25 * np.sin(3 * np.pi * x)) * (20 - 14 * x))


def _ring(x: Floats, y: Floats) -> Any:
    """One class in a ring, the other inside and outside it."""
    return 0.05 + 0.9 * np.exp(-(((np.hypot(x - 0.5, y - 0.5) - 0.3) / 0.12) ** 2))


# The probability of the second class at each point of the unit square.
PLANES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "slope": _slope,
    "waves": _waves,
    "ring": _ring,
}
GENERATORS = ("tree", "network", *PLANES)


@dataclass(frozen=True)
class Spec:
    kind: str
    rows: int = 1000
    seed: int = 1


def is_spec(text: str) -> bool:
    return text.lower().startswith(_PREFIX)


def parse(text: str) -> Spec:
    """Parses a name such as 'synthetic:tree' or 'synthetic:tree,rows=500,seed=2'."""
    kind, *settings = re.split(r"\s*[,:]\s*", text.lower().removeprefix(_PREFIX))
    if kind not in GENERATORS:
        hint = suggestion(kind, GENERATORS) or f" They are {', '.join(GENERATORS)}."
        raise DataError(f"{text}: there is no generator {kind!r}.{hint}")
    numbers = {}
    for setting in settings:
        if (found := re.fullmatch(r"(rows|seed)=(\d{1,10})", setting)) is None:
            raise DataError(f"{text}: {setting!r} is not a setting. Give rows=N or seed=N.")
        numbers[found[1]] = int(found[2])
    spec = Spec(kind, **numbers)
    if not 1 <= spec.rows <= _MOST_ROWS:
        raise DataError(f"{text}: rows must be from 1 to {_MOST_ROWS:,}.")
    return spec


def generate(text: str) -> Dataset:
    spec = parse(text)
    model, sample = _Random(spec.seed, 0), _Random(spec.seed, 1)
    if spec.kind in PLANES:
        values = sample.uniform(spec.rows, 2)
        second = PLANES[spec.kind](*values.T)
        columns = [Column("x", "numeric"), Column("y", "numeric")]
        truth = np.column_stack([1 - second, second])
    else:
        generator = _tree if spec.kind == "tree" else _network
        columns, values, truth = generator(model, sample, spec.rows)
    labels = sample.choose(truth).astype(np.float64)
    schema = Schema(tuple(columns), _nominal("class", truth.shape[1]))
    return Dataset(schema, values, labels, np.ones(spec.rows), truth)


def make_data(kind: str, *, rows: int = 1000, seed: int = 1) -> tuple[Any, Any, Any]:
    """Generate X, y and the true class probabilities: a DataFrame, a Series and a DataFrame.

    Parameters
    ----------
    kind : {"tree", "network", "slope", "waves", "ring"}
        A random tree, a Bayesian network, or two classes in the unit square.
    rows : int, default 1000
        The number of rows.
    seed : int, default 1
        The same seed gives the same data on every machine.

    Examples
    --------
    >>> X, y, truth = make_data("tree", rows=50)
    >>> X.shape, truth.shape
    ((50, 8), (50, 3))
    """
    data = generate(f"{_PREFIX}{kind},rows={rows},seed={seed}")
    X = frames.to_frame(data)
    return X, frames.to_labels(data), pd.DataFrame(data.truth, columns=list(data.schema.classes))
