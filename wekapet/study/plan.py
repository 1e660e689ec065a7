"""What is left to do, longest first."""

from collections import defaultdict
from collections.abc import Hashable, Mapping

from wekapet.jvm.fitted import Speed
from wekapet.models.base import Classifier
from wekapet.study.record import Record
from wekapet.study.work import Job, Unit

# Rough cost per cell of data, by a word in the learner's command line. Only the order matters.
_COSTS = {"SMO": 20, "NBTree": 20, "Bagging": 10, "J48": 1, "Bayes": 1, "IBk": 1}
_UNKNOWN_COST = 10


def pending_units(
    jobs: Mapping[str, Job], models: Mapping[str, Classifier], done: Record, speed: Speed
) -> list[Unit]:
    groups: dict[Hashable, dict[str, Classifier]] = defaultdict(dict)
    for name, model in models.items():
        groups[model._learner()][name] = model
    costed = []
    for learner, group in groups.items():
        per_cell = next(
            (cost for word, cost in _COSTS.items() if word in str(learner)), _UNKNOWN_COST
        )
        for dataset, job in jobs.items():
            for split in range(len(job.splits)):
                missing = {
                    name: model
                    for name, model in group.items()
                    if split not in done.predictions.get((dataset, name), ())
                }
                if missing:
                    costed.append(
                        (per_cell * job.data.values.size, Unit(dataset, split, missing, speed))
                    )
    return [unit for _, unit in sorted(costed, key=lambda pair: -pair[0])]
