"""Brings what a model file of version 1 to 3 holds into today's form."""

import json
from typing import Any

from wekapet.shapes.fitted import Fitted
from wekapet.shapes.linear import LinearModel


def upgraded(index: dict[str, Any]) -> dict[str, Any]:
    return dict(json.loads(json.dumps(index), object_hook=_upgraded_object))


def _upgraded_object(stored: dict[str, Any]) -> dict[str, Any]:
    if {"kinds", "part", "tree"} <= stored.keys():  # The name of a J48's shape.
        stored["shape"] = stored.pop("tree")
    if stored.get("type") and stored.get("fitted"):  # A learner or a filter may lack these.
        stored["fitted"] = {"summary": None, "container": None, **stored["fitted"]}
    return stored


def has_rounded_votes(shape: Fitted) -> bool:
    """Until 0.4.0, SMO's scales were divided into its weights. Such a shape is read again."""
    if isinstance(shape, LinearModel):
        return shape.link == "votes" and shape.columns.shape[1] == 3
    return any(map(has_rounded_votes, shape.bagged()))
