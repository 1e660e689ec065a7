"""Describes trees, rule lists and scorecards as steps."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from wekapet.data.dataset import Column, Schema
from wekapet.errors import ModelError
from wekapet.exporting.builder import Builder, Variables, weighted
from wekapet.exporting.computation import (
    Branch,
    Cases,
    Expression,
    Lookup,
    Values,
    Variable,
    Walk,
    operation,
)
from wekapet.shapes.rule_list import RuleList, RuleTest
from wekapet.shapes.scored_rules import ScoredRules
from wekapet.shapes.smoothed_tree import SmoothedTree
from wekapet.trees.conditions import Condition, branch_condition, merged_conditions
from wekapet.trees.score.scorecard import LOG_ODDS_PER_POINT, POINTS_TO_DOUBLE
from wekapet.trees.tree import BELOW, EACH_VALUE, LEAF, SMALL, Tree

MOST_LEAVES_AS_RULES = 64
MOST_NUMBERS_IN_TABLES = 2_000_000
# SQLite's parser has room for about fifteen brackets inside one another.
_MOST_BRACKETS = 8
_RULES_AT_A_TIME = 16

Cells = dict[Column, Variable]


def tree_as_rules(builder: Builder, model: SmoothedTree, schema: Schema, cells: Cells) -> Variables:
    """Writes a rule for each leaf and, for the rows that meet none, each node as a weighted sum."""
    tree, answers = model.tree, model.estimates.tolist()
    if len(tree) == 1:
        return builder.let_each("p", answers[0], "The tree is one leaf.")
    rules = [
        (_all_of(merged_conditions(tree, schema, leaf), cells), tuple(answers[leaf]))
        for leaf in sorted(tree.leaves.tolist(), key=tree.path)
    ]
    note = "The tree, as one rule for each leaf."
    if set(tree.column[tree.kind != LEAF].tolist()) <= set(tree.directed_columns):
        return builder.choose("p", rules[:-1], rules[-1][1], note)
    by_rule = builder.choose("leaf", rules, (None,) * len(answers[0]), note)
    note = "A row whose way is barred by a missing value takes each branch there in part."
    parts = {
        node: builder.let(
            f"branch {node}",
            _part(branch_condition(tree, schema, node), float(tree.share[node]), cells),
            note,
        )
        for node in range(1, len(tree))
    }

    def sum_below(node: int) -> tuple[Values, int]:
        """Gives the node's answer, and how many brackets deep it is."""
        if tree.kind[node] == LEAF:
            return tuple(answers[node]), 0
        below, depths = zip(*map(sum_below, tree.children(node)), strict=True)
        weights = [parts[child] for child in tree.children(node)]
        sums = tuple(builder.total(weighted(weights, own)) for own in zip(*below, strict=True))
        if max(depths) == _MOST_BRACKETS:
            return builder.let_each(f"node {node}", sums), 0
        return sums, max(depths) + 1

    met_a_rule = operation("is known", by_rule[0])
    note = "Such a row gets the answers of the leaves, weighted by the parts that reach them."
    return builder.choose("p", [(met_a_rule, by_rule)], sum_below(0)[0], note)


def require_room_for_trees(nodes: int, leaves: int, schema: Schema) -> None:
    numbers = nodes * len(Branch._fields) + leaves * (len(schema.classes) or 1)
    if numbers > MOST_NUMBERS_IN_TABLES:
        raise ModelError(
            f"This model cannot be exported: its trees hold {numbers:,} numbers, and the limit is "
            f"{MOST_NUMBERS_IN_TABLES:,}. Fit fewer or smaller trees, as with RandomForest's -I "
            "and -depth, or PET-Small."
        )


