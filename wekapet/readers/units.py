"""Puts a new file's percentages on the scale of the file that a model learnt from."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import numpy as np

from wekapet.data.dataset import FRACTION, Column, Dataset, Floats
from wekapet.errors import DataError
from wekapet.readers.options import read_option

# The number that stands for 100%.
_SCALES = {"%": 100, FRACTION: 1}


def in_trained_units(
    data: Dataset, trained: Mapping[str, Column | None], percent_scale: int | None, path: Path
) -> Dataset:
    changed = {}
    for at, column in enumerate(data.schema.columns):
        form = trained[column.name] or column
        unit, old_unit = column.written.unit, form.written.unit
        if unit == old_unit or form.kind != "numeric" or column.kind != "numeric":
            continue
        cells = data.cells_at(at)
        if unit and old_unit and not {unit, old_unit} <= _SCALES.keys():
            raise DataError(
                f"{path}: {column.name!r} is in {_sign(unit)}, and in training it was in "
                f"{_sign(old_unit)}. Convert the numbers, and write them without a sign."
            )
        if {unit, old_unit} & _SCALES.keys() and not np.isnan(cells).all():
            scale, old_scale = (_SCALES.get(one, percent_scale) for one in (unit, old_unit))
            if scale is None or old_scale is None:
                here, then = ("a", "none") if unit else ("no", "one")
                raise DataError(
                    f"{path}: {column.name!r} has {here} % sign, and in training it had {then}, so "
                    f"its unit is in doubt. Give {read_option('percent_scale', 1)} if 0.85 stands "
                    f"for 85%, or {read_option('percent_scale', 100)} if 85 does."
                )
            cells = _scaled(cells, Decimal(old_scale) / scale)
        notation = replace(column.written, unit=old_unit)
        changed[at] = replace(column, notation=notation), cells
    return data.with_columns(changed)


def _sign(unit: str) -> str:
    return "%" if unit == FRACTION else unit


def _scaled(values: Floats, factor: Decimal) -> Floats:
    """Moves the decimal point exactly: 0.07 * 100 is a little over 7."""
    distinct, codes = np.unique(values, return_inverse=True)
    return np.array([float(Decimal(repr(one)) * factor) for one in distinct.tolist()])[codes]
