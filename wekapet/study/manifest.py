"""What a study ran, and the check that old and new results belong together."""

import contextlib
import hashlib
import importlib.metadata
import platform
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from wekapet._version import __version__
from wekapet.errors import ModelError, StudyError
from wekapet.jvm import runtime
from wekapet.models.base import Classifier
from wekapet.models.native import NativeClassifier
from wekapet.study.work import Job

FORMAT_VERSION = 1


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


def describe_dataset(job: Job, source: str) -> dict[str, Any]:
    folds = hashlib.sha256()
    for split in job.splits:
        folds.update(np.concatenate([split.train, [-1], split.test, [-1]]).astype("<i4").tobytes())
    return {
        "source": source,
        "rows": len(job.data),
        "columns": len(job.data.schema.columns),
        "classes": list(job.data.schema.classes),
        "fingerprint": job.data.fingerprint,
        "folds_fingerprint": folds.hexdigest(),
    }


def describe_model(model: Classifier) -> dict[str, Any]:
    command = None
    with contextlib.suppress(ModelError):
        command = model.command_line()
    return {
        "definition": _definition(model),
        "weka_command": command,
        "sums_to_one": model._sums_to_one,
    }


def _definition(value: Any) -> str:
    """Every parameter spelled out, the same in every process."""
    if isinstance(value, NativeClassifier) and getattr(value, "_runs_in_weka", lambda: True)():
        return value.command_line()
    if hasattr(value, "get_params") and not isinstance(value, type):
        parameters = sorted(value.get_params(deep=False).items())
        return (
            f"{type(value).__name__}({', '.join(f'{k}={_definition(v)}' for k, v in parameters)})"
        )
    if isinstance(value, np.ndarray | np.generic):
        return repr(value.tolist())
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_definition, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key!r}: {_definition(item)}' for key, item in value.items())}}}"
    return re.sub(r" at 0x[0-9A-Fa-f]+", "", repr(value))


def merged(old: Mapping[str, Any], new: Mapping[str, Any], folder: object) -> dict[str, Any]:
    """The old manifest with the new data sets and models, or an error if they disagree."""

    def refuse(difference: str) -> StudyError:
        return StudyError(
            f"{folder} holds a study {difference}, and results that differ in that must not mix. "
            "Choose another folder with --out."
        )

    if old["versions"]["weka"] != new["versions"]["weka"]:
        raise refuse(f"run on Weka {old['versions']['weka']}, not {new['versions']['weka']}")
    for name in {**old["settings"], **new["settings"]}:
        before, now = old["settings"].get(name), new["settings"].get(name)
        if before != now:
            raise refuse(f"with {name} = {before}, not {now}")
    for name in old["datasets"].keys() & new["datasets"].keys():
        for key, what in (("fingerprint", "other data"), ("folds_fingerprint", "other folds")):
            if old["datasets"][name][key] != new["datasets"][name][key]:
                raise refuse(f"with {what} for {name!r}")
    for name in old["models"].keys() & new["models"].keys():
        before, now = (manifest["models"][name]["definition"] for manifest in (old, new))
        if before != now:
            raise refuse(f"in which {name!r} is {before}, not {now}")
    return {
        **old,
        "datasets": {**old["datasets"], **new["datasets"]},
        "models": {**old["models"], **new["models"]},
        "runs": [*old["runs"], *(run for run in new["runs"] if run not in old["runs"])],
    }
