"""The types that a model file can hold. Loading builds these and no others.

A type's name and fields are part of the file format: change one, and old files need a migration.
"""

import sys
from typing import Any, TypeVar

from wekapet.errors import ModelError

Class = TypeVar("Class", bound=type)

OWN_TYPES: dict[str, type] = {}
USERS_TYPES: dict[str, type] = {}


def storable(kind: Class) -> Class:
    """Lets model files hold one of wekapet's own dataclasses, or classes with ``get_params``."""
    OWN_TYPES[kind.__name__] = kind
    if kind.__name__ in sys.modules["wekapet"].__all__:
        kind.__module__ = "wekapet"  # A pickle then has the public name, which no move changes.
    return kind


def is_own(kind: type) -> bool:
    """Whether wekapet defines the class, and not a user or another library."""
    return kind.__module__.partition(".")[0] == "wekapet"


class Storable:
    """wekapet's own subclasses are storable as they are defined. A user's must be registered."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if is_own(cls):
            storable(cls)


def register(kind: Class) -> Class:
    """Let a class of your own into model files: a smoother, or an estimator.

    A file holds the class's name and the values of its attributes, never its code, and loading
    imports nothing. So a program must register the class before it saves such a model, and before
    it loads one; on the command line, ``--import FILE.py`` runs the file that does.

    Parameters
    ----------
    kind : class
        Its attributes may be numbers, strings, lists, tuples, dicts and NumPy arrays.

    Returns
    -------
    class
        The same class, so that this can be a decorator.

    Examples
    --------
    >>> import wekapet
    >>> @wekapet.register
    ... class AddHalf(wekapet.Smoother):
    ...     def estimates(self, tree):
    ...         return (tree.counts + 0.5) / (tree.totals[:, None] + 0.5 * tree.n_classes)
    """
    if not isinstance(kind, type):
        raise ModelError(f"register takes a class; got {kind!r}.")
    earlier = USERS_TYPES.get(kind.__name__, kind)
    # A notebook's cell, run again, defines its class anew; a script is also __main__.
    if len({earlier.__module__, kind.__module__} - {"__main__"}) > 1:
        raise ModelError(
            f"{earlier.__module__} has already registered a class named {kind.__name__}, and a "
            "model file could not tell the two apart. Rename one."
        )
    USERS_TYPES[kind.__name__] = kind
    return kind
