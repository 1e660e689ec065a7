"""The errors and the warning that wekapet raises, and helpers that word their messages."""

import contextlib
import difflib
import re
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import FrameType
from typing import NamedTuple

# What a study records as the choice of a search in which no candidate had a score.
SEARCH_FAILED = "search failed"

_CHARACTERS_COMPARED = 100


class WekapetError(Exception):
    """The base class of every error that wekapet raises."""


class DataError(WekapetError, ValueError):
    """A file, table or array cannot be used as it is."""


class ModelError(WekapetError, ValueError):
    """A model's name, command line or parameter is wrong."""


class ModelFileError(WekapetError, ValueError):
    """A saved model is damaged, foreign, too new or not trusted."""


class StudyError(WekapetError):
    """A study cannot run as asked, or its folder cannot be used."""


class StorageError(WekapetError):
    """A result could not be written."""


class JvmError(WekapetError, RuntimeError):
    """Java could not be started, or cannot be used from this process."""


class WekaError(WekapetError, RuntimeError):
    """Weka threw an exception.

    Parameters
    ----------
    message : str
        What Weka said.
    java_class : str, optional
        The exception's class, which is kept as an attribute.
    """

    def __init__(self, message: str, java_class: str = "") -> None:
        super().__init__(message)
        self.java_class = java_class


class HeapError(WekaError):
    """Java ran out of heap.

    Parameters
    ----------
    message : str
        How to raise the limit.
    java_class : str, optional
        The exception's class.
    """


class WekapetWarning(UserWarning):
    """Something was assumed or left out that could change a result."""


class Cancelled(BaseException):
    """Ends the work on a thread once another has been interrupted."""


class Remark(NamedTuple):
    """A warning as a value, which can be stored with the result that it is about."""

    text: str
    category: type[Warning] = WekapetWarning

    @property
    def bears_on_results(self) -> bool:
        """A library's notice of how it will change does not."""
        notices = (DeprecationWarning, PendingDeprecationWarning, FutureWarning, ResourceWarning)
        return not issubclass(self.category, notices)

    @property
    def gist(self) -> str:
        """What remarks have in common that differ only in their numbers, as from fold to fold."""
        return re.sub(r"nan|inf|[^a-z]", "", self.text.lower())[:_CHARACTERS_COMPARED]


class _ThreadState(threading.local):
    listener: Callable[[Remark], object] | None = None


this_thread = _ThreadState()


def warn(message: str, category: type[Warning] = WekapetWarning) -> None:
    """Give a remark to this thread's listener or else as a warning, from the caller's own line.

    A listener hears it whatever the warning filters say, since a report must not depend on them.
    """
    if this_thread.listener is not None:
        this_thread.listener(Remark(message, category))
        return
    frame: FrameType | None = sys._getframe()
    level, passed = 1, (str(Path(__file__).parent), warnings.__file__)
    while frame is not None and frame.f_code.co_filename.startswith(passed):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


@contextlib.contextmanager
def blaming(place: object, *kinds: type[WekapetError]) -> Iterator[None]:
    """Prefixes ``place`` to the message of any error of these kinds (by default, DataError)."""
    caught = kinds or (DataError,)
    try:
        yield
    except caught as error:
        raise type(error)(f"{place}: {error}") from None


def listing(items: Iterable[object], most: int = 5) -> str:
    """Quotes the first few items and counts the rest, as in "'a', 'b' and 3 more"."""
    texts = [repr(item) for item in items]
    shown = ", ".join(text if len(text) <= 60 else text[:57] + "..." for text in texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most} more"


def suggestion(wrong: str, choices: Iterable[str]) -> str:
    """Returns " Did you mean ...?" with the choices nearest to ``wrong``, or '' if none is near."""
    by_folded = {choice.casefold(): choice for choice in choices}
    near = difflib.get_close_matches(wrong.casefold()[:200], by_folded, n=3, cutoff=0.55)
    if near and near[0] == wrong.casefold():
        near = near[:1]
    return f" Did you mean {' or '.join(repr(by_folded[name]) for name in near)}?" if near else ""


def counted(count: int, noun: str, plural: str = "") -> str:
    plural = plural or noun + ("es" if noun.endswith("s") else "s")
    return f"{count:,} {noun if count == 1 else plural}"


def printable(text: str) -> str:
    """Escapes line breaks and terminal controls, so that they are shown and not obeyed."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def visible(text: str) -> str:
    """The same for a text of several lines, whose line breaks stay."""
    return "\n".join(map(printable, text.split("\n")))
