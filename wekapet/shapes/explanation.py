"""How a model arrives at its answer for one row, as tables, as text and as HTML."""

from dataclasses import dataclass, field
from html import escape

import numpy as np
import pandas as pd

from wekapet.data.dataset import Column, Floats, Schema
from wekapet.errors import ModelError, counted, printable
from wekapet.trees.drawing.pictures import COLOURS
from wekapet.trees.drawing.text import by_class, cell_text

_EFFECTS_SHOWN, _LEAVES_SHOWN = 8, 5
_BAR_PIXELS = 160


@dataclass(frozen=True, eq=False)
class Explanation:
    """How a model answers one row. Printing it gives ``text``, and a notebook draws it.

    Attributes
    ----------
    probabilities : pandas.Series
        The answer, by class. A regressor's has one entry, its prediction.
    start : pandas.Series
        The answer before the row is looked at. For trees and rules it is the mean of the leaves or
        rules by training weight, and for a linear model it is the sum for a typical row.
    effects : pandas.DataFrame
        How much each column (the index) moved each entry of ``start``, largest first. A rule list
        or a scorecard has an effect for each rule that holds. For trees and rule lists, ``start``
        plus their sum is the answer, before ``power`` and calibration.
    scale : {"probability", "prediction", "log odds", "score", "points"}
        What ``start`` and ``effects`` measure. The last three, of linear classifiers and
        scorecards, set the positive class, or else the most probable, against the likeliest other.
    nodes : pandas.DataFrame
        A row for each node or rule that the answer is made of, heaviest first: its ``rule``,
        whether the row ``fails`` that rule (only a model that mixes leaves uses such nodes), its
        ``weight`` and its estimates, ``p_<class>`` or ``predicted``. A scorecard gives only
        ``rule``, by its printed number, and a linear model has none.
    rule : str
        The tests that the row passes, down to its leaf or to a missing value that divides it. A
        bag, a scorecard and a linear model have none.
    power : float
        The estimates' weighted sum is raised to this and normalised.
    uncalibrated : pandas.Series or None
        The probabilities before calibration, if the model is calibrated.
    text : str
        The answer, what moved it, and the row's rule.
    """

    probabilities: pd.Series
    start: pd.Series
    effects: pd.DataFrame
    scale: str = "probability"
    nodes: pd.DataFrame = field(default_factory=pd.DataFrame)
    rule: str = ""
    power: float = 1.0
    uncalibrated: pd.Series | None = None
    # What has an effect, the words for each effect and for the start, and the closing lines.
    mover: str = "column"
    labels: dict[str, str] = field(default_factory=dict)
    baseline: str = "before any test"
    notes: tuple[str, ...] = ()
    positive: str | None = None

    @property
    def text(self) -> str:
        heading, steps = self._steps()
        width = max(6, *(len(figure) for figure, _, _ in steps))
        lines = [f"  {figure:>{width}}  {label}" for figure, label, _ in steps]
        return "\n".join([*self._answer_lines(), "", heading, *lines, "", *self.notes]).rstrip()

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        heading, steps = self._steps()
        largest = max(abs(effect) for _, _, effect in steps) or 1
        rows = "".join(
            f'<tr><td>{figure}</td><td style="text-align:left">{escape(label)}</td><td>'
            f'<div style="height:12px;width:{abs(effect) / largest * _BAR_PIXELS:.0f}px;'
            f'background:{COLOURS[int(effect < 0)]}"></div></td></tr>'
            for figure, label, effect in steps
        )
        answer = "<br>".join(map(escape, self._answer_lines()))
        notes = escape("\n".join(self.notes))
        # These classes keep Jupyter from reading the text between two dollar signs as mathematics.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{answer}</b></p>'
            f'<p>{escape(heading)}</p><table style="margin-left:0">{rows}</table>'
            f'<div style="white-space:pre-wrap">{notes}</div></div>'
        )

    def _answer_lines(self) -> list[str]:
        if self.scale == "prediction":
            return [f"Prediction: {self.probabilities.iloc[0]:.6g}"]
        if not self.probabilities.any():
            return ["The model leaves this row unclassified."]
        schema = Schema((), Column("", "nominal", tuple(self.probabilities.index)))
        answers = {"Probabilities": self.probabilities, "Before calibration": self.uncalibrated}
        return [
            f"{title}: {by_class(schema, answer.to_numpy(), True)}"
            for title, answer in answers.items()
            if answer is not None
        ]

    def _steps(self) -> tuple[str, list[tuple[str, str, float]]]:
        """Gives a heading, and for each line of the sum its figure, its words and its effect."""
        is_probability = self.scale == "probability"
        subject = self.start.index[0]
        if is_probability:
            subject = self.probabilities.idxmax() if self.positive is None else self.positive
        start, effects = float(self.start[subject]), self.effects[subject]
        form, least = (".6g", 1e-300) if self.scale == "prediction" else (".3f", 5e-4)
        form, most = (".0f", None) if self.scale == "points" else (form, _EFFECTS_SHOWN)
        ranked = effects.iloc[np.argsort(-effects.abs().to_numpy(), kind="stable")]
        shown = ranked[ranked.abs() >= least].iloc[:most]
        moves = [(self.labels[name], effect) for name, effect in shown.items()]
        others = ranked.iloc[len(shown) :]
        moves.append((counted(int((others != 0).sum()), f"other {self.mover}"), others.sum()))
        total = start + effects.sum()
        if is_probability:
            own = (self.probabilities if self.uncalibrated is None else self.uncalibrated)[subject]
            raising = f"raising all to the power {self.power:.3g}, normalised"
            moves.append(("the smoother" if self.power == 1 else raising, own - total))
            total = self.probabilities[subject]
            moves.append(("calibration", total - own))
        steps = [(f"{by:+{form}}", label, float(by)) for label, by in moves if abs(by) >= least]
        steps = [(f"{start:{form}}", self.baseline, 0), *steps, (f"{total:{form}}", "in all", 0)]
        when = ", before calibration" * (self.uncalibrated is not None and not is_probability)
        return f"What moved the {self.scale} of {printable(subject)}{when}:", steps


