"""Today's counterparts of the classes that released model files and pickles name."""

import pkgutil
from collections.abc import Callable
from types import SimpleNamespace

import wekapet
from wekapet.discovery import import_modules_of
from wekapet.storable import OWN_TYPES

# For a class that is gone or has other fields: what makes today's object from the old fields,
# which it gets by name. A model file's decoder can call it too. New fields need a new class name.
RETIRED: dict[str, Callable[..., object]] = {}

_RENAMED = {"SavedJ48": "SavedModel"}
# What a pickle may name that is neither public nor in model files.
_HOMES = {
    "WekaJar": "jvm.versions.jars",
    "_dates_as_days": "models.baselines",
    **dict.fromkeys(
        ["DatasetRecord", "FitFacts", "FoldRecord", "FoldResult", "Record"], "study.storing.record"
    ),
}


def released_class(name: str) -> object:
    """Give the class that stands for one in a released pickle, or None if there is none."""
    if name == "Scorer":
        return SimpleNamespace
    if name in RETIRED:
        return type(name, (_Retired,), {})
    if name in _HOMES:
        return pkgutil.resolve_name(f"wekapet.{_HOMES[name]}:{name}")
    if name in dir(wekapet):
        return getattr(wekapet, name)
    if name not in OWN_TYPES:
        import_modules_of("wekapet.trees")
        import_modules_of("wekapet.models")
    return OWN_TYPES.get(_RENAMED.get(name, name))


class _Retired:
    """Pickle makes an object before it reads the fields, so this one then becomes today's."""

    def __setstate__(self, fields: dict[str, object]) -> None:
        successor = RETIRED[type(self).__name__](**fields)
        vars(self).update(vars(successor))
        self.__class__ = type(successor)  # type: ignore[assignment]
