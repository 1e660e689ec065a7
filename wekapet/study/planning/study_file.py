"""Reads a study in a TOML file as a request. Its paths are relative to the file."""

import functools
import glob
import itertools
import math
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from wekapet.errors import DataError, ModelError, StudyError, blaming, suggestion
from wekapet.files import StrPath
from wekapet.jvm.packages.installed import install_command, unmet
from wekapet.models.adapters.users_code import is_reference
from wekapet.models.asking import parse_model
from wekapet.models.decided import decided_by
from wekapet.models.settings import as_word
from wekapet.models.specs import ModelSpec
from wekapet.models.tuned import Tuned
from wekapet.options.declaring import Option
from wekapet.options.studies import (
    DecisionOptions,
    DesignOptions,
    ReportFormats,
    ReportOptions,
    RowOptions,
    RunOptions,
)
from wekapet.readers import content, sources
from wekapet.readers.cost_files import read_costs
from wekapet.readers.options import ReadOptions
from wekapet.study.planning.request import DataRequest, Request

FORMAT_VERSION = 1

_DATASET = {"file": Option(Path), **RowOptions.declared(), **ReadOptions.declared()}
_TUNING = {
    "tune": Option(dict),
    "tune_metric": Option(str),
    "tune_folds": Option(int),
    "tune_budget": Option(int),
    "tune_positive": Option(str),
    "tune_costs": Option(Path),
}
_MODEL = {
    "model": Option(str),
    "weka": Option(Path),
    "parameters": Option(dict),
    "sweep": Option(dict),
    **DecisionOptions.declared(),
    **_TUNING,
}
_SECTIONS = {
    "reading": {key: option for key, option in _DATASET.items() if option.kind is not Path},
    "design": DesignOptions.declared(),
    "report": ReportOptions.declared() | ReportFormats.declared(),
    "run": RunOptions.declared(),
}
_TOP = {
    "version": Option(int),
    "packages": Option(str, several=True),
    **dict.fromkeys(["data", "models", *_SECTIONS], Option(dict)),
}
# For each kind of option: the types that TOML may give it, and its name alone and in a list.
_IN_TOML: dict[type, tuple[tuple[type, ...], str, str]] = {
    str: ((str,), "text in quotes", "texts"),
    Path: ((str,), "text in quotes", "texts"),
    int: ((int,), "a whole number", "whole numbers"),
    float: ((int, float), "a number", "numbers"),
    bool: ((bool,), "true or false", "switches"),
    dict: ((dict,), "a table", "tables"),
}
_DEEPEST = 20
_MOST_VARIANTS = 1000


def read_study_file(path: Path, overrides: Mapping[str, Any]) -> Request:
    """``overrides`` are options that take the place of the file's own."""
    options, folder = ReadOptions(), path.parent
    text = content.to_utf8(content.read_bytes(path, options), path, options).decode()
    try:
        whole = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise StudyError(f"{path} is not TOML: {error}. Correct it there.") from None
    except (RecursionError, ValueError):
        raise StudyError(f"{path} is nested too deeply, or has a number too long.") from None
    with blaming(path, StudyError, ModelError, DataError):
        _refuse_unusable(whole)
        if (version := whole.get("version", 1)) != FORMAT_VERSION:
            raise StudyError(
                f"its version is {version!r}, and this wekapet reads study files of version "
                f"{FORMAT_VERSION}. Upgrade wekapet, or correct that line."
            )
        lists = {
            key: Option(str, several=True)
            for key in ("data", "models")
            if not isinstance(whole.get(key), dict)
        }
        _checked(whole, _TOP | lists, "", folder)
        if missing := unmet(whole.get("packages", [])):
            raise StudyError(
                f"it needs Weka packages that you lack. Run {install_command(*missing)}."
            )
        reading, design, report, run = (
            _checked(whole.get(name, {}), keys, name, folder) for name, keys in _SECTIONS.items()
        )
        # A study file states its report in full, so nothing is taken from the folder.
        given = {"out": path.with_suffix(""), **vars(ReportOptions()), **design, **report, **run}
        given["metrics"] = [_reference(metric, folder) for metric in given["metrics"]]
        given |= overrides
        data = _datasets(whole.get("data", []), reading, folder)
        models = _models(whole["models"], folder, given.get("weka")) if "models" in whole else None
        return Request.of(data, models, given)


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


def _checked(
    table: Mapping[str, Any], keys: Mapping[str, Option], section: str, folder: Path
) -> dict[str, Any]:
    """Check the keys of a table and the types of their values. Its paths start from ``folder``."""
    checked = dict(table)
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
        option = keys[key]
        types, singular, plural = _IN_TOML[option.kind]
        items = value if option.several else [value]
        if not (isinstance(items, list) and all(type(item) in types for item in items)):
            due = f"a list of {plural}" if option.several else singular
            raise StudyError(f"{where} must be {due}; got {value!r}.")
        if option.kind is Path and sources.is_file(value):
            checked[key] = folder / Path(value).expanduser()
    return checked


def _entry(given: Any, keys: Mapping[str, Option], section: str, folder: Path) -> dict[str, Any]:
    """A text alone stands for the first key, which every entry needs."""
    main = next(iter(keys))
    entry = given if isinstance(given, dict) else {main: given}
    if main not in entry and not entry.keys() & keys.keys() and any(k[:1].isdigit() for k in entry):
        raise StudyError(f'{section}: a name with a dot needs quotes, as in "C4.4".')
    if main not in (checked := _checked(entry, keys, section, folder)):
        raise StudyError(f"{section} needs the key {main!r}.")
    return checked


