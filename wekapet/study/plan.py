"""What is left to do, longest first."""

from collections import defaultdict
from collections.abc import Hashable, Mapping

from wekapet.jvm.fitted import Speed
from wekapet.models.base import Learner
from wekapet.models.fitting import sharing_key
from wekapet.study.record import Record
from wekapet.study.work import DatasetFolds, Unit

# Rough cost per cell of data, by a word in the learner's command line. Only the order matters.
_COSTS = {"SMO": 20, "NBTree": 20, "Bagging": 10, "J48": 1, "Bayes": 1, "IBk": 1}
_UNKNOWN_COST = 10


def pending_units(
    datasets: Mapping[str, DatasetFolds], models: Mapping[str, Learner], done: Record, speed: Speed
) -> list[Unit]:
    groups: dict[Hashable, dict[str, Learner]] = defaultdict(dict)
    for name, model in models.items():
        groups[sharing_key(model)][name] = model
    costed = []
    for learner, group in groups.items():
        per_cell = next(
            (cost for word, cost in _COSTS.items() if word in str(learner)), _UNKNOWN_COST
        )
        for dataset, folds in datasets.items():
            for split in range(len(folds.splits)):
                missing = {
                    name: model
                    for name, model in group.items()
                    if split not in done.results.get((dataset, name), ())
                }
                if missing:
                    costed.append(
                        (per_cell * folds.data.cells.size, Unit(dataset, split, missing, speed))
                    )
    return [unit for _, unit in sorted(costed, key=lambda pair: -pair[0])]
