"""Finds damage in a study that was read, where SQLite and zlib have no checksum that would."""

from collections.abc import Iterable, Mapping
from typing import Any

from wekapet.data.overview import Overview
from wekapet.study.storing.record import Record

_MANIFEST = ("format", "versions", "settings", "design", "datasets", "models", "runs")
_DATASET = ("source", "classes", "fingerprint", "folds_fingerprint")
_MODEL = ("definition", "weka_command", "sums_to_one")


def check_whole(record: Record) -> None:
    """Raise a ValueError that says which part is missing or does not fit the others."""
    manifest = record.manifest
    _has(manifest, _MANIFEST)
    for part, key in (("versions", "weka"), ("settings", "preprocess"), ("design", "title")):
        _has(manifest[part], [key])
    for run in manifest["runs"]:
        _has(run, ["command"])
    for remark in manifest["remarks"]:
        _has(remark, ["dataset", "model", "text"])
    for entry in manifest["models"].values():
        _has(entry, [*_MODEL, *(["libraries"] if "code" in entry else [])])
        _has(entry.get("sweep", {"name": "", "values": {}}), ["name", "values"])
    for name, entry in manifest["datasets"].items():
        _has(entry, [] if record.is_imported else ["rows", "columns"])
        _has(entry, [*_DATASET, *(["rows_without_class"] if "class_index" in entry else [])])
        if "overview" in entry:
            Overview(**entry["overview"])
        numbers = [(one.repeat, one.fold, one.n_train) for one in record.datasets[name].folds]
        if not numbers or not all(type(x) is int and x > 0 for fold in numbers for x in fold):
            raise ValueError(f"the folds of {name!r} are damaged")
    for dataset, model in (*record.results, *record.failures):
        results = record.results.get((dataset, model), {})
        is_known = model in manifest["models"] and all(
            split in range(len(record.datasets[dataset].folds))
            and (one.predictions is None) == record.is_imported
            and all(type(value) in (int, float) for value in one.facts.measures.values())
            for split, one in results.items()
        )
        if not is_known:
            raise ValueError(f"the results of {model!r} on {dataset!r} are damaged")


def _has(entry: Mapping[str, Any], keys: Iterable[str]) -> None:
    if missing := [key for key in keys if key not in entry]:
        raise ValueError(f"its manifest has no {missing[0]!r}")
