"""A shape behind filters that make each of its columns from one of the user's."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from wekapet.data.dataset import Bools, Column, Dataset, Floats, Rows, Schema
from wekapet.shapes.explanation import Explanation, cell_labels
from wekapet.shapes.fitted import Ensemble, Fitted, Shape, Step
from wekapet.shapes.rule_list import RuleList
from wekapet.shapes.smoothed_tree import SmoothedTree
from wekapet.storable import storable
from wekapet.trees.drawing.page import Extent, Outline
from wekapet.trees.drawing.text import cell_text


@storable
@dataclass(frozen=True, eq=False)
class Derived:
    """How a column is made from the one at ``source``. A missing value becomes ``missing``.

    Each row (a, b, c, d) of ``scalings`` turns a number x into (x − a) / b × c + d. If there is a
    ``table``, it then gives the value for each label, or for each bin that ``cuts`` end.
    """

    source: int
    missing: float = np.nan
    scalings: Floats = field(default_factory=partial(np.zeros, (0, 4)))
    cuts: Floats = field(default_factory=partial(np.zeros, 0))
    table: Floats = field(default_factory=partial(np.zeros, 0))

    def apply(self, cells: Floats) -> Floats:
        made = self._scaled(np.nan_to_num(cells))
        if len(self.table):
            is_binned = len(self.table) == len(self.cuts) + 1
            made = self.table[np.searchsorted(self.cuts, made) if is_binned else made.astype(int)]
        return np.where(np.isnan(cells), self.missing, made)

    def then(self, later: "Derived") -> "Derived":
        missing = float(later.apply(np.array([self.missing]))[0])
        if len(self.table):
            return replace(self, missing=missing, table=later.apply(self.table))
        scalings = np.vstack([self.scalings, later.scalings])
        return replace(later, source=self.source, missing=missing, scalings=scalings)

    def unscaled(self, scaled: float) -> float:
        """Undoes the scalings. A threshold is often a row's own value, which comes back exact."""
        number = scaled
        for centre, spread, times, shift in self.scalings[::-1].tolist():
            number = (number - shift) / (times or 1) * spread + centre
        rounded = (round(number, digits) for digits in range(17))
        return next((one for one in rounded if self._scaled(np.array(one)) == scaled), number)

    @property
    def own_cuts(self) -> Floats:
        """The cuts in the source's units."""
        return np.array([self.unscaled(cut) for cut in self.cuts.tolist()])

    def _scaled(self, cells: Floats) -> Floats:
        for centre, spread, times, shift in self.scalings:
            cells = (cells - centre) / spread * times + shift
        return cells


class Recoding(NamedTuple):
    """The ``columns`` that a filter gives, and how each is ``derived``."""

    columns: tuple[Column, ...]
    derived: tuple[Derived, ...]

    def before(self, shape: Fitted) -> Fitted:
        """Puts this right before the core, as the steps that a shape keeps act on its answers."""
        if isinstance(shape, Step):
            return shape.around(self.before(shape.model))
        if not isinstance(shape, Recoded):
            assert isinstance(shape, Shape)
            return Recoded(self.columns, self.derived, shape)
        composed = (self.derived[later.source].then(later) for later in shape.derived)
        return replace(shape, derived=tuple(composed))


