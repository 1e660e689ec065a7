"""Brings the model.json of a file of version 1 to 3 into today's form."""

import json
from typing import Any


def upgraded(index: dict[str, Any]) -> dict[str, Any]:
    return dict(json.loads(json.dumps(index), object_hook=_upgraded_object))


def _upgraded_object(stored: dict[str, Any]) -> dict[str, Any]:
    if {"kinds", "part", "tree"} <= stored.keys():  # The name of a J48's shape.
        stored["shape"] = stored.pop("tree")
    if stored.get("type") and stored.get("fitted"):  # A learner or a filter may lack these.
        stored["fitted"] = {"summary": None, "container": None, **stored["fitted"]}
    return stored
