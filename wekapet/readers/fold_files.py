"""Reads a file that lists each fold's training and test rows."""

from pathlib import Path

import numpy as np
import pandas as pd

from wekapet.data.dataset import Bools, Ints
from wekapet.errors import DataError, listing
from wekapet.files import StrPath
from wekapet.migrations.kits import among_all_rows
from wekapet.readers.options import ReadOptions
from wekapet.readers.reading import read_cells

# In a kit, this ends the role of a row without a class.
UNLABELLED = "_unlabelled"

_OPENML_NAMES = {"type": "role", "rowid": "row"}
_FORM = (
    "A file of splits has the columns repeat, fold, role (train or test) and row (from 0), as "
    "'wekapet folds' writes them."
)


def read_folds(path: StrPath, has_class: Bools) -> dict[tuple[int, int], tuple[Ints, Ints]]:
    """Training and test rows by repeat and fold. Without either column, there is one of each."""
    cells = read_cells(Path(path), ReadOptions())
    names = {_OPENML_NAMES.get(name.lower(), name.lower()): name for name in cells.names}
    if absent := [name for name in ("role", "row") if name not in names]:
        raise DataError(f"{path} lacks the columns {listing(absent)}. {_FORM}")

    def require(is_right: pd.Series, name: str, expected: str) -> None:
        for at in np.flatnonzero(~is_right.to_numpy(bool)):
            found = listing([cells.text_of(names[name])[at]])
            raise DataError(
                f"{path}, data row {at + 1}: {name} is {found}, not {expected}. {_FORM}"
            )

    roles = (
        pd.Series(cells.text_of(names["role"]), dtype=str).str.lower().str.removesuffix(UNLABELLED)
    )
    require(roles.isin(["train", "test"]), "role", "train or test")
    if roles.empty:
        raise DataError(f"{path} lists no rows. {_FORM}")
    table = pd.DataFrame({"is_test": roles == "test", "repeat": 1, "fold": 1})
    for name in [name for name in ("repeat", "fold", "row") if name in names]:
        numbers = pd.to_numeric(pd.Series(cells.text_of(names[name])), errors="coerce")
        require((numbers % 1 == 0) & (numbers.abs() < 2**31), name, "a whole number")
        table[name] = numbers.astype(np.int64)
    if names["row"] == "row":
        table["row"] = among_all_rows(table, Path(path), has_class)
    return {
        (int(repeat), int(fold)): (
            own.row[~own.is_test].to_numpy(),
            own.row[own.is_test].to_numpy(),
        )
        for (repeat, fold), own in table.groupby(["repeat", "fold"])
    }
