"""Lets pickle find the classes that an earlier release kept in other modules.

A pickle names each class by its module. Model files do not, so they need none of this.
"""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

# Each room, and the modules that lay directly in its package until version 0.3.0.
_ROOMS = {
    "crosscheck.structure": "departure edges nodes",
    "models.adapters": "foreign",
    "models.in_weka": "filters learners native text_columns",
    "models.trees": "pet_auto pet_small probability_tree",
    "models.wrappers": "bagging calibrated calibrators preprocessing",
    "study.analysing": "results",
    "study.storing": "record",
    "trees.smoothers": "gradient_smoothing leaves ling_yan m_branch mean_answers shrinkage "
    "soft_routing",
}
_MOVED_TO = {
    f"wekapet.{room.partition('.')[0]}.{module}": f"wekapet.{room}.{module}"
    for room, modules in _ROOMS.items()
    for module in modules.split()
} | {
    "wekapet.crosscheck.statement": "wekapet.crosscheck.searching.finding",
    "wekapet.jvm.saved_j48": "wekapet.jvm.saved_model",
    "wekapet.trees.smoother": "wekapet.trees.fitted_model",
}


class _MovedModules:
    """An import hook that answers for an old module with the contents of its successor."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _MOVED_TO else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(_MOVED_TO[module.__name__])


sys.meta_path.append(_MovedModules())
