"""The versioned form of a fitted model: plain containers, with wekapet's classes given by name.

These classes make it for a pickle, which stores whatever is not wekapet's in its own way. Model
files use subclasses that refuse such things.
"""

import dataclasses
import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from wekapet.discovery import import_modules_of
from wekapet.errors import ModelFileError
from wekapet.jvm.fitted import JavaObject
from wekapet.jvm.saved_model import SavedModel
from wekapet.jvm.versions.jars import WekaJar
from wekapet.jvm.versions.models import ModelInJar
from wekapet.storable import OWN_TYPES, is_own

FORMAT_VERSION = 4

_KEY = "_wekapet"  # In a pickle's attributes, what is in this form.

Stored = dict[str, Any]

_CONTAINERS: dict[str, Callable[[list[Any]], object]] = {"list": list, "tuple": tuple, "dict": dict}


class Encoder:
    def encode(self, value: Any) -> Any:
        kind = type(value)
        name = kind.__name__
        if value is None or kind in (bool, int, float, str):
            return value
        if kind in (list, tuple, dict):
            items = value.items() if kind is dict else value
            return {"type": name, "items": [self.encode(item) for item in items]}
        if kind is WekaJar:
            return {"type": "jar", **self._jar(value)}
        if isinstance(value, JavaObject):
            jar = {"jar": self.encode(value.jar)} if isinstance(value, ModelInJar) else {}
            return {"type": name, "kinds": sorted(value.kinds), **jar, **self._java_object(value)}
        if OWN_TYPES.get(name) is kind and dataclasses.is_dataclass(kind):
            fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(kind)}
            return {"type": name, "fields": self.each(fields)}
        return self._other(value)

    def each(self, values: Mapping[str, object]) -> Stored:
        return {key: self.encode(value) for key, value in values.items()}

    def _jar(self, jar: WekaJar) -> Stored:
        return {"path": str(jar.path), **jar.record()}

    def _java_object(self, value: JavaObject) -> Stored:
        if not isinstance(value, SavedModel):
            return {"part": value.to_bytes()}
        # Java has not seen the bytes of a model file, so its reader's allow-list goes with them.
        _, (content, _, trusted, shape) = value.__reduce__()
        return {"part": content, "trusted": list(trusted), "shape": self.encode(shape)}

    def _other(self, value: Any) -> Stored:
        if not _is_private(value):
            return {"type": "as it is", "value": value}
        return self._estimator(value, value.get_params(deep=False))

    def _estimator(self, value: Any, parameters: Mapping[str, object]) -> Stored:
        name, fitted = type(value).__name__, self.each(fitted_state(value))
        return {"type": name, "parameters": self.each(parameters), "fitted": fitted}


class Decoder:
    def decode(self, stored: Any) -> Any:
        if not isinstance(stored, dict):
            return stored
        if (name := stored["type"]) in _CONTAINERS:
            return _CONTAINERS[name]([self.decode(item) for item in stored["items"]])
        if name[0].islower():
            return self._other(stored)
        kind: Any = own_type(name)
        if issubclass(kind, JavaObject):
            jar = [self.decode(stored["jar"])] if kind is ModelInJar else []
            return self._java_object(kind, frozenset(stored["kinds"]), stored, *jar)
        if hasattr(kind, "__dataclass_fields__"):
            return kind(**self.each(stored["fields"]))
        return self.with_state(kind(**self.each(stored["parameters"])), stored)

    def each(self, stored: Stored) -> dict[str, Any]:
        return {key: self.decode(value) for key, value in stored.items()}

    def _other(self, stored: Stored) -> object:
        if stored["type"] == "jar":
            return WekaJar(Path(stored["path"]), stored["version"], stored["sha256"])
        return stored["value"]

    def _java_object(
        self, kind: type[JavaObject], kinds: frozenset[str], stored: Stored, *jar: WekaJar
    ) -> JavaObject:
        if "trusted" not in stored:
            return kind(stored["part"], kinds, *jar)
        return SavedModel(stored["part"], kinds, stored["trusted"], self.decode(stored["shape"]))

    def with_state(self, value: Any, stored: Stored) -> object:
        if state := self.each(stored["fitted"]):
            value._restore(state)
        return value


def pickled(kind: type, attributes: dict[str, Any]) -> dict[str, Any]:
    """Give what a pickle holds of an estimator that has these attributes."""
    estimator: Any = object.__new__(kind)
    vars(estimator).update(attributes)
    state = fitted_state(estimator)
    restored = restored_attributes(kind, state)
    others = {k: v for k, v in attributes.items() if k not in restored or restored[k] is not v}
    private = {key: others.pop(key) for key in list(others) if _is_private(others[key])}
    stored = {"fitted": Encoder().each(state), "attributes": Encoder().each(private)}
    return others | {_KEY: {"version": FORMAT_VERSION, **stored}}


def unpickle(estimator: object, state: dict[str, Any]) -> None:
    """A parameter that is newer than the pickle gets its default, as it does from a model file."""
    own = next(filter(is_own, type(estimator).__mro__))
    for name, parameter in inspect.signature(own).parameters.items():
        if parameter.default is not parameter.empty and not hasattr(type(estimator), name):
            vars(estimator)[name] = parameter.default
    if stored := (state := dict(state)).pop(_KEY, None):
        require_known_version(stored["version"], "This pickle")
        Decoder().with_state(estimator, stored)
        state |= Decoder().each(stored["attributes"])
    vars(estimator).update(state)


def require_known_version(version: int, where: object) -> None:
    if version > FORMAT_VERSION:
        raise ModelFileError(f"{where} is in format {version}, from a newer wekapet. Upgrade it.")


def own_type(name: str) -> type:
    """Find one of wekapet's storable classes, even if its module has not been imported yet."""
    if name not in OWN_TYPES:
        import_modules_of("wekapet.trees")
        import_modules_of("wekapet.models")
    return OWN_TYPES[name]


def _is_private(value: object) -> bool:
    """Whether a pickle would name the value's class by one of wekapet's modules."""
    kind = type(value)
    is_storable = kind is WekaJar or OWN_TYPES.get(kind.__name__) is kind
    return is_storable and kind.__module__.startswith("wekapet.")


def fitted_state(value: Any) -> Stored:
    return value._state() if hasattr(value, "_state") and hasattr(value, "schema_") else {}


def restored_attributes(kind: type, state: Stored) -> dict[str, Any]:
    """The attributes that loading makes from a fitted state, and that so need not be stored."""
    estimator: Any = object.__new__(kind)
    if state:
        estimator._restore(state)
    return dict(vars(estimator))
