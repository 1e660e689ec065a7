"""Turns estimators into JSON and binary parts, and back. Only known types are written or read."""

import contextlib
import copy
import dataclasses
import io
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier

from wekapet.discovery import import_modules_of
from wekapet.errors import ModelFileError
from wekapet.jvm import runtime
from wekapet.jvm.fitted import JavaModel, JavaObject
from wekapet.jvm.saved_model import SavedModel
from wekapet.jvm.versions.jars import WekaJar, named_jar
from wekapet.jvm.versions.models import ModelInJar
from wekapet.models.core.base import Estimator
from wekapet.models.core.withholding import withheld
from wekapet.models.in_weka.native import AnyScheme
from wekapet.option_names import option
from wekapet.shapes.fitted import NoShapeError
from wekapet.storable import OWN_TYPES, USERS_TYPES, storable

# ProbabilityTree may have one as a parameter. The tree that it grew is stored as arrays.
storable(DecisionTreeClassifier)


class UnregisteredClassError(ModelFileError):
    """The message is the name of a user's class that the file needs."""


class Encoder:
    def __init__(self) -> None:
        self.parts: dict[str, bytes] = {}  # The arrays and Java objects that the JSON refers to.
        self.jar: WekaJar | None = None  # The Weka that the model runs on, unless it is bundled.

    def encode(self, value: Any) -> Any:
        kind = type(value)
        name = kind.__name__
        if isinstance(value, np.generic):
            return self.encode(value.item())
        if value is None or kind in (bool, int, float, str):
            return value
        if kind in (list, tuple):
            return {"type": name, "items": [self.encode(item) for item in value]}
        if kind is dict:
            return {"type": name, "items": [self.encode(item) for item in value.items()]}
        if isinstance(value, pd.Index):
            is_time = value.dtype.kind in "Mm"
            labels = value.astype(str) if is_time else value
            return {"type": "labels", "dtype": str(value.dtype), "items": self.encode(list(labels))}
        if isinstance(value, np.ndarray) and value.dtype.kind in "fiubU":
            stream = io.BytesIO()
            np.save(stream, value, allow_pickle=False)
            return {"type": "array", "part": self._part("npy", stream.getvalue())}
        if isinstance(value, np.ndarray) and value.dtype == object and value.ndim == 1:
            return {"type": "objects", "items": [self.encode(item) for item in value]}
        if isinstance(value, WekaJar):
            if self.jar not in (None, value):
                raise ModelFileError("A model file cannot hold parts from two jars. Use pickle.")
            self.jar = value
            return {"type": "jar", **value.record()}
        if isinstance(value, JavaObject):
            part = self._part("ser", value.to_bytes())
            stored = {"type": name, "kinds": sorted(value.kinds), "part": part}
            if isinstance(value, ModelInJar):
                stored["jar"] = self.encode(value.jar)
            elif isinstance(value, JavaModel):
                with contextlib.suppress(NoShapeError):
                    stored |= {"type": JavaModel.__name__, "shape": self.encode(value.shape())}
            return stored
        if kind is Pipeline:
            # Which columns a step needs depends on the steps after it.
            names, steps = zip(*value.steps, strict=True)
            named = list(zip(names, _withheld(steps), strict=True))
            return {"type": name, "steps": self.encode(named)}
        if isinstance(value, Estimator):
            (value,) = _withheld([value])
        if USERS_TYPES.get(name) is kind:
            return self._registered(value)
        if OWN_TYPES.get(name) is not kind:
            raise ModelFileError(
                f"A model file cannot hold a {name} without pickle. If the class is your own, mark "
                "it with @wekapet.register; otherwise store this model with pickle or joblib."
            )
        if dataclasses.is_dataclass(value):
            fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
            return {"type": name, "fields": self._each(fields)}
        parameters = self._each(_without_path_of_jar(value, value.get_params(deep=False)))
        return {"type": name, "parameters": parameters, "fitted": self._each(_state(value))}

    def _registered(self, value: Any) -> dict[str, Any]:
        state, attributes = _state(value), _without_path_of_jar(value, vars(value))
        if state:
            # What wekapet's part of a subclass derives from its state is derived again on loading.
            derived = object.__new__(type(value))
            derived._restore(state)
            attributes = {key: item for key, item in attributes.items() if key not in vars(derived)}
        for key, item in attributes.items():
            if isinstance(item, DecisionTreeClassifier) and hasattr(item, "tree_"):
                raise ModelFileError(
                    f"{type(value).__name__}.{key} is a fitted scikit-learn tree, which a model "
                    "file cannot hold. Store this model with pickle or joblib."
                )
        return {
            "type": "registered",
            "name": type(value).__name__,
            "attributes": self._each(attributes),
            "fitted": self._each(state),
        }

    def _each(self, values: dict[str, Any]) -> dict[str, Any]:
        return {key: self.encode(value) for key, value in values.items()}

    def _part(self, suffix: str, content: bytes) -> str:
        name = f"parts/{len(self.parts)}.{suffix}"
        self.parts[name] = content
        return name


