"""A digest of the user's code that a model runs, and the versions of the libraries behind it.

It follows what the code refers to, and reads bytecode: so it works in a notebook, and comments,
layout and the rest of the file play no part. Files that the code opens are beyond it.
"""

import contextlib
import dis
import functools
import hashlib
import importlib
import importlib.metadata
import os
import re
import sys
from collections import ChainMap, UserDict, UserList, deque
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np
import pandas as pd
from sklearn.frozen import FrozenEstimator

_PLAIN = (type(None), bool, int, float, complex, str, bytes)
# Where Python's wrappers of functions keep what they wrap.
_WRAPPED = ("__wrapped__", "__func__", "__self__", "fget", "func", "args", "keywords")
_WRAPPERS = (staticmethod, classmethod, property, functools.partial, functools.cached_property)
_NOT_CODE = re.compile(
    r"__(dict|weakref|module|doc|qualname|firstlineno|slotnames|static_attributes|annotat\w+"
    r"|dataclass_\w+|orig_bases|parameters)__|_abc_impl|_sklearn_\w+|set_\w+_request"
)


def fingerprint(model: Any) -> tuple[str | None, dict[str, str]]:
    """Return the digest (None if all of the model is wekapet's) and each library's version.

    The user's code that only containers lead to, such as a list of grids, has a second digest,
    after a "+". Studies before version 4 have the first alone, so that one must not change.
    """
    walker = _CodeWalker()
    walker.visit(model)
    digest = walker.take_digest()
    walker.has_met_users_code = False
    while walker.contained:
        walker.visit(walker.contained.popleft())
    if walker.has_met_users_code:
        digest += f"+{walker.take_digest()}"
    return digest or None, dict(sorted(walker.libraries.items()))


