"""The 2006 study's preprocessing: fill in missing values, make ten bins, drop identifiers."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from wekapet.data.dataset import Dataset, Floats, Rows, Schema
from wekapet.data.identifiers import identifier_columns
from wekapet.errors import DataError, listing
from wekapet.jvm import schemes
from wekapet.jvm.failures import DuplicateBinsError
from wekapet.jvm.fitted import JavaFilter
from wekapet.jvm.schemes import Scheme
from wekapet.models.adapters.abilities import gives_probabilities, is_any_classifier
from wekapet.models.adapters.foreign import adapted_classifier
from wekapet.models.core.classifier import Classifier
from wekapet.models.core.training import Training
from wekapet.parameters import require
from wekapet.shapes.fitted import Fitted, Step
from wekapet.shapes.recoded import Derived, Recoding
from wekapet.storable import storable

_FILL = "weka.filters.unsupervised.attribute.ReplaceMissingValues"
_BIN = "weka.filters.unsupervised.attribute.Discretize"


@storable
@dataclass(frozen=True, eq=False)
class Recipe:
    """The preprocessing as fitted on some rows.

    It is applied without Java, from each column's ``fills`` and ``cuts``. A model file of version
    1 has Weka's ``filters`` instead.
    """

    kept: tuple[int, ...]
    filters: tuple[JavaFilter, ...]
    output: Schema
    fills: Floats | None = None
    cuts: tuple[Floats, ...] = ()

    @classmethod
    def fit(cls, table: Dataset) -> tuple["Recipe", Dataset]:
        dropped = identifier_columns(table)
        kept = tuple(at for at in range(len(table.schema.columns)) if at not in dropped)
        if not kept:
            raise DataError("Every column is an identifier, so preprocessing leaves nothing.")
        fill, filled = JavaFilter.fit(_scheme(_FILL), Rows(table.select(kept)))
        try:
            cut, binned = JavaFilter.fit(_scheme(_BIN), Rows(filled))
        except DuplicateBinsError:
            # Weka names bins to six decimals. Numbering them changes no value.
            cut, binned = JavaFilter.fit(_scheme(_BIN + " -Y"), Rows(filled))
        # Weka's tables have no notations, which say where the order of labels is in doubt.
        own = {column: column for column in table.schema.columns}
        columns = tuple(own.get(column, column) for column in binned.schema.columns)
        binned = replace(
            binned, schema=replace(binned.schema, columns=columns, target=table.schema.target)
        )
        nothing = np.full((1, len(kept)), np.nan)
        blank = Dataset(table.select(kept).schema, nothing, np.full(1, np.nan), np.ones(1))
        recipe = cls(kept, (), binned.schema, fill.apply(Rows(blank)).values[0], cut.cut_points())
        return recipe, replace(binned, truth=table.truth, groups=table.groups)

    def apply(self, table: Dataset) -> Dataset:
        table = table.select(self.kept)
        if self.fills is None:
            for step in self.filters:
                table = step.apply(Rows(table))
            return table
        cells = np.where(np.isnan(table.values), self.fills, table.values)
        for at, (column, cuts) in enumerate(zip(table.schema.columns, self.cuts, strict=True)):
            if not column.is_nominal:
                cells[:, at] = np.searchsorted(cuts, cells[:, at])
        return replace(table, schema=self.output, cells=cells)


def _scheme(command: str) -> Scheme:
    # Without these traits, dates and text reach the filter as numbers and labels.
    return replace(schemes.describe(command, "weka.filters."), traits=frozenset())


def dropped_note(table: Dataset) -> str | None:
    names = [table.schema.names[at] for at in identifier_columns(table)]
    return f"dropped {listing(names)}: nearly every value is distinct" if names else None


@dataclass(frozen=True, eq=False)
class AfterRecipe(Step):
    recipe: Recipe
    model: Fitted

    def prepare(self, rows: Rows) -> Rows:
        return Rows(self.recipe.apply(rows.table))

    def prepared_schema(self, schema: Schema) -> Schema:
        return self.recipe.output

    def shape(self) -> Fitted:
        recipe, derived = self.recipe, []
        if recipe.fills is None:
            return super().shape()
        for at, fill, cuts, made in zip(
            recipe.kept, recipe.fills, recipe.cuts, recipe.output.columns, strict=True
        ):
            binned = Derived(0, cuts=cuts, table=np.arange(float(len(made.values))))
            derived.append(Derived(at, fill).then(binned))
        return Recoding(recipe.output.columns, tuple(derived)).before(self.model.shape())


class Preprocessed(Classifier):
    """A classifier behind the preprocessing of Liang, Zhang and Yan (2006).

    Identifier columns are dropped, missing values are filled in, and each number is cut into ten
    bins of equal width. All of that is learnt from the training rows alone.

    Parameters
    ----------
    estimator : classifier
        wekapet's, scikit-learn's or your own.
    """

    model_: AfterRecipe

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def command_line(self) -> str:
        return self._inner().command_line()

    def model_text(self) -> str:
        check_is_fitted(self)
        inner = {"schema": self.model_.recipe.output, "model": self.model_.model}
        return self._inner()._with_state(self._state() | inner).model_text()

    def _inner(self) -> Classifier:
        require(self, "estimator", is_any_classifier(self.estimator), "a classifier")
        return adapted_classifier(self.estimator)

    def _check(self) -> None:
        self._inner()._check()

    def _sharing_key(self) -> Hashable:
        return self._inner()._sharing_key()

    def _remarks(self, data: Dataset) -> list[str]:
        """Remark on the table as the classifier will get it: all nominal, with none missing."""
        columns = tuple(replace(column, kind="nominal") for column in data.schema.columns)
        binned = replace(data, schema=replace(data.schema, columns=columns), cells=np.zeros((0, 0)))
        return self._inner()._remarks(binned)

    @property
    def _gives_probabilities(self) -> bool:
        return gives_probabilities(self.estimator)

    @property
    def _sums_to_one(self) -> bool:
        return self._inner()._sums_to_one

    def _learn(self, training: Training) -> Fitted:
        def prepare() -> tuple[Recipe, Training]:
            recipe, table = Recipe.fit(training.table)
            return recipe, training.on(table)

        recipe, prepared = training.shared(Recipe, prepare)
        return AfterRecipe(recipe, self._inner()._learn(prepared))