def trees_as_tables(
    builder: Builder, models: Sequence[SmoothedTree], schema: Schema, cells: Cells
) -> Variables:
    """Gives the sum of the trees' answers."""
    for one in models:
        builder.nodes_in_tables += len(one.tree)
        builder.leaves_in_tables += len(one.tree.leaves)
    require_room_for_trees(builder.nodes_in_tables, builder.leaves_in_tables, schema)
    tested = sorted({int(at) for one in models for at in one.tree.column[one.tree.kind != LEAF]})
    if not tested:
        return builder.let_each("sum", np.sum([one.estimates[0] for one in models], 0).tolist())
    branches, leaves, numbered = [], dict[int, list[float]](), len(models)
    position = {column: at for at, column in enumerate(tested)}
    for root, model in enumerate(models):
        tree = model.tree
        number = [root, *range(numbered, numbered + len(tree) - 1)]
        numbered += len(tree) - 1
        leaves |= {number[leaf]: model.estimates[leaf].tolist() for leaf in tree.leaves}
        for child, parent in enumerate(tree.parent[1:].tolist(), start=1):
            ends = number[parent], number[child], position[tree.column[parent]]
            # A missing value must take the way to a child once, however many ranges lead there.
            shares = itertools.chain([float(tree.share[child])], itertools.repeat(0.0))
            ranges = list(passing_ranges(tree, schema, child)) or [(1.0, 0.0)]
            branches += [
                Branch(*ends, *one, share) for one, share in zip(ranges, shares, strict=False)
            ]
    as_numbers = tuple(_as_number(builder, schema.columns[at], cells) for at in tested)
    variables = builder.for_each_answer("sum" if len(models) > 1 else "p")
    note = (
        "A row takes the branch whose range holds its cell. If the cell is missing, it takes each "
        "branch by its share. The answers of the leaves are added, by the parts that reach them."
    )
    builder.steps.append(Walk(note, variables, as_numbers, len(models), branches, leaves))
    return variables


def passing_ranges(tree: Tree, schema: Schema, node: int) -> Iterator[tuple[float, float]]:
    """Gives the least and the most of each run of values that go to a node from its parent."""
    parent = tree.parent[node]
    column, position = schema.columns[tree.column[parent]], node - int(tree.first_child[parent])
    if tree.kind[parent] == EACH_VALUE:
        yield position, position
    elif column.is_nominal:
        codes = np.arange(len(column.values), dtype=np.float64)
        passing = tree.branch(np.full(len(codes), parent), codes) == position
        edges = np.flatnonzero(np.diff(passing, prepend=False, append=False))
        yield from zip(edges[::2].tolist(), (edges[1::2] - 1).tolist(), strict=True)
    else:
        last = float(tree.value[parent])
        last = math.nextafter(last, -math.inf) if tree.kind[parent] == BELOW else last
        yield (math.nextafter(last, math.inf), math.inf) if position else (-math.inf, last)


def _as_number(builder: Builder, column: Column, cells: Cells) -> Variable:
    if not column.is_nominal:
        return cells[column]
    codes = Lookup(cells[column], {label: at for at, label in enumerate(column.values)}, math.nan)
    return builder.let(f"{cells[column].name} code", codes, "The tables know a label by its code.")


def rule_list(builder: Builder, model: RuleList, schema: Schema, cells: Cells) -> Variables:
    if any(0 < test.share < 1 for rule in model.rules for test in rule):
        return _rules_met_in_part(builder, model, schema, cells)
    rules, otherwise = [], (0.0,) * model.answers.shape[1]
    for tests, answer in zip(model.rules, model.answers.tolist(), strict=True):
        if not tests:
            otherwise = tuple(answer)
            break
        rules.append((_all_of([_condition(test, schema) for test in tests], cells), tuple(answer)))
    return builder.choose("p", rules, otherwise, "The first rule that a row meets answers it.")


