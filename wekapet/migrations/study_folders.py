"""Brings a study of version 1 to 3, from a folder or from pickled Results, into today's form."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from wekapet.data.dataset import Column, Ints
from wekapet.data.label_order import rival_order, with_first_seen
from wekapet.errors import Remark, listing, warn
from wekapet.migrations.m5_folds import mark_doubtful_folds
from wekapet.option_names import option
from wekapet.study.storing.record import DatasetRecord, FoldRecord, FoldResult, Record

Entry = Mapping[str, Any]

# In a definition, the class of the model, or of the one that is tuned or preprocessed.
_MODEL_CLASS = re.compile(r"(?:^|\b(?:model|estimator)=)(?!Tuned\(|Preprocessed\()(\w+)\(")
_TAKES_THE_LIKELIEST = re.compile(r"Calibrated|Bagging|ProbabilityTree|PET(Auto|Small)|\w+2006")


def upgrade(record: Record) -> None:
    """What version 1 did not record, such as a data set's ``class_index``, stays absent."""
    manifest, settings = record.manifest, record.manifest["settings"]
    manifest.setdefault("remarks", [])
    if "design" not in manifest:
        title = settings.get("cv") or "{repeats} × {folds}-fold cross-validation".format(**settings)
        manifest["design"] = {"title": title}
    for name, dataset in record.datasets.items():
        entry = manifest["datasets"][name]
        first_seen = entry.setdefault("classes_first_seen", _first_seen(entry, dataset.labels))
        folds = tuple(_with_prior(fold, dataset) for fold in dataset.folds)
        record.datasets[name] = replace(dataset, folds=folds, first_seen=tuple(first_seen))
    mark_doubtful_folds(record)
    _mark_models_without_decisions(record)


def _mark_models_without_decisions(record: Record) -> None:
    """Each gets a remark, which stays until the model is recomputed."""
    text = (
        "An earlier wekapet did not store what this model's own predict gave, so in the folds that "
        "it ran, metrics of labels take the likeliest class. Recompute the model (--recompute)."
    )
    for name in dict.fromkeys(model for _, model in record.results if record.task == "classes"):
        entry = record.manifest["models"][name]
        found = _MODEL_CLASS.search(entry["definition"])
        if found and not (_TAKES_THE_LIKELIEST.fullmatch(found[1]) or entry.get("labels_only")):
            record.add_remarks([Remark(text)], model=name)


def comparable_code(old: list[str], new: list[str]) -> tuple[set[str], set[str]]:
    """Before version 4, a fingerprint had no part after "+", for the code inside containers."""
    if "+" in "".join(old) and "+" in "".join(new):
        return set(old), set(new)
    before, now = ({digest.partition("+")[0] for digest in code or [""]} for code in (old, new))
    return before, now


def kept_code(name: str, old: list[str], new: list[str]) -> list[str]:
    """The stored fingerprints stay, unless they lack that part."""
    if "+" in "".join(old) or "+" not in "".join(new):
        return old
    warn(
        f"An earlier wekapet did not look at the code that {name!r} holds in a list or the like. "
        f"If you have edited it since, give {option('recompute', [name])}."
    )
    return new


def _first_seen(dataset: Entry, labels: Ints) -> list[str]:
    """Those releases always sorted a spreadsheet's classes."""
    if not (dataset["classes"] and re.search(r"(?i)\.(csv|tsv|txt|xlsx)\b", dataset["source"])):
        return []
    classes = Column("", "nominal", tuple(dataset["classes"]))
    return list(rival_order(with_first_seen(classes, labels.astype(float))))


def _with_prior(fold: FoldRecord, dataset: DatasetRecord) -> FoldRecord:
    """Version 1 kept none. It is known if the fold trained on all the rows that it did not test."""
    if fold.prior is not None or fold.n_train + len(fold.test) != len(dataset.labels):
        return fold
    labels, weights = (np.delete(values, fold.test) for values in (dataset.labels, dataset.weights))
    return replace(fold, prior=np.bincount(labels, weights, len(dataset.classes)).astype(float))


def pickled_study(state: Entry) -> tuple[Record, dict[str, Any]]:
    """Give the record and the scoring options of pickled Results."""
    if "record" in state:
        old, scoring = state["record"], state["scoring"]
        record = Record(old.manifest, old.datasets, old.results, old.failures)
    else:
        old, scoring = state["_record"], (state["_scorer"].floor, state["_scorer"].costs)
        record = Record(old.manifest, old.datasets, failures=old.failures)
        for pair, folds in old.predictions.items():
            for split, predictions in folds.items():
                record.add(pair, split, FoldResult(predictions, old.seconds[pair][split]))
    upgrade(record)
    names = ("floor", "costs", "metrics", "measures", "positive")
    return record, dict(zip(names, scoring, strict=False))


def guessed_request(manifest: Entry, part: str, name: str) -> dict[str, Any]:
    """Guess the "asked" of a data set or a model. Its fingerprint or definition must confirm it."""
    entry = manifest[part][name]
    if part == "datasets":
        return {"file": entry["source"]}
    if entry["definition"] == entry["weka_command"]:
        return {"model": entry["weka_command"]}
    commands = " ".join(run["command"] or "" for run in manifest["runs"])
    given = re.findall(rf"""[ '"]{re.escape(name)}=([^\s'"]+)""", commands)
    return {"model": given[-1] if given else name}


def warn_of_old_row_numbers(record: Record, name: str) -> None:
    has_unlabelled = record.manifest["datasets"][name].get("rows_without_class")
    if has_unlabelled and record.datasets[name].row_numbers is None:
        warn(
            f"An earlier wekapet stored {name!r}, so 'row' counts only the rows that have a "
            "class. Run the study again in its folder, which recomputes nothing, to count all."
        )


def difference_from_version_1(name: str, old: Entry, new: Entry) -> str | None:
    """Say why two entries of a data set cannot mix, if just one is of version 1."""
    if ("class_index" in old) == ("class_index" in new):
        return None
    newer, origin = (old, "unlike that from") if "class_index" in old else (new, "from")
    earlier = f"{origin} an earlier wekapet, which"
    if newer["class_index"] != newer["columns"]:
        return f"{earlier} moved the class of {name!r} to the last column"
    if newer["rows_without_class"]:
        return f"{earlier} drew the folds of {name!r} without its unlabelled rows"
    return None


def difference_without_fingerprint(name: str, old: Entry, new: Entry) -> str | None:
    """Say why two entries of a model cannot mix, where one of them has no "code"."""
    unchecked = f"in which an earlier wekapet kept no fingerprint of the code of {name!r}"
    return unchecked if old.get("code") or new.get("code") else None


def warn_of_unchecked(old: Entry, new: Entry, folder: object) -> None:
    unseen = [
        name
        for name, dataset in old["datasets"].items()
        if "class_index" not in dataset and name not in new["datasets"]
    ]
    is_affected = any(
        dataset["rows_without_class"] or dataset["class_index"] != dataset["columns"]
        for dataset in new["datasets"].values()
        if "class_index" in dataset
    )
    if unseen and is_affected:
        warn(
            f"{folder} has results for {listing(unseen)} from an earlier wekapet, which moved the "
            "class last and dropped unlabelled rows first. Name that data too, to have it checked."
        )
