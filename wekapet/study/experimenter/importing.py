"""Reads the results of Weka's Experimenter as a study that has scores but no predictions."""

import hashlib
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from wekapet._version import __version__
from wekapet.errors import DataError, listing
from wekapet.metrics.catalog import Task, declared_metrics
from wekapet.models.in_studies.measures import SIZES
from wekapet.readers import content
from wekapet.readers.options import ReadOptions
from wekapet.sharing import shareable_path
from wekapet.study.analysing.labels import names_of_schemes
from wekapet.study.experimenter.repeated_keys import (
    PassesByScheme,
    SchemeKey,
    ScoresByScheme,
    separate_datasets,
)
from wekapet.study.experimenter.result_rows import Row, rows_by_line, unescaped
from wekapet.study.storing import manifest
from wekapet.study.storing.record import DatasetRecord, FitFacts, FoldRecord, FoldResult, Record
from wekapet.study.storing.store import without_paths

# Weka reads an empty cell of a CSV file as missing, and then refuses the row.
NO_OPTIONS = "--"
# An export adds these columns where Weka's keys do not give the study's names.
DATASET_NAME, MODEL_NAME = "Dataset_name", "Model_name"

_Key = TypeVar("_Key")
_JAVA_CLASS = re.compile(r"[\w.$]+")
_SCHEME_KEYS = ("Key_Scheme", "Key_Scheme_options", "Key_Scheme_version_ID")
TRAINED, _TESTED = "Number_of_training_instances", "Number_of_testing_instances"
RENAMED = {
    "Elapsed_Time_training": "fit_seconds",
    "Elapsed_Time_testing": "predict_seconds",
    **SIZES,
}
_NOT_SCORES = re.compile(
    rf"Key_|(Date_time|Summary|Instance_ID|Targets|Predictions|{DATASET_NAME}|{MODEL_NAME}|)$"
)
_LOST_DECIMAL_POINT = (
    " A spreadsheet seems to have taken its decimal point for a thousands separator. Import the "
    "file as Weka wrote it."
)


def read_results(path: Path) -> Record | None:
    """Read a file of the Experimenter's results, or return None if it is another kind of file."""
    options = ReadOptions()
    raw = content.read_bytes(path, options)
    if b"Key_Dataset" not in raw[:100_000].replace(b"\0", b""):
        return None
    rows = rows_by_line(content.to_utf8(raw, path, options).decode(), path)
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
    found: dict[str, PassesByScheme] = defaultdict(lambda: defaultdict(list))
    dataset_names: dict[str, str] = {}
    model_names: dict[SchemeKey, str] = {}
    for line, row in rows.items():
        where = f"{path}, line {line}"
        try:
            key = int(row["Key_Run"]), int(row.get("Key_Fold", 1))
        except ValueError:
            raise DataError(f"{where}: the run and the fold must be whole numbers.") from None
        if row.get("Key_Scheme_options") in (NO_OPTIONS, "?"):
            row["Key_Scheme_options"] = ""
        relation, scheme = row["Key_Dataset"], tuple(row.get(name, "") for name in _SCHEME_KEYS)
        dataset_names[relation] = row.get(DATASET_NAME, "")
        model_names[scheme] = row.get(MODEL_NAME, "")
        passes = found[relation][scheme]
        if all(key in scores for scores in passes):
            passes.append({})
        next(scores for scores in passes if key not in scores)[key] = _scores(row, task, where)
    datasets: dict[str, tuple[str, ScoresByScheme]] = {}
    names = _given_or_else(dataset_names, names_of_relations)
    for relation, by_scheme in found.items():
        for scores in separate_datasets(by_scheme, f"{path}: {listing([names[relation]])}"):
            numbered = (f"{names[relation]} ({number})" for number in itertools.count(2))
            free = (name for name in numbered if name not in {*datasets, *names.values()})
            name = next(free) if names[relation] in datasets else names[relation]
            datasets[name] = relation, scores
    return record_of_scores(datasets, _given_or_else(model_names, names_of_keys), task, path)


def _given_or_else(
    given: dict[_Key, str], derive: Callable[[list[_Key]], dict[_Key, str]]
) -> dict[_Key, str]:
    """Use the names in the file if each key has one of its own, and otherwise derive them."""
    return given if len(set(given.values()) - {""}) == len(given) else derive(list(given))


