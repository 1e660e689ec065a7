"""A study in a TOML file. Its paths are relative to the file."""

import glob
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wekapet.data.inputs import TargetKind
from wekapet.errors import ModelError, StudyError, blaming, suggestion
from wekapet.models.adapters.users_code import is_reference
from wekapet.models.core.base import Learner
from wekapet.models.on_jars import on_jar
from wekapet.models.specs import is_command_line, make_model, name_and_model
from wekapet.models.wrappers.tuned import Tuned
from wekapet.option_names import called_from
from wekapet.readers import content
from wekapet.readers.options import ReadOptions
from wekapet.resampling.design_settings import DesignSettings
from wekapet.study.planning import sources
from wekapet.study.planning.sources import Note, Source
from wekapet.study.planning.sweeps import variants
from wekapet.study.planning.tasks import learners_for, target_kind

FORMAT_VERSION = 1

_TEXT, _WHOLE, _NUMBER, _SWITCH = "text in quotes", "a whole number", "a number", "true or false"
_TEXTS, _NUMBERS, _TABLE = "a list of texts", "a list of numbers", "a table"
_EITHER = "a list of texts, or a table"
_HOLDS = {
    _TEXT: lambda value: isinstance(value, str),
    _WHOLE: lambda value: type(value) is int,
    _NUMBER: lambda value: type(value) in (int, float),
    _SWITCH: lambda value: isinstance(value, bool),
    _TEXTS: lambda value: isinstance(value, list) and all(isinstance(one, str) for one in value),
    _NUMBERS: lambda value: isinstance(value, list) and all(type(x) in (int, float) for x in value),
    _TABLE: lambda value: isinstance(value, dict),
}
_HOLDS[_EITHER] = lambda value: _HOLDS[_TEXTS](value) or _HOLDS[_TABLE](value)

_READING = {
    **dict.fromkeys(("target", "separator", "decimal", "encoding", "date_order", "sheet"), _TEXT),
    **dict.fromkeys(("nominal", "numeric", "text", "unify", "ignore", "missing"), _TEXTS),
    **dict.fromkeys(("header_row", "percent_scale"), _WHOLE),
    "totals": _TEXT,
    "limits": _TABLE,
    **dict.fromkeys(("groups", "fold_column"), _TEXT),
}
_DATASET = {"file": _TEXT, "test": _TEXT, "splits": _TEXT, **_READING}
_TUNING = {"tune": _TABLE, "tune_metric": _TEXT, "tune_folds": _WHOLE}
_MODEL = {"model": _TEXT, "weka": _TEXT, "parameters": _TABLE, "sweep": _TABLE, **_TUNING}
_SECTIONS = {
    "reading": _READING,
    "design": {
        **dict.fromkeys(("folds", "repeats", "seed"), _WHOLE),
        **dict.fromkeys(("keep_order", "leave_one_out", "regression"), _SWITCH),
        "split": _NUMBER,
        "train_sizes": _NUMBERS,
        "preprocess": _TEXT,
    },
    "report": {
        **dict.fromkeys(("metrics", "formats"), _TEXTS),
        **dict.fromkeys(("baseline", "costs", "positive", "posthoc"), _TEXT),
        **dict.fromkeys(("holm", "percent", "deviation"), _SWITCH),
        **dict.fromkeys(("rope", "floor", "alpha"), _NUMBER),
        "decimals": _WHOLE,
    },
    "run": {"out": _TEXT, "jobs": _WHOLE, "scheduler": _TEXT, "stock": _SWITCH, "timeout": _NUMBER},
}
_TOP = {"version": _WHOLE, "data": _EITHER, "models": _EITHER, **dict.fromkeys(_SECTIONS, _TABLE)}
_DIVIDING = ("test", "groups", "fold_column", "splits")
_FORMATS = ("html", "markdown", "latex")
_DEEPEST = 20


@dataclass(frozen=True)
class StudyPlan:
    """What a file asks to run. ``how`` has arguments of Study, and ``report`` of ReportOptions."""

    data: dict[str, Source]
    models: dict[str, Learner]
    how: dict[str, Any]
    report: dict[str, Any] = field(default_factory=dict)
    formats: tuple[str, ...] = ("html",)


