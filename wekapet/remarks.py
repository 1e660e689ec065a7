"""Collects remarks, which are the warnings that bear on a result, so that they can go with it.

``warnings.catch_warnings`` changes the whole process, and folds run on several threads. So one hook
stays in place while anyone listens, and it sends each warning to the listener of its own thread.
"""

import contextlib
import inspect
import sys
import textwrap
import threading
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from wekapet.errors import Remark, this_thread, visible, warn
from wekapet.option_names import is_called_from_python

_MOST_CHARACTERS = 400


_lock = threading.Lock()
_listeners, _hook = 0, contextlib.ExitStack()


def note(text: str) -> None:
    """Tell the user of a command what is going on. A call from Python stays quiet."""
    if not is_called_from_python():
        print(visible(text), file=sys.stderr, flush=True)


@contextlib.contextmanager
def collected(*, quietly: bool = False) -> Iterator[list[Remark]]:
    """Collect this thread's remarks, each once. Unless ``quietly``, they are passed on too."""
    remarks: list[Remark] = []
    outer = this_thread.listener

    def hear(remark: Remark) -> None:
        if remark in remarks:
            return
        remarks.append(remark)
        if not quietly:
            with listening(outer):
                warn(*remark)

    with listening(hear):
        yield remarks


@contextlib.contextmanager
def listening(listener: Callable[[Remark], object] | None) -> Iterator[None]:
    """Send this thread's remarks, and the warnings of other libraries, to ``listener``."""
    global _listeners
    with _lock:
        _listeners += 1
        if _listeners == 1:
            _install_hook()
    outer, this_thread.listener = this_thread.listener, listener
    try:
        yield
    finally:
        this_thread.listener = outer
        with _lock:
            _listeners -= 1
            if _listeners == 0:
                _hook.close()


def _install_hook() -> None:
    _hook.enter_context(warnings.catch_warnings())
    show, shown = warnings.showwarning, set()

    def route(message: Any, category: type[Warning], *place: Any, **more: Any) -> None:
        if this_thread.listener is not None:
            text = textwrap.shorten(str(message), _MOST_CHARACTERS, placeholder=" ...")
            this_thread.listener(Remark(text, _portable(category)))
        elif str(message) not in shown:
            shown.add(str(message))
            show(message, category, *place, **more)

    # By default Python gives a warning once for a line of code, whichever model reached it. This
    # goes last, so that the caller's own filters still ignore or raise what they name.
    warnings.simplefilter("always", append=True)
    warnings.showwarning = route


def _portable(category: type[Warning]) -> type[Warning]:
    """Find the nearest category that any process can make from a text."""
    return next(
        kind
        for kind in category.__mro__
        if kind.__module__.partition(".")[0] in ("builtins", "sklearn", "wekapet")
        and issubclass(kind, Warning)
        and not inspect.isfunction(kind.__init__)
    )
