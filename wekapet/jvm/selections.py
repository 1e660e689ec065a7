"""Weka's attribute selection, in which an evaluator scores columns and a search chooses them."""

from dataclasses import dataclass

import numpy as np

from wekapet.data.dataset import Bools, Dataset, Floats
from wekapet.data.inputs import TargetKind
from wekapet.errors import ModelError, WekaError, counted, warn
from wekapet.jvm import faults, instances, runtime, schemes
from wekapet.jvm.schemes import Scheme
from wekapet.option_names import option
from wekapet.storable import storable

_PACKAGE = "weka.attributeSelection."


@storable
@dataclass(frozen=True, eq=False)
class ColumnChoice:
    """Each array has an entry for each column. One that the search did not rank has NaN."""

    is_chosen: Bools
    scores: Floats
    ranks: Floats
    text: str


@dataclass(frozen=True)
class SelectionMethod:
    """An evaluator with a search that suits it."""

    evaluator: Scheme
    search: Scheme

    @classmethod
    def named(cls, evaluator: str, search: str | None) -> "SelectionMethod":
        """Check two command lines. Without a search, Weka's usual one for the evaluator is used."""
        scoring = schemes.describe(evaluator, _PACKAGE)
        scoring.require_kind("evaluator")
        if "makes_columns" in scoring.traits:
            raise ModelError(
                f"{scoring.class_name} makes new columns, so it cannot choose among yours. Run it "
                "as a filter, or in AttributeSelectedClassifier."
            )
        scores_subsets = "scores_subsets" in scoring.traits
        usual = "BestFirst" if scores_subsets else "Ranker"
        searching = schemes.describe(usual if search is None else search, _PACKAGE)
        searching.require_kind("search")
        # Weka's packages have further searches, of which Weka itself is left to judge.
        unsuitable = ("Ranker",) if scores_subsets else ("BestFirst", "GreedyStepwise")
        if searching.class_name.removeprefix(_PACKAGE) in unsuitable:
            scored = "sets of columns" if scores_subsets else "one column at a time"
            raise ModelError(
                f"{scoring.class_name} scores {scored}, which {searching.class_name} cannot use. "
                f"Give {option('search', usual)}."
            )
        return cls(scoring, searching)

    @property
    def target(self) -> TargetKind:
        """The kind of target that the evaluator takes."""
        if not self.evaluator.traits & {"nominal_class", "binary_class"}:
            return "numbers"
        return "either" if "numeric_class" in self.evaluator.traits else "classes"

    def choose(self, data: Dataset) -> ColumnChoice:
        faults.require_working_parts(self.evaluator)
        table = instances.upload(data, self.evaluator.kinds)
        try:
            chosen, ranked, merits, text, fitted = runtime.call(
                "Selections.select", self.evaluator.command, self.search.command, table
            )
        except WekaError as error:
            # InfoGain and its kin fail on rows without a class, though their capabilities admit
            # them. Other evaluators count such rows, so they are left out only after a failure.
            if data.has_class.all() or "missing class values" not in str(error):
                raise
            unlabelled = counted(int((~data.has_class).sum()), "row")
            warn(f"Left out {unlabelled} without a class, which the evaluator cannot take.")
            return self.choose(data.labelled())
        faults.require_dates_counted(self.evaluator, data, fitted)
        width = len(data.schema.columns)
        scores, ranks = np.full(width, np.nan), np.full(width, np.nan)
        scores[ranked], ranks[ranked] = merits, 1 + np.arange(len(ranked))
        return ColumnChoice(np.isin(np.arange(width), chosen), scores, ranks, text)