class _CodeWalker:
    def __init__(self) -> None:
        self.words: list[str] = []
        self.libraries: dict[str, str] = {}
        # The values are held so that no id is used twice.
        self._seen: dict[int, Any] = {}
        self.contained: deque[object] = deque()
        self.has_met_users_code = False

    def take_digest(self) -> str:
        words, self.words = self.words, []
        text = "\0".join(words).encode(errors="replace")
        return hashlib.sha256(text).hexdigest() if words else ""

    def visit(self, value: Any) -> None:
        if isinstance(value, _PLAIN):
            self.words.append(repr(value))
        elif isinstance(value, tuple):
            self._each(value)
        elif id(value) not in self._seen:
            self._seen[id(value)] = value
            self._visit_once(value)

    def _each(self, values: Any) -> None:
        values = list(values)
        self.words.append(f"{len(values)} items")
        for value in values:
            self.visit(value)

    def _visit_once(self, value: Any) -> None:
        if isinstance(value, list | set | frozenset):
            self._each(
                value if isinstance(value, list) else sorted(value, key=repr_without_address)
            )
        elif isinstance(value, dict):
            self._each(value.items())
        elif isinstance(value, pd.DataFrame | pd.Series):
            self._each([*(axis.to_numpy() for axis in value.axes), value.to_numpy()])
        elif isinstance(value, np.ndarray):
            is_raw = value.dtype != object
            cells = hashlib.sha256(value.tobytes()).digest() if is_raw else value.tolist()
            self._each([value.shape, cells])
        elif isinstance(value, type):
            self._visit_class(value)
        elif isinstance(value, FunctionType) and self._is_users(value.__globals__.get("__name__")):
            self._visit_function(value)
        elif isinstance(value, ModuleType):
            self._is_users(value.__name__)
        else:
            self._visit_instance(value)

    def _visit_class(self, kind: type) -> None:
        if _package(kind.__module__) == "wekapet":
            return
        self.words.append(kind.__name__)
        if self._is_users(kind.__module__):
            self.has_met_users_code = True
            self._each(kind.__bases__)
            self._each(sorted(one for one in vars(kind).items() if not _NOT_CODE.fullmatch(one[0])))

    def _visit_instance(self, value: Any) -> None:
        kind = type(value)
        self.visit(kind)
        if hasattr(value, "get_params") and not isinstance(value, FrozenEstimator):
            parameters = value.get_params(deep=False)
            if _package(kind.__module__) != "wekapet":
                self.visit(parameters)
                return
            # The model's definition holds the rest, and a new parameter must not change this.
            for parameter in parameters.values():
                if isinstance(parameter, list | tuple):
                    self.contained.append(parameter)
                elif not isinstance(parameter, (*_PLAIN, os.PathLike)):
                    self.visit(parameter)
            return
        self.contained.extend(_contents(value))
        if isinstance(value, FrozenEstimator):
            self.has_met_users_code = True
            self._each([value.estimator, vars(value.estimator)])
        elif self._is_users(kind.__module__):
            self.visit(getattr(value, "__dict__", repr_without_address(value)))
        elif isinstance(value, _WRAPPERS) or callable(value):
            self._is_users(getattr(value, "__module__", None))
            self.words.append(str(getattr(value, "__name__", "")))
            self._each(getattr(value, name, None) for name in _WRAPPED)
        else:
            self.words.append(repr_without_address(value))

    def _visit_function(self, function: FunctionType) -> None:
        self.has_met_users_code = True
        # Bytecode differs between releases of Python.
        self.libraries["python"] = "{}.{}".format(*sys.version_info)
        self._each([function.__defaults__, function.__kwdefaults__])
        for cell in function.__closure__ or ():
            with contextlib.suppress(ValueError):
                self.visit(cell.cell_contents)
        self._visit_code(function.__code__, function.__globals__)

    def _visit_code(self, code: CodeType, namespace: dict[str, Any]) -> None:
        self.visit(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])
        for step in dis.get_instructions(code):
            if step.opname == "NOP":
                continue
            self.words.append(step.opname)
            if isinstance(step.argval, CodeType):
                self._visit_code(step.argval, namespace)
            elif step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in namespace:
                self.words.append(step.argval)
                self._referred_to(namespace[step.argval], code.co_names)
            elif step.opname == "IMPORT_NAME":
                self._visit_import(step.argval, namespace.get("__package__"), code.co_names)
            elif step.opname == "KW_NAMES":
                self.visit(code.co_consts[step.arg or 0])
            elif isinstance(step.argval, frozenset):
                self._each(sorted(step.argval, key=repr_without_address))
            else:
                self.visit(step.argval)

    def _visit_import(self, name: str, package: str | None, used: tuple[str, ...]) -> None:
        for spelling in (name, f".{name}"):
            # An import that fails here fails in the fit too, where it is reported.
            with contextlib.suppress(Exception):
                self._referred_to(importlib.import_module(spelling, package), used)
                return

    def _referred_to(self, value: Any, used: tuple[str, ...]) -> None:
        """Visit a value that code refers to. In a user's module, only the names ``used`` count."""
        if not (isinstance(value, ModuleType) and self._is_users(value.__name__)):
            self.visit(value)
            return
        for name in used:
            if name in vars(value):
                self._referred_to(vars(value)[name], tuple(one for one in used if one != name))

    def _is_users(self, module: str | None) -> bool:
        """Whether a module is the user's own code. For a library, this notes its version too."""
        package = _package(module or "__main__")
        if package == "wekapet" or package in sys.stdlib_module_names:
            return False
        loaded = sys.modules.get(package)
        if package == "__main__" or loaded is None:
            return True
        name = next(iter(_distributions(tuple(sys.path)).get(package, ())), None)
        installed = None if name is None else importlib.metadata.distribution(name)
        version = getattr(loaded, "__version__", None) or (installed and installed.version)
        if version:
            self.libraries[name or package] = str(version)
        place = Path(getattr(loaded, "__file__", None) or "").parts
        # What was installed from a folder or a repository can change within one version.
        is_from_source = installed is not None and installed.read_text("direct_url.json")
        return bool(is_from_source) or not {"site-packages", "dist-packages"} & set(place)


def _contents(value: Any) -> list[object]:
    """List what a rarer container holds, or an object such as a Metric or a scorer."""
    if isinstance(value, MappingProxyType | ChainMap | UserDict):
        return list(value.items())
    if isinstance(value, deque | UserList):
        return list(value)
    if _package(type(value).__module__) in ("wekapet", "sklearn", "types"):
        return list(getattr(value, "__dict__", {}).values())
    return [getattr(value, name, None) for name in getattr(value, "__dataclass_fields__", ())]


@functools.lru_cache(maxsize=1)
def _distributions(search_path: tuple[str, ...]) -> Any:
    return importlib.metadata.packages_distributions()


def _package(module: str) -> str:
    return module.partition(".")[0]


def repr_without_address(value: Any) -> str:
    return re.sub(r" at 0x[0-9A-Fa-f]+", "", repr(value))
