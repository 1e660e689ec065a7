"""Writes a rule list as an outline and as exact rules, and explains a row by it."""

import numpy as np
import pandas as pd

from wekapet.data.dataset import Floats, Schema
from wekapet.errors import counted
from wekapet.option_names import option
from wekapet.shapes.rule_list import RuleList
from wekapet.trees.drawing.page import PAGE_LINES, Entry, Outline
from wekapet.trees.drawing.text import by_class, class_columns, number
from wekapet.trees.views.explanation import Explanation, mixture_lines
from wekapet.trees.views.outlines import exact_rule


def rule_words(model: RuleList, schema: Schema, rule: int) -> str:
    return " AND ".join(test.condition(schema).text() for test in model.rules[rule]) or "otherwise"


def rule_outline(model: RuleList, schema: Schema, full: bool, classes: list[int]) -> Outline:
    """Gives a line for each rule. It names only the classes at the positions ``classes``."""
    size, is_counted = len(model.rules), not np.isnan(model.counts).any()
    entries = [
        Entry(
            0,
            f"{rule + 1}. {rule_words(model, schema, rule)}",
            counts=by_class(schema, model.counts[rule], False, classes) if is_counted else "",
            size=f"n = {number(model.counts[rule].sum())}" if is_counted else "",
            answer=by_class(schema, model.answers[rule], True, classes),
            bar=model.answers[rule, classes],
            is_leaf=True,
            is_exact=True,
        )
        for rule in range(size if full else min(size, PAGE_LINES))
    ]
    notes = [f"Rules: {size:,}. The first that a row meets answers it. {_of_missing_values(model)}"]
    if is_counted:
        notes.append("Counts are of the training rows that a rule covers and no earlier one does.")
    if hidden := size - len(entries):
        notes.insert(0, f"{hidden:,} more rules follow. To see them, use {option('full', True)}.")
    return Outline(tuple(entries), tuple(notes), tuple(schema.classes[at] for at in classes))


def exact_rules(model: RuleList, schema: Schema) -> str:
    lines: list[str] = []
    for tests, answer, counts in zip(model.rules, model.answers, model.counts, strict=True):
        rule = exact_rule([test.condition(schema) for test in tests], schema, answer)
        support = "" if np.isnan(counts).any() else f" (support {number(counts.sum())})"
        lines.append(("ELSE " if lines else "") + rule + support)
    return "\n".join(lines)


def explain_by_rules(model: RuleList, schema: Schema, row: Floats) -> Explanation:
    weights = np.concatenate(list(model.weights(row[None, :])))
    reached = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    nodes = pd.DataFrame(
        {
            "rule": [rule_words(model, schema, rule) for rule in reached],
            "weight": weights[reached],
            **dict(zip(class_columns(schema), model.answers[reached].T, strict=True)),
            "fails": False,
        },
        index=reached + 1,
    )
    covered = np.nan_to_num(model.counts.sum(axis=1), nan=1)
    start = covered @ model.answers / covered.sum()
    notes = []
    if len(reached):
        notes.append(f"The row's rule, number {reached[0] + 1}: {nodes['rule'].iloc[0]}")
        if not np.isnan(counts := model.counts[reached[0]]).any():
            notes.append(f"Training rows under that rule: {by_class(schema, counts, False)}")
    if len(reached) > 1:
        notes.append(f"Missing values divide the row among {counted(len(reached), 'rule')}:")
        notes += mixture_lines(schema, model.answers[reached], nodes)
    effects = weights[reached, None] * (model.answers[reached] - start)
    names = [f"rule {rule + 1}" for rule in reached]
    return Explanation(
        probabilities=pd.Series(weights @ model.answers, schema.classes),
        nodes=nodes,
        rule=nodes["rule"].iloc[0] if len(reached) else "",
        start=pd.Series(start, schema.classes),
        effects=pd.DataFrame(effects, names, list(schema.classes)),
        mover="rule",
        labels={name: name for name in names},
        baseline="the mean of all rules",
        notes=tuple(notes),
    )


def _of_missing_values(model: RuleList) -> str:
    if any(test.share for rule in model.rules for test in rule):
        return "A row with a missing value passes a test in part, and the rest goes on."
    return "A missing value fails every test."