def names_of_relations(relations: list[str]) -> dict[str, str]:
    """Name each Key_Dataset, which Weka has escaped and to which its filters append themselves."""
    short = {key: unescaped(key.partition("-weka.filters.")[0]) for key in relations}
    uses = Counter(short.values())
    return {key: name if uses[name] == 1 else unescaped(key) for key, name in short.items()}


def names_of_keys(keys: list[SchemeKey]) -> dict[SchemeKey, str]:
    """Name each scheme by its class, with its options and version if those are needed."""
    commands = _commands(keys)
    names = names_of_schemes([commands[key] for key in keys if _JAVA_CLASS.fullmatch(key[0])])
    return {key: names.get(command, command) for key, command in commands.items()}


def _commands(keys: list[SchemeKey]) -> dict[SchemeKey, str]:
    commands = {key: f"{key[0]} {key[1]}".strip() for key in keys}
    if len(set(commands.values())) < len(commands):
        return {key: f"{command} (version {key[2]})" for key, command in commands.items()}
    return commands


def _scores(row: Row, task: Task, where: str) -> dict[str, float]:
    scores = {}
    for name, text in row.items():
        if not _NOT_SCORES.match(name) and text.strip() not in ("", "?", "NaN", "NA"):
            try:
                scores[RENAMED.get(name, name)] = float(text.replace(",", "."))
            except ValueError:
                is_regrouped = re.fullmatch(r"-?\d+(\.\d{3}){2,}", text)
                cause = _LOST_DECIMAL_POINT if is_regrouped else ""
                message = f"{where}: {name} is {text!r}, which is not a number.{cause}"
                raise DataError(message) from None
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
        if not (trained := round(row[TRAINED] if TRAINED in row else sum(others))):
            raise DataError(f"{where}: {TRAINED} is missing, and the corrected t-test needs it.")
        folds[run, fold] = FoldRecord(run, fold, trained, np.zeros(0, np.int32))
    return folds


def record_of_scores(
    datasets: dict[str, tuple[str, ScoresByScheme]],
    names: dict[SchemeKey, str],
    task: Task,
    path: Path,
) -> Record:
    """Make a study of each data set's relation and scores, by scheme and then by run and fold."""
    commands = _commands(list(names))
    versions = {"wekapet": __version__, "weka": "of unknown version"}
    described: dict[str, Any] = {
        "format": manifest.FORMAT_VERSION,
        "versions": versions,
        "settings": {"imported": True, "preprocess": "unknown"}
        | ({"task": "regression"} if task == "numbers" else {}),
        "datasets": {},
        "models": {name: _model_entry(commands[key], key) for key, name in names.items()},
        "runs": [{"command": None, "stock": True, "versions": versions}],
        "remarks": [],
    }
    record = Record(described, {})
    for name, (relation, by_scheme) in datasets.items():
        folds = _folds(by_scheme, f"{path}, data set {listing([name])}")
        no_rows = np.zeros(0)
        record.datasets[name] = DatasetRecord((), no_rows, no_rows, None, tuple(folds.values()))
        sizes = repr([(one.repeat, one.fold, one.n_train) for one in folds.values()])
        described["datasets"][name] = {
            "source": shareable_path(str(path)),
            "relation": relation,
            "classes": [],
            "fingerprint": "",
            "folds_fingerprint": hashlib.sha256((relation + sizes).encode()).hexdigest(),
        }
        for key, scores in by_scheme.items():
            for split, fold in enumerate(folds):
                if fold in scores:
                    result = FoldResult(None, facts=FitFacts(scores[fold]))
                    record.add((name, names[key]), split, result)
    runs, per_run = (len(set(numbers)) for numbers in zip(*folds, strict=True))
    design = f"{per_run}-fold cross-validation" if per_run > 1 else "percentage split"
    described["design"] = {"title": f"{runs} × {design}, imported from the Experimenter"}
    return without_paths(record)


def _model_entry(command: str, key: SchemeKey) -> dict[str, Any]:
    return {**manifest.foreign_model(command), "weka_command": command, "scheme_key": list(key)}
