"""Lets pickle find the classes that releases up to 0.3.0 named by their modules.

They are found by name alone, as in a model file, so moving a class needs no change here.
"""

import copy
import functools
import importlib
import sys
from collections.abc import Sequence
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

# The modules that those pickles name, by package. The list is complete, and never changes.
_MODULES_IN = {
    "": "data metrics models resampling shapes study trees",
    "data.": "dataset",
    "jvm.": "clusterers fitted saved_j48 saved_model selections versions versions.jars "
    "versions.models",
    "metrics.": "metric",
    "models.": "adapters adapters.foreign bagging baselines calibrated calibrators filters foreign "
    "in_weka learners native pet_auto pet_small preprocessing probability_tree text_columns trees "
    "trees.pet_auto trees.pet_small trees.probability_tree wrappers",
    "models.in_weka.": "clusterer filters learners native selector text_columns",
    "models.wrappers.": "bagging calibrated calibrators preprocessing tuned",
    "resampling.": "weka_kfold weka_split",
    "shapes.": "linear rule_list",
    "study.": "analysing analysing.results folds record results scoring storing storing.record",
    "trees.": "fitted_model gradient_smoothing leaves ling_yan m_branch mean_answers shrinkage "
    "small small.distilling smoother smoothers soft_routing tree",
    "trees.smoothers.": "bayesian gradient_smoothing leaves ling_yan m_branch mean_answers "
    "shrinkage smoother soft_routing",
}
_MODULES = {
    f"wekapet.{package}{name}" for package, names in _MODULES_IN.items() for name in names.split()
}


class _ReleasedModules(Loader):
    """An import hook that gives each of those modules its old classes, even if it is gone."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _MODULES:
            return None
        for finder in sys.meta_path:
            # A folder that holds only stale bytecode has a spec, and no loader.
            if finder is not self and (spec := finder.find_spec(name, path)) and spec.loader:
                spec.loader = copy.copy(spec.loader)
                spec.loader.create_module = self.create_module  # type: ignore[method-assign]
                return spec
        return ModuleSpec(name, self, is_package=True)

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = ModuleType(spec.name)
        vars(module)["__getattr__"] = functools.partial(_released, spec.name)
        return module

    def exec_module(self, module: ModuleType) -> None:
        pass


def _released(module: str, name: str) -> object:
    # Looking for a class imports much, which tools that probe modules must not set off.
    if name[:1].isupper() or name == "_dates_as_days":
        found = importlib.import_module("wekapet.migrations.classes").released_class(name)
        if found is not None:
            return found
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


sys.meta_path.insert(0, _ReleasedModules())
