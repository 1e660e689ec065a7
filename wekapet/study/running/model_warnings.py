"""Catches the warnings that models give while they run, to repeat each once with its source.

``warnings.catch_warnings`` changes the whole process, and folds run on several threads. So one hook
stays in place while any fold runs, and it sends each warning to the thread that gave it.
"""

import contextlib
import inspect
import re
import textwrap
import threading
import warnings
from collections.abc import Iterator
from typing import Any

from wekapet.errors import warn
from wekapet.study.storing.record import ModelWarning, Outcome

_MOST_CHARACTERS = 400
_CHARACTERS_COMPARED = 100


class _Hook:
    def __init__(self) -> None:
        self.thread = threading.local()
        self._lock, self._users = threading.Lock(), 0
        self._undo = contextlib.ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._install()

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                self._undo.close()

    def _install(self) -> None:
        self._undo.enter_context(warnings.catch_warnings())
        show, shown = warnings.showwarning, set()

        def route(message: Any, category: type[Warning], *place: Any, **more: Any) -> None:
            if (caught := getattr(self.thread, "caught", None)) is not None:
                caught.add(_portable(str(message), category))
            elif str(message) not in shown:
                shown.add(str(message))
                show(message, category, *place, **more)

        # By default Python gives a warning once for a line of code, whichever model reached it.
        # This goes last, so that the caller's own filters still ignore or raise what they name.
        warnings.simplefilter("always", append=True)
        warnings.showwarning = route


hook = _Hook()


@contextlib.contextmanager
def caught_on_this_thread() -> Iterator[set[ModelWarning]]:
    with hook:
        hook.thread.caught = set()
        try:
            yield hook.thread.caught
        finally:
            hook.thread.caught = None


class WarningRepeater:
    """Gives each warning once for a model and a data set, in the warning's own category."""

    def __init__(self) -> None:
        self._given: set[tuple[str, str, str]] = set()

    def repeat(self, outcome: Outcome) -> None:
        for text, category in sorted(outcome.warnings, key=str):
            if (key := (outcome.model, outcome.dataset, _likeness(text))) not in self._given:
                self._given.add(key)
                warn(f"{outcome.model} on {outcome.dataset}: {text}", category)


def _likeness(text: str) -> str:
    """Warnings that differ only in their numbers, as from one fold to the next, count as one."""
    return re.sub(r"nan|inf|[^a-z]", "", text.lower())[:_CHARACTERS_COMPARED]


def _portable(text: str, category: type[Warning]) -> ModelWarning:
    """Shorten the text, and find the nearest category that any process can make from a text."""
    plain = next(
        kind
        for kind in category.__mro__
        if kind.__module__.partition(".")[0] in ("builtins", "sklearn", "wekapet")
        and issubclass(kind, Warning)
        and not inspect.isfunction(kind.__init__)
    )
    return textwrap.shorten(text, _MOST_CHARACTERS, placeholder=" ..."), plain
