"""Writes an estimator as the Python that makes it, so that a study file can name it."""

import inspect
import sys
from pathlib import Path

import numpy as np

from wekapet.errors import ModelError


def as_python(estimator: object) -> tuple[str, set[str]]:
    """Give a module that defines ``model``, and the names of the modules that it imports."""
    modules: set[str] = set()
    expression = _expression(estimator, modules)
    imports = "".join(f"import {module}\n" for module in sorted(modules))
    return f"{imports}\nmodel = {expression}\n", modules


def users_place(module: str) -> Path | None:
    """Give the file or folder of a module's whole package, unless that is installed."""
    package = module.partition(".")[0]
    if package == "wekapet" or package in sys.stdlib_module_names:
        return None
    loaded = sys.modules.get(package)
    place = next(iter(getattr(loaded, "__path__", ())), getattr(loaded, "__file__", None))
    is_users = place and not {"site-packages", "dist-packages"} & set(Path(place).parts)
    return Path(str(place)) if is_users else None


def _expression(value: object, modules: set[str]) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if type(value) in (type(None), bool, int, str, bytes, range, slice):
        return repr(value)
    if isinstance(value, float):
        return repr(value) if np.isfinite(value) else f"float('{value}')"
    if isinstance(value, np.ndarray):
        modules.add("numpy")
        return f"numpy.array({_expression(value.tolist(), modules)}, '{value.dtype}')"
    if isinstance(value, list | tuple):
        items = ", ".join(_expression(item, modules) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        pairs = (": ".join(_expression(part, modules) for part in pair) for pair in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, type | np.ufunc) or inspect.isroutine(value):
        return _imported(value, modules)
    if hasattr(value, "rvs") and hasattr(value, "dist"):
        modules.add("scipy.stats")
        given = (_expression(getattr(value, part), modules) for part in ("args", "kwds"))
        return "scipy.stats.{}(*{}, **{})".format(value.dist.name, *given)
    kind = type(value)
    if kind.__name__ == "FrozenEstimator" or not (
        hasattr(value, "get_params") or hasattr(value, "get_n_splits")
    ):
        raise ModelError(f"it holds a {kind.__name__}, which cannot be written as Python")
    usual = inspect.signature(kind).parameters
    if hasattr(value, "get_params"):
        parameters = value.get_params(deep=False)
    else:
        # A repeated splitter keeps its number of folds with the arguments of the inner one.
        kept = vars(value) | getattr(value, "cvargs", {})
        parameters = {name: kept[name] for name in usual if name in kept}
    arguments = (
        f"{name}={_expression(own, modules)}"
        for name, own in parameters.items()
        if name not in usual or own is not usual[name].default
    )
    return f"{_imported(kind, modules)}({', '.join(arguments)})"


def _imported(value: object, modules: set[str]) -> str:
    """Name a class or function by the shortest path that reaches it."""
    name, parts = getattr(value, "__name__", ""), getattr(value, "__module__", "numpy").split(".")
    for module in (".".join(parts[:end]) for end in range(1, len(parts) + 1)):
        if module != "__main__" and getattr(sys.modules.get(module), name, None) is value:
            modules.add(module)
            return f"{module}.{name}"
    raise ModelError(f"{name} lives in a notebook, a script or a function, and not in a module")