@called_from("study file")
def read_study_file(path: Path, note: Note, weka: Path | None = None) -> StudyPlan:
    """``weka`` is the jar for the models that name none of their own."""
    options = ReadOptions()
    text = content.to_utf8(content.read_bytes(path, options), path, options).decode()
    try:
        whole = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise StudyError(f"{path} is not TOML: {error}. Correct it there.") from None
    except (RecursionError, ValueError):
        raise StudyError(f"{path} is nested too deeply, or has a number too long.") from None
    with blaming(path, StudyError, ModelError):
        _refuse_unusable(whole)
        if (version := whole.get("version", 1)) != FORMAT_VERSION:
            raise StudyError(
                f"its version is {version!r}, and this wekapet reads study files of version "
                f"{FORMAT_VERSION}. Upgrade wekapet, or correct that line."
            )
        _check(whole, _TOP, "")
        reading, design, report, run = (
            _check(whole.get(name, {}), keys, name) for name, keys in _SECTIONS.items()
        )
        entries = _datasets(whole.get("data", []), reading, path.parent)
        models, sweeps = (
            _models(whole["models"], path.parent, weka) if "models" in whole else (None, {})
        )
        formats = _formats(report.pop("formats", ["html"]))
        target = target_kind(models, design.pop("regression", False))
        how: dict[str, Any] = {
            name: design.pop(name) for name in ("train_sizes", "preprocess") if name in design
        }
        how["sweeps"] = sweeps
        has = {key: any(key in one for one in entries.values()) for key in _DIVIDING}
        how["cv"] = DesignSettings(**design, **has).resampling()
        if has["splits"]:
            how["cv"] = {
                name: one.pop("splits") for name, one in entries.items() if "splits" in one
            }
        if not report.get("rope", 0) >= 0:
            raise StudyError("report.rope must be zero or more.")
    for section, key in ((report, "costs"), (run, "out")):
        if key in section:
            section[key] = path.parent / section[key]
    report["metrics"] = [_reference(one, path.parent) for one in report.get("metrics", ())]
    preprocess = how.get("preprocess", "none")
    data = {name: _load(name, one, preprocess, note, target) for name, one in entries.items()}
    return StudyPlan(data, learners_for(data, models, weka), how | run, report, formats)


def _refuse_unusable(value: Any, key: str = "", depth: int = 0) -> None:
    """Refuse what TOML can spell, and no path, message or Java number can take."""
    if depth > _DEEPEST:
        raise StudyError(f"it is nested more than {_DEEPEST} deep.")
    if "\0" in key or (isinstance(value, str) and "\0" in value):
        raise StudyError(f"{key.replace(chr(0), '')} holds a NUL character. Remove it.")
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise StudyError(f"{key} is a larger number than TOML allows.")
    if isinstance(value, dict):
        for name, inner in value.items():
            _refuse_unusable(inner, f"{key}.{name}".lstrip("."), depth + 1)
    for inner in value if isinstance(value, list) else ():
        _refuse_unusable(inner, key, depth + 1)


def _check(table: dict[str, Any], keys: Mapping[str, str], section: str) -> dict[str, Any]:
    for key, value in table.items():
        where = f"{section}.{key}" if section else key
        if key not in keys:
            homes = [name for name, own in _SECTIONS.items() if key in own]
            hint = f" It belongs under [{homes[0]}]." if homes else suggestion(key, keys)
            if isinstance(value, dict) and section.startswith(("data.", "models.")) and not hint:
                hint = ' A name with a dot needs quotes, as in "C4.4".'
            raise StudyError(
                f"there is no key {where!r}.{hint or ' The keys are ' + ', '.join(keys) + '.'}"
            )
        if not _HOLDS[keys[key]](value):
            raise StudyError(f"{where} must be {keys[key]}; got {value!r}.")
    if not all(map(_HOLDS[_NUMBER], table.get("limits", {}).values())):
        raise StudyError(f"each of {section}.limits must be a number.")
    return dict(table)


def _entry(given: Any, keys: Mapping[str, str], section: str) -> dict[str, Any]:
    """A text alone stands for the first key, which every entry needs."""
    main = next(iter(keys))
    entry = given if isinstance(given, dict) else {main: given}
    if main not in entry and not entry.keys() & keys.keys() and any(k[:1].isdigit() for k in entry):
        raise StudyError(f'{section}: a name with a dot needs quotes, as in "C4.4".')
    if main not in _check(entry, keys, section):
        raise StudyError(f"{section} needs the key {main!r}.")
    return dict(entry)


