"""Turns estimators into JSON and binary parts, and back. Only known types are written or read."""

import contextlib
import copy
import io
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier

from wekapet.errors import ModelFileError
from wekapet.jvm import runtime
from wekapet.jvm.fitted import JavaModel, JavaObject
from wekapet.jvm.saved_model import SavedModel
from wekapet.jvm.versions.jars import WekaJar, named_jar
from wekapet.jvm.versions.models import ModelInJar
from wekapet.models.adapters.abilities import is_distribution
from wekapet.models.core import stored_form
from wekapet.models.core.base import Estimator
from wekapet.models.core.stored_form import Stored, fitted_state, restored_attributes
from wekapet.models.core.withholding import withheld
from wekapet.models.in_weka.native import AnyScheme
from wekapet.option_names import option
from wekapet.shapes.fitted import NoShapeError
from wekapet.storable import OWN_TYPES, USERS_TYPES, storable

# ProbabilityTree may have one as a parameter. The tree that it grew is stored as arrays.
storable(DecisionTreeClassifier)


class UnregisteredClassError(ModelFileError):
    """The message is the name of a user's class that the file needs."""


class Encoder(stored_form.Encoder):
    def __init__(self) -> None:
        self.parts: dict[str, bytes] = {}  # The arrays and Java objects that the JSON refers to.
        self.jar: WekaJar | None = None  # The Weka that the model runs on, unless it is bundled.

    def _jar(self, jar: WekaJar) -> Stored:
        if self.jar not in (None, jar):
            raise ModelFileError("A model file cannot hold parts from two jars. Use pickle.")
        self.jar = jar
        return jar.record()

    def _java_object(self, value: JavaObject) -> Stored:
        stored = {"part": self._part("ser", value.to_bytes())}
        if isinstance(value, JavaModel) and not isinstance(value, ModelInJar):
            with contextlib.suppress(NoShapeError):
                return stored | {"type": "JavaModel", "shape": self.encode(value.shape())}
        return stored

    def _other(self, value: Any) -> Any:
        kind = type(value)
        name = kind.__name__
        if isinstance(value, np.generic):
            return self.encode(value.item())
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
        if is_distribution(value):
            arguments = self.encode([value.args, value.kwds])
            return {"type": "distribution", "name": value.dist.name, "arguments": arguments}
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
                f"A model file cannot hold a {name} without pickle. Store another library's model, "
                "such as scikit-learn's RF, LR or HGB, from Python with pickle or joblib. If the "
                "class is your own, mark it with @wekapet.register."
            )
        return self._estimator(value, _without_path_of_jar(value, value.get_params(deep=False)))

    def _registered(self, value: Any) -> Stored:
        state, attributes = fitted_state(value), _without_path_of_jar(value, vars(value))
        restored = restored_attributes(type(value), state)
        attributes = {key: item for key, item in attributes.items() if key not in restored}
        for key, item in attributes.items():
            if isinstance(item, DecisionTreeClassifier) and hasattr(item, "tree_"):
                raise ModelFileError(
                    f"{type(value).__name__}.{key} is a fitted scikit-learn tree, which a model "
                    "file cannot hold. Store this model with pickle or joblib."
                )
        return {
            "type": "registered",
            "name": type(value).__name__,
            "attributes": self.each(attributes),
            "fitted": self.each(state),
        }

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


def _without_path_of_jar(owner: Any, values: dict[str, Any]) -> dict[str, Any]:
    """A file says which Weka a model needs. Only the user who opens it may say where that is."""
    values = dict(values)
    if isinstance(owner, AnyScheme) and (weka := values.pop("weka", None)) is not None:
        values["weka"] = named_jar(weka)
    return values


class Decoder(stored_form.Decoder):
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

    def decode(self, stored: Any) -> Any:
        if isinstance(stored, dict) and stored["type"] == "DecisionTreeClassifier":
            # The tree is stored as arrays, so a parameter that scikit-learn has dropped is no loss.
            known, given = DecisionTreeClassifier().get_params(), self.each(stored["parameters"])
            return DecisionTreeClassifier(**{key: given[key] for key in given if key in known})
        if isinstance(stored, dict) and stored["type"] == "Pipeline":
            return Pipeline(self.decode(stored["steps"]))
        return super().decode(stored)

    def _other(self, stored: Stored) -> object:
        name = stored["type"]
        if name == "objects":
            items = [self.decode(item) for item in stored["items"]]
            return np.fromiter(items, dtype=object, count=len(items))
        if name == "labels":
            return pd.Index(
                self.decode(stored["items"]), dtype=stored["dtype"], tupleize_cols=False
            )
        if name == "array":
            return np.load(io.BytesIO(self._read_part(stored["part"])), allow_pickle=False)
        if name == "distribution":
            from scipy import stats

            family, (values, keywords) = (
                vars(stats)[stored["name"]],
                self.decode(stored["arguments"]),
            )
            if not isinstance(family, stats.rv_continuous | stats.rv_discrete):
                raise KeyError(stored["name"])
            return family(*values, **keywords)
        if name == "jar":
            return self._named_jar(str(stored["version"])[:30], str(stored["sha256"]))
        if name != "registered":
            raise KeyError(name)
        if stored["name"] not in USERS_TYPES:
            raise UnregisteredClassError(str(stored["name"]))
        value: object = object.__new__(USERS_TYPES[stored["name"]])
        vars(value).update(self.each(stored["attributes"]))
        return self.with_state(value, stored)

    def _java_object(
        self, kind: type[JavaObject], kinds: frozenset[str], stored: Stored, *jar: WekaJar
    ) -> JavaObject:
        content = self._read_part(stored["part"])
        if stored.get("shape") and not jar and not runtime.is_started():
            return SavedModel(content, kinds, self._trusted, self.decode(stored["shape"]))
        return kind.from_bytes(content, kinds, self._trusted, *jar)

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

    def with_state(self, value: Any, stored: Stored) -> object:
        if isinstance(value, AnyScheme) and not isinstance(value.weka, WekaJar | None):
            raise ValueError("it holds the path of a jar")
        return super().with_state(value, stored)
