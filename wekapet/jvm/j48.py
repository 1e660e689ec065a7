"""Looks inside J48 as it splits and prunes, and runs PET-Auto's search over its trees."""

import numpy as np

from wekapet.data.dataset import Floats, Ints, Rows
from wekapet.jvm import instances, runtime
from wekapet.jvm.fitted import Speed
from wekapet.jvm.schemes import Scheme

# J48 that chooses its columns as other programs often do.
VARIANT_J48_CLASS = "wekapet.J48Variant"


def split_scores(command: str, rows: Rows, weights: Floats) -> Floats:
    """Return a row for each column: whether J48 may split on it, gain, gain ratio and threshold."""
    table = instances.upload(rows.data, ())
    flat: Floats = runtime.call("Splits.scores", command, table, rows.index, weights)
    return flat.reshape(-1, 4)


def nodes_before_pruning(rows: Rows) -> Ints:
    """For each node of default J48's tree, its number in the tree of J48 -U."""
    nodes: Ints = runtime.call("Pruning.origins", instances.upload(rows.data, ()), rows.index)
    return nodes


def choose_soft_routing(
    scheme: Scheme, rows: Rows, scales: Floats, offsets: Floats, least_weight: float, speed: Speed
) -> list[float]:
    """Choose SoftRouting's m, leak, spread, blur and power by cross-validation within the rows."""
    chosen: Floats = runtime.call(
        "SmoothingSearch.choose",
        scheme.command,
        instances.upload(rows.data, scheme.kinds),
        rows.index,
        np.append(scales, offsets),
        np.array([least_weight]),
        speed,
    )
    return list(chosen.tolist())
