"""The paper's preprocessing: fill in missing values, make ten bins, drop identifiers."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from wekapet.data.dataset import Dataset, Floats, Rows, Schema
from wekapet.data.identifiers import identifier_columns
from wekapet.errors import DataError, WekaError, listing
from wekapet.jvm import schemes
from wekapet.jvm.fitted import JavaFilter
from wekapet.jvm.schemes import Scheme
from wekapet.models.base import Classifier, require
from wekapet.models.training import Fitted, Training

_FILL = "weka.filters.unsupervised.attribute.ReplaceMissingValues"
_BIN = "weka.filters.unsupervised.attribute.Discretize"


@dataclass(frozen=True, eq=False)
class Recipe:
    """The preprocessing as fitted on some rows."""

    kept: tuple[int, ...]
    filters: tuple[JavaFilter, ...]
    output: Schema

    @classmethod
    def fit(cls, table: Dataset) -> tuple["Recipe", Dataset]:
        dropped = identifier_columns(table)
        kept = tuple(at for at in range(len(table.schema.columns)) if at not in dropped)
        if not kept:
            raise DataError("Every column is an identifier, so preprocessing leaves nothing.")
        fill, filled = JavaFilter.fit(_scheme(_FILL), Rows(table.select(kept)))
        try:
            cut, binned = JavaFilter.fit(_scheme(_BIN), Rows(filled))
        except WekaError as error:
            if "duplicate bin range" not in str(error):
                raise
            # Weka names bins to six decimals. Numbering them changes no value.
            cut, binned = JavaFilter.fit(_scheme(_BIN + " -Y"), Rows(filled))
        return cls(kept, (fill, cut), binned.schema), replace(binned, truth=table.truth)

    def apply(self, table: Dataset) -> Dataset:
        table = table.select(self.kept)
        for step in self.filters:
            table = step.apply(Rows(table))
        return table


def _scheme(command: str) -> Scheme:
    # Without these traits, dates and text reach the filter as numbers and labels.
    return replace(schemes.describe(command, "weka.filters."), traits=frozenset())


def dropped_note(table: Dataset) -> str | None:
    names = [table.schema.names[at] for at in identifier_columns(table)]
    return f"dropped {listing(names)}: nearly every value is distinct" if names else None


@dataclass(frozen=True, eq=False)
class AfterRecipe:
    recipe: Recipe
    model: Fitted

    def distribution(self, rows: Rows) -> Floats:
        return self.model.distribution(Rows(self.recipe.apply(rows.table)))


class Preprocessed(Classifier):
    """A wekapet classifier behind the paper's preprocessing, fitted on its training rows alone."""

    def __init__(self, estimator: Classifier) -> None:
        self.estimator = estimator

    def command_line(self) -> str:
        return self.estimator.command_line()

    def model_text(self) -> str:
        return self._inner().model_text()

    def _inner(self) -> Classifier:
        """The fitted classifier, which takes preprocessed rows."""
        check_is_fitted(self)
        assert isinstance(self.model_, AfterRecipe)
        inner: Classifier = clone(self.estimator)
        inner.model_ = self.model_.model
        inner._remember(self.model_.recipe.output, named=True)
        inner._remember_classes(self.declared_classes_, self._seen)
        return inner

    def _check(self) -> None:
        require(self, "estimator", isinstance(self.estimator, Classifier), "a wekapet classifier")
        self.estimator._check()

    def _learner(self) -> Hashable:
        return self.estimator._learner()

    @property
    def _sums_to_one(self) -> bool:
        return self.estimator._sums_to_one

    def _learn(self, training: Training) -> Fitted:
        def prepare() -> tuple[Recipe, Training]:
            recipe, table = Recipe.fit(training.table)
            return recipe, training.on(table)

        recipe, prepared = training.shared(Recipe, prepare)
        return AfterRecipe(recipe, self.estimator._learn(prepared))
