"""Tables made from the user's, on which explanations that the folds cannot part come apart.

Wrong labels make trees deep and classes overlap. Few rows and uneven classes bring out priors and
divisors. Test rows that mix two training rows fall where no row of the data does. No table holds
a kind of cell that the data lacks, so a candidate that runs on the folds should run here too.
"""

from dataclasses import replace

import numpy as np

from wekapet.data.dataset import Dataset, Floats, Ints, Schema
from wekapet.resampling.splits import Split

# For each table: its training rows, and the share of them whose label is drawn anew.
Shapes = tuple[tuple[int, float], ...]
USUAL_SHAPES: Shapes = ((250, 0.25), (70, 0.15), (150, 0.4), (400, 0.1), (40, 0.3))
_TEST_ROWS = 150
# Outliers strain a candidate's arithmetic, so only the later tables, used at need, have them.
_FIRST_WITH_OUTLIERS = 6


def generated_table(data: Dataset, seed: int, shapes: Shapes) -> tuple[Dataset, Split]:
    random = np.random.default_rng(seed)
    size, relabelled = shapes[seed % len(shapes)]
    labels = data.labels.astype(np.intp)
    chance = random.uniform(0.3, 1, len(data.schema.classes))[labels]
    drawn = random.choice(
        len(data), min(size, max(1, len(data) * 9 // 10)), replace=False, p=chance / chance.sum()
    )
    kept = _one_of_each(data, random)
    train = random.permutation(np.union1d(drawn, kept))
    redrawn = (random.random(len(train)) < relabelled) & ~np.isin(train, kept)
    table = data.take(np.concatenate([train, random.choice(train, _TEST_ROWS)]))
    new_labels = table.labels.copy()
    new_labels[: len(train)][redrawn] = random.choice(data.labels[train], int(redrawn.sum()))
    cells = np.vstack([data.values[train], _mixed(table, len(train), random)])
    if seed >= _FIRST_WITH_OUTLIERS:
        _add_outliers(cells, len(train), data.schema, random)
    rows = np.arange(len(table))
    return (
        replace(table, cells=cells, labels=new_labels, truth=None, groups=None),
        Split(1, 1, rows[: len(train)], rows[len(train) :]),
    )


def _one_of_each(data: Dataset, random: np.random.Generator) -> Ints:
    """Rows that hold every nominal value, and every class twice where the data does."""
    order = random.permutation(len(data))
    nominal = [at for at, column in enumerate(data.schema.columns) if column.is_nominal]
    firsts = [np.unique(data.values[order, at], return_index=True)[1] for at in nominal]
    firsts += [np.flatnonzero(data.labels[order] == one)[:2] for one in np.unique(data.labels)]
    return order[np.unique(np.concatenate(firsts))]


def _add_outliers(cells: Floats, n_train: int, schema: Schema, random: np.random.Generator) -> None:
    """Some test cells move above the training range, by up to its width."""
    low, high = np.fmin.reduce(cells[:n_train]), np.fmax.reduce(cells[:n_train])
    test = cells[n_train:]
    is_numeric = np.array([not column.is_nominal for column in schema.columns])
    moves = (random.random(test.shape) < 0.05) & is_numeric
    test[moves] = (test + high - low)[moves]


def _mixed(table: Dataset, n_train: int, random: np.random.Generator) -> Floats:
    train, own = table.values[:n_train], table.values[n_train:]
    other = train[random.integers(n_train, size=len(own))]
    cells = np.where(random.random(own.shape) < 0.3, other, own)
    for at, column in enumerate(table.schema.columns):
        known = train[~np.isnan(train[:, at]), at]
        if column.is_nominal or not len(known):
            continue
        between = own[:, at] + random.uniform(-0.2, 0.6, len(own)) * (other[:, at] - own[:, at])
        between = np.maximum(between, 0) if known.min() >= 0 else between
        between = np.round(between) if (known == np.round(known)).all() else between
        moves = (random.random(len(own)) < 0.4) & ~np.isnan(between)
        cells[moves, at] = between[moves]
    return cells
