"""What a study ran, and the check that old and new results belong together."""

import hashlib
import importlib.metadata
import platform
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from wekapet._version import __version__
from wekapet.data.label_order import rival_order
from wekapet.errors import StudyError
from wekapet.jvm import runtime
from wekapet.jvm.packages import used
from wekapet.migrations import study_folders
from wekapet.option_names import option
from wekapet.resampling.splits import DatasetFolds
from wekapet.sharing import shareable_path, without_folders

FORMAT_VERSION = 4

Entry = Mapping[str, Any]


def versions() -> dict[str, str]:
    java = runtime.platform()
    libraries = {name: importlib.metadata.version(name) for name in ("numpy", "scikit-learn")}
    return {
        "wekapet": __version__,
        "weka": java.weka,
        "java": java.java,
        "python": platform.python_version(),
        "python-weka-wrapper3": java.wrapper,
        "bridge": java.bridge,
        **libraries,
    }


def begun(settings: Entry, design: str, stock: bool) -> dict[str, Any]:
    """The manifest of a run that has no data set or model yet."""
    return {
        "format": FORMAT_VERSION,
        "versions": (running := versions()),
        "settings": dict(settings),
        "design": {"title": design},
        "datasets": {},
        "models": {},
        "runs": [{"command": None, "stock": stock, "versions": running}],
        "remarks": [],
    }


def describe_dataset(folds: DatasetFolds, source: str) -> dict[str, Any]:
    data, digest = folds.data, hashlib.sha256()
    for split in folds.splits:
        digest.update(np.concatenate([split.train, [-1], split.test, [-1]]).astype("<i4").tobytes())
    if data.groups is not None:
        digest.update(data.groups.astype("<i4").tobytes())
    return {
        "source": shareable_path(source),
        "rows": int(data.has_class.sum()),
        "rows_without_class": int((~data.has_class).sum()),
        "columns": len(data.schema.columns),
        "class_index": data.schema.class_position,
        "classes": list(data.schema.classes),
        "classes_first_seen": list(rival_order(data.schema.target)),
        "fingerprint": data.fingerprint,
        "folds_fingerprint": digest.hexdigest(),
    }


def foreign_model(definition: str) -> dict[str, Any]:
    """The entry of a model that ran elsewhere."""
    entry = {"definition": definition, "weka_command": None, "sums_to_one": True}
    return entry | {"code": [], "libraries": {}, "imported": True}


def without_paths(manifest: Entry) -> dict[str, Any]:
    """People share the manifest. A checksum tells apart definitions that differ in a folder."""
    shared = {**manifest}
    for part in ("settings", "design", "runs", "models"):
        shared[part] = without_folders(manifest[part])
    shared["datasets"] = {
        name: {**entry, "source": without_folders(entry["source"])}
        for name, entry in manifest["datasets"].items()
    }
    for name, entry in shared["models"].items():
        if (whole := manifest["models"][name]["definition"]) != entry["definition"]:
            entry["definition_sha256"] = hashlib.sha256(ascii(whole).encode()).hexdigest()
    return shared


