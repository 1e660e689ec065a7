"""The design that a caller's options describe: how it divides a data set, and what it is called."""

import numbers
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np

from wekapet.data.dataset import Dataset
from wekapet.errors import DataError, StudyError, blaming
from wekapet.option_names import option
from wekapet.options.studies import DesignOptions
from wekapet.resampling.experimenter_folds import ExperimenterFolds
from wekapet.resampling.given_folds import GivenFolds, GivenTest, ListedFolds, Splitter
from wekapet.resampling.grouped import GroupedFolds, LeaveOneOut
from wekapet.resampling.splits import Resampling, Split

_MOST_ROWS_IN_SPLITS = 2_000_000_000
# Each option that decides the design, and the others that go with it. The first one given decides.
_COMPANIONS = {
    "test": (),
    "fold_column": ("groups",),
    "splits": ("groups",),
    "leave_one_out": ("groups",),
    "keep_order": ("split",),
    "split": ("repeats", "seed"),
    "cv": ("groups",),
    "folds": ("repeats", "seed", "groups"),
}


class Design:
    """The one way in which a study divides its data sets.

    ``with_data`` names the row options that come with them. ``is_given`` is False if nothing was
    asked for, so that the folds are the usual ones. A study resumes only with equal ``settings``.
    A percentage split is the Experimenter's, unless it is to be made ``as_explorer``.
    """

    def __init__(
        self,
        options: DesignOptions,
        with_data: Collection[str],
        repeats: int,
        seed: int,
        as_explorer: bool = False,
    ) -> None:
        given = {
            name: value
            for name in ("folds", "repeats", "seed", "split", "keep_order", "leave_one_out", "cv")
            if (value := getattr(options, name)) is not None and value is not False
        } | dict.fromkeys(with_data, True)
        if isinstance(given.get("cv"), numbers.Integral) and "folds" not in given:
            # As in scikit-learn, a number of folds is run once.
            given["folds"], repeats = given.pop("cv"), 1
        deciding = next((name for name in _COMPANIONS if name in given), "folds")
        for name in given.keys() - {deciding, *_COMPANIONS[deciding]}:
            written = "cv" if name == "folds" and options.folds is None else name
            raise StudyError(f"{option(written)} does not go with {option(deciding)}. Drop one.")
        self.is_given = bool(given.keys() - {"groups"})
        usual = {"repeats": repeats, "seed": seed}
        self._resampling = _resampling(deciding, usual | given, as_explorer)
        if "groups" in given and isinstance(weka := self._resampling, ExperimenterFolds):
            # Weka's folds know no groups.
            seeds = weka._seeds()
            self._resampling = GroupedFolds(int(weka.n_splits), len(seeds), seeds[0])
        self.title = self._resampling._title()
        self.settings = self._resampling._settings()

    @property
    def seed(self) -> int:
        """The seed of the first repeat, or 1 in a design that has none."""
        return int(self.settings.get("seeds", [1])[0])

    def splits(self, data: Dataset, name: str, own: Resampling | None = None) -> tuple[Split, ...]:
        """Divide the data set of this name, by its ``own`` folds if it came with any."""
        with blaming(name):
            self._refuse_too_many_rows(len(data))
            splits = tuple((own or self._resampling)._splits(data))
        groups = data.groups
        for split in splits:
            if groups is not None and np.isin(groups[split.test], groups[split.train]).any():
                raise DataError(
                    f"{name}: {self.title} puts a group on both sides of a fold. Use a number of "
                    "folds, or a splitter for groups such as GroupShuffleSplit."
                )
        return splits

    def _refuse_too_many_rows(self, rows: int) -> None:
        """Each split holds the position of every row."""
        repeats = self.settings.get("repeats", 1)
        held = rows * repeats * self.settings.get("folds", 1)
        if repeats > 1 and held > _MOST_ROWS_IN_SPLITS:
            raise DataError(
                f"{repeats:,} repeats would hold {held:,} rows in their splits, and the limit is "
                f"{_MOST_ROWS_IN_SPLITS:,}. Lower {option('n_repeats', flag='repeats')}."
            )


def _resampling(deciding: str, given: dict[str, Any], as_explorer: bool) -> Resampling:
    match deciding:
        case "test":
            return GivenTest()
        case "fold_column" | "splits":
            return GivenFolds()
        case "leave_one_out":
            return LeaveOneOut()
        case "folds":
            return ExperimenterFolds(given.get("folds", 10), given["repeats"], given["seed"])
        case "cv":
            return _as_resampling(given["cv"])
    if "split" not in given:
        raise StudyError(f"{option('keep_order')} needs {option('split')}.")
    # Its base class is scikit-learn's, which takes a command long to import.
    from wekapet.resampling.explorer_split import ExplorerSplit
    from wekapet.resampling.weka_split import WekaSplit

    if deciding == "keep_order":
        return WekaSplit(given["split"], 1, given["seed"], shuffle=False)
    kind = ExplorerSplit if as_explorer else WekaSplit
    return kind(given["split"], given["repeats"], given["seed"])


def _as_resampling(cv: Any) -> Resampling:
    if isinstance(cv, Resampling):
        return cv
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise StudyError(
            f"cv must be a number of folds, a splitter or a list of folds; got {cv!r}."
        )
    return Splitter(cv) if hasattr(cv, "split") else ListedFolds(list(cv))
