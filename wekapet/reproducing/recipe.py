"""What it takes to run a stored study again: a study file's entries, with their files found."""

import glob
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekapet.migrations.study_folders import guessed_request
from wekapet.options.studies import DesignOptions
from wekapet.readers import openml_data, sources
from wekapet.readers.arff import arff_text
from wekapet.study.planning.asked import (
    DATA_FILES,
    FROM_PYTHON,
    Entry,
    as_run_here,
    is_stand_in,
    paths_in,
    with_paths,
)
from wekapet.study.storing.record import Record, curves_of
from wekapet.study.storing.store import read_record


@dataclass
class Recipe:
    """Entries by the names of the record's tables and models. A path that is absolute was found.

    A model without an entry is ``lacking``, for the reason given. The ``trusted`` models are those
    whose code this user has run before. ``import_paths`` are where a model's imports are.
    """

    record: Record
    scratch: Path
    design: Entry
    data: dict[str, Entry] = field(default_factory=dict)
    models: dict[str, Entry] = field(default_factory=dict)
    lacking: dict[str, str] = field(default_factory=dict)
    trusted: set[str] = field(default_factory=set)
    import_paths: dict[str, list[Path]] = field(default_factory=dict)

    def write(self, name: str, text: str) -> str:
        """Keep a file that the study did not have, under a name that no other such file has."""
        path = self.scratch / re.sub(r"[^\w.-]", "_", name)[-100:]
        while path.exists():
            path = path.with_stem(f"{path.stem}_")
        path.write_bytes(text.encode())
        return str(path)


def recipe_of_folder(folder: Path, places: Sequence[Path], scratch: Path) -> Recipe:
    """Look for files where this user had them, in ``places``, and from here and the study."""
    record = read_record(folder)
    recipe, manifest = Recipe(record, scratch, _design(record)), record.manifest
    bases = [Path.cwd(), *folder.resolve().parents[:2]]
    for table, sizes in curves_of(manifest).items() if not record.is_imported else ():
        described = manifest["datasets"][name := sizes[max(sizes)]]
        asked = described.get("asked") or guessed_request(manifest, "datasets", name)
        entry = _with_files_for_objects(
            recipe, table, name, as_run_here(described, folder) or asked
        )
        recipe.data[table] = with_paths(entry, lambda place: found(place, places, bases))
    for name, described in manifest["models"].items():
        own = as_run_here(described, folder)
        asked = own or described.get("asked") or guessed_request(manifest, "models", name)
        entry = with_paths(asked, lambda place: found(place, places, bases))
        if described.get("imported"):
            recipe.lacking[name] = "its results were made elsewhere"
        elif "cannot" in entry:
            recipe.lacking[name] = (
                f"{entry['cannot']}. Put it in a file, and run the study with FILE.py:NAME"
            )
        elif absent := absent_files(entry):
            recipe.lacking[name] = f"{absent[0]} is not found. Name its folder with --data"
        else:
            recipe.trusted |= {name} if own == entry else set()
            recipe.import_paths[name] = [Path(place).parent for place in entry.pop("modules", ())]
            if "python" in entry:
                file = recipe.write(
                    f"model_{re.sub(r'[^A-Za-z0-9]', '_', name)[:40]}.py", entry.pop("python")
                )
                entry = {"model": f"{file}:model", **entry}
            recipe.models[name] = entry
    return recipe


def found(written: str, places: Sequence[Path], bases: Sequence[Path] = ()) -> str:
    """Give a file's absolute path or, if it is not found, its bare name."""
    path = Path(written)
    candidates = [path] if path.is_absolute() else []
    candidates += [base / part for part in (path, path.name) for base in (*places, *bases)]
    for candidate in filter(Path.exists, candidates):
        return str(candidate.absolute())
    below = (other for place in places for other in sorted(place.rglob(glob.escape(path.name))))
    return next((str(other.absolute()) for other in below), path.name)


def absent_files(entry: Entry) -> list[str]:
    return [place for place in paths_in(entry) if not Path(place).is_absolute()]


def as_toml(study: Mapping[str, Any]) -> str:
    """Write a study file from its keys and sections."""
    lines = [f"{key} = {_value(own)}" for key, own in study.items() if not isinstance(own, dict)]
    for section, keys in study.items():
        if isinstance(keys, dict) and keys:
            lines += ["", f"[{section}]", *(f"{_key(key)} = {_value(keys[key])}" for key in keys)]
    return "\n".join(lines) + "\n"


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]*", key) else _value(key)


def _value(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_key(key)} = {_value(own)}' for key, own in value.items())} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    text = repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)
    return text.replace("\x7f", r"\u007f")


def _design(record: Record) -> Entry:
    """Every run in a folder has the same settings, so they are the design of the whole."""
    settings = record.manifest["settings"]
    design = {name: settings[name] for name in DesignOptions.declared() if name in settings}
    if "seeds" in settings:
        design["seed"] = settings["seeds"][0]
    if settings.get("order") == "kept":
        design = {"keep_order": True} | {key: design[key] for key in design if key != "repeats"}
    design |= {"leave_one_out": True} if settings.get("cv") == "leave-one-out" else {}
    design |= {"regression": True} if record.task == "numbers" else {}
    sizes = sorted({size for own in curves_of(record.manifest).values() for size in own})
    return design | ({"train_sizes": sizes} if sizes != [100] else {})


def _with_files_for_objects(recipe: Recipe, table: str, dataset: str, asked: Entry) -> Entry:
    """Write what came with scikit-learn or is stored. Any other table is sought as NAME.arff."""
    entry = dict(asked)
    if entry["file"].startswith(sources.BUNDLED_ORIGIN):
        for name, source in sources.bundled([entry["file"].split()[-1]]).items():
            entry["file"] = recipe.write(f"{name}.arff", arff_text(source.data, name))
    has_folds = recipe.design.keys() & {"folds", "split", "leave_one_out"} or (
        entry.keys() & {"test", "fold_column"} or openml_data.is_task(entry["file"])
    )
    if entry.get("splits", None if has_folds else FROM_PYTHON) == FROM_PYTHON:
        entry["splits"] = recipe.write(f"{table}-splits.csv", _splits_text(recipe.record, dataset))
    for key in DATA_FILES:
        if is_stand_in(entry.get(key, "")):
            ending = "csv" if entry[key] == "-" else "arff"
            entry[key] = f"{table}{'' if key == 'file' else f'-{key}'}.{ending}"
    return entry


def _splits_text(record: Record, name: str) -> str:
    """A study keeps the test rows. Most splitters train on all the others, in their order."""
    dataset, parts = record.datasets[name], []
    rows = np.arange(len(dataset.labels)) if dataset.row_numbers is None else dataset.row_numbers
    for fold in dataset.folds:
        for role, own in (("train", np.delete(rows, fold.test)), ("test", rows[fold.test])):
            columns = {"repeat": fold.repeat, "fold": fold.fold, "role": role, "row": own}
            parts.append(pd.DataFrame(columns))
    return str(pd.concat(parts).to_csv(index=False, lineterminator="\n"))