def _datasets(given: Any, reading: dict[str, Any], folder: Path) -> dict[str, dict[str, Any]]:
    if isinstance(given, list):
        places = [place for pattern in given for place in _matches(pattern, folder)]
        files = [sources.name_of(place) for place in set(places) if sources.is_file(place)]
        for name in sorted(name for name in files if files.count(name) > 1):
            raise StudyError(f"two data sets would both be {name!r}. Name each under [data].")
        given = sources.named(list(dict.fromkeys(places)))
    if not given:
        raise StudyError('there is no data. Add a line such as data = ["iris.arff"] at the top.')
    entries = {name: reading | _entry(one, _DATASET, f"data.{name}") for name, one in given.items()}
    for entry in entries.values():
        for key in entry.keys() & {"file", "test", "splits"}:
            entry[key] = folder / entry[key] if sources.is_file(entry[key]) else entry[key]
    return entries


def _matches(pattern: str, folder: Path) -> list[str]:
    if "*" not in pattern:
        return [pattern]
    # Unlike Path.glob, this takes absolute patterns.
    if not (found := sorted(glob.glob(pattern, root_dir=folder, recursive=True))):  # noqa: PTH207
        raise StudyError(f"no file in {folder} matches {pattern!r}.")
    return found


def _load(
    name: str, entry: dict[str, Any], preprocess: str, note: Note, target: TargetKind
) -> Source:
    place, test, groups = (entry.pop(key, None) for key in ("file", "test", "groups"))
    fold_column = entry.pop("fold_column", None)
    options = ReadOptions(**entry)
    source = sources.load(place, options, preprocess, note, target, groups, fold_column)
    return source if test is None else sources.tested_on(test, source, name, options)


def _models(given: Any, folder: Path, weka: Path | None) -> tuple[dict[str, Any], dict[str, Any]]:
    """Give the models by name, and the sweep of each that a sweep made."""
    models: dict[str, Any] = {}
    sweeps = {}
    for name, one in map(name_and_model, given) if isinstance(given, list) else given.items():
        entry = _entry(one, _MODEL, f"models.{name}")
        with blaming(f"models.{name}", StudyError, ModelError):
            model = _reference(entry["model"], folder)
            jar = folder / Path(entry["weka"]).expanduser() if "weka" in entry else weka
            if is_command_line(model):
                # Its options must be those of its own Weka. A named model's are Python's.
                model = on_jar(model, jar)
            for full_name, variant, swept in variants(
                name, model, entry.get("parameters", {}), entry.get("sweep", {})
            ):
                if full_name in models:
                    raise StudyError(f"two models would both be {full_name!r}. Rename one.")
                tuned = _tuned(variant, entry) if entry.keys() & _TUNING else variant
                models[full_name] = on_jar(tuned, jar)
                if swept:
                    sweeps[full_name] = {"name": name, "values": swept}
    return models, sweeps


def _tuned(model: Any, entry: dict[str, Any]) -> Tuned:
    if "tune" not in entry:
        raise ModelError('there is nothing to tune. Add a line such as tune = { "-M" = [2, 10] }.')
    for key in entry["tune"].keys() & {*entry.get("parameters", ()), *entry.get("sweep", ())}:
        raise ModelError(f"{key!r} is tuned, and also swept or among the parameters. Drop one.")
    names = {"tune_metric": "metric", "tune_folds": "cv"}
    how = {name: entry[key] for key, name in names.items() if key in entry}
    is_code = isinstance(model, str) and is_reference(model)
    return Tuned(make_model(model) if is_code else model, entry["tune"], **how)


def _reference(text: str, folder: Path) -> str:
    place, _, name = text.rpartition(":")
    file = folder / (place if place.endswith(".py") else f"{place}.py")
    is_here = is_reference(text) and (place.endswith(".py") or file.is_file())
    return f"{file}:{name}" if is_here else text


def _formats(given: list[str]) -> tuple[str, ...]:
    for form in given:
        if form not in _FORMATS:
            raise StudyError(f"report.formats may have {', '.join(_FORMATS)}; got {form!r}.")
    return tuple(given)