def mean_explanation(
    members: list[Explanation], answer: Floats, labels: dict[str, str]
) -> Explanation:
    """Explains a bag's ``answer`` by the mean of its members' explanations."""
    first, size = members[0], len(members)
    if first.scale not in ("probability", "prediction") or first.mover == "rule":
        raise ModelError(
            "A bag of rule lists or linear classifiers cannot explain a row, because its members' "
            "rules or log odds do not add up. Explain one such model, or a bag of trees."
        )
    effects = pd.concat([member.effects for member in members]).groupby(level=0).sum() / size
    nodes = pd.concat(dict(enumerate(member.nodes for member in members)), names=["member", "node"])
    if len(nodes):
        nodes["weight"] /= size
        nodes = nodes.sort_values("weight", ascending=False, kind="stable")
    before = [member.uncalibrated for member in members if member.uncalibrated is not None]
    return Explanation(
        probabilities=pd.Series(answer, first.probabilities.index),
        start=sum(member.start for member in members) / size,
        effects=effects.iloc[(-effects.abs().sum(axis=1)).argsort(kind="stable")],
        scale=first.scale,
        nodes=nodes,
        uncalibrated=sum(before) / size if before else None,
        labels=labels,
        baseline=first.baseline,
        notes=(f"Each figure is the mean over the {size:,} members of the bag.",),
    )


def cell_labels(schema: Schema, row: Floats) -> dict[str, str]:
    """Says, for each column, what the row holds there."""
    return {
        column.name: f"{printable(column.name)} is "
        + ("missing" if np.isnan(cell) else cell_text(column, cell))
        for column, cell in zip(schema.columns, row, strict=True)
    }


def mixture_lines(schema: Schema, answers: Floats, nodes: pd.DataFrame) -> list[str]:
    """Lists the heaviest of the leaves or rules in ``nodes``, each with its row of ``answers``."""
    weights = nodes["weight"].to_numpy()
    lines = [
        f"  {weight:6.3f}  {rule}  ->  {by_class(schema, answer, True)}"
        for answer, weight, rule in zip(
            answers[:_LEAVES_SHOWN], weights, nodes["rule"], strict=False
        )
    ]
    if len(rest := weights[_LEAVES_SHOWN:]):
        mean = by_class(schema, rest @ answers[_LEAVES_SHOWN:] / rest.sum(), True)
        lines.append(f"  {rest.sum():6.3f}  {counted(len(rest), 'other')}  ->  {mean}")
    return lines
