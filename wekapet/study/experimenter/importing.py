"""Reads the results of Weka's Experimenter as a study that has scores but no predictions."""

import csv
import hashlib
import io
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from wekapet._version import __version__
from wekapet.errors import DataError, listing
from wekapet.metrics.catalog import Task, declared_metrics
from wekapet.models.in_studies.measures import SIZES
from wekapet.readers import content
from wekapet.readers.options import ReadOptions
from wekapet.study.analysing.labels import names_of_schemes
from wekapet.study.storing import manifest
from wekapet.study.storing.record import DatasetRecord, FitFacts, FoldRecord, FoldResult, Record

Row = dict[str, str]
ScoresByFold = dict[tuple[int, int], dict[str, float]]  # The key is the run and the fold.
ScoresByScheme = dict[tuple[str, ...], ScoresByFold]

# Weka reads an empty cell of a CSV file as missing, and then refuses the row.
NO_OPTIONS = "--"

_SCHEME_KEYS = ("Key_Scheme", "Key_Scheme_options", "Key_Scheme_version_ID")
_TRAINED, _TESTED = "Number_of_training_instances", "Number_of_testing_instances"
RENAMED = {
    "Elapsed_Time_training": "fit_seconds",
    "Elapsed_Time_testing": "predict_seconds",
    **SIZES,
}
_NOT_SCORES = re.compile(r"Key_|Date_time$|Summary$|Instance_ID$|Targets$|Predictions$|$")


def read_results(path: Path) -> Record | None:
    """Read a file of the Experimenter's results, or return None if it is another kind of file."""
    options = ReadOptions()
    raw = content.read_bytes(path, options)
    if b"Key_Dataset" not in raw[:100_000].replace(b"\0", b""):
        return None
    rows = _rows_by_line(content.to_utf8(raw, path, options).decode(), path)
    columns = next(iter(rows.values())).keys()
    task: Task = "numbers" if "Correlation_coefficient" in columns else "classes"
    usual = {"Key_Dataset", "Key_Run", "Key_Fold", *_SCHEME_KEYS}
    main_score = "Percent_correct" if task == "classes" else "Mean_absolute_error"
    needed = ["Key_Run", "Key_Scheme", main_score]
    odd = [f"has {name}" for name in columns if name.startswith("Key_") and name not in usual]
    if odd := odd + [f"lacks {name}" for name in needed if name not in columns]:
        raise DataError(
            f"{path} {odd[0]}. Import the results of a cross-validation or a percentage split, "
            "with a row for each fold and not their averages."
        )
    found: dict[str, ScoresByScheme] = defaultdict(lambda: defaultdict(dict))
    for line, row in rows.items():
        where = f"{path}, line {line}"
        try:
            key = int(row["Key_Run"]), int(row.get("Key_Fold", 1))
        except ValueError:
            raise DataError(f"{where}: the run and the fold must be whole numbers.") from None
        if row.get("Key_Scheme_options") in (NO_OPTIONS, "?"):
            row["Key_Scheme_options"] = ""
        scores = found[row["Key_Dataset"]][tuple(row.get(name, "") for name in _SCHEME_KEYS)]
        if key in scores:
            raise DataError(
                f"{where}: that scheme has this fold of {row['Key_Dataset']!r} twice. Two files "
                "may have had one relation name; give the second's rows another Key_Dataset."
            )
        scores[key] = _scores(row, task, where)
    return _record(found, task, path)


def _rows_by_line(text: str, path: Path) -> dict[int, Row]:
    """Split ARFF or CSV into cells, whether Weka quoted them or a spreadsheet did."""
    names: list[str] = []
    skipped, separator = 0, ","
    if data := re.search(r"(?im)^\s*@data\s*?$", text):
        names = re.findall(r"(?im)^\s*@attribute\s+['\"]?([^\s'\"]+)", text[: data.start()])
        skipped, text = text.count("\n", 0, data.end()), text[data.end() :]
    elif after := re.search(r'Key_Dataset"?([,;\t])', text):
        separator = after[1]
    has_wekas_quotes = separator == "," and not re.search(r'(?m)(?:^|,)"', text)
    quoting: dict[str, Any] = {"quotechar": "'", "escapechar": "\\"} if has_wekas_quotes else {}
    reader, rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, **quoting), {}
    try:
        for cells in reader:
            line = skipped + reader.line_num
            if not any(map(str.strip, cells)) or cells == names or (data and cells[0][:1] == "%"):
                continue
            if not names:
                names = cells if "Key_Dataset" in cells else []
            elif len(cells) != len(names):
                raise DataError(
                    f"{path}, line {line}: {len(cells)} values for {len(names)} columns. If the "
                    "experiment was cut short, delete that line."
                )
            else:
                values = cells if has_wekas_quotes else map(_unquoted, cells)
                rows[line] = dict(zip(names, values, strict=True))
    except csv.Error as error:
        raise DataError(f"{path}, line {skipped + reader.line_num}: {error}.") from None
    if not rows or "Key_Dataset" not in names:
        raise DataError(f"{path} has no results. Check that the experiment finished.")
    return rows


