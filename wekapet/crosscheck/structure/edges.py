"""TAN's structure: as the kit writes it, and the first edge at which a candidate's departs."""

import json
from dataclasses import dataclass
from typing import Any

from wekapet.data.dataset import Schema
from wekapet.errors import DataError
from wekapet.resampling.splits import Split
from wekapet.trees.drawing.networks import Network

# For each column, the position of its parent besides the class; −1 for none.
Parents = tuple[int, ...]


@dataclass(frozen=True)
class DifferingEdge:
    """``weka`` and ``candidate`` are the column's parents besides the class, or None."""

    repeat: int
    fold: int
    column: str
    weka: str | None
    candidate: str | None
    same_edges: bool
    reason: str


def parents_in(network: Network, schema: Schema) -> Parents:
    names = list(network.variables)
    del names[schema.class_position]
    return tuple(
        next((names.index(one) for one in network.variables[name].parents if one in names), -1)
        for name in names
    )


def network_json(network: Network, schema: Schema, split: Split) -> str:
    names = dict(zip(network.variables, (one.name for one in schema.with_target), strict=True))
    parents = zip(schema.names, parents_in(network, schema), strict=True)
    tables = {
        column.name: {
            "values": column.values if column.is_nominal else variable.values,
            "given": [names[parent] for parent in variable.parents],
            "probabilities": variable.table.tolist(),
        }
        for column, variable in zip(schema.with_target, network.variables.values(), strict=True)
    }
    fields = {
        "format": "wekapet-network",
        "version": 1,
        "repeat": split.repeat,
        "fold": split.fold,
        "parents": {name: None if at < 0 else schema.names[at] for name, at in parents},
        "tables": tables,
    }
    return json.dumps(fields, ensure_ascii=False)


def given_parents(structure: Any, schema: Schema) -> Parents:
    """Read a candidate's parents: each a name, null or a list, in which the class is ignored."""

    def refuse(problem: str) -> DataError:
        return DataError(f"The candidate's network {problem}. See docs/formats.md for its form.")

    listed = structure.get("parents") if isinstance(structure, dict) else None
    if not isinstance(listed, dict):
        raise refuse('must be an object whose "parents" give each column\'s parent')
    if structure.get("version", 1) != 1:
        raise refuse(f"has the unknown version {structure['version']!r}")
    assert schema.target is not None
    parents = [-1] * len(schema.columns)
    for name, given in listed.items():
        named = [name, *(given if isinstance(given, list | tuple) else [given])]
        columns = [one for one in named if one not in (None, schema.target.name)]
        for unknown in (one for one in columns if one not in schema.names):
            raise refuse(f"names the column {unknown!r}, which the data lacks")
        if len(columns) > 2 or (columns and name == schema.target.name):
            raise refuse(f"gives {name!r} more parents than TAN allows")
        if len(columns) == 2:
            parents[schema.names.index(name)] = schema.names.index(columns[1])
    return tuple(parents)


def undirected(parents: Parents) -> set[frozenset[int]]:
    return {frozenset((child, parent)) for child, parent in enumerate(parents) if parent >= 0}


def first_differing_edge(
    structure: Any, network: Network, schema: Schema, split: Split
) -> DifferingEdge | None:
    """Search in the order of the columns, for an edge that a side lacks before a reversed one."""
    ours, theirs = parents_in(network, schema), given_parents(structure, schema)
    if ours == theirs:
        return None
    names, odd = schema.names, undirected(ours) ^ undirected(theirs)
    differing = [at for at in range(len(names)) if ours[at] != theirs[at]]
    if odd:
        at, parent = next(
            (at, side[at])
            for side in (theirs, ours)
            for at in differing
            if frozenset((at, side[at])) in odd
        )
        lacking = "Weka" if parent == theirs[at] else "The candidate"
        reason = f"{lacking} has no edge between {names[at]!r} and {names[parent]!r}."
    else:
        at = differing[0]
        weka, own = (repr(names[side.index(-1)]) for side in (ours, theirs))
        reason = f"The edges are the same, but Weka's root is {weka} and the candidate's is {own}."
    weka_parent, own_parent = (None if side[at] < 0 else names[side[at]] for side in (ours, theirs))
    return DifferingEdge(
        split.repeat, split.fold, names[at], weka_parent, own_parent, not odd, reason
    )
