"""Applies printed rules to a DataFrame, with none of wekapet's code."""

import json
import operator
import re

import numpy as np
import pandas as pd

WORD = r'"(?:[^"\\]|\\.)*"|[^\s,{}()]+'
OPERATORS = {"=": operator.eq, "!=": operator.ne, "<=": operator.le, ">": operator.gt}
OPERATORS |= {"<": operator.lt, ">=": operator.ge}
OPERATORS |= {"in": lambda cell, values: cell in values}
OPERATORS |= {"not in": lambda cell, values: cell not in values}


def plain(word):
    return json.loads(word) if word.startswith('"') else word


def passes(test, cells_of):
    """A missing value fails, unless the test names it."""
    if either := re.fullmatch(r"\((.*) OR (.*)\)", test):
        return passes(either[1], cells_of) | passes(either[2], cells_of)
    name, sign, value = re.fullmatch(rf"({WORD}) (is|not in|\S+) (.*)", test).groups()
    cells = cells_of[plain(name)]
    if sign == "is":
        return (cells.isna() == (value == "missing")).to_numpy()
    values = [plain(word) for word in re.findall(WORD, value)]
    if pd.api.types.is_numeric_dtype(cells):
        values = list(map(float, values))
    wanted = values if "in" in sign else values[0]
    return np.array([pd.notna(cell) and OPERATORS[sign](cell, wanted) for cell in cells])


def parsed(rules):
    """Each rule's tests and its probabilities by class."""
    for rule in rules.splitlines():
        if found := re.fullmatch(r"IF (.*) THEN (.*) \(support [^()]*\)", rule):
            pairs = re.findall(rf"({WORD}) ([\d.e-]+)", found[2])
            tests = [] if found[1] == "true" else found[1].split(" AND ")
            yield tests, {plain(label): float(p) for label, p in pairs}


def meeting(tests, X):
    return np.logical_and.reduce([np.ones(len(X), bool), *(passes(test, X) for test in tests)])


def applied(rules, X, classes):
    """The probabilities, having checked that each row meets exactly one rule."""
    found, fired = pd.DataFrame(0.0, X.index, list(classes)), np.zeros(len(X))
    for tests, answer in parsed(rules):
        fired += (holds := meeting(tests, X))
        for label, probability in answer.items():
            found.loc[holds, label] = probability
    assert (fired == 1).all()
    return found
