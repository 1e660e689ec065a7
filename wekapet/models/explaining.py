"""The public functions that say why a model answers as it does: for one row, and in general."""

from dataclasses import replace
from typing import Any

import pandas as pd

from wekapet.data.asking import final_step
from wekapet.data.dataset import Dataset, Rows, Schema
from wekapet.errors import DataError, ModelError
from wekapet.models.showing import fitted_estimator, required_shape
from wekapet.models.wrappers.calibrated import ThenCalibrated
from wekapet.models.wrappers.preprocessing import AfterRecipe
from wekapet.shapes.linear import LinearModel
from wekapet.shapes.linear_views import coefficient_table, explain_by_terms
from wekapet.shapes.rule_list import RuleList
from wekapet.shapes.rule_views import explain_by_rules
from wekapet.trees.fitted_model import Fitted, SmoothedTree
from wekapet.trees.views.explanation import Explanation, cell_labels
from wekapet.trees.views.tree_explanation import explain_by_tree

_LINEAR_SCHEMES = "Logistic, SimpleLogistic, SMO with a linear kernel and LinearRegression"


def explain(model: Any, row: Any) -> Explanation:
    """How a fitted model answers one row.

    Parameters
    ----------
    model : estimator
        A fitted tree, bag of trees, rule list or linear model. It may be calibrated, tuned or
        preprocessed, or end a Pipeline.
    row : DataFrame of one row, Series or dict
        The row.

    Returns
    -------
    Explanation
        It prints as the answer, how much each column moved it, and the row's rule. For programs it
        has ``probabilities``, ``start``, ``effects``, ``scale``, ``rule``, ``nodes``, ``power``
        and ``uncalibrated``.
    """
    estimator = fitted_estimator(model)
    remedy = "Trees, forests, JRip, PART, OneR and linear models such as Logistic can."
    shape = required_shape(estimator, "explain a row", remedy)
    if isinstance(row, pd.Series | dict):
        row = pd.DataFrame([dict(row)])
    table = estimator._rows(final_step(model, row)[1]).table
    if len(table) != 1:
        raise DataError(f"explain takes one row; got {len(table)}. Pass X.iloc[[i]].")
    return _explained(shape, estimator.schema_, table)


def _explained(shape: Fitted, schema: Schema, table: Dataset) -> Explanation:
    if isinstance(shape, SmoothedTree):
        return explain_by_tree(shape, schema, table.values[0])
    if isinstance(shape, RuleList):
        return explain_by_rules(shape, schema, table.values[0])
    if isinstance(shape, LinearModel):
        return explain_by_terms(shape, schema, table)
    if isinstance(shape, AfterRecipe):
        return _explained(shape.model, shape.recipe.output, shape.recipe.apply(table))
    answer = shape.distribution(Rows(table))[0]
    if isinstance(shape, ThenCalibrated):
        inner = _explained(shape.model, schema, table)
        before = inner.probabilities if inner.uncalibrated is None else inner.uncalibrated
        return replace(inner, probabilities=pd.Series(answer, before.index), uncalibrated=before)
    members = [_explained(member, schema, table) for member in shape.bagged()]
    labels = cell_labels(schema, table.values[0])
    return _mean_of(members, pd.Series(answer, members[0].probabilities.index), labels)


def _mean_of(members: list[Explanation], answer: pd.Series, labels: dict[str, str]) -> Explanation:
    first, size = members[0], len(members)
    if first.scale not in ("probability", "prediction") or first.mover == "rule":
        raise ModelError(
            "A bag of rule lists or linear classifiers cannot explain a row, because its members' "
            "rules or log odds do not add up. Explain one such model, or a bag of trees."
        )
    effects = pd.concat([one.effects for one in members]).groupby(level=0).sum() / size
    nodes = pd.concat(dict(enumerate(one.nodes for one in members)), names=["member", "node"])
    if len(nodes):
        nodes["weight"] /= size
        nodes = nodes.sort_values("weight", ascending=False, kind="stable")
    before = [one.uncalibrated for one in members if one.uncalibrated is not None]
    return Explanation(
        probabilities=answer,
        start=sum(one.start for one in members) / size,
        effects=effects.iloc[(-effects.abs().sum(axis=1)).argsort(kind="stable")],
        scale=first.scale,
        nodes=nodes,
        uncalibrated=sum(before) / size if before else None,
        labels=labels,
        baseline=first.baseline,
        notes=(f"Each figure is the mean over the {size:,} members of the bag.",),
    )


def coefficients(model: Any) -> pd.DataFrame:
    """A linear model's coefficients, in your own columns and units.

    For a classifier they add up to the log odds of ``for_class`` against ``against_class``. As in
    Weka, Logistic sets each class against the last, and SMO sets each against every later one.
    SMO without logistic models gives a score instead, whose sign decides the pair's vote.

    A number's coefficient is for one unit of it, with Weka's scaling undone. A nominal value's is
    measured against the first value of its column, whose own is 0.

    Parameters
    ----------
    model : estimator
        A fitted Logistic, SimpleLogistic, linear SMO or LinearRegression. It may be tuned or
        preprocessed, or end a Pipeline.

    Returns
    -------
    DataFrame
        A row for each term: ``for_class`` and ``against_class`` (of a classifier), ``column``,
        ``value`` (of a nominal column), ``coefficient`` and, for log odds, ``odds_ratio``. Each
        sum begins with the column "(intercept)".

    Examples
    --------
    >>> import wekapet
    >>> model = wekapet.WekaRegressor("LinearRegression").fit([[0], [1], [2]], [1.5, 3.5, 5.5])
    >>> wekapet.coefficients(model)["coefficient"].round(3).tolist()
    [1.5, 2.0]
    """
    estimator, remedy = fitted_estimator(model), f"{_LINEAR_SCHEMES} have them."
    shape, schema = required_shape(estimator, "give coefficients", remedy), estimator.schema_
    is_calibrated = False
    while isinstance(shape, AfterRecipe | ThenCalibrated):
        schema = shape.recipe.output if isinstance(shape, AfterRecipe) else schema
        is_calibrated |= isinstance(shape, ThenCalibrated)
        shape = shape.model
    if not isinstance(shape, LinearModel):
        raise ModelError(f"This model is not one linear model, so it has no coefficients. {remedy}")
    if is_calibrated:
        raise ModelError(
            "Calibration changes the odds, so no coefficients give this model's answers. Fit the "
            "linear model without Calibrated."
        )
    return coefficient_table(shape, schema)
