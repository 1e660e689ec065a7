"""Puts off a slow import that a library makes and a command seldom needs."""

import importlib
import sys
import threading
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_swapping = threading.Lock()


class DeferredModule(ModuleType):
    """Stands in for a module until something is asked of it.

    The standard LazyLoader would not serve: a plain ``import`` statement already sets it off.
    """

    @classmethod
    def install(cls, name: str) -> None:
        stand_in = cls(name)
        stand_in.__spec__ = ModuleSpec(name, None)
        sys.modules.setdefault(name, stand_in)

    def __getattr__(self, attribute: str) -> Any:
        # Tools that look through every module ask each for its file.
        if attribute == "__file__":
            raise AttributeError(attribute)
        with _swapping:
            if sys.modules.get(self.__name__) is self:
                del sys.modules[self.__name__]
        return getattr(importlib.import_module(self.__name__), attribute)
