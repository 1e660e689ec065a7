"""Today's counterparts of the classes that released pickles name."""

import contextlib
import pkgutil
from types import SimpleNamespace

import wekapet
from wekapet.models.core.stored_form import own_type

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
    if name == "Scorer":  # Of the first release's Results, which needs only its options.
        return SimpleNamespace
    if name in _HOMES:
        return pkgutil.resolve_name(f"wekapet.{_HOMES[name]}:{name}")
    if name in dir(wekapet):
        return getattr(wekapet, name)
    with contextlib.suppress(KeyError):
        return own_type(_RENAMED.get(name, name))
    return None