def _withheld(steps: Sequence[Any]) -> list[Any]:
    """Copies of the fitted estimators among the steps, with only what a file may hold."""
    copies = [copy.copy(step) if isinstance(step, Estimator) else step for step in steps]
    attributes = [step.__dict__ if isinstance(step, Estimator) else {} for step in copies]
    for own, kept in zip(attributes, withheld(attributes), strict=True):
        own.update(kept)
    return copies


def _state(value: Any) -> dict[str, Any]:
    return value._state() if isinstance(value, Estimator) and hasattr(value, "schema_") else {}


def _without_path_of_jar(owner: Any, values: dict[str, Any]) -> dict[str, Any]:
    """A file says which Weka a model needs. Only the user who opens it may say where that is."""
    values = dict(values)
    if isinstance(owner, AnyScheme) and (weka := values.pop("weka", None)) is not None:
        values["weka"] = named_jar(weka)
    return values


class Decoder:
    """``jar`` is the Weka that the user named for the file, and ``where`` is the file's name."""

    def __init__(
        self,
        read_part: Callable[[str], bytes],
        trusted: Sequence[str],
        jar: WekaJar | None,
        where: object,
    ) -> None:
        self._read_part, self._trusted, self._jar, self._where = read_part, trusted, jar, where
        self.has_used_jar = False
        import_modules_of("wekapet.trees")
        import_modules_of("wekapet.models")

    def decode(self, stored: Any) -> Any:
        if not isinstance(stored, dict):
            return stored
        name = stored["type"]
        if name in _CONTAINERS:
            return _CONTAINERS[name]([self.decode(item) for item in stored["items"]])
        if name == "labels":
            return pd.Index(
                self.decode(stored["items"]), dtype=stored["dtype"], tupleize_cols=False
            )
        if name == "array":
            return np.load(io.BytesIO(self._read_part(stored["part"])), allow_pickle=False)
        if name == "Pipeline":
            return Pipeline(self.decode(stored["steps"]))
        if name == "jar":
            return self._named_jar(str(stored["version"])[:30], str(stored["sha256"]))
        if name == "registered":
            return self._with_state(self._registered(stored), stored)
        kind: Any = OWN_TYPES[name]
        if issubclass(kind, JavaObject):
            content = self._read_part(stored["part"])
            kinds = frozenset(stored["kinds"])
            if kind is ModelInJar:
                return kind.from_bytes(content, kinds, self._trusted, self.decode(stored["jar"]))
            if (shape := stored.get("shape", stored.get("tree"))) and not runtime.is_started():
                return SavedModel(content, kinds, self._trusted, self.decode(shape))
            return kind.from_bytes(content, kinds, self._trusted)
        if "fields" in stored:
            return kind(**self._each(stored["fields"]))
        parameters = self._each(stored["parameters"])
        if kind is DecisionTreeClassifier:
            # The tree is stored as arrays, so a parameter that scikit-learn has dropped is no loss.
            known = DecisionTreeClassifier().get_params()
            parameters = {key: value for key, value in parameters.items() if key in known}
        return self._with_state(kind(**parameters), stored)

    def _registered(self, stored: dict[str, Any]) -> Any:
        if stored["name"] not in USERS_TYPES:
            raise UnregisteredClassError(str(stored["name"]))
        value: Any = object.__new__(USERS_TYPES[stored["name"]])
        vars(value).update(self._each(stored["attributes"]))
        return value

    def _named_jar(self, version: str, sha256: str) -> WekaJar:
        made = f"{self._where} was fitted on Weka {version} (jar {sha256[:16]})"
        if self._jar is None or self._jar.version != version:
            instead = "" if self._jar is None else f", not on {self._jar.title}"
            raise ModelFileError(f"{made}{instead}. Name that jar with {option('weka')}.")
        if self._jar.sha256 != sha256 and (checksum := self._jar.sha256[:16]) not in self._trusted:
            raise ModelFileError(
                f"{made}. {self._jar.path} is another build, which may answer differently. Name "
                f"the jar that it was fitted on, or give {option('trust', [checksum])} for this "
                "build's answers."
            )
        self.has_used_jar = True
        return self._jar

    def _with_state(self, value: Any, stored: dict[str, Any]) -> Any:
        if isinstance(value, AnyScheme) and not isinstance(value.weka, WekaJar | None):
            raise ValueError("it holds the path of a jar")
        if state := self._each(stored["fitted"]):
            value._restore(state)
        return value

    def _each(self, stored: dict[str, Any]) -> dict[str, Any]:
        return {key: self.decode(value) for key, value in stored.items()}


_CONTAINERS: dict[str, Callable[[list[Any]], Any]] = {
    "list": list,
    "tuple": tuple,
    "dict": dict,
    "objects": lambda items: np.fromiter(items, dtype=object, count=len(items)),
}
