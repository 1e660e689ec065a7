"""A linear model's coefficients in the user's own columns and units, as a table and as text."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from wekapet.data.dataset import Column, Dataset, Floats, Schema
from wekapet.errors import printable
from wekapet.shapes.linear import Contrast, LinearModel
from wekapet.shapes.precision import Precision
from wekapet.shapes.recoded import Recoded, bin_labels

INTERCEPT, MISSING = "(intercept)", "(missing)"
REFERENCE, LEFT_OUT, UNFIXED = "reference", "left out", "not fixed by the data"
# A slope is read between 0 and this, since a step of one would be lost beside a date.
_FAR = 2.0**60
_NOTES = {
    REFERENCE: "A label's or a bin's is measured against the reference in its column.",
    LEFT_OUT: "A term that is left out has no weight of its own.",
    UNFIXED: (
        f"A coefficient that is {UNFIXED} could be far larger or smaller and fit as well: its rows "
        "are all of one class, or it has none, or its column repeats others."
    ),
}


class _Line(NamedTuple):
    """A line of the table: what the scores gain as a column goes from its ``base`` to ``cell``."""

    column: int
    value: str | None
    cell: float
    base: float
    gain: Floats

    @property
    def distance(self) -> float:
        return _FAR if self.value is None else 1


class Coefficients:
    def __init__(self, core: Recoded, schema: Schema, precision: Precision) -> None:
        assert isinstance(core.model, LinearModel)
        self._core, self._model, self._schema, self._precision = core, core.model, schema, precision
        made_from: dict[int, list[int]] = {}
        for at, derived in enumerate(core.derived):
            made_from.setdefault(derived.source, []).append(at)
        self._intercepts = self._model.intercepts.copy()
        self._lines = [
            line for pair in sorted(made_from.items()) for line in self._of_column(*pair)
        ]

    def table(self) -> pd.DataFrame:
        return pd.concat(map(self._of_contrast, self._contrasts()), ignore_index=True)

    def text(self) -> str:
        model, sections, marks = self._model, [], set[str]()
        for contrast in self._contrasts():
            table = self._of_contrast(contrast)
            labels = [
                printable(name if pd.isna(value) else f"{name} = {value}")
                for name, value in zip(table["column"], table["value"], strict=True)
            ]
            marks |= set(table["note"])
            shown = table.filter(["coefficient", "std_error", "low", "high", "odds_ratio"])
            shown = shown.dropna(axis=1, how="all").map("{:.6g}".format).replace("nan", "")
            shown = shown.rename(columns=lambda name: name.replace("_", " "))
            shown = shown.assign(**{"": table["note"]}).set_axis(labels)
            against = f" against {printable(contrast.against)}" * (model.link != "identity")
            subject = f"{model.scale} of {printable(contrast.label)}{against}"
            verb = "are" if model.scale == "log odds" else "is"
            lines = map(str.rstrip, shown.to_string(col_space=12).splitlines())
            sections += [f"The {subject} {verb} the sum of these terms:", "\n".join(lines)]
        notes = []
        if numbers := [
            self._schema.columns[one.column] for one in self._lines if one.value is None
        ]:
            notes.append(
                "A number's coefficient is for each unit of it, as it stands in your table."
            )
        if any(column.kind == "date" for column in numbers):
            notes.append("A date's is for each millisecond since 1970.")
        notes += [note for mark, note in _NOTES.items() if mark in marks]
        if model.link != "bayes":
            notes.append("A missing value is filled in from the training rows.")
        notes.append(
            f"There are no standard errors, as {self._precision.why_not}."
            if self._precision.why_not
            else "Low and high bound the coefficient's 95% interval. It takes the columns and any "
            "bins as given, so it is too narrow if the same rows chose them."
        )
        return "\n\n".join([*sections, "\n".join([*notes, *model.link_notes()])])

    def _contrasts(self) -> list[Contrast]:
        return self._model.contrasts(self._schema)

    def _of_column(self, source: int, made: list[int]) -> Iterator[_Line]:
        """Gives a column's lines, and adds to the intercepts what its zero or reference adds."""
        core, column = self._core, self._schema.columns[source]
        labels, cells = self._levels(column, made)
        pairs = [(self._model.terms[at], core.derived[at].apply(cells)) for at in made]
        added = np.sum([term.added(own) for term, own in pairs], axis=0)
        if not labels:
            self._intercepts += added[0]
            yield _Line(source, None, _FAR, 0, (added[1] - added[0]) / _FAR)
            return
        oddness = [
            own != term.centre if term.is_nominal else abs(own - term.fill) for term, own in pairs
        ]
        base = int(np.sum(oddness, axis=0)[:-1].argmin())
        self._intercepts += added[base]
        # To naive Bayes a missing value is like none of the others.
        has_missing = self._model.link == "bayes" and bool(np.isnan(pairs[0][1][-1]))
        for at, label in enumerate([*labels, *[MISSING] * has_missing]):
            yield _Line(source, label, cells[at], cells[base], added[at] - added[base])

    def _levels(self, column: Column, made: list[int]) -> tuple[tuple[str, ...], Floats]:
        """Gives the labels or bins, with a cell for each and a missing one. A number has none."""
        if column.is_nominal:
            return column.values or (MISSING,), np.append(
                np.arange(len(column.values) or 1), np.nan
            )
        derived = [self._core.derived[at] for at in made]
        if not len(derived[0].table):
            return (), np.array([0, _FAR])
        cuts = np.unique(np.concatenate([one.own_cuts for one in derived]))
        labels = self._core.columns[made[0]].values
        if len(labels) != len(cuts) + 1 or len(derived[0].scalings):
            labels = bin_labels(column, cuts)
        ends = np.array([-_FAR, *cuts, _FAR])
        return labels, np.append((ends[:-1] + ends[1:]) / 2, np.nan)

    def _of_contrast(self, contrast: Contrast) -> pd.DataFrame:
        lines, schema = self._lines, self._schema
        names = [(schema.columns[line.column].name, line.value) for line in lines]
        table = pd.DataFrame([(INTERCEPT, None), *names], columns=["column", "value"])
        gains = np.array([self._intercepts, *(line.gain for line in lines)])
        table["coefficient"] = gains @ contrast.mix + 0.0
        table.loc[0, "coefficient"] += contrast.offset
        if schema.classes:
            table.insert(0, "for_class", contrast.label)
            table.insert(1, "against_class", contrast.against)
        errors, is_free = np.full(len(table), np.nan), np.zeros(len(table), dtype=bool)
        if not self._precision.why_not:
            mix = contrast.mix[:-1] if schema.classes else contrast.mix
            errors, is_free = self._precision.of_sums(
                np.hstack([own * self._amounts for own in mix])
            )
        if self._model.scale == "log odds":
            with np.errstate(over="ignore"):
                table["odds_ratio"] = np.exp(table["coefficient"]).mask(is_free)
        table["std_error"] = np.where(errors == 0, np.nan, errors)
        margin = self._precision.multiple_for_95_percent * table["std_error"]
        table["low"], table["high"] = table["coefficient"] - margin, table["coefficient"] + margin
        is_reference = [False, *(line.cell == line.base for line in lines)]
        table["note"] = np.select(
            [is_reference, is_free, errors == 0], [REFERENCE, UNFIXED, LEFT_OUT], ""
        )
        return table

    @cached_property
    def _amounts(self) -> Floats:
        """Gives, for the intercept and each line, how much of each of the model's weights it is."""
        lines, size = self._lines, len(self._lines) + 1
        cells = np.zeros((size, len(self._schema.columns)))
        for at, line in enumerate(lines, start=1):
            if at == 1 or line.column != lines[at - 2].column:
                cells[:, line.column] = line.base
            cells[at, line.column] = line.cell
        rows = Dataset(self._schema, cells, np.full(size, np.nan), np.ones(size))
        design = self._model.design(self._core.recode(rows).values)
        design[1:] = (design[1:] - design[0]) / np.array([[line.distance] for line in lines])
        return design