def scorecard(builder: Builder, model: ScoredRules, schema: Schema, cells: Cells) -> Variables:
    card, present = model.card, model.trained_classes()
    holds = [
        builder.let(f"rule {at}", Cases(((_all_of(tests, cells), 1.0),), 0.0), "1 if a rule holds.")
        for at, tests in enumerate(model.conditions(schema)[1:], start=1)
    ]
    by_class = np.vstack([card.base, card.points]).T.astype(float).tolist()
    sums = (builder.total([base, *weighted(holds, points)]) for base, *points in by_class)
    totals = builder.let_each("points", sums, "The base, and the points of the rules that hold.")
    scores = (
        operation("*", float(LOG_ODDS_PER_POINT), total) if is_present else -1e9
        for total, is_present in zip(totals, present, strict=True)
    )
    note = f"{POINTS_TO_DOUBLE} points double the odds."
    shares = builder.softmax(builder.let_each("score", scores, note))
    if present.all():
        return shares
    odds = (own if present[at] else card.absent_odds for at, own in enumerate(shares))
    note = "A class without training rows has the same small odds for every row."
    return builder.normalised(builder.let_each("share", odds, note))


def _rules_met_in_part(
    builder: Builder, model: RuleList, schema: Schema, cells: Cells
) -> Variables:
    """Goes through the rules a few at a time, because a database limits a query's columns."""
    left: list[Expression] = []
    sums: list[list[Expression]] = [[] for _ in builder.answer_names]
    for first in range(0, len(model.rules), _RULES_AT_A_TIME):
        numbers = range(first, min(first + _RULES_AT_A_TIME, len(model.rules)))
        note = "How much of the row meets each rule. A missing value passes a test in part."
        meeting = [
            builder.let(f"meets {at + 1}", _product_of_parts(model.rules[at], schema, cells), note)
            for at in numbers
        ]
        note = "As in Weka, a part of a millionth or less is dropped."
        kept = [
            builder.let(f"kept {at + 1}", _unless_small(one), note)
            for at, one in zip(numbers, meeting, strict=True)
        ]
        note = "How much of the row the earlier rules leave to each rule."
        left_to = []
        for at, met in zip(numbers, kept, strict=True):
            left_to.append(builder.let(f"left {at + 1}", operation("*", *left or [1.0]), note))
            left.append(operation("-", 1.0, met))
        left = [left_to[-1], left[-1]]
        parts = [
            builder.let(
                f"rule {at + 1}", operation("*", _unless_small(rest), met), "What each takes."
            )
            for at, rest, met in zip(numbers, left_to, kept, strict=True)
        ]
        for own, answers in zip(sums, model.answers[first : numbers.stop].T.tolist(), strict=True):
            own += weighted(parts, answers)
        totals = builder.let_each(
            "p", map(builder.total, sums), "The rules' answers, by those parts."
        )
        sums = [[total] for total in totals]
    return totals


def _product_of_parts(tests: list[RuleTest], schema: Schema, cells: Cells) -> Expression:
    parts = [_part(test.condition(schema), test.share, cells) for test in tests]
    return operation("*", *parts or [1.0])


def _unless_small(part: Variable) -> Expression:
    return Cases(((operation(">", part, SMALL), part),), 0.0)


def _condition(test: RuleTest, schema: Schema) -> Condition:
    plain = test.condition(schema)
    return Condition(plain.column, plain.operator, plain.values, or_missing=test.share == 1)


def _part(condition: Condition, share: float, cells: Cells) -> Expression:
    """Gives the part of a row that passes a test."""
    is_missing = operation("is missing", cells[condition.column])
    plain = Condition(condition.column, condition.operator, condition.values)
    return Cases(((is_missing, share), (_test(plain, cells), 1.0)), 0.0)


def _all_of(conditions: list[Condition], cells: Cells) -> Expression:
    return operation("and", *(_test(condition, cells) for condition in conditions))


def _test(condition: Condition, cells: Cells) -> Expression:
    column, variable = condition.column, cells[condition.column]
    is_missing = operation("is missing", variable)
    if not condition.values and condition.operator == "in":
        return is_missing if condition.or_missing else operation("<", 1.0, 0.0)
    if not condition.values:
        test = operation("is known", variable)
    elif column.is_nominal:
        labels = [column.values[int(code)] for code in condition.values]
        test = operation("in" if condition.operator in ("=", "in") else "not in", variable, *labels)
    else:
        test = operation(condition.operator, variable, *condition.values)
    return operation("or", test, is_missing) if condition.or_missing else test
