"""Collects the steps of a computation, and names its variables after the user's columns."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from wekapet.exporting.computation import (
    Assignment,
    Cases,
    Expression,
    Step,
    Values,
    Variable,
    operation,
    variables_read,
)

# A database limits how deep an expression is, and a sum is as deep as it is long.
_MOST_TERMS = 200
_LONGEST_NAME_IN_BYTES = 48
# PostgreSQL raises an error where a result rounds to zero. This power of e is about 1e-217.
_LEAST_EXPONENT = -500.0

Variables = tuple[Variable, ...]


class Builder:
    """``answer_names`` are the classes, or the numeric target. A note goes with the next step."""

    def __init__(self, answer_names: Sequence[str]) -> None:
        self.answer_names = answer_names
        self.steps: list[Step] = []
        self.nodes_in_tables = self.leaves_in_tables = 0
        self._uses: dict[str, int] = {}

    def variable(self, wanted: str) -> Variable:
        letters = (c if f"_{c}".isidentifier() else " " for c in wanted.lower())
        words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", "".join(letters)))
        stem = "_".join(words).encode()[:_LONGEST_NAME_IN_BYTES].decode(errors="ignore").strip("_")
        name = stem = stem if stem.isidentifier() else f"x_{stem}" if stem.isascii() else "x"
        name = stem = stem.strip("_")
        while name.casefold() in self._uses:
            self._uses[stem.casefold()] += 1
            name = f"{stem}_{self._uses[stem.casefold()]}"
        self._uses[name.casefold()] = 1
        return Variable(name)

    def for_each_answer(self, prefix: str) -> Variables:
        return tuple(self.variable(f"{prefix} {name}") for name in self.answer_names)

    def let(self, name: str, value: Expression, note: str = "") -> Variable:
        variable = self.variable(name)
        if isinstance(value, Cases) and len(value.cases) > 2:
            rules = tuple((test, (then,)) for test, then in value.cases)
            self.steps.append(Assignment(note, (variable,), (value.otherwise,), rules))
        else:
            self.steps.append(Assignment(note, (variable,), (value,)))
        return variable

    def let_each(self, prefix: str, values: Iterable[Expression], note: str = "") -> Variables:
        """Names one value for each answer."""
        pairs = zip(self.answer_names, values, strict=True)
        return tuple(self.let(f"{prefix} {name}", value, note) for name, value in pairs)

    def choose(
        self, prefix: str, rules: Iterable[tuple[Expression, Values]], otherwise: Values, note: str
    ) -> Variables:
        variables = self.for_each_answer(prefix)
        self.steps.append(Assignment(note, variables, otherwise, tuple(rules)))
        return variables

    def total(self, terms: Sequence[Expression]) -> Expression:
        """Adds the terms in their order, through running totals if they are many."""
        while len(terms) > _MOST_TERMS:
            so_far = self.let("so far", operation("+", *terms[:_MOST_TERMS]))
            terms = [so_far, *terms[_MOST_TERMS:]]
        return operation("+", *terms) if terms else 0.0

    def normalised(self, amounts: Variables, note: str = "") -> Variables:
        """Makes the amounts sum to one, unless they are all zero."""
        total = self.let("total", self.total(amounts), note)
        shares = tuple(operation("/", amount, total) for amount in amounts)
        return self.choose("p", [(operation(">", total, 0.0), shares)], (0.0,) * len(shares), "")

    def softmax(self, scores: Variables) -> Variables:
        note = "A probability is in proportion to e to the power of its score."
        top = self.let("top score", greatest(scores), note)
        odds = self.let_each("odds", (exp(operation("-", score, top)) for score in scores))
        total = self.let("total", self.total(odds))
        return self.let_each("p", (operation("/", own, total) for own in odds))

    def needed_for(self, answers: Variables) -> tuple[list[Step], set[Variable]]:
        """Gives the steps on which the answers depend, and every variable that those read."""
        needed, steps = set(answers), []
        for step in reversed(self.steps):
            if needed.intersection(step.variables):
                needed.update(variables_read(step))
                steps.append(step)
        return steps[::-1], needed


def greatest(values: Sequence[Expression]) -> Expression:
    # SQLite's functions take at most 127 arguments.
    groups = [operation("max", *values[at : at + 100]) for at in range(0, len(values), 100)]
    return operation("max", *groups)


def exp(exponent: Expression) -> Expression:
    """Gives e to a power that is not positive."""
    return operation("exp", operation("max", exponent, _LEAST_EXPONENT))


def logistic(log_odds: Expression) -> Expression:
    bounded = operation("min", operation("max", log_odds, _LEAST_EXPONENT), -_LEAST_EXPONENT)
    return operation("/", 1.0, operation("+", 1.0, operation("exp", operation("*", -1.0, bounded))))


def filled(variable: Variable, fill: Expression) -> Expression:
    return Cases(((operation("is missing", variable), fill),), variable)


def weighted(weights: Iterable[Expression], values: Iterable[Expression]) -> list[Expression]:
    """Gives the products that are not plainly zero."""
    return [
        weight if value == 1 else operation("*", weight, value)
        for weight, value in zip(weights, values, strict=True)
        if value != 0
    ]
