"""Describes a model's shape, with its bags, preprocessing and calibration, as a computation."""

import itertools
import math
from dataclasses import replace
from functools import partial

from wekapet._version import __version__
from wekapet.data.cell_text import missing_values
from wekapet.data.dataset import Column, Floats, Schema
from wekapet.exporting.builder import Builder, Variables, greatest, logistic, weighted
from wekapet.exporting.computation import (
    Cases,
    Computation,
    Expression,
    Lookup,
    Variable,
    operation,
)
from wekapet.exporting.linear_steps import linear_model
from wekapet.exporting.tree_steps import (
    MOST_LEAVES_AS_RULES,
    Cells,
    rule_list,
    scorecard,
    tree_as_rules,
    trees_as_tables,
)
from wekapet.models.wrappers.calibrated import ThenCalibrated
from wekapet.models.wrappers.calibrators import IsotonicCurves, SigmoidCurves, Temperature
from wekapet.models.wrappers.preprocessing import AfterRecipe
from wekapet.shapes.decision import Decision, ThenDecided, decision_of
from wekapet.shapes.fitted import Fitted, NoShapeError
from wekapet.shapes.linear import LinearModel
from wekapet.shapes.recoded import Derived, Recoded, bin_labels
from wekapet.shapes.rule_list import RuleList
from wekapet.shapes.scored_rules import ScoredRules
from wekapet.shapes.smoothed_tree import SmoothedTree
from wekapet.trees.drawing.text import answer_names


def describe(shape: Fitted, schema: Schema, model_name: str) -> Computation:
    """The computation reads only the columns on which its answers depend."""
    builder = Builder(answer_names(schema))
    cells = {column: builder.variable(column.name) for column in schema.columns}
    known = dict(cells)
    for column, variable in cells.items():
        if values := missing_values(column):
            value = Cases(((operation("in", variable, *values), None),), variable)
            note = "These values were named as missing when the model was fitted."
            known[column] = builder.let(f"{variable.name} known", value, note)
    answers = _answers(builder, shape, schema, known)
    decision, decided = decision_of(shape), None
    if decision:
        decided = _decided(builder, decision, answers, shape.may_leave_unclassified)
    steps, read = builder.needed_for((*answers, decided) if decided else answers)
    target = repr(schema.target.name) if schema.target else "the target"
    subject = f"the probability of each class of {target}" if schema.classes else target
    rule = f" {decision.text(schema.classes)}" if decision else ""
    about = f"Predicts {subject}, by {model_name}.{rule} Exported by wekapet {__version__}."
    inputs = {variable: column for column, variable in cells.items() if variable in read}
    return Computation(about, inputs, steps, answers, schema.classes, decided=decided)


def _answers(builder: Builder, shape: Fitted, schema: Schema, cells: Cells) -> Variables:
    if isinstance(shape, SmoothedTree):
        if len(_with_fixed_leaves(shape).tree.leaves) <= MOST_LEAVES_AS_RULES:
            return tree_as_rules(builder, shape, schema, cells)
        return trees_as_tables(builder, [shape], schema, cells)
    if isinstance(shape, RuleList):
        return rule_list(builder, shape, schema, cells)
    if isinstance(shape, ScoredRules):
        return scorecard(builder, shape, schema, cells)
    if isinstance(shape, LinearModel):
        return linear_model(builder, shape, cells)
    if isinstance(shape, Recoded):
        made = dict(map(partial(_derived, builder, schema, cells), shape.columns, shape.derived))
        return _answers(builder, shape.model, Schema(tuple(made), schema.target), made)
    if isinstance(shape, AfterRecipe):
        raise NoShapeError(
            "its file is of version 1, which holds the preprocessing as Java objects"
        )
    if isinstance(shape, ThenCalibrated):
        return _calibrated(builder, shape, _answers(builder, shape.model, schema, cells))
    if isinstance(shape, ThenDecided):
        return _answers(builder, shape.model, schema, cells)
    members = shape.bagged()
    trees = [_with_fixed_leaves(one) for one in members if isinstance(one, SmoothedTree)]
    if len(trees) == len(members):
        sums = trees_as_tables(builder, trees, schema, cells)
    else:
        each = [_answers(builder, member, schema, cells) for member in members]
        sums = builder.let_each("sum", [builder.total(own) for own in zip(*each, strict=True)])
    note = "The mean of the members."
    if schema.classes:
        return builder.normalised(sums, note)
    return builder.let_each("mean", [operation("/", sums[0], float(len(members)))], note)


