"""Class probabilities from Weka, exactly, and the means to judge them.

The names in ``__all__``, and those of the modules listed there, are the public interface.
"""

import importlib as _importlib
import typing as _typing

from wekapet._version import __version__
from wekapet.jvm import forks as _forks  # noqa: F401  (it must be watching before any fork)

if _typing.TYPE_CHECKING:
    from wekapet import metrics, plots, stats, testing
    from wekapet.crosscheck.checking import check
    from wekapet.crosscheck.kit import export_folds
    from wekapet.data.synthetic import make_data
    from wekapet.errors import (
        DataError,
        HeapError,
        JvmError,
        ModelError,
        ModelFileError,
        StorageError,
        StudyError,
        WekaError,
        WekapetError,
        WekapetWarning,
    )
    from wekapet.models.bagging import Bagging
    from wekapet.models.filters import WekaFilter
    from wekapet.models.learners import J48, SMO, TAN, IBk, NaiveBayes, NBTree
    from wekapet.models.named import make_model
    from wekapet.models.native import WekaClassifier, WekaRegressor
    from wekapet.models.pet_auto import PETAuto
    from wekapet.models.preprocessing import Preprocessed
    from wekapet.models.probability_tree import ProbabilityTree
    from wekapet.models.saving import load, save
    from wekapet.models.showing import explain, show
    from wekapet.readers.exporting import from_instances, to_instances, write_data
    from wekapet.readers.reading import read_data
    from wekapet.report.writing import write_report
    from wekapet.study.comparing import compare
    from wekapet.study.folds import WekaKFold
    from wekapet.study.results import Results
    from wekapet.trees.criteria import gain_ratio, gini, information_gain
    from wekapet.trees.gradient_smoothing import GradientSmoothing
    from wekapet.trees.leaves import Curtailment, Frequency, Laplace, MEstimate
    from wekapet.trees.ling_yan import LingYan
    from wekapet.trees.m_branch import MBranch
    from wekapet.trees.shrinkage import HierarchicalShrinkage

__all__ = [
    "J48",
    "SMO",
    "TAN",
    "Bagging",
    "Curtailment",
    "DataError",
    "Frequency",
    "GradientSmoothing",
    "HeapError",
    "HierarchicalShrinkage",
    "IBk",
    "JvmError",
    "Laplace",
    "LingYan",
    "MBranch",
    "MEstimate",
    "ModelError",
    "ModelFileError",
    "NBTree",
    "NaiveBayes",
    "PETAuto",
    "Preprocessed",
    "ProbabilityTree",
    "Results",
    "StorageError",
    "StudyError",
    "WekaClassifier",
    "WekaError",
    "WekaFilter",
    "WekaKFold",
    "WekaRegressor",
    "WekapetError",
    "WekapetWarning",
    "__version__",
    "check",
    "compare",
    "explain",
    "export_folds",
    "from_instances",
    "gain_ratio",
    "gini",
    "information_gain",
    "load",
    "make_data",
    "make_model",
    "metrics",
    "plots",
    "read_data",
    "save",
    "show",
    "stats",
    "testing",
    "to_instances",
    "write_data",
    "write_report",
]

# Names load on first use, so that importing wekapet is quick.
_MODULES = ("metrics", "plots", "stats", "testing")
_HOMES = {
    "crosscheck.checking": ("check",),
    "crosscheck.kit": ("export_folds",),
    "data.synthetic": ("make_data",),
    "errors": (
        "DataError",
        "HeapError",
        "JvmError",
        "ModelError",
        "ModelFileError",
        "StorageError",
        "StudyError",
        "WekaError",
        "WekapetError",
        "WekapetWarning",
    ),
    "models.bagging": ("Bagging",),
    "models.filters": ("WekaFilter",),
    "models.learners": ("J48", "SMO", "TAN", "IBk", "NaiveBayes", "NBTree"),
    "models.named": ("make_model",),
    "models.native": ("WekaClassifier", "WekaRegressor"),
    "models.pet_auto": ("PETAuto",),
    "models.preprocessing": ("Preprocessed",),
    "models.probability_tree": ("ProbabilityTree",),
    "models.saving": ("load", "save"),
    "models.showing": ("explain", "show"),
    "readers.reading": ("read_data",),
    "readers.exporting": ("from_instances", "to_instances", "write_data"),
    "report.writing": ("write_report",),
    "study.comparing": ("compare",),
    "study.folds": ("WekaKFold",),
    "study.results": ("Results",),
    "trees.criteria": ("gain_ratio", "gini", "information_gain"),
    "trees.gradient_smoothing": ("GradientSmoothing",),
    "trees.leaves": ("Curtailment", "Frequency", "Laplace", "MEstimate"),
    "trees.ling_yan": ("LingYan",),
    "trees.m_branch": ("MBranch",),
    "trees.shrinkage": ("HierarchicalShrinkage",),
}


def __dir__() -> list[str]:
    return __all__


if not _typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _MODULES:
            return _importlib.import_module(f"wekapet.{name}")
        for home, names in _HOMES.items():
            if name in names:
                return getattr(_importlib.import_module(f"wekapet.{home}"), name)
        raise AttributeError(f"module 'wekapet' has no attribute {name!r}")
