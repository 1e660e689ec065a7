"""Renumbers the rows in the folds.csv of a kit of version 1."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from wekapet.data.dataset import Bools, Ints
from wekapet.errors import DataError


def among_all_rows(table: pd.DataFrame, path: Path, has_class: Bools) -> Ints:
    """A kit of version 1 left out the rows without a class, and its folds count only the others."""
    rows: Ints = table["row"].to_numpy()
    labelled: Ints = np.flatnonzero(has_class)
    lists_labelled = table.groupby(["repeat", "fold"])["row"].apply(
        lambda own: np.array_equal(np.sort(own), np.arange(len(labelled)))
    )
    if has_class[: len(labelled)].all() or not lists_labelled.all():
        return rows
    try:
        kit = json.loads(path.with_name("manifest.json").read_bytes())
        if (kit["format"], kit["version"]) == ("wekapet-kit", 1):
            return labelled[rows]
    except (OSError, ValueError, LookupError, TypeError):
        if len(lists_labelled) == 1:
            return rows
    raise DataError(
        f"{path} lists the rows 0 to {len(labelled) - 1} in each fold, and just {len(labelled):,} "
        f"of {len(has_class):,} rows have a class. If it is from a kit of wekapet 0.3 or earlier, "
        "which counted only those, put it beside that kit's manifest.json. If it counts all the "
        "rows, name its column 'rowid' in place of 'row'."
    )
