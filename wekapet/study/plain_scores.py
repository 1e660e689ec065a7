"""Makes a study of a plain table of scores, which may be of folds or only means."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from wekapet.errors import DataError, Remark, listing
from wekapet.metrics.catalog import Task, declared_metrics, usable_metric
from wekapet.metrics.metric import DeclaredMetric
from wekapet.readers.score_tables import ScoreRow, folded, read_score_rows, scores_in
from wekapet.remarks import note
from wekapet.study.experimenter.importing import TRAINED, record_of_scores
from wekapet.study.experimenter.repeated_keys import ScoresByScheme
from wekapet.study.storing import manifest
from wekapet.study.storing.record import DEVIATION_OF, Record

_TASKS: tuple[Task, ...] = ("numbers", "classes")
_NO_SIZES = (
    "The table has no columns n_train and n_test, so the tests take each repeat's folds to be one "
    "cross-validation, with folds of equal size."
)


def read_scores(path: Path, metric: str | None) -> Record:
    """``metric`` is what the scores measure, if the table does not say."""
    rows = read_score_rows(path)
    task, columns = _metrics_by_column(rows, metric, path)
    given = rows[0].numbers.keys()
    has_folds, has_sizes = bool(given & {"repeat", "fold"}), given >= {"n_train", "n_test"}
    if has_folds and "fold" not in given and not has_sizes:
        raise DataError(
            f"{path} has repeats and no folds, so the corrected t-test needs the numbers of rows. "
            "Add the columns n_train and n_test, or give only the means."
        )
    # A study counts repeats and folds from 1.
    repeat_shift, fold_shift = (
        min(row.numbers.get(key, 1) for row in rows) == 0 for key in ("repeat", "fold")
    )
    found: dict[str, ScoresByScheme] = defaultdict(lambda: defaultdict(dict))
    for column, declared in columns.items():
        for row, score in scores_in(rows, column, declared):
            sizes = {"n_test": row.numbers["n_test"] if has_sizes else 1, "unclassified": 0}
            if has_sizes or not has_folds:
                sizes[TRAINED] = row.numbers["n_train"] if has_sizes else 1
            repeat, fold = row.numbers.get("repeat", 1), row.numbers.get("fold", 1)
            by_fold = found[row.dataset][row.model, "", "0"]
            scores = by_fold.setdefault((repeat + repeat_shift, fold + fold_shift), {**sizes})
            if declared.name in scores:
                raise DataError(
                    f"{row.place}: {row.model} on {row.dataset} is there twice. Remove one, or "
                    "tell them apart by the columns repeat and fold."
                )
            scores[declared.name] = float(score.value)
            if score.deviation is not None and not has_folds:
                scores[DEVIATION_OF + declared.name] = float(score.deviation)
    if not found:
        raise DataError(f"{path} has no scores. Check that it was saved whole.")
    names = {scheme: scheme[0] for by_model in found.values() for scheme in by_model}
    record = record_of_scores({name: (name, found[name]) for name in found}, names, task, path)
    described = record.manifest
    described["settings"]["imported"] = "table"
    title = f"{'scores of folds' if has_folds else 'means'}, imported from a table"
    described["design"] = {"title": title, "lacks_sizes": not has_sizes}
    described["models"] = {
        name: manifest.foreign_model("scores made elsewhere") for name in described["models"]
    }
    record.add_remarks([Remark(_NO_SIZES)] if has_folds and not has_sizes else [])
    return record


def _metrics_by_column(
    rows: Sequence[ScoreRow], metric: str | None, path: Path
) -> tuple[Task, dict[str, DeclaredMetric]]:
    """A metric that both kinds of target have, such as RMSE, is taken to be of numbers."""
    columns = list(dict.fromkeys(column for row in rows for column in row.cells))
    named = {column: (metric or "") if column == "score" else column for column in columns}
    if metric and len(columns) == 1 and not any(_known(columns[0], task) for task in _TASKS):
        named = {columns[0]: metric}
    by_task = {
        task: {column: known for column in named if (known := _known(named[column], task))}
        for task in _TASKS
    }
    task = max(by_task, key=lambda task: len(by_task[task]))
    if metric and not _known(metric, task):
        usable_metric(metric, declared_metrics(task), task)
    if not by_task[task]:
        raise DataError(
            f"{path}: say what its scores measure, as in --metric accuracy, or name their column "
            "so. A file of predictions needs the column 'row'."
        )
    if unused := [column for column in columns if column not in by_task[task]]:
        note(f"{path}: {listing(unused, 10)} names no metric, and is left out.")
    return task, by_task[task]


def _known(name: str, task: Task) -> DeclaredMetric | None:
    for metric in declared_metrics(task).values():
        if folded(name) in map(folded, (metric.name, *metric.aliases)):
            return metric
    return None
