"""Generates the rows on which an export is compared with its model."""

import math

import numpy as np

from wekapet.data.dataset import Floats, Schema
from wekapet.exporting.computation import COMPARISONS
from wekapet.exporting.tree_steps import passing_ranges
from wekapet.shapes.fitted import Fitted, Step
from wekapet.shapes.linear import LinearModel
from wekapet.shapes.recoded import Recoded
from wekapet.shapes.rule_list import RuleList
from wekapet.shapes.scored_rules import ScoredRules
from wekapet.shapes.smoothed_tree import SmoothedTree

_RANDOM_ROWS = 60
# Every member of a bag answers every row, so a large bag is tried on a sample of its thresholds.
_MOST_ROWS_TIMES_MEMBERS = 30_000
_YEARS_1700_TO_2200 = (-8.5e12, 7.2e12)


def trial_rows(shape: Fitted, schema: Schema) -> Floats:
    """Gives rows on both sides of each threshold, and rows with missing values."""
    random = np.random.default_rng(0)
    whole = _whole_rows(shape, schema, random)
    with_gaps = whole[random.integers(len(whole), size=_RANDOM_ROWS)]
    chances = np.linspace(0.05, 0.4, _RANDOM_ROWS)[:, None]
    with_gaps[random.random(with_gaps.shape) < chances] = np.nan
    rows = np.vstack([whole, with_gaps, np.full(len(schema.columns), np.nan)])
    for at, column in enumerate(schema.columns):
        if column.kind == "date":
            # A date is a whole millisecond, and the one above a threshold must stay above it.
            rows[:, at] = np.ceil(rows[:, at].clip(*_YEARS_1700_TO_2200))
    return rows


def _whole_rows(shape: Fitted, schema: Schema, random: np.random.Generator) -> Floats:
    if isinstance(shape, Step):
        return _whole_rows(shape.model, schema, random)
    if members := () if isinstance(shape, Recoded) else shape.bagged():
        most = max(1, _MOST_ROWS_TIMES_MEMBERS // len(members) ** 2)
        each = (_whole_rows(member, schema, random) for member in members)
        return np.vstack([rows[random.permutation(len(rows))[:most]] for rows in each])
    rows = _random_rows(schema, _RANDOM_ROWS, random)
    if isinstance(shape, LinearModel):
        for at, term in enumerate(shape.terms):
            if not term.is_nominal:  # Each column moves the scores by about one.
                rows[:, at] = term.fill + rows[:, at] * term.scale / (abs(term.weights).max() or 1)
        return rows
    if isinstance(shape, SmoothedTree):
        return np.vstack([rows, _rows_at_nodes(shape, schema, random)])
    if isinstance(shape, RuleList):
        rules = [[test[:3] for test in rule] for rule in shape.rules]
        return np.vstack([rows, *_rows_at_rules(rules, schema, random)])
    if isinstance(shape, ScoredRules):
        rules = [
            [(test.column, test.operator, test.values[0]) for test in rule if test.values]
            for rule in shape.card.rules
        ]
        return np.vstack([rows, *_rows_at_rules(rules, schema, random)])
    assert isinstance(shape, Recoded)
    made = _whole_rows(shape.model, Schema(shape.columns, schema.target), random)
    rows = _random_rows(schema, len(made), random)
    for cells, derived in zip(made.T, shape.derived, strict=True):
        if not len(derived.table):
            rows[:, derived.source] = list(map(derived.unscaled, cells.tolist()))
            continue
        choices = np.arange(len(schema.columns[derived.source].values), dtype=np.float64)
        if len(cuts := derived.own_cuts):
            choices = np.concatenate([cuts, np.nextafter(cuts, np.inf)])
        gives = derived.apply(choices)
        for row, cell in zip(rows, cells, strict=True):
            # Several indicators share a source, so one that is 0 mostly leaves it to the others.
            is_set = len(cuts) or cell or random.random() < 0.5
            if len(fitting := choices[gives == cell]) and is_set:
                row[derived.source] = random.choice(fitting)
            elif len(choices) and cell not in derived.table:
                row[derived.source] = random.choice(choices)
    return rows


def _random_rows(schema: Schema, size: int, random: np.random.Generator) -> Floats:
    rows = random.normal(size=(size, len(schema.columns)))
    for at, column in enumerate(schema.columns):
        if column.is_nominal:
            rows[:, at] = random.choice(len(column.values), size) if column.values else np.nan
    return rows


def _rows_at_nodes(model: SmoothedTree, schema: Schema, random: np.random.Generator) -> Floats:
    """Gives each node its parent's row, with the value nearest the threshold that leads to it."""
    tree, rows = model.tree, _random_rows(schema, len(model.tree), random)
    for node, parent in enumerate(tree.parent[1:], start=1):
        rows[node] = rows[parent]
        ends = [
            end for run in passing_ranges(tree, schema, node) for end in run if math.isfinite(end)
        ]
        if ends:
            rows[node, tree.column[parent]] = ends[random.integers(len(ends))]
    return rows


def _rows_at_rules(
    rules: list[list[tuple[int, str, float]]], schema: Schema, random: np.random.Generator
) -> list[Floats]:
    """Gives each rule a row that only just meets it, and for each threshold one that just fails."""
    rows = []
    for rule, row in zip(rules, _random_rows(schema, len(rules), random), strict=True):
        failing = []
        for column, operator, value in rule:
            if operator in ("=", "in"):
                row[column] = value
            elif operator in COMPARISONS:
                is_up = operator in ("<=", ">")
                beside = np.nextafter(value, np.inf if is_up else -np.inf)
                row[column], fails = (value, beside) if "=" in operator else (beside, value)
                failing.append((column, fails))
        rows += [row, *(np.where(np.arange(len(row)) == at, cell, row) for at, cell in failing)]
    return rows
