"""The tests on the way to a node, in the user's own columns and values."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wekapet.data.dataset import Bools, Column, Floats, Schema
from wekapet.errors import printable
from wekapet.trees.drawing.text import cell_text
from wekapet.trees.tree import BELOW, EACH_VALUE, ONE_VALUE, SOME_VALUES, THRESHOLD, Tree

# Up to this many values are named even where those left out are fewer.
_FEW_VALUES = 3
_OPERATORS_OF_BRANCHES = {ONE_VALUE: ("=", "!="), THRESHOLD: ("<=", ">"), BELOW: ("<", ">=")}


@dataclass(frozen=True)
class Condition:
    """One test of a column, whose ``operator`` is =, !=, <=, >, <, >=, in or not in.

    Only the last two take several ``values``. With none, they say "is missing" and "is known".
    """

    column: Column
    operator: str
    values: tuple[float, ...]
    or_missing: bool = False

    @property
    def is_set(self) -> bool:
        return self.operator in ("in", "not in")

    def text(self, exact: bool = False) -> str:
        """Writes the test for people, with names as they are. Numbers have seven digits, or all."""
        name = printable(self.column.name)
        test = self._test(name, lambda value: cell_text(self.column, value, exact))
        return test + (" or missing" if self.or_missing and self.values else "")

    def exact_text(self) -> str:
        """Writes the test so that a program can read it: odd names are quoted, numbers exact."""

        def value_text(value: float) -> str:
            if self.column.is_nominal:
                return quoted_word(self.column.values[int(value)])
            return cell_text(self.column, value, exact=True)

        name = quoted_word(self.column.name)
        test = self._test(name, value_text)
        return f"({test} OR {name} is missing)" if self.or_missing and self.values else test

    def as_json(self) -> dict[str, object]:
        labels = self.column.values
        values = [labels[int(value)] if self.column.is_nominal else value for value in self.values]
        return {"op": self.operator, "value": values if self.is_set else values[0]}

    def _test(self, name: str, value_text: Callable[[float], str]) -> str:
        if not self.values:
            return f"{name} is {'missing' if self.operator == 'in' else 'known'}"
        listed = ", ".join(map(value_text, self.values))
        return f"{name} {self.operator} " + (f"{{{listed}}}" if self.is_set else listed)


def quoted_word(text: str) -> str:
    is_plain = re.fullmatch(r"[\w.:+-]+", text) and text not in ("AND", "OR", "THEN")
    return text if is_plain else printable(json.dumps(text, ensure_ascii=False))


def branch_condition(tree: Tree, schema: Schema, node: int) -> Condition:
    """Gives the test that leads to a node. A set leaves out values that cannot come this far."""
    parent = int(tree.parent[node])
    column, position = schema.columns[tree.column[parent]], _position(tree, node)
    or_missing = _takes_missing(tree, node)
    if tree.kind[parent] == EACH_VALUE:
        return Condition(column, "=", (position,))
    if tree.kind[parent] == SOME_VALUES:
        *earlier, _ = steps = _steps_by_column(tree, node)[int(tree.column[parent])]
        possible = _passing(tree, column, earlier)
        return set_condition(column, _passing(tree, column, steps), possible, or_missing)
    if tree.value[parent] == np.inf:
        return Condition(column, ("not in", "in")[position], (), or_missing)
    operators = _OPERATORS_OF_BRANCHES[tree.kind[parent]]
    return Condition(column, operators[position], (float(tree.value[parent]),), or_missing)


def merged_conditions(tree: Tree, schema: Schema, node: int) -> list[Condition]:
    """Gives the tests on the way to a node by column, without those that another implies."""
    merged = []
    for at, steps in _steps_by_column(tree, node).items():
        column, kind = schema.columns[at], tree.kind[tree.parent[steps[0]]]
        or_missing = all(_takes_missing(tree, step) for step in steps)
        if kind == SOME_VALUES:
            passing, every = _passing(tree, column, steps), _passing(tree, column, [])
            merged.append(set_condition(column, passing, every, or_missing))
            continue
        tests = [branch_condition(tree, schema, step) for step in steps]
        if kind in (THRESHOLD, BELOW):
            merged += _tightest(tests, or_missing)
        else:
            merged += [test for test in tests if test.operator == "="][:1] or tests
    return merged


def branch_text(tree: Tree, schema: Schema, node: int) -> str:
    return branch_condition(tree, schema, node).text() if node else "all rows"


def path_text(tree: Tree, schema: Schema, node: int) -> str:
    """Writes every test on the way to a node, in order and without merging any."""
    return " AND ".join(branch_text(tree, schema, step) for step in tree.path(node)[1:] or [0])


def rule_text(tree: Tree, schema: Schema, node: int) -> str:
    return joined_text(merged_conditions(tree, schema, node))


def joined_text(tests: list[Condition], exact: bool = False) -> str:
    texts = [
        f"({test.text(exact)})" if test.or_missing and test.values else test.text(exact)
        for test in tests
    ]
    return " AND ".join(texts) or "all rows"


def exact_rule(tests: list[Condition], schema: Schema, answer: Floats) -> str:
    pairs = zip(schema.classes, answer, strict=False)
    classes = ", ".join(f"{quoted_word(name)} {p:.6g}" for name, p in pairs if p > 0)
    outcome = (classes or "?") if schema.classes else f"{answer[0]:.6g}"
    return f"IF {' AND '.join(test.exact_text() for test in tests) or 'true'} THEN {outcome}"


def _tightest(tests: list[Condition], or_missing: bool) -> list[Condition]:
    """Keeps, of the tests on one numeric column, the tightest bound on each side."""
    kept = []
    for operator, tightest in ((">", max), (">=", max), ("<=", min), ("<", min)):
        if bounds := [test.values for test in tests if test.operator == operator]:
            kept.append(Condition(tests[0].column, operator, tightest(bounds), or_missing))
    return [test for test in tests if test.operator == "in"] or kept or tests[:1]


def _position(tree: Tree, node: int) -> int:
    return node - int(tree.first_child[tree.parent[node]])


def _takes_missing(tree: Tree, node: int) -> bool:
    """Whether this branch takes the missing values, and they can come as far as its parent."""
    column = tree.column[tree.parent[node]]
    if column not in tree.directed_columns:
        return False
    return all(tree.share[step] == 1 for step in _steps_by_column(tree, node)[int(column)])


def _steps_by_column(tree: Tree, node: int) -> dict[int, list[int]]:
    steps: dict[int, list[int]] = {}
    for step in tree.path(node)[1:]:
        steps.setdefault(int(tree.column[tree.parent[step]]), []).append(step)
    return steps


def _passing(tree: Tree, column: Column, steps: list[int]) -> Bools:
    """Marks the values of a nominal column that take all of these branches."""
    cells = np.arange(len(column.values), dtype=np.float64)
    passing = np.ones(len(cells), dtype=bool)
    for step in steps:
        parents = np.full(len(cells), tree.parent[step])
        passing &= tree.branch(parents, cells) == _position(tree, step)
    return passing


def set_condition(column: Column, passing: Bools, possible: Bools, or_missing: bool) -> Condition:
    """Names the values that pass or, if that is much shorter, the possible ones that do not."""
    kept, left_out = np.flatnonzero(passing), np.flatnonzero(possible & ~passing)
    if (len(left_out) and len(kept) <= max(_FEW_VALUES, len(left_out))) or not len(kept):
        return Condition(column, "=" if len(kept) == 1 else "in", (*kept.tolist(),), or_missing)
    operator = "!=" if len(left_out) == 1 else "not in"
    return Condition(column, operator, (*left_out.tolist(),), or_missing)
