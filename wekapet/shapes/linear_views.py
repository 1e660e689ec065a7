"""A linear model's coefficients, as a table and as text, and what each adds for one row."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wekapet.data.dataset import Dataset, Floats, Rows, Schema
from wekapet.shapes.linear import LinearModel
from wekapet.trees.drawing.text import answer_names, printable
from wekapet.trees.views.explanation import Explanation, cell_labels

INTERCEPT = "(intercept)"


class _Contrast(NamedTuple):
    """One class against another, as ``offset`` plus a ``mix`` of the model's scores."""

    label: str
    against: str
    mix: Floats
    offset: float = 0


def coefficient_table(model: LinearModel, schema: Schema) -> pd.DataFrame:
    """Gives each nominal column's first value the coefficient 0, so that the others have a base."""
    names: list[tuple[str, str | None]] = [(INTERCEPT, None)]
    rows = [model.intercepts.copy()]
    for column, term in zip(schema.columns, model.terms, strict=True):
        if term.is_nominal:
            names += [(column.name, value) for value in column.values]
            rows += list(term.weights[:-1] - term.weights[0])
        else:
            names.append((column.name, None))
            rows.append(term.weights[0])
        rows[0] += term.weights[0] * (1 if term.is_nominal else -term.centre)
    tables, weights = [], np.array(rows)
    for contrast in _contrasts(model, schema):
        table = pd.DataFrame(names, columns=["column", "value"])
        table["coefficient"] = weights @ contrast.mix + 0.0
        table.loc[0, "coefficient"] += contrast.offset
        if schema.classes:
            table.insert(0, "for_class", contrast.label)
            table.insert(1, "against_class", contrast.against)
        tables.append(table)
    table = pd.concat(tables, ignore_index=True)
    if _scale(model) == "log odds":
        with np.errstate(over="ignore"):
            table["odds_ratio"] = np.exp(table["coefficient"])
    return table


def coefficients_text(model: LinearModel, schema: Schema) -> str:
    table, contrasts, sections = coefficient_table(model, schema), _contrasts(model, schema), []
    size = len(table) // len(contrasts)
    labels = [
        printable(name if pd.isna(value) else f"{name} = {value}")
        for name, value in zip(table["column"][:size], table["value"], strict=False)
    ]
    figures = table.filter(["coefficient", "odds_ratio"]).rename(
        columns={"odds_ratio": "odds ratio"}
    )
    for at, contrast in enumerate(contrasts):
        own = figures[at * size : (at + 1) * size].set_axis(labels)
        heading = f"The {_subject(model, contrast)} is the sum of these terms:"
        if _scale(model) == "log odds":
            heading = heading.replace(" is the sum", " are the sum")
        sections.append(f"{heading}\n\n{own.to_string(float_format='{:.6g}'.format, col_space=12)}")
    notes = ["A number's coefficient is for each unit of it, as it stands in your table."]
    if any(column.kind == "date" for column in schema.columns):
        notes.append("A date's is for each millisecond since 1970.")
    if any(term.is_nominal for term in model.terms):
        notes.append("A nominal value's is measured against the first value of its column.")
    notes.append("A missing value is filled in from the training rows.")
    return "\n\n".join([*sections, "\n".join([*notes, *_link_notes(model)])])


def explain_by_terms(model: LinearModel, schema: Schema, table: Dataset) -> Explanation:
    """Compares the row with one whose every value is missing, and so is filled in as typical."""
    row, answer = table.values[0], model.distribution(Rows(table))[0]
    typical = np.full((1, len(row)), np.nan)
    changes = [
        np.subtract(*term.added(np.array([cell, np.nan])))
        for term, cell in zip(model.terms, row, strict=True)
    ]
    contrast = _deciding_contrast(model, schema, answer)
    name = f"{contrast.label} against {contrast.against}" if schema.classes else contrast.label
    effects = np.reshape(changes, (len(row), len(contrast.mix))) @ contrast.mix
    order = np.argsort(-abs(effects), kind="stable")
    return Explanation(
        probabilities=pd.Series(answer, answer_names(schema)),
        start=pd.Series(model.scores(typical) @ contrast.mix + contrast.offset, [name]),
        effects=pd.DataFrame({name: effects}, schema.names).iloc[order],
        labels=cell_labels(schema, row),
        scale=_scale(model),
        baseline="for a typical training row",
        notes=tuple(_link_notes(model)),
    )


def _contrasts(model: LinearModel, schema: Schema) -> list[_Contrast]:
    classes, each = schema.classes, np.eye(len(model.intercepts))
    if model.link == "identity":
        return [_Contrast(answer_names(schema)[0], "", each[0])]
    if model.link == "softmax":
        # Weka measures every class against the last.
        others = zip(classes[:-1], each, strict=False)
        return [_Contrast(label, classes[-1], own - each[-1]) for label, own in others]
    return [
        _Contrast(classes[pair.first], classes[pair.second], own * pair.slope, pair.intercept)
        for pair, own in zip(model.pairs, each, strict=True)
    ]


def _deciding_contrast(model: LinearModel, schema: Schema, answer: Floats) -> _Contrast:
    """Sets the most probable class against the next."""
    if model.link == "identity":
        return _contrasts(model, schema)[0]
    top, next_best = np.argsort(-answer, kind="stable")[:2]
    label, against = schema.classes[top], schema.classes[next_best]
    if model.link == "softmax":
        each = np.eye(len(answer))
        return _Contrast(label, against, each[top] - each[next_best])
    of_pair = {frozenset(one[:2]): one for one in _contrasts(model, schema)}
    found = of_pair[frozenset((label, against))]
    return found if found.label == label else _Contrast(label, against, -found.mix, -found.offset)


def _scale(model: LinearModel) -> str:
    return {"identity": "prediction", "votes": "score"}.get(model.link, "log odds")


def _subject(model: LinearModel, contrast: _Contrast) -> str:
    against = f" against {printable(contrast.against)}" * (model.link != "identity")
    return f"{_scale(model)} of {printable(contrast.label)}{against}"


def _link_notes(model: LinearModel) -> list[str]:
    if model.link == "votes":
        return ["Each pair of classes has one vote. It goes by the sign of the pair's score."]
    if model.link == "coupling" and model.n_answers > 2:
        return ["The probabilities are those that agree best with the odds of all the pairs."]
    return []
