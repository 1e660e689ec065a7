"""Writes a study as the Experimenter's results. Weka's evaluators score its predictions."""

import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.errors import StudyError, counted, warn
from wekapet.files import refuse_existing, write_atomically
from wekapet.jvm import experiments
from wekapet.metrics.catalog import declared_metrics
from wekapet.study.analysing.scoring import failures_of
from wekapet.study.experimenter.importing import (
    DATASET_NAME,
    MODEL_NAME,
    NO_OPTIONS,
    RENAMED,
    names_of_keys,
    names_of_relations,
)
from wekapet.study.experimenter.result_rows import as_cell, escaped
from wekapet.study.storing.record import MAY_BE_WRONG, Pair, Record
from wekapet.study.storing.store import read_record

# These columns depend on the training rows or on the fitted model, which a study does not keep.
_NEEDS_THE_MODEL = re.compile(r"UserCPU|Serialized|Summary|Elapsed")
_NOT_FOR_NUMBERS = re.compile(r"SF_|Coverage|Size_of")
_OF_LABELS = re.compile(r"(?i)correct|kappa|(true|false)_|IR_|F_measure|matthews")
_WEKAS_NAMES = {own: wekas for wekas, own in RENAMED.items()}


def export_results(folder: Path, path: Path, overwrite: bool) -> None:
    if (suffix := path.suffix.lower()) not in (".arff", ".csv"):
        raise StudyError(f"{path}: the name must end in .arff or .csv.")
    refuse_existing(path, overwrite)
    record = read_record(folder)
    if record.manifest["settings"].get("imported") == "table":
        raise StudyError(
            f"{folder} lacks the Experimenter's columns. Its scores are in scores.csv."
        )
    rows = _rows(record)
    if not rows:
        raise StudyError(f"No model in {folder} has finished a data set. Run its command again.")
    if doubt := record.doubt():
        warn(f"{doubt} In {path} their rows have {MAY_BE_WRONG} = 1.")
    if missing := len(failures_of(record)):
        warn(f"{counted(missing, 'result')} failed or unfinished, and left out. See 'study list'.")
    if any(len(one.folds) == 1 for one in record.datasets.values()):
        warn("Weka has no test for a single split, so its marks will not be those of the report.")
    for row in rows if suffix == ".csv" else ():
        row["Key_Scheme_options"] = row["Key_Scheme_options"] or NO_OPTIONS
    names = list(dict.fromkeys(name for row in rows for name in row))
    lines = [",".join(as_cell(row.get(name)) for name in names) for row in rows]
    header = [",".join(map(as_cell, names))] if suffix == ".csv" else _arff_header(names, rows)
    write_atomically(path, "\n".join([*header, *lines, ""]), overwrite=overwrite)


def _rows(record: Record) -> list[dict[str, Any]]:
    datasets, schemes = _dataset_keys(record), _scheme_keys(record)
    settings, rows = record.manifest["settings"], []
    seeds, has_folds = settings.get("seeds"), "split" not in settings
    has_folds &= any(fold.fold > 1 for one in record.datasets.values() for fold in one.folds)
    for model, (scheme, options, version) in schemes.items():
        for name, dataset in record.datasets.items():
            if not record.is_complete((name, model)):
                continue
            for split, fold in enumerate(dataset.folds):
                rows.append(
                    {
                        "Key_Dataset": datasets[name],
                        # The Experimenter's run is its seed.
                        "Key_Run": str(seeds[fold.repeat - 1] if seeds else fold.repeat),
                        **({"Key_Fold": str(fold.fold)} if has_folds else {}),
                        "Key_Scheme": scheme,
                        "Key_Scheme_options": options,
                        "Key_Scheme_version_ID": version,
                        **_result_columns(record, (name, model), split),
                        DATASET_NAME: name,
                        MODEL_NAME: model,
                    }
                )
    _drop_needless_names(rows, datasets, schemes)
    return rows


def _drop_needless_names(
    rows: list[dict[str, Any]], datasets: dict[str, str], schemes: dict[str, list[str]]
) -> None:
    """Keep a column of names only if an import could not derive them from Weka's keys."""
    derived: dict[str, Callable[[list[str]], dict[Any, str]]] = {
        DATASET_NAME: lambda names: names_of_relations([datasets[name] for name in names]),
        MODEL_NAME: lambda names: names_of_keys([tuple(schemes[name]) for name in names]),
    }
    for column, derive in derived.items():
        names = list(dict.fromkeys(row[column] for row in rows))
        if list(derive(names).values()) == names:
            for row in rows:
                del row[column]


