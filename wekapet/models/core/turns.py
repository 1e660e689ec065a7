"""Makes the threads that share an estimator take turns, so that none sees it half changed."""

import functools
import threading
import weakref
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

Owner = TypeVar("Owner")
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# An estimator is copied and pickled, so it cannot hold its lock. One lasts while a call holds it.
_locks: "weakref.WeakValueDictionary[int, threading.RLock]" = weakref.WeakValueDictionary()
_finding = threading.Lock()


def in_turn(
    method: Callable[Concatenate[Owner, Arguments], Result],
) -> Callable[Concatenate[Owner, Arguments], Result]:
    @functools.wraps(method)
    def locked(self: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with _finding:
            lock = _locks.setdefault(id(self), threading.RLock())
        with lock:
            return method(self, *args, **kwargs)

    return locked
