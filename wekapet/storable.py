"""The types that a model file can hold. Loading builds these and no others.

A type's name and fields are part of the file format: change one, and old files need a migration.
"""

from typing import TypeVar

Class = TypeVar("Class", bound=type)

OWN_TYPES: dict[str, type] = {}


def storable(kind: Class) -> Class:
    """For a dataclass, which is stored as its fields, or a class with ``get_params``."""
    OWN_TYPES[kind.__name__] = kind
    return kind