def _datasets(given: Any, reading: dict[str, Any], folder: Path) -> dict[str, DataRequest]:
    if isinstance(given, list):
        places = [place for pattern in given for place in _matches(pattern, folder)]
        files = [sources.name_of(place) for place in set(places) if sources.is_file(place)]
        for name in sorted(name for name in files if files.count(name) > 1):
            raise StudyError(f"two data sets would both be {name!r}. Name each under [data].")
        given = sources.named(list(dict.fromkeys(places)))
    if not given:
        raise StudyError('there is no data. Add a line such as data = ["iris.arff"] at the top.')
    entries = {name: _entry(own, _DATASET, f"data.{name}", folder) for name, own in given.items()}
    return {name: DataRequest.of(own["file"], reading | own) for name, own in entries.items()}


def _matches(pattern: str, folder: Path) -> list[str]:
    if "*" not in pattern:
        return [pattern]
    # Unlike Path.glob, this takes absolute patterns.
    if not (found := sorted(glob.glob(pattern, root_dir=folder, recursive=True))):  # noqa: PTH207
        raise StudyError(f"no file in {folder} matches {pattern!r}.")
    return found


def _models(given: Any, folder: Path, weka: StrPath | None) -> dict[str, ModelSpec]:
    models: dict[str, ModelSpec] = {}
    listed = ((ModelSpec.of(text).name, ModelSpec.of(text).model) for text in given)
    for name, own in listed if isinstance(given, list) else given.items():
        entry = _entry(own, _MODEL, f"models.{name}", folder)
        with blaming(f"models.{name}", StudyError, ModelError):
            spec = parse_model(_reference(entry["model"], folder), entry.get("weka", weka))
            alone = {key: entry[key] for key in entry if key != "sweep"} | dict(spec.entry or {})
            spec = replace(spec, entry=alone)
            if entry.keys() & DecisionOptions.names():
                spec = spec.within(functools.partial(decided_by, given=entry))
            for variant in _swept(name, spec, entry.get("parameters", {}), entry.get("sweep", {})):
                if variant.name in models:
                    raise StudyError(f"two models would both be {variant.name!r}. Rename one.")
                models[variant.name] = _tuned(variant, entry) if entry.keys() & _TUNING else variant
    return models


def _swept(
    name: str, spec: ModelSpec, fixed: Mapping[str, Any], sweep: Mapping[str, Any]
) -> Iterator[ModelSpec]:
    """Make a model for each combination of the values in the sweep, named after them."""
    for key, values in sweep.items():
        if not isinstance(values, list) or not values:
            raise ModelError(f"the sweep of {key!r} must be a list of values; got {values!r}.")
        if key in fixed:
            raise ModelError(f"{key!r} is both swept and among the parameters. Drop one.")
    if (count := math.prod(map(len, sweep.values()))) > _MOST_VARIANTS:
        raise ModelError(f"the sweep makes {count:,} models, and the most is {_MOST_VARIANTS:,}.")
    for values in itertools.product(*sweep.values()):
        chosen = dict(zip(sweep, values, strict=True))
        # The last part of a nested parameter's name is enough, unless two share it.
        short = [key.lstrip("-").rpartition("__")[2] for key in chosen]
        keys = short if len(set(short)) == len(short) else list(chosen)
        words = (f"{key}={as_word(value)}" for key, value in zip(keys, values, strict=True))
        plain = (x if isinstance(x, int | float) else as_word(x) for x in values)
        swept = dict(zip(keys, plain, strict=True))
        settings = {**fixed, **chosen}
        yield replace(
            spec.with_settings(settings),
            name=" ".join([name, *words]),
            sweep={"name": name, "values": swept} if swept else None,
            entry={**(spec.entry or {}), **({"parameters": settings} if settings else {})},
        )


def _tuned(spec: ModelSpec, entry: dict[str, Any]) -> ModelSpec:
    if "tune" not in entry:
        raise ModelError('there is nothing to tune. Add a line such as tune = { "-M" = [2, 10] }.')
    for key in entry["tune"].keys() & {*entry.get("parameters", ()), *entry.get("sweep", ())}:
        raise ModelError(f"{key!r} is tuned, and also swept or among the parameters. Drop one.")
    names = {
        "tune_metric": "metric",
        "tune_folds": "cv",
        "tune_budget": "budget",
        "tune_positive": "positive",
    }
    how = {name: entry[key] for key, name in names.items() if key in entry}
    how |= {"costs": read_costs(entry["tune_costs"])} if "tune_costs" in entry else {}
    grid = {
        key: _range(key, own) if isinstance(own, dict) else own
        for key, own in entry["tune"].items()
    }
    return spec.within(lambda model: Tuned(model, grid, **how))


def _range(key: str, written: dict[str, Any]) -> object:
    """Make the distribution of a range such as { loguniform = [0.01, 100] }, ends included."""
    from scipy import stats

    match list(written.items()):
        case [("uniform", [int() | float() as low, int() | float() as high])] if low < high:
            return stats.uniform(low, high - low)
        case [("loguniform", [int() | float() as low, int() | float() as high])] if 0 < low < high:
            return stats.loguniform(low, high)
        case [("integers", [int(low), int(high)])] if low < high:
            return stats.randint(low, high + 1)
    raise ModelError(
        f"the range of {key!r} must be uniform, loguniform or integers, with its least and its "
        f"greatest value, as in {{ loguniform = [0.01, 100] }}; got {written!r}."
    )


def _reference(text: str, folder: Path) -> str:
    place, _, name = text.rpartition(":")
    file = folder / (place if place.endswith(".py") else f"{place}.py")
    is_here = is_reference(text) and (place.endswith(".py") or file.is_file())
    return f"{file}:{name}" if is_here else text
