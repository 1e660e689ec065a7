"""Turns Java's exceptions into Python's. Those that callers act on have a type of their own."""

from wekapet.errors import HeapError, WekaError
from wekapet.option_names import for_caller, option

HEAP_ADVICE = (
    "Java ran out of heap. Raise the limit before Python starts, as in WEKAPET_HEAP=8g "
    "(or max_heap_size, if your script starts the JVM)."
)
OUT_OF_MEMORY = "java.lang.OutOfMemoryError"


class MissingClassError(WekaError):
    """The message names a Java class that is not on the class path."""


class UnknownNameError(WekaError):
    """An option names a scheme that Weka does not have."""


class AmbiguousNameError(WekaError):
    """The first line quotes a nested name, and each further one has a class that it could mean."""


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


class M5FaultError(WekaError):
    """M5P or M5Rules has, or would have, its coefficients on the wrong columns."""


_BY_CLASS: dict[str, type[WekaError]] = {
    "java.lang.ClassNotFoundException": MissingClassError,
    "java.lang.NoClassDefFoundError": MissingClassError,
    "java.lang.NumberFormatException": BadNumberError,
    "java.io.EOFException": DamagedStreamError,
    "java.io.StreamCorruptedException": DamagedStreamError,
    "java.io.InvalidClassException": ChangedClassError,
    "wekapet.models.WekaFiles$Mismatch": HeaderMismatchError,
    "wekapet.io.Loaders$BadFile": BadFileError,
    "wekapet.serial.Storage$Refused": RefusedClassError,
}
# Weka throws these as plain exceptions, so only their words tell them apart.
_BY_WORDS: dict[str, type[WekaError]] = {
    "Can't find a permissible class called": UnknownNameError,
    "Can't find class called": UnknownNameError,
    "More than one possibility matched": AmbiguousNameError,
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
    if java_class == "wekapet.serial.M5$Fault":
        return M5FaultError(
            "The saved M5P or M5Rules has its coefficients on the wrong columns, which is a fault "
            "of Weka since 3.8.3 where the target is not last. Fit it again with this wekapet. If "
            f"an older Weka saved it, name that version's weka.jar with {option('weka')}.",
            java_class,
        )
    if java_class == "wekapet.serial.M5$Unmended":
        return M5FaultError(
            "Weka's M5P and M5Rules are wrong unless the target reaches them as the last column, "
            "and wekapet could not mend them in this JVM. Put the target last, or use wekapet "
            "before your own calls to Weka's M5, on Java 9 or later.",
            java_class,
        )
    by_words = (kind for words, kind in _BY_WORDS.items() if words in message)
    kind = _BY_CLASS.get(java_class) or next(by_words, WekaError)
    return kind(message.strip() or java_class, java_class)
