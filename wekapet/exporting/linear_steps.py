"""Describes a linear model as steps."""

from collections.abc import Sequence

import numpy as np

from wekapet.data.dataset import Column
from wekapet.exporting.builder import Builder, Variables, filled, logistic
from wekapet.exporting.computation import Cases, Expression, Lookup, Loop, Variable, operation
from wekapet.shapes.linear import SETTLED, LinearModel, Term

_SUM = "An intercept, and what each column adds. A missing label adds its table's last number."


def linear_model(builder: Builder, model: LinearModel, cells: dict[Column, Variable]) -> Variables:
    if model.n_answers == 2 and not model.pairs:
        return _of_two_classes(builder, model, cells)
    added = [
        _added(builder, term, column, variable)
        for term, (column, variable) in zip(model.terms, cells.items(), strict=True)
    ]
    names = builder.answer_names
    sums = []
    for at, intercept in enumerate(model.intercepts.tolist()):
        terms = [own[at] for own in added if own[at] is not None]
        # In Weka's order, whose rounding decides a vote on the boundary.
        sums.append(builder.total([*terms, intercept] if model.pairs else [intercept, *terms]))
    if model.link == "identity":
        return builder.let_each("predicted", sums, _SUM)
    if not model.pairs:
        return builder.softmax(builder.let_each("score", sums, _SUM))
    scores = [
        builder.let(f"score {names[pair.first]} against {names[pair.second]}", own, _SUM)
        for pair, own in zip(model.pairs, sums, strict=True)
    ]
    if model.link == "coupling":
        return _coupled(builder, model, scores)
    votes = [Cases(((operation(">=", score, 0.0), 1.0),), 0.0) for score in scores]
    wins = _wins(builder, model, votes, [1.0] * len(votes))
    shares = (operation("/", own, float(len(votes))) for own in wins)
    return builder.let_each("p", shares, "Each pair of classes has one vote.")


def _of_two_classes(
    builder: Builder, model: LinearModel, cells: dict[Column, Variable]
) -> Variables:
    """Writes one sum, with the numbers of ``coefficients``, which a reviewer will hold it to."""
    positive = 1 if model.positive is None else model.positive
    mix = np.array([[-1.0], [1.0]] if positive else [[1.0], [-1.0]])
    intercept, terms = (model.intercepts @ mix).item(), []
    for term, (column, variable) in zip(model.terms, cells.items(), strict=True):
        weights = term.weights @ mix
        reference = weights[int(term.centre)].item() if term.is_nominal else 0.0
        intercept += reference
        terms += _added(builder, term._replace(weights=weights - reference + 0.0), column, variable)
    total = builder.total([intercept, *(term for term in terms if term is not None)])
    log_odds = builder.let(f"log odds of {builder.answer_names[positive]}", total, _SUM)
    signed = (log_odds if at == positive else operation("*", -1.0, log_odds) for at in range(2))
    return builder.let_each("p", map(logistic, signed), "The logistic curve gives the probability.")


def _added(builder: Builder, term: Term, column: Column, variable: Variable) -> list[Expression]:
    """Gives what the column adds to each score, or None where that is nothing."""
    by_score = term.weights.T.tolist()
    if term.is_nominal:
        return [
            Lookup(variable, dict(zip(column.values, own, strict=False)), own[-1])
            if any(own)
            else None
            for own in by_score
        ]
    note = "A missing number is filled in from the training rows."
    value: Expression = builder.let(f"{variable.name} filled", filled(variable, term.fill), note)
    value = operation("-", value, term.centre) if term.centre else value
    value = operation("/", value, term.scale) if term.scale != 1 else value
    return [operation("*", weight, value) if weight else None for (weight,) in by_score]


def _wins(
    builder: Builder, model: LinearModel, chances: Sequence[Expression], games: Sequence[float]
) -> list[Expression]:
    """Counts each class's wins, if the first of each pair wins its games with this chance."""
    wins: list[list[Expression]] = [[] for _ in builder.answer_names]
    for pair, chance, played in zip(model.pairs, chances, games, strict=True):
        for winner, own in ((pair.first, chance), (pair.second, operation("-", 1.0, chance))):
            if played:
                wins[winner].append(own if played == 1 else operation("*", played, own))
    return [operation("+", *own or [0.0]) for own in wins]


def _coupled(builder: Builder, model: LinearModel, scores: list[Variable]) -> Variables:
    log_odds = [
        operation("+", operation("*", pair.slope, score), pair.intercept)
        for pair, score in zip(model.pairs, scores, strict=True)
    ]
    note = "A logistic curve makes a probability of the score."
    if model.n_answers == 2:
        both = logistic(log_odds[0]), logistic(operation("*", -1.0, log_odds[0]))
        return builder.let_each("p", both, note)
    chances = [
        builder.let(score.name.replace("score", "chance", 1), logistic(own), note)
        for score, own in zip(scores, log_odds, strict=True)
    ]
    games = [pair.weight for pair in model.pairs]
    observed = builder.let_each("wins", _wins(builder, model, chances, games))
    before, after = builder.for_each_answer("before"), builder.for_each_answer("after")
    implied = [
        operation("/", after[pair.first], operation("+", after[pair.first], after[pair.second]))
        for pair in model.pairs
    ]
    normalised = [operation("/", own, operation("+", *after)) for own in after]
    corrected = []
    for own, wins, expected in zip(
        normalised, observed, _wins(builder, model, implied, games), strict=True
    ):
        is_possible = (operation("<=", wins, 0.0), 0.0), (operation("<=", expected, 0.0), 0.0)
        corrected.append(Cases(is_possible, operation("*", own, operation("/", wins, expected))))
    moves = [operation("abs", operation("-", *pair)) for pair in zip(after, before, strict=True)]
    builder.steps.append(
        Loop(
            "Seek the probabilities that agree best with the pairs' (Hastie and Tibshirani, 1998).",
            (*before, *after),
            first=(-1.0,) * len(before) + (1 / len(after),) * len(after),
            following=(*normalised, *corrected),
            test=operation("or", *(operation(">", move, SETTLED) for move in moves)),
        )
    )
    return builder.normalised(after)
