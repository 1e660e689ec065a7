"""Divides the folds that a study still lacks into units of work, with the slowest first."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping

from wekapet.jvm.fitted import Speed
from wekapet.models.core.base import Learner
from wekapet.models.in_studies.fitting import is_quick_in_weka, sharing_groups
from wekapet.resampling.splits import DatasetFolds
from wekapet.study.running.work import Unit
from wekapet.study.storing.record import Record

# Rough cost per cell of data, by a word in the learner's command line. Only the order matters.
_COSTS = {"SMO": 20, "NBTree": 20, "Bagging": 10, "J48": 1, "Bayes": 1, "IBk": 1}
_UNKNOWN_COST = 10
# Quick folds go together up to about this many cells, which is a fraction of a second's work.
_CELLS_PER_UNIT = 1 << 21


def pending_units(
    datasets: Mapping[str, DatasetFolds],
    models: Mapping[str, Learner],
    done: Record,
    speed: Speed,
    threads: int | None,
) -> list[Unit]:
    """Quick folds are batched for this process's ``threads``. Without those, a unit is a fold."""
    costed = []
    for learner, group in sharing_groups(models).items():
        per_cell = next(
            (cost for word, cost in _COSTS.items() if word in str(learner)), _UNKNOWN_COST
        )
        quick = [(name,) for name, model in group.items() if is_quick_in_weka(model)]
        for dataset, folds in datasets.items():
            for names, splits in _missing(dataset, folds, group, done).items():
                step = 1
                if threads is not None and names in quick:
                    # Each thread gets some, also when there is only one data set.
                    step = min(_folds_per_unit(folds), math.ceil(len(splits) / threads))
                missing = {name: group[name] for name in names}
                for first in range(0, len(splits), step):
                    unit = Unit(dataset, tuple(splits[first : first + step]), missing, speed)
                    costed.append((per_cell * folds.data.cells.size, unit))
    return [unit for _, unit in sorted(costed, key=lambda pair: -pair[0])]


def _missing(
    dataset: str, folds: DatasetFolds, models: Collection[str], done: Record
) -> dict[tuple[str, ...], list[int]]:
    """Group the unfinished folds by the names of the models that lack them."""
    missing = defaultdict(list)
    for split in range(len(folds.splits)):
        if names := tuple(n for n in models if split not in done.results.get((dataset, n), ())):
            missing[names].append(split)
    return missing


def _folds_per_unit(folds: DatasetFolds) -> int:
    schema = folds.data.schema
    cells = len(folds.data) * (len(schema.columns) + len(schema.classes))
    return max(1, _CELLS_PER_UNIT // cells)
