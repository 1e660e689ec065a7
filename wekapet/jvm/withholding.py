"""Takes out of a fitted Weka scheme the values of the columns that it does not read."""

import copy
from collections.abc import Collection
from typing import TypeVar, cast

from wekapet.jvm import runtime
from wekapet.jvm.fitted import JavaModel, JavaObject
from wekapet.jvm.saved_model import SavedModel

InJava = TypeVar("InJava", bound=JavaObject)


def copy_without(fitted: InJava, unread: Collection[str]) -> InJava:
    """A copy that holds no free text, and stand-ins for the labels of the ``unread`` columns."""
    result = _stock_copy(fitted)
    runtime.call("Withholding.apply", result._handle, list(unread))
    return result


def with_header_hidden(model: JavaModel) -> bytes:
    """The bytes of a .model file with which Weka takes test rows that have the true labels."""
    return bytes(runtime.call("Withholding.forWeka", _stock_copy(model)._handle))


def is_as_stored(fitted: JavaObject) -> bool:
    """Whether it came from a pickle or a model file, and has not reached Java since."""
    return isinstance(fitted._held, bytes)


def _stock_copy(fitted: InJava) -> InJava:
    """A copy goes through Java's serialised form, where a fast path has only Weka's own classes."""
    result = copy.copy(fitted)
    # A SavedModel would go on giving the bytes that it was made from.
    is_saved = isinstance(result, SavedModel)
    return cast(InJava, JavaModel(result._handle, result.kinds)) if is_saved else result