def _result_columns(record: Record, pair: Pair, split: int) -> dict[str, float]:
    dataset, result = record.datasets[pair[0]], record.results[pair][split]
    derived = {*declared_metrics(record.task), "n_test", "unclassified"}
    measures = {
        _WEKAS_NAMES.get(name, name): value
        for name, value in result.facts.measures.items()
        if name not in derived
    }
    if result.predictions is None:
        return measures
    fold, is_numeric = dataset.folds[split], not dataset.classes
    # Weka's rates (IR_recall) are for one class, which the setting counts from 1.
    rated_class = record.manifest["settings"].get("ir_class", 1) - 1
    no_rows = np.zeros((0, result.predictions.shape[1] + 1))
    unlabelled = no_rows if result.unlabelled is None else result.unlabelled

    def replayed(answers: Floats) -> dict[str, float]:
        return experiments.replayed_results(
            np.vstack([answers, unlabelled[:, :-1]]),
            np.append(dataset.labels[fold.test], np.full(len(unlabelled), np.nan)),
            np.append(dataset.weights[fold.test], unlabelled[:, -1]),
            np.zeros(len(dataset.classes)) if fold.prior is None else fold.prior,
            is_numeric,
            rated_class,
        )

    columns = replayed(result.predictions)
    if result.decisions is not None:
        # Weka takes the likeliest class, so it scores the labels from certain answers.
        is_answered = (result.predictions > 0).any(axis=1, keepdims=True)
        of_labels = replayed(np.eye(len(dataset.classes))[result.decisions] * is_answered)
        columns |= {name: value for name, value in of_labels.items() if _OF_LABELS.search(name)}
    columns["Number_of_training_instances"] = float(fold.n_train)
    for name in list(columns):
        needs_prior = re.search(r"(?i)relative|prior|gain|KB_", name) is not None
        if _NEEDS_THE_MODEL.match(name) or (is_numeric and _NOT_FOR_NUMBERS.match(name)):
            del columns[name]
        elif needs_prior and fold.prior is None:
            columns[name] = math.nan
    return columns | measures


def _dataset_keys(record: Record) -> dict[str, str]:
    """Choose each data set's Key_Dataset: its relation's name, unless Weka would pool two."""
    entries = record.manifest["datasets"]
    relations = [entry.get("relation") or "" for entry in entries.values()]
    if not record.is_imported:
        relations = list(map(escaped, relations))  # As Weka does, before it quotes them.
    keys = {
        name: relation if relation and relations.count(relation) == 1 else escaped(name)
        for name, relation in zip(entries, relations, strict=True)
    }
    return keys if len(set(keys.values())) == len(keys) else {name: escaped(name) for name in keys}


def _scheme_keys(record: Record) -> dict[str, list[str]]:
    """Choose each model's three key columns. One that is not wholly Weka's goes by its name."""
    entries, keys = record.manifest["models"], {}
    definitions = [entry["definition"] for entry in entries.values()]
    for name, entry in entries.items():
        keys[name] = entry.get("scheme_key", [name, "", "0"])
        is_wekas = entry["definition"] == entry["weka_command"] and "scheme_key" not in entry
        is_unique = definitions.count(entry["definition"]) == 1
        if "definition_sha256" in entry:
            # Its paths have lost their folders, so Weka could not make it, and might pool two.
            keys[name] = keys[name] if is_unique else [name, "", "0"]
        elif is_wekas and is_unique:
            keys[name] = experiments.scheme_key(entry["weka_command"])
    return keys


def _arff_header(names: list[str], rows: list[dict[str, Any]]) -> list[str]:
    def kind(name: str) -> str:
        if not name.startswith("Key_") and name not in (DATASET_NAME, MODEL_NAME):
            return "numeric"
        return "{" + ",".join(dict.fromkeys(as_cell(row[name]) for row in rows)) + "}"

    attributes = (f"@attribute {as_cell(name)} {kind(name)}" for name in names)
    return ["@relation InstanceResultListener", "", *attributes, "", "@data"]
