"""Reads scores as people print or save them: with a column for each model, or a row for each."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from statistics import median

from wekapet.errors import DataError, listing
from wekapet.metrics.metric import DeclaredMetric
from wekapet.readers.options import ReadOptions
from wekapet.readers.reading import read_cells
from wekapet.remarks import note

# What a column holds, and the headers that say so, as ``folded`` spells them.
_ROLES = {
    "dataset": "dataset|datasets|datasetname|data|task",
    "model": "model|modelname|classifier|classifiername|method|algorithm|learner",
    "repeat": "repeat|repetition|run",
    "fold": "fold",
    "n_train": "ntrain",
    "n_test": "ntest",
    "metric": "metric|measure",
    "score": "score|mean|value",
    "deviation": "std|sd|stdev|stddev|deviation",
}
_SUMMARY = re.compile("average|avg|mean|median|total|(average|avg|mean)?ranks?|wintieloss|wtl|wins")
_NO_SCORE = re.compile(r"(?i)[-?·]*|n/?a|nan")
_NUMBER = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,2})?"
# A number, perhaps its deviation, and any mark of significance.
_SCORE = re.compile(rf"(?i)({_NUMBER})%?(?:(?:±|\+/?-|\\pm|\()({_NUMBER})%?\)?)?%?[●○•◦*†‡v]*")
_HAS_SCORE = re.compile(r"(?i)\d|∞|\binf")
_DASHES = str.maketrans("−–—", "---")


@dataclass(frozen=True)
class Score:
    """A number with the digits that it was written with."""

    value: Decimal
    deviation: Decimal | None = None
    is_percentage: bool = False


@dataclass(frozen=True)
class ScoreRow:
    """The scores of a model on a data set, or on a fold of it.

    ``cells`` has their texts by column, or under "score" if the table does not say what they
    measure. ``numbers`` are any of repeat, fold, n_train and n_test.
    """

    place: str
    dataset: str
    model: str
    cells: dict[str, str]
    numbers: dict[str, int]


def folded(name: str) -> str:
    """Spell a name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def read_score_rows(path: Path) -> list[ScoreRow]:
    """Without a column of models, the first column has the data sets, and the rest are models."""
    table = read_cells(path, ReadOptions())
    role_of = {
        name: next((role for role in _ROLES if re.fullmatch(_ROLES[role], folded(name))), name)
        for name in table.names
    }
    if is_wide := "model" not in role_of.values():
        kept = ("dataset", "repeat", "fold", "n_train", "n_test")
        role_of = {name: role if role in kept else name for name, role in role_of.items()}
    if "dataset" not in role_of.values() and role_of[table.names[0]] not in _ROLES:
        role_of[table.names[0]] = "dataset"
    if "dataset" not in role_of.values() or len(set(role_of.values())) < len(role_of):
        raise DataError(
            f"{path} has the columns {listing(table.names, 10)}. Give it one each for the data "
            "set, the model and the score; or the data set first, and then one for each model."
        )
    # A column of remarks has words, and no score.
    no_models = [x for x in table.names if not any(map(_HAS_SCORE.search, table.text_of(x)))]
    no_models += [name for name in table.names if _SUMMARY.fullmatch(folded(name))]
    rows = []
    for at, texts in enumerate(zip(*map(table.text_of, table.names), strict=True), 1):
        cells, place = dict(zip(role_of.values(), texts, strict=True)), f"{path}, data row {at}"
        if _SUMMARY.fullmatch(folded(dataset := cells.pop("dataset"))):
            note(f"{place}: {dataset!r} sums up the other rows, and is left out.")
            continue
        numbers: dict[str, int] = {
            role: _whole_number(cells.pop(role), f"{place}: {role}")
            for role in ("repeat", "fold", "n_train", "n_test")
            if role in cells
        }
        if is_wide:
            models = (name for name in cells if name not in no_models)
            rows += [ScoreRow(place, dataset, x, {"score": cells[x]}, numbers) for x in models]
            continue
        model, deviation = cells.pop("model"), cells.pop("deviation", "")
        if not _NO_SCORE.fullmatch(deviation) and ("score" in cells or len(cells) == 1):
            cells["score" if "score" in cells else next(iter(cells))] += f"±{deviation}"
        if "metric" in cells and "score" in cells:
            cells = {cells["metric"]: cells["score"]}
        rows.append(ScoreRow(place, dataset, model, cells, numbers))
    for row in rows:
        if not (row.dataset and row.model):
            raise DataError(f"{row.place}: the data set or the model has no name. Fill it in.")
    return rows


def scores_in(
    rows: Sequence[ScoreRow], column: str, metric: DeclaredMetric
) -> list[tuple[ScoreRow, Score]]:
    """Give the rows that have a score in this column, with percentages made shares."""
    found = [(row, score) for row in rows if (score := _parsed(row, column))]
    # A relative error can pass 1, though not in most of a table.
    sizes = [abs(score.value) for _, score in found if not score.is_percentage]
    may_be_scaled = metric.is_share or metric.name in ("kappa", "mcc", "correlation", "r2")
    if are_percentages := bool(may_be_scaled and sizes and median(sizes) > 2):
        note(f"The scores of {metric.name} are read as percentages.")
    return [
        (row, _as_share(score) if are_percentages or score.is_percentage else score)
        for row, score in found
    ]


def _as_share(score: Score) -> Score:
    deviation = None if score.deviation is None else score.deviation.scaleb(-2)
    return replace(score, value=score.value.scaleb(-2), deviation=deviation, is_percentage=True)


def _parsed(row: ScoreRow, column: str) -> Score | None:
    written = row.cells.get(column, "")
    text = re.sub(r"[\s${}]|\\(textbf|mathbf|bf)|\\(?=%)", "", written).translate(_DASHES)
    if _NO_SCORE.fullmatch(text):
        return None
    if re.fullmatch(r"(?i)[-+]?(inf|infinity|∞)", text):
        return Score(Decimal(text.replace("∞", "inf")))
    if (found := _SCORE.fullmatch(text)) is None or re.match(r"-?[1-9]\d{0,2},\d{3}(?!\d)", text):
        doubt = "could have a decimal comma or a thousands separator" if found else "is no score"
        raise DataError(
            f"{row.place}: {written!r}, for {row.model}, {doubt}. Write it as in 0.853, 85.3% or "
            "85.3 ± 1.2, or leave it empty."
        )
    deviation = None if found[2] is None else Decimal(found[2].replace(",", "."))
    return Score(Decimal(found[1].replace(",", ".")), deviation, "%" in text)


def _whole_number(text: str, where: str) -> int:
    if (found := re.fullmatch(r"(?i)[a-z _]*(\d{1,9})(\.0*)?", text)) is None:
        raise DataError(f"{where} is {text!r}. Make it a whole number.")
    return int(found[1])