def _decided(
    builder: Builder, decision: Decision, answers: Variables, may_be_zero: bool
) -> Variable:
    cases: list[tuple[Expression, Expression]] = []
    if may_be_zero:
        cases.append((operation("<=", greatest(answers), 0.0), None))
    labels, rivals, sign, best = list(builder.answer_names), list(answers), ">=", "max"
    if decision.costs is None:
        assert decision.positive is not None
        is_called = operation(">=", rivals.pop(decision.positive), decision.threshold)
        cases.append((is_called, labels.pop(decision.positive)))
    else:
        sums = (builder.total(weighted(answers, own)) for own in decision.costs.T.tolist())
        note = "The expected cost of predicting each class."
        rivals, sign, best = list(builder.let_each("cost of", sums, note)), "<=", "min"
    for at, label in enumerate(labels[:-1]):
        cases.append((operation(sign, rivals[at], operation(best, *rivals[at + 1 :])), label))
    return builder.let(
        "decision", Cases(tuple(cases), labels[-1]), decision.text(builder.answer_names)
    )


def _with_fixed_leaves(model: SmoothedTree) -> SmoothedTree:
    if model.mixes_leaves:
        raise NoShapeError(
            f"its smoother, {type(model.smoother).__name__}, mixes many leaves for every row, so a "
            "leaf has no one answer"
        )
    return model


def _derived(
    builder: Builder, schema: Schema, cells: Cells, made: Column, derived: Derived
) -> tuple[Column, Variable]:
    """Gives a filter's column, with labels that read well, and the variable that holds it."""
    source = schema.columns[derived.source]
    given, table, is_binned = cells[source], derived.table.tolist(), len(derived.table) > 0
    value: Expression = given
    if not source.is_nominal and len(table) == len(made.values) > 0:
        made = replace(made, values=bin_labels(source, derived.own_cuts))

    def spelled(cell: float) -> Expression:
        return None if math.isnan(cell) else made.values[int(cell)] if made.is_nominal else cell

    name, note = "filled", "A missing value is filled in with the training rows' mean or mode."
    if source.is_nominal and table and not made.is_nominal:
        value = Lookup(given, dict(zip(source.values, table, strict=True)), derived.missing)
        return made, builder.let(made.name, value, "A label becomes a number.")
    if source.is_nominal and table and tuple(map(spelled, table)) != source.values:
        pairs = zip(source.values, table, strict=True)
        value = Cases(tuple((operation("in", given, a), spelled(b)) for a, b in pairs), None)
        name, note = "relabelled", "The labels are those that the next step knows."
    for centre, spread, times, shift in derived.scalings.tolist():
        value = operation("/", operation("-", value, centre), spread)
        if (times, shift) != (1, 0):
            value = operation("+", operation("*", value, times), shift)
        name, note = "scaled", "A number is scaled as the training rows were."
    cases: list[tuple[Expression, Expression]] = []
    if is_binned and not source.is_nominal:
        tests = (operation("<=", value, cut) for cut in derived.cuts.tolist())
        cases, value = list(zip(tests, map(spelled, table), strict=False)), spelled(table[-1])
        name, note = "bin", "A number is replaced by its bin."
    if value is not given or not math.isnan(derived.missing):
        value = Cases(((operation("is missing", given), spelled(derived.missing)), *cases), value)
    return made, given if value is given else builder.let(f"{given.name} {name}", value, note)


def _calibrated(builder: Builder, shape: ThenCalibrated, raw: Variables) -> Variables:
    calibrator, note = shape.calibrator, "Calibration corrects each probability."
    if isinstance(calibrator, Temperature):
        logs = (operation("ln", operation("max", own, calibrator.floor)) for own in raw)
        scores = (operation("*", calibrator.power, own) for own in logs)
        answers = builder.softmax(builder.let_each("score", scores, note))
    elif isinstance(calibrator, SigmoidCurves):
        least, most = calibrator.floor, 1 - calibrator.floor
        bounds = (operation("min", operation("max", own, least), most) for own in raw)
        curves = []
        for own, line in zip(
            builder.let_each("bounded", bounds, note), calibrator.lines.tolist(), strict=True
        ):
            log_odds = operation("ln", operation("/", own, operation("-", 1.0, own)))
            curves.append(logistic(operation("+", operation("*", line[0], log_odds), line[1])))
        answers = builder.normalised(builder.let_each("corrected", curves))
    else:
        assert isinstance(calibrator, IsotonicCurves)
        curves = list(map(_joined_points, raw, calibrator.curves))
        answers = builder.normalised(builder.let_each("corrected", curves, note))
    if not shape.may_leave_unclassified:
        return answers
    rules = [(operation(">", greatest(raw), 0.0), answers)]
    return builder.choose("p", rules, (0.0,) * len(raw), "An unclassified row stays so.")


def _joined_points(given: Variable, curve: Floats) -> Expression:
    points = curve.T.tolist()
    cases: list[tuple[Expression, Expression]] = [
        (operation("<", given, points[0][0]), points[0][1])
    ]
    for (x, y), (next_x, next_y) in itertools.pairwise(points):
        rise = operation("*", (next_y - y) / (next_x - x), operation("-", given, x))
        cases.append((operation("<", given, next_x), y if next_y == y else operation("+", rise, y)))
    return Cases(tuple(cases), points[-1][1])
