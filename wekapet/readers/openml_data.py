"""Fetches OpenML's data sets, tasks and suites through the openml package, which caches them."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from wekapet.data.dataset import Ints
from wekapet.errors import DataError, listing
from wekapet.files import StrPath, write_atomically
from wekapet.readers import arff, content
from wekapet.readers.options import ReadOptions, read_option
from wekapet.readers.typed_table import TypedTable

_DATASET, _TASK, _SUITE = "openml:", "openml-task:", "openml-suite:"
_CLASSIFICATION, _REGRESSION = 1, 2
_SKIP_PARQUET = "OPENML_SKIP_PARQUET"


def is_place(place: StrPath) -> bool:
    """Whether this names something of OpenML's, as openml:31 does, and not a file."""
    return os.fspath(place).startswith((_DATASET, _TASK, _SUITE))


def is_task(place: StrPath) -> bool:
    return os.fspath(place).startswith(_TASK)


def members(place: StrPath) -> list[StrPath]:
    """The tasks of a suite. Any other place stands for itself."""
    if not (text := os.fspath(place)).startswith(_SUITE):
        return [place]
    number = _number(text)
    with _asking(text) as openml:
        # The package keeps data sets and tasks, but would ask for a suite on every run.
        kept = Path(openml.config.get_cache_directory(), "wekapet-suites", f"{number}.json")
        if not kept.is_file():
            kept.parent.mkdir(parents=True, exist_ok=True)
            tasks = openml.study.get_suite(number).tasks
            if not tasks:
                raise DataError(f"{text} has no tasks.")
            write_atomically(kept, json.dumps(tasks), overwrite=True)
        return [f"{_TASK}{task}" for task in json.loads(kept.read_bytes())]


def name_of(place: str) -> str:
    """OpenML's name for the data set, such as credit-g."""
    with _asking(place) as openml:
        return str(openml.datasets.get_dataset(_dataset_and_target(openml, place)[0]).name)


def read_openml(place: str, options: ReadOptions, is_for_model: bool) -> TypedTable:
    """Reads the data set's ARFF file, and marks its class and the columns that are no features."""
    with _asking(place) as openml:
        number, target = _dataset_and_target(openml, place)
        dataset = openml.datasets.get_dataset(number, download_data=True)
        # The package keeps OpenML's description beside the data, but passes on no status.
        description = ElementTree.parse(Path(dataset.data_file).with_name("description.xml"))
    if (description.findtext("{*}status") or "").strip().casefold() == "deactivated":
        raise DataError(
            f"{place}: OpenML has deactivated data set {number}, as it does with faulty ones. Name "
            f"an active version of {dataset.name!r}. To use this one anyway, name its file, "
            f"{dataset.data_file}, with {read_option('target')} and {read_option('ignore')}."
        )
    text = content.read_utf8(Path(dataset.data_file), options)
    table = arff.read_arff(text, Path(place), options)
    outputs = _columns_in([target or dataset.default_target_attribute], table.names)
    if not outputs and options.target is None and not is_for_model:
        raise DataError(
            f"{place} names no class. Choose one of {listing(table.names[::-1], 20)} with "
            f"{read_option('target')}."
        )
    unused = _columns_in([dataset.row_id_attribute, *(dataset.ignore_attribute or ())], table.names)
    return replace(
        table, outputs=outputs, marked_by="OpenML", set_aside=frozenset(unused) - set(outputs)
    )


def task_folds(place: str) -> dict[tuple[int, int], tuple[Ints, Ints]]:
    """A task's training and test rows, by repeat and fold."""
    with _asking(place) as openml:
        split = _task(openml, place).download_split()
        return {
            (repeat, fold): split.get(repeat, fold)
            for repeat in range(split.repeats)
            for fold in range(split.folds)
        }


@contextlib.contextmanager
def _asking(place: str) -> Iterator[Any]:
    """Gives the openml package, and turns whatever it raises into a DataError."""
    try:
        import openml
    except ImportError:
        raise DataError(
            f"{place} needs the openml package: pip install 'wekapet[openml]'."
        ) from None
    try:
        with _arff_only():
            yield openml
    except DataError:
        raise
    except OSError as error:
        # The message of a failed request has its address, in which there may be the user's key.
        cause = error.strerror if error.filename else f"no answer from {openml.config.server}"
        raise DataError(f"{place} could not be fetched: {cause}. Try again later.") from None
    except Exception as error:
        said = " ".join(str(getattr(error, "message", error)).split())[:300]
        raise DataError(
            f"{place} could not be fetched: {said.removesuffix(' - None').rstrip('.')} "
            f"({type(error).__name__}). Check the ID on OpenML's site."
        ) from None


@contextlib.contextmanager
def _arff_only() -> Iterator[None]:
    """Weka's results depend on the declared order of values, which only the ARFF file keeps."""
    before = os.environ.get(_SKIP_PARQUET)
    os.environ[_SKIP_PARQUET] = "true"
    try:
        yield
    finally:
        if before is None:
            del os.environ[_SKIP_PARQUET]
        else:
            os.environ[_SKIP_PARQUET] = before


def _number(place: str) -> int:
    kind, _, written = place.partition(":")
    if not re.fullmatch(r"[0-9]{1,9}", written):
        raise DataError(f"{place}: give OpenML's ID, which is a number, as in {kind}:99.")
    return int(written)


def _task(openml: Any, place: str) -> Any:
    task = openml.tasks.get_task(_number(place))
    if task.task_type_id.value not in (_CLASSIFICATION, _REGRESSION):
        raise DataError(
            f"{place} is a task of the type {task.task_type!r}, and wekapet runs classification "
            f"and regression. Its data set is {_DATASET}{task.dataset_id}."
        )
    return task


def _dataset_and_target(openml: Any, place: str) -> tuple[int, str | None]:
    if place.startswith(_SUITE):
        raise DataError(f"{place} is several data sets. Name one of its tasks, as {_TASK}ID.")
    if not is_task(place):
        return _number(place), None
    task = _task(openml, place)
    return int(task.dataset_id), task.target_name


def _columns_in(entries: list[str | None], names: list[str]) -> tuple[str, ...]:
    """The columns that a description names. One entry may list several, with commas and quotes."""
    listed = {
        part.strip(" \"'").casefold()
        for entry in entries
        if entry and entry not in names
        for part in entry.split(",")
    }
    return tuple(name for name in names if name in entries or name.casefold() in listed)
