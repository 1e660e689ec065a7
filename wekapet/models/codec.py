"""Estimators as JSON and binary parts. Only the types named here can be written or read.

The names and fields are the file format: change one, and old files need a migration.
"""

import dataclasses
import io
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier

from wekapet.data.dataset import Column, Schema
from wekapet.errors import ModelFileError
from wekapet.jvm.fitted import JavaFilter, JavaModel, JavaObject
from wekapet.models.bagging import Bagging, Ensemble
from wekapet.models.base import Classifier, Estimator
from wekapet.models.filters import WekaFilter
from wekapet.models.learners import J48, SMO, TAN, IBk, NaiveBayes, NBTree
from wekapet.models.native import WekaClassifier, WekaRegressor
from wekapet.models.pet_auto import PETAuto
from wekapet.models.preprocessing import AfterRecipe, Preprocessed, Recipe
from wekapet.models.probability_tree import ProbabilityTree
from wekapet.trees.gradient_smoothing import GradientSmoothing
from wekapet.trees.leaves import Curtailment, Frequency, Laplace, MEstimate
from wekapet.trees.ling_yan import LingYan
from wekapet.trees.m_branch import MBranch
from wekapet.trees.shrinkage import HierarchicalShrinkage
from wekapet.trees.smoother import SmoothedTree
from wekapet.trees.soft_routing import SoftRouting
from wekapet.trees.tree import Tree


def _by_name(*types: type) -> dict[str, Any]:
    return {one.__name__: one for one in types}


_WITH_PARAMETERS = _by_name(
    *(J48, SMO, TAN, IBk, NaiveBayes, NBTree, Bagging, ProbabilityTree, PETAuto, Preprocessed),
    *(WekaClassifier, WekaRegressor, WekaFilter, DecisionTreeClassifier),
    *(Frequency, Laplace, MEstimate, Curtailment, MBranch, LingYan, SoftRouting),
    *(HierarchicalShrinkage, GradientSmoothing),
)
_WITH_FIELDS = _by_name(Column, Schema, Tree, SmoothedTree, Ensemble, Recipe, AfterRecipe)
_IN_JAVA = _by_name(JavaModel, JavaFilter)


class Encoder:
    def __init__(self) -> None:
        self.parts: dict[str, bytes] = {}

    def encode(self, value: Any) -> Any:
        kind = type(value)
        name = kind.__name__
        if isinstance(value, np.generic):
            return self.encode(value.item())
        if value is None or kind in (bool, int, float, str):
            return value
        if kind in (list, tuple):
            return {"type": name, "items": [self.encode(item) for item in value]}
        if isinstance(value, pd.Index):
            is_time = value.dtype.kind in "Mm"
            labels = value.astype(str) if is_time else value
            return {"type": "labels", "dtype": str(value.dtype), "items": self.encode(list(labels))}
        if isinstance(value, np.ndarray) and value.dtype.kind in "fiub":
            stream = io.BytesIO()
            np.save(stream, value, allow_pickle=False)
            return {"type": "array", "part": self._part("npy", stream.getvalue())}
        if isinstance(value, JavaObject):
            part = self._part("ser", value.to_bytes())
            return {"type": name, "kinds": sorted(value.kinds), "part": part}
        if _WITH_FIELDS.get(name) is kind:
            fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
            return {"type": name, "fields": self._each(fields)}
        if kind is Pipeline:
            return {"type": name, "steps": self.encode(value.steps)}
        if _WITH_PARAMETERS.get(name) is kind:
            parameters = self._each(value.get_params(deep=False))
            return {"type": name, "parameters": parameters, "fitted": self._each(_state(value))}
        raise ModelFileError(
            f"A model file cannot hold a {name} without pickle. Use wekapet's own estimators and "
            "plain labels, or store this model with pickle or joblib."
        )

    def _each(self, values: dict[str, Any]) -> dict[str, Any]:
        return {key: self.encode(value) for key, value in values.items()}

    def _part(self, suffix: str, content: bytes) -> str:
        name = f"parts/{len(self.parts)}.{suffix}"
        self.parts[name] = content
        return name


def _state(estimator: Any) -> dict[str, Any]:
    if not isinstance(estimator, Estimator) or not hasattr(estimator, "schema_"):
        return {}
    state = {
        "schema": estimator.schema_,
        "named": hasattr(estimator, "feature_names_in_"),
        "model": estimator.model_,
    }
    if isinstance(estimator, Classifier):
        state |= {"classes": estimator.declared_classes_, "seen": estimator._seen}
    if isinstance(estimator, WekaFilter):
        state["output"] = estimator.output_schema_
    return state


class Decoder:
    def __init__(self, read_part: Callable[[str], bytes], trusted: Sequence[str]) -> None:
        self._read_part, self._trusted = read_part, trusted

    def decode(self, stored: Any) -> Any:
        if not isinstance(stored, dict):
            return stored
        name = stored["type"]
        if name in ("list", "tuple"):
            items = [self.decode(item) for item in stored["items"]]
            return items if name == "list" else tuple(items)
        if name == "labels":
            return pd.Index(
                self.decode(stored["items"]), dtype=stored["dtype"], tupleize_cols=False
            )
        if name == "array":
            return np.load(io.BytesIO(self._read_part(stored["part"])), allow_pickle=False)
        if name in _IN_JAVA:
            content = self._read_part(stored["part"])
            return _IN_JAVA[name].from_bytes(content, frozenset(stored["kinds"]), self._trusted)
        if name in _WITH_FIELDS:
            return _WITH_FIELDS[name](**self._each(stored["fields"]))
        if name == "Pipeline":
            return Pipeline(self.decode(stored["steps"]))
        parameters = self._each(stored["parameters"])
        if name == "DecisionTreeClassifier":
            # The tree is stored as arrays, so a parameter that scikit-learn has dropped is no loss.
            known = DecisionTreeClassifier().get_params()
            parameters = {key: value for key, value in parameters.items() if key in known}
        estimator = _WITH_PARAMETERS[name](**parameters)
        if state := self._each(stored["fitted"]):
            estimator._remember(state["schema"], state["named"])
            estimator.model_ = state["model"]
            if "classes" in state:
                estimator._remember_classes(state["classes"], state["seen"])
            if "output" in state:
                estimator.output_schema_ = state["output"]
        return estimator

    def _each(self, stored: dict[str, Any]) -> dict[str, Any]:
        return {key: self.decode(value) for key, value in stored.items()}