@dataclass(frozen=True, eq=False)
class Recoded(Shape):
    """A ``model`` of other ``columns`` than the user's. Its views are in the user's own units."""

    columns: tuple[Column, ...]
    derived: tuple[Derived, ...]
    model: Shape

    @classmethod
    def of(cls, core: Shape, schema: Schema) -> "Recoded":
        """Gives any core in this form, so that one piece of code serves with filters or none."""
        if isinstance(core, Recoded):
            return core
        return cls(schema.columns, tuple(map(Derived, range(len(schema.columns)))), core)

    def recode(self, table: Dataset) -> Dataset:
        cells = np.empty((len(table), len(self.derived)))
        for at, derived in enumerate(self.derived):
            cells[:, at] = derived.apply(table.values[:, derived.source])
        return replace(table, schema=Schema(self.columns, table.schema.target), cells=cells)

    def distribution(self, rows: Rows) -> Floats:
        return self.model.distribution(Rows(self.recode(rows.table)))

    @property
    def may_leave_unclassified(self) -> bool:
        return self.model.may_leave_unclassified

    def bagged(self) -> tuple[Fitted, ...]:
        return tuple(map(Recoding(self.columns, self.derived).before, self.model.bagged()))

    def trained_classes(self) -> Bools | bool:
        return self.model.trained_classes()

    def columns_read(self, schema: Schema) -> set[str]:
        read = self.model.columns_read(Schema(self.columns, schema.target))
        return {source for name, source in self._sources(schema) if name in read}

    def importances(self, schema: Schema) -> dict[str, float]:
        own = self.model.importances(Schema(self.columns, schema.target))
        summed = dict.fromkeys(schema.names, 0.0)
        for name, source in self._sources(schema):
            summed[source] += own[name]
        return summed

    def written(self, schema: Schema, format: str, extent: Extent) -> str | None:
        plain = self._in_own_units(schema)
        return plain.model.written(Schema(plain.columns, schema.target), format, extent)

    def outline(self, schema: Schema, extent: Extent, classes: list[int]) -> Outline:
        plain = self._in_own_units(schema)
        outline = plain.model.outline(Schema(plain.columns, schema.target), extent, classes)
        if all(np.isnan(derived.missing) for derived in self.derived):
            return outline
        note = "A missing value is first filled in from the training rows."
        return replace(outline, notes=(*outline.notes, note))

    def explain(self, schema: Schema, row: Dataset) -> Explanation:
        if members := self.bagged():
            return Ensemble(members).explain(schema, row)
        plain = self._in_own_units(schema)
        recoded = plain.recode(row)
        inner = plain.model.explain(recoded.schema, recoded)
        if inner.mover != "column":
            return inner
        effects = inner.effects.groupby(dict(self._sources(schema)), sort=False).sum()
        effects = effects.iloc[(-effects.abs().sum(axis=1)).argsort(kind="stable")]
        return replace(inner, effects=effects, labels=cell_labels(schema, row.values[0]))

    def _sources(self, schema: Schema) -> Iterator[tuple[str, str]]:
        for column, derived in zip(self.columns, self.derived, strict=True):
            yield column.name, schema.columns[derived.source].name

    def _in_own_units(self, schema: Schema) -> "Recoded":
        """The same model, with the scaling taken out of its thresholds and its bins' names."""
        columns, derived, model = list(self.columns), list(self.derived), self.model
        for at, one in enumerate(self.derived):
            if not len(one.scalings):
                continue
            if len(one.table) == len(columns[at].values) > 0:
                labels = bin_labels(schema.columns[one.source], one.own_cuts)
                columns[at] = replace(columns[at], values=labels)
            elif not len(one.table) and isinstance(model, SmoothedTree | RuleList):
                derived[at] = Derived(one.source, one.unscaled(one.missing))
                model = _with_unscaled_tests(model, at, one)
        return Recoded(tuple(columns), tuple(derived), model)


def bin_labels(column: Column, cuts: Floats) -> tuple[str, ...]:
    """Names bins as Weka does, to seven digits or to as many as tell them apart."""
    is_close = len({cell_text(column, cut) for cut in cuts}) < len(cuts)
    ends = [cell_text(column, cut, exact=is_close) for cut in cuts]
    lows, highs = ["-inf", *ends], [*(f"{end}]" for end in ends), "inf)"]
    return tuple(f"({low}-{high}" for low, high in zip(lows, highs, strict=True))


def _with_unscaled_tests(model: SmoothedTree | RuleList, column: int, derived: Derived) -> Shape:
    unscaled = np.vectorize(derived.unscaled, otypes=[float])
    if isinstance(model, RuleList):
        tests, is_own = model.tests.copy(), model.tests[:, 1] == column
        tests[is_own, 3] = unscaled(tests[is_own, 3])
        return replace(model, tests=tests)
    value, is_own = model.tree.value.copy(), model.tree.column == column
    value[is_own] = unscaled(value[is_own])
    return replace(model, tree=replace(model.tree, value=value))
