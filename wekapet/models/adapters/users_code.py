"""Finds the objects that a user names by a reference: FILE.py:NAME or MODULE:NAME."""

import functools
import importlib
import importlib.util
import re
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from wekapet.errors import ModelError, suggestion

_REFERENCE = re.compile(r"(?P<place>.+\.py|[\w.]+):(?P<name>[^\W\d][\w.]*)")


def is_reference(text: str) -> bool:
    return _REFERENCE.fullmatch(text) is not None


def referred_to(reference: str) -> Any:
    if (found := _REFERENCE.fullmatch(reference)) is None:
        raise ModelError(f"{reference!r} must be written FILE.py:NAME or MODULE:NAME.")
    module = import_code(found["place"])
    try:
        return functools.reduce(getattr, found["name"].split("."), module)
    except AttributeError:
        hint = suggestion(found["name"], vars(module)) or " Name something that it defines."
        raise ModelError(f"{found['place']} has no {found['name']!r}.{hint}") from None


def estimator_from(given: Any) -> Any:
    """Get an estimator from a reference, a class, a function that makes one, or an instance."""
    found = referred_to(given) if isinstance(given, str) else given
    try:
        if isinstance(found, type) or (callable(found) and not hasattr(found, "fit")):
            found = found()
    except Exception as error:
        raise ModelError(
            f"{given!r} gives no estimator ({error!r}). Name an object that has fit, or a class or "
            "function that makes one without arguments."
        ) from error
    if not hasattr(found, "fit"):
        raise ModelError(f"{given!r} gives no estimator. Name a class or object that has fit.")
    return found


def import_code(place: str) -> ModuleType:
    """Import a .py file by its path, or a module from Python's path or the working folder."""
    is_file = place.endswith(".py")
    path = Path(place if is_file else f"{place}.py").resolve()
    if is_file and not path.is_file():
        near = suggestion(path.name, (other.name for other in path.parent.glob("*.py")))
        raise ModelError(f"{place}: there is no such file.{near or ' Check the path.'}")
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        return _run_file(path, path.read_bytes()) if is_file else importlib.import_module(place)
    except (Exception, SystemExit) as error:
        lines = [
            one.lineno
            for one in traceback.extract_tb(error.__traceback__)
            if one.filename == str(path)
        ]
        where = f"{place}, line {lines[-1]}" if lines else place
        raise ModelError(f"{where} cannot be imported: {type(error).__name__}: {error}") from error


@functools.lru_cache(maxsize=64)
def _run_file(path: Path, source: bytes) -> ModuleType:
    """Run the source itself, as Python's cached bytecode can miss an edit made within a second."""
    name = path.stem.replace(".", "_")
    while _is_taken(name, path):
        name += "_"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    # Workers, in other processes or on other machines, may not have the file.
    cloudpickle.register_pickle_by_value(module)
    return module


def _is_taken(name: str, path: Path) -> bool:
    """Whether that name imports something else, as it would for a file called random.py."""
    if name in sys.modules:
        origin = getattr(sys.modules[name], "__file__", None)
    elif (spec := importlib.util.find_spec(name)) is not None:
        origin = spec.origin
    else:
        return False
    return origin is None or Path(origin).resolve() != path