def merged(
    old: Entry, new: Entry, folder: object, recompute: Collection[str] = (), source: object = None
) -> dict[str, Any]:
    """The old manifest with the new data sets and models, or an error if they disagree.

    ``source`` is the folder or file that the new one is from, unless it is from a run.
    """

    def refusal(difference: str, remedy: str) -> StudyError:
        other = "" if source is None else f"{source} cannot be added: "
        return StudyError(
            f"{other}{folder} holds a study {difference}, and results that differ in that must not "
            f"mix. {remedy}"
        )

    another_folder = f"Choose another folder with {option('out')}."
    elsewhere = another_folder if source is None else "Keep the two apart."
    renaming = "Give one of the two another name with 'wekapet study rename'."
    if old["settings"].get("imported") != new["settings"].get("imported"):
        held = "of imported scores" if "imported" in old["settings"] else "with predictions"
        raise refusal(f"{held}, whose data cannot be checked against the other's", elsewhere)
    if old["versions"]["weka"] != new["versions"]["weka"]:
        versions = f"{old['versions']['weka']}, not {new['versions']['weka']}"
        raise refusal(f"run on Weka {versions}", elsewhere)
    for name in {**old["settings"], **new["settings"]}:
        before, now = old["settings"].get(name), new["settings"].get(name)
        if before != now:
            raise refusal(f"with {name} = {before}, not {now}", elsewhere)
    for name, dataset in new["datasets"].items():
        if difference := _dataset_difference(name, old["datasets"].get(name, dataset), dataset):
            raise refusal(difference, elsewhere if source is None else renaming)
    kept = [name for name in new["models"] if name in old["models"] and name not in recompute]
    changes = {
        name: _model_difference(name, old["models"][name], new["models"][name]) for name in kept
    }
    if stale := {name: change for name, change in changes.items() if change}:
        sweeps = (new["models"][name].get("sweep", {}).get("name", name) for name in stale)
        redoing = (
            f"Redo only what changed with {option('recompute', list(dict.fromkeys(sweeps)))}, give "
            f"it another name, or choose another folder with {option('out')}."
        )
        raise refusal("; and ".join(stale.values()), redoing if source is None else renaming)
    study_folders.warn_of_unchecked(old, new, folder)
    if source is not None:
        study_folders.warn_of_unchecked(new, old, source)
    models = {**old["models"], **new["models"]}
    # The stored entry keeps its fingerprints, and gains what an earlier wekapet did not record.
    for name in kept:
        if "code" in (stored := old["models"][name]):
            code = study_folders.kept_code(name, stored["code"], models[name].get("code", []))
            models[name] = models[name] | stored | {"code": code}
    # An entry of version 2 has all that one of version 1 has, and says that it has been checked.
    datasets = {name: old["datasets"].get(name, {}) | own for name, own in new["datasets"].items()}
    # A new run makes its remarks on its data again, perhaps in the words of another caller.
    renewed = {"", *new["datasets"]} if source is None else set()
    remarks = [
        remark
        for remark in old["remarks"]
        if remark["model"] not in recompute
        and (remark["model"] or remark["dataset"] not in renewed)
    ]
    return {
        **old,
        "remarks": [*remarks, *(remark for remark in new["remarks"] if remark not in remarks)],
        "format": FORMAT_VERSION,
        "datasets": {**old["datasets"], **datasets},
        "models": models,
        "runs": [*old["runs"], *(run for run in new["runs"] if run not in old["runs"])],
    }


def _dataset_difference(name: str, old: Entry, new: Entry) -> str | None:
    if difference := study_folders.difference_from_version_1(name, old, new):
        return difference
    for key, what in (("fingerprint", "other data"), ("folds_fingerprint", "other folds")):
        if old[key] != new[key]:
            return f"with {what} for {name!r}"
    return None


def _model_difference(name: str, old: Entry, new: Entry) -> str | None:
    if old["definition"] != new["definition"]:
        return f"in which {name!r} is {old['definition']}, not {new['definition']}"
    if old.get("definition_sha256") != new.get("definition_sha256"):
        return f"in which {name!r} names a file in another folder"
    # An earlier wekapet recorded no packages.
    if "packages" in new and (
        packages := used.difference(old.get("packages", {}), new["packages"])
    ):
        return f"in which {name!r} ran on {packages}"
    if "code" not in old or "code" not in new:
        return study_folders.difference_without_fingerprint(name, old, new)
    for library in sorted(old["libraries"].keys() & new["libraries"].keys()):
        before, now = old["libraries"][library], new["libraries"][library]
        if before != now:
            return f"in which {name!r} ran on {library} {before}, not {now}"
    if set.isdisjoint(*study_folders.comparable_code(old["code"], new["code"])):
        return f"in which {name!r} ran other code than it has now"
    return None
