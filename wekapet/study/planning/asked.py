"""Records how each data set and model was asked for, as the entries of a study file.

The manifest is shared, so its entries have no absolute paths. The whole ones stay in the user's
cache, where they also show which of a folder's code this user has run.
"""

import contextlib
import hashlib
import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from wekapet.errors import ModelError, StorageError
from wekapet.files import write_atomically
from wekapet.jvm.settings import cache_folder
from wekapet.models.adapters.users_code import is_reference
from wekapet.models.core.base import Learner
from wekapet.models.in_studies.as_python import as_python, users_place
from wekapet.models.in_studies.definition import jars_of
from wekapet.models.in_weka.native import AnyScheme
from wekapet.options.studies import RowOptions
from wekapet.readers import sources
from wekapet.readers.sources import Source
from wekapet.sharing import shareable_path, without_folders
from wekapet.study.planning.plan import Plan
from wekapet.study.planning.request import DataRequest
from wekapet.study.storing.record import Record, curves_of

# Besides a study file's keys, a model's entry may have its "python" with the user's "modules" that
# this imports, or the reason why it "cannot" be written.
Entry = dict[str, Any]

DATA_FILES = ("file", *(name for name, own in RowOptions.declared().items() if own.kind is Path))
_FILES = (*DATA_FILES, "weka", "costs", "tune_costs")
# Stands for a table or folds that were given as objects.
FROM_PYTHON = "Python"


def record_request(plan: Plan, record: Record, folder: Path) -> None:
    """Give each of the plan's entries in the folder's manifest the key "asked"."""
    request, manifest, private = plan.request, record.manifest, _private_entries(folder)
    entries = [
        (manifest["datasets"][name], _data_entry(request.data[table]))
        for table, sizes in curves_of(plan.record.manifest).items()
        for name in sizes.values()
    ]
    for name, learner in plan.models_as_given.items():
        described, spec = manifest["models"][name], plan.specs[name]
        entry = dict(spec.entry or _model_entry(spec.model, described))
        entries.append((described, _with_code_and_jar(entry, learner)))
    for described, entry in entries:
        whole = with_paths(entry, os.path.abspath)
        described["asked"] = without_folders(with_paths(whole, shareable_path))
        private[_key(described)] = whole
    # Without the note, the files are looked for as they are on another machine.
    with contextlib.suppress(StorageError):
        write_atomically(_note_of(folder), json.dumps(private))


def as_run_here(described: Mapping[str, Any], folder: Path) -> Entry | None:
    """Give a manifest entry's request with its whole paths, if this user ran it in that folder."""
    return _private_entries(folder).get(_key(described))


def paths_in(entry: Entry) -> list[str]:
    places = [*(entry.get(key) for key in _FILES), code_file(entry)]
    named = filter(None, [*places, *entry.get("modules", ())])
    return [place for place in named if sources.is_file(place) and not is_stand_in(place)]


def with_paths(entry: Entry, change: Callable[[str], str]) -> Entry:
    """Return the entry with the path of each of its files changed."""
    new, changed = {place: change(place) for place in paths_in(entry)}, dict(entry)
    for key in entry.keys() & _FILES:
        changed[key] = new.get(entry[key], entry[key])
    if file := code_file(entry):
        changed["model"] = new[file] + entry["model"].removeprefix(file)
    return changed | (
        {"modules": list(map(new.get, entry["modules"]))} if "modules" in entry else {}
    )


def code_file(entry: Entry) -> str:
    """The FILE.py of a model's entry, or '' if it has none."""
    place = (model := str(entry.get("model", ""))).rpartition(":")[0]
    return place if is_reference(model) and place.endswith(".py") else ""


def is_stand_in(place: str) -> bool:
    return place in (FROM_PYTHON, "-") or place.startswith(sources.BUNDLED_ORIGIN)


def _data_entry(asked: DataRequest) -> Entry:
    table = asked.table.origin if isinstance(asked.table, Source) else asked.table
    entry: Entry = {"file": table}
    for group in (asked.reading, asked.rows):
        given = {name: getattr(group, name) for name in group.declared()}
        entry |= {name: value for name, value in given.items() if not _is_absent(value)}
    if isinstance(asked.table, Source) and (schema := asked.table.data.schema).target:
        entry |= {} if schema.class_index is None else {"target": schema.target.name}
    for key in entry.keys() & {"file", *RowOptions.names()}:
        entry[key] = os.fspath(entry[key]) if sources.is_path(entry[key]) else FROM_PYTHON
    return dict(json.loads(json.dumps(entry, default=str)))


def _is_absent(value: object) -> bool:
    return value is None or (isinstance(value, tuple) and not value)


def _model_entry(model: object, described: Mapping[str, Any]) -> Entry:
    command = described["weka_command"]
    if command == described["definition"] or (jars_of(model) and isinstance(model, AnyScheme)):
        return {"model": command}
    if jars_of(model):
        return {"cannot": "it holds a model on another Weka's jar"}
    try:
        python, modules = as_python(model)
    except (ModelError, ValueError, TypeError, RecursionError) as error:
        return {"cannot": str(error)}
    places = {str(place) for module in modules if (place := users_place(module))}
    return {"python": python, "modules": sorted(places)}


def _with_code_and_jar(entry: Entry, learner: Learner) -> Entry:
    """MODULE:NAME depends on Python's path, so a module of the user's is noted by its place."""
    module, _, name = (model := entry.get("model", "")).rpartition(":")
    if is_reference(model) and not code_file(entry) and (place := users_place(module)):
        del entry["model"]
        entry |= {
            "python": f"import {module}\n\nmodel = {module}.{name}\n",
            "modules": [str(place)],
        }
    entry.pop("weka", None)
    # Code that names its own jar keeps it, and this one moves any other model.
    for jar in jars_of(learner)[:1]:
        entry["weka"] = os.fspath(jar)
    return dict(json.loads(json.dumps(entry, default=str)))


def _key(described: Mapping[str, Any]) -> str:
    return json.dumps([described.get(key) for key in ("asked", "fingerprint", "definition")])


def _note_of(folder: Path) -> Path:
    digest = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()
    return cache_folder() / "studies" / f"{digest}.json"


def _private_entries(folder: Path) -> dict[str, Entry]:
    try:
        return dict(json.loads(_note_of(folder).read_bytes()))
    except (OSError, ValueError):
        return {}
