"""Puts off a slow import that a library makes and a command seldom needs."""

import importlib
import sys
import threading
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_swapping = threading.Lock()


class _DeferredModule(ModuleType):
    """Stands in for a module until something is asked of it.

    The standard LazyLoader would not serve: a plain ``import`` statement already sets it off.
    """

    def __getattr__(self, attribute: str) -> Any:
        # Tools that look through every module ask each for its file.
        if attribute == "__file__":
            raise AttributeError(attribute)
        with _swapping:
            if sys.modules.get(self.__name__) is self:
                del sys.modules[self.__name__]
        return getattr(importlib.import_module(self.__name__), attribute)


class DeferredImports(Loader):
    """On ``sys.meta_path``, it answers the first import of each name with a stand-in."""

    def __init__(self, *names: str) -> None:
        self._names = set(names)

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self._names else None

    def exec_module(self, module: ModuleType) -> None:
        self._names.discard(module.__name__)
        module.__class__ = _DeferredModule
