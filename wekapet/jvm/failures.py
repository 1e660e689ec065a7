"""Turns Java's exceptions into Python's. Those that callers act on have a type of their own."""

from wekapet.errors import HeapError, WekaError
from wekapet.option_names import for_caller

HEAP_ADVICE = (
    "Java ran out of heap. Raise the limit before Python starts, as in WEKAPET_HEAP=8g "
    "(or max_heap_size, if your script starts the JVM)."
)
OUT_OF_MEMORY = "java.lang.OutOfMemoryError"


class MissingClassError(WekaError):
    """The message names a Java class that is not on the class path."""


class UnknownNameError(WekaError):
    """An option names a scheme that Weka does not have."""


class RefusedClassError(WekaError):
    """The message names a Java class that is not on the allow-list."""


class ChangedClassError(WekaError):
    """A class has changed since the object was saved. The message starts with the class's name."""


class DamagedStreamError(WekaError):
    """A serialised object ends too soon, or is garbled."""


class HeaderMismatchError(WekaError):
    """A scheme loads a model that was trained on other columns, or in another order."""


class BadFileError(WekaError):
    """A loader cannot read a file. The message starts with the place, if that is known."""


class BadNumberError(WekaError):
    """An option's value is not a number."""


class DuplicateBinsError(WekaError):
    """Two of Discretize's bins would have the same name."""


class BrokenPruningError(WekaError):
    """This release of Weka cannot run reduced-error pruning."""


_BY_CLASS: dict[str, type[WekaError]] = {
    "java.lang.ClassNotFoundException": MissingClassError,
    "java.lang.NoClassDefFoundError": MissingClassError,
    "java.lang.NumberFormatException": BadNumberError,
    "java.io.EOFException": DamagedStreamError,
    "java.io.StreamCorruptedException": DamagedStreamError,
    "java.io.InvalidClassException": ChangedClassError,
    "wekapet.WekaFiles$Mismatch": HeaderMismatchError,
    "wekapet.Loaders$BadFile": BadFileError,
    "wekapet.Storage$Refused": RefusedClassError,
}
# Weka throws these as plain exceptions, so only their words tell them apart.
_BY_WORDS: dict[str, type[WekaError]] = {
    "Can't find a permissible class called": UnknownNameError,
    "Can't find class called": UnknownNameError,
    "duplicate bin range": DuplicateBinsError,
    "Model selection method not implemented": BrokenPruningError,
}


def python_error(java_class: str, message: str) -> WekaError:
    if java_class == OUT_OF_MEMORY:
        return HeapError(HEAP_ADVICE, java_class)
    if java_class == "wekapet.ID3$UnpreparedColumn":
        how = for_caller(
            python="Fit it inside Preprocessed", command_line="Give --preprocess paper"
        )
        message += f" {how}, which fills in missing values and cuts numbers into bins."
    by_words = (kind for words, kind in _BY_WORDS.items() if words in message)
    kind = _BY_CLASS.get(java_class) or next(by_words, WekaError)
    return kind(message.strip() or java_class, java_class)
