"""A design as the command line and a study file state it."""

from dataclasses import dataclass, fields

from wekapet.errors import StudyError
from wekapet.option_names import option
from wekapet.resampling.experimenter_folds import ExperimenterFolds
from wekapet.resampling.leave_out import EachInTurn
from wekapet.resampling.splits import Resampling

# Each design, and all the settings that go with it.
_DESIGNS = {
    "test": {"test"},
    "fold_column": {"fold_column", "groups"},
    "splits": {"splits", "groups"},
    "leave_one_out": {"leave_one_out", "groups"},
    "keep_order": {"keep_order", "split"},
    "split": {"split", "repeats", "seed"},
}


@dataclass(frozen=True)
class DesignSettings:
    """Each field is a flag, or a key of a study file. None and False mean that it was not given."""

    folds: int | None = None
    repeats: int | None = None
    seed: int | None = None
    split: float | None = None
    keep_order: bool = False
    leave_one_out: bool = False
    test: bool = False
    groups: bool = False
    fold_column: bool = False
    splits: bool = False

    def resampling(self, usual_repeats: int = 10, usual_seed: int = 1) -> Resampling | None:
        """Make the resampling that the settings describe.

        It is None if they describe none, or if the data comes with test sets or folds.
        """
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        given = [name for name, value in values.items() if value is not None and value is not False]
        design = next((name for name in _DESIGNS if name in given), None)
        for name in given:
            if design is not None and name not in _DESIGNS[design]:
                raise StudyError(f"{option(name)} does not go with {option(design)}. Drop one.")
        if self.test or self.fold_column or self.splits or set(given) <= {"groups"}:
            return None
        if self.leave_one_out:
            return EachInTurn()
        repeats = usual_repeats if self.repeats is None else self.repeats
        seed = usual_seed if self.seed is None else self.seed
        if self.split is not None:
            from wekapet.resampling.weka_split import WekaSplit

            return WekaSplit(
                self.split, 1 if self.keep_order else repeats, seed, not self.keep_order
            )
        if self.keep_order:
            raise StudyError(f"{option('keep_order')} needs {option('split')}.")
        return ExperimenterFolds(10 if self.folds is None else self.folds, repeats, seed)
