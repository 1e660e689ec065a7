"""Gives a seed to each part of a model whose ``random_state`` is unset."""

import copy
from collections import Counter
from typing import Any

from wekapet.models.core.base import Learner

_LIMIT_OF_SEEDS = 2**31


def seeds_for(model: Learner, seed: int) -> dict[str, int]:
    """Choose a seed for each ``random_state`` that is None, and each splitter with such a one."""
    if model._runs_in_weka():
        return {}
    parameters, seeds = model.get_params(deep=True), {}
    earlier: Counter[type] = Counter()
    for name, value in sorted(parameters.items()):
        owner, _, last = name.rpartition("__")
        if (last == "random_state" and value is None) or _is_unseeded_splitter(value):
            # Members of one class count upwards, or an ensemble of them would be all alike.
            kind = type(parameters.get(owner) if value is None else value)
            seeds[name] = (seed + earlier[kind]) % _LIMIT_OF_SEEDS
            earlier[kind] += 1
    return seeds


def seeded(model: Learner, seed: int) -> Learner:
    """Return a copy with the seeds of ``seeds_for``, or the model itself if it lacks none."""
    if not (seeds := seeds_for(model, seed)):
        return model
    model = copy.deepcopy(model)
    parameters = model.get_params(deep=True)
    for name, own_seed in seeds.items():
        if parameters[name] is None:
            model.set_params(**{name: own_seed})
        else:
            parameters[name].random_state = own_seed
    return model


def _is_unseeded_splitter(value: Any) -> bool:
    shuffles = hasattr(value, "get_n_splits") and getattr(value, "shuffle", True)
    return bool(shuffles) and getattr(value, "random_state", 0) is None