def _unquoted(cell: str) -> str:
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if re.fullmatch(r"'.*'", cell) else cell


def _scores(row: Row, task: Task, where: str) -> dict[str, float]:
    scores = {}
    for name, text in row.items():
        if not _NOT_SCORES.match(name) and text.strip() not in ("", "?", "NaN", "NA"):
            try:
                scores[RENAMED.get(name, name)] = float(text.replace(",", "."))
            except ValueError:
                raise DataError(f"{where}: {name} is {text!r}, which is not a number.") from None
    for metric in declared_metrics(task).values():
        column, factor = metric.wekas_column or ("", 0)
        if column in scores:
            scores[metric.name] = scores[column] * factor
    # Weka 3.4 has only the number of test rows, under this name.
    tested = scores.get(_TESTED, scores.get("Number_of_instances"))
    if tested is None:
        raise DataError(f"{where}: {_TESTED} is missing, and the corrected t-test needs it.")
    return scores | {"n_test": tested, "unclassified": scores.get("Number_unclassified", 0)}


def _folds(by_scheme: ScoresByScheme, where: str) -> dict[Any, FoldRecord]:
    every = {key: one for scores in by_scheme.values() for key, one in scores.items()}
    for scores in by_scheme.values():
        if any(one["n_test"] != every[key]["n_test"] for key, one in scores.items()):
            raise DataError(f"{where}: its schemes had other folds, so they cannot be paired.")
    folds = {}
    for (run, fold), row in sorted(every.items()):
        others = (one["n_test"] for key, one in every.items() if key[0] == run and key[1] != fold)
        if not (trained := round(row[_TRAINED] if _TRAINED in row else sum(others))):
            raise DataError(f"{where}: {_TRAINED} is missing, and the corrected t-test needs it.")
        folds[run, fold] = FoldRecord(run, fold, trained, np.zeros(0, np.int32))
    return folds


def _record(found: dict[str, ScoresByScheme], task: Task, path: Path) -> Record:
    keys = dict.fromkeys(key for by_scheme in found.values() for key in by_scheme)
    commands = {key: f"{key[0]} {key[1]}".strip() for key in keys}
    if len(set(commands.values())) < len(commands):
        commands = {key: f"{command} (version {key[2]})" for key, command in commands.items()}
    names = names_of_schemes(list(commands.values()))
    versions = {"wekapet": __version__, "weka": "of unknown version"}
    described: dict[str, Any] = {
        "format": manifest.FORMAT_VERSION,
        "versions": versions,
        "settings": {"imported": True, "preprocess": "unknown"}
        | ({"task": "regression"} if task == "numbers" else {}),
        "datasets": {},
        "models": {names[commands[key]]: _model_entry(commands[key], key) for key in keys},
        "runs": [{"command": None, "stock": True, "versions": versions}],
    }
    record = Record(described, {})
    short = {relation: re.split(r"-weka\.filters\.", relation)[0] for relation in found}
    for relation, by_scheme in found.items():
        # Weka's filters append their command lines to a relation's name.
        name = short[relation] if list(short.values()).count(short[relation]) == 1 else relation
        folds = _folds(by_scheme, f"{path}, data set {listing([relation])}")
        no_rows = np.zeros(0)
        record.datasets[name] = DatasetRecord((), no_rows, no_rows, None, tuple(folds.values()))
        sizes = repr([(one.repeat, one.fold, one.n_train) for one in folds.values()])
        described["datasets"][name] = {
            "source": str(path),
            "relation": relation,
            "classes": [],
            "fingerprint": "",
            "folds_fingerprint": hashlib.sha256((relation + sizes).encode()).hexdigest(),
        }
        for key, scores in by_scheme.items():
            for split, fold in enumerate(folds):
                if fold in scores:
                    result = FoldResult(None, facts=FitFacts(scores[fold]))
                    record.add((name, names[commands[key]]), split, result)
    runs, per_run = (len(set(numbers)) for numbers in zip(*folds, strict=True))
    design = f"{per_run}-fold cross-validation" if per_run > 1 else "percentage split"
    described["design"] = {"title": f"{runs} × {design}, imported from the Experimenter"}
    return record


def _model_entry(command: str, key: tuple[str, ...]) -> dict[str, Any]:
    return {**manifest.foreign_model(command), "weka_command": command, "scheme_key": list(key)}
