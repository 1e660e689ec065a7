"""What a caller asks for, in one form, whether it came from Python, flags or a file."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wekapet.errors import Remark, StudyError, counted, listing, suggestion
from wekapet.metrics.catalog import as_list
from wekapet.models.adapters.users_code import is_reference, referred_to
from wekapet.models.asking import parse_models
from wekapet.models.specs import ModelSpec
from wekapet.options.studies import (
    DesignOptions,
    ReportFormats,
    ReportOptions,
    RowOptions,
    RunOptions,
)
from wekapet.readers import openml_data, sources
from wekapet.readers.cost_files import read_costs
from wekapet.readers.options import ReadOptions
from wekapet.resampling.design import Design

_OF_A_DESIGN = [*ReadOptions.names(), *RowOptions.names(), *DesignOptions.names()]
_OF_A_STUDY = [*_OF_A_DESIGN, *RunOptions.names(), *ReportOptions.names(), *ReportFormats.names()]


@dataclass(frozen=True, eq=False)
class DataRequest:
    """One data set. ``table`` is a path, (X, y), (X, y, weights) or a Source that is read."""

    table: Any
    reading: ReadOptions
    rows: RowOptions

    @classmethod
    def of(cls, table: Any, given: Mapping[str, Any]) -> "DataRequest":
        return cls(table, ReadOptions.among(given), RowOptions.among(given))

    @property
    def is_openml_task(self) -> bool:
        return sources.is_path(self.table) and openml_data.is_task(os.fspath(self.table))


@dataclass(frozen=True, eq=False)
class Request:
    """Data sets and models by name, with their options. Nothing has been read or run yet.

    ``division`` is what the ``design`` and the data sets' own options come to. ``report`` has only
    the options that were given, as a study folder remembers the others. ``settings`` and
    ``remarks`` go into the manifest. Without ``models``, the usual ones for the data run.
    """

    data: Mapping[str, DataRequest]
    models: Mapping[str, ModelSpec] | None
    design: DesignOptions
    division: Design
    run: RunOptions
    report: Mapping[str, Any]
    formats: tuple[str, ...]
    settings: Mapping[str, object] = field(default_factory=dict)
    remarks: Sequence[Remark] = ()

    @classmethod
    def of(
        cls,
        data: Any,
        models: Any,
        given: Mapping[str, Any],
        *,
        usual_repeats: int = 10,
        usual_seed: int = 1,
        as_explorer: bool = False,
        **more: Any,
    ) -> "Request":
        """Take data and models in any form that ``compare`` does, and options by their names."""
        _refuse_unknown(given, _OF_A_STUDY)
        given = {**given, "jobs": None} if given.get("jobs") == -1 else dict(given)
        if _is_for_each_dataset(given.get("cv")):
            given["splits"] = given.pop("cv")
        datasets, design = _datasets(data, given), DesignOptions.among(given)
        return cls(
            datasets,
            None if models is None else parse_models(models, given.get("weka")),
            design,
            _division(datasets, design, usual_repeats, usual_seed, as_explorer),
            RunOptions.among(given),
            report_options(given),
            ReportFormats.among(given).formats,
            **more,
        )

    @classmethod
    def on_one_table(
        cls, data: Any, models: Any, given: Mapping[str, Any], **more: Any
    ) -> "Request":
        """Make the request of an evaluation or a check, which keeps no folder and repeats once."""
        _refuse_unknown(given, [*_OF_A_DESIGN, "weka", "stock", "jobs"])
        return cls.of(data, models, given, usual_repeats=1, **more)


def report_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """Pick the report's options from those given, and read the files that they name."""
    own = {name: given[name] for name in ReportOptions.names() if name in given}
    if "metrics" in own:
        own["metrics"] = tuple(
            referred_to(metric) if isinstance(metric, str) and is_reference(metric) else metric
            for metric in as_list(own["metrics"])
        )
    if sources.is_path(own.get("costs")):
        own["costs"] = read_costs(own["costs"])
    ReportOptions(**own)
    return own


def _refuse_unknown(given: Collection[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise TypeError(f"There is no option {name!r} here.{suggestion(name, known)}")


def _datasets(data: Any, given: Mapping[str, Any]) -> dict[str, DataRequest]:
    if sources.is_path(data) or sources.is_arrays(data):
        data = [data]
    if not (tables := data if isinstance(data, Mapping) else sources.named(data)):
        raise StudyError("There is no data set to compare on. Give at least one.")
    names = [str(name) for name in tables]
    test, groups, splits = (given.get(name) for name in ("test", "groups", "splits"))
    if groups is not None and not isinstance(groups, Mapping):
        if not isinstance(groups, str) and len(names) > 1:
            raise StudyError("For several data sets, give groups as a column's name or a dict.")
        groups = [groups] * len(names)
    is_one_test = sources.is_path(test) or sources.is_arrays(test)
    own = {
        "test": _for_each([test] if is_one_test else test, names, "test sets"),
        "groups": _for_each(groups, names, "groups"),
        "splits": _for_each(
            [splits] * len(names) if sources.is_path(splits) else splits, names, "lists of splits"
        ),
    }
    return {
        name: table
        if isinstance(table, DataRequest)
        else DataRequest.of(table, {**given, **{key: own[key][at] for key in own}})
        for at, (name, table) in enumerate(zip(names, tables.values(), strict=True))
    }


def _division(
    datasets: Mapping[str, DataRequest],
    design: DesignOptions,
    repeats: int,
    seed: int,
    as_explorer: bool,
) -> Design:
    """OpenML's tasks bring their own folds, unless the options ask for others."""
    with_data = [
        key
        for key in RowOptions.names()
        if _all_or_none({n: getattr(own.rows, key) is not None for n, own in datasets.items()}, key)
    ]
    division = Design(design, with_data, repeats, seed, as_explorer)
    tasks = {name: own.is_openml_task for name, own in datasets.items()}
    if division.is_given or not _all_or_none(tasks, "splits"):
        return division
    return Design(design, [*with_data, "splits"], repeats, seed)


def _all_or_none(has: Mapping[str, bool], key: str) -> bool:
    if len(set(has.values())) > 1:
        without = next(name for name in has if not has[name])
        what = {"test": "a test set", "groups": "groups"}.get(key, "their own folds")
        raise StudyError(
            f"Other data sets have {what}, and {without} has not. A study has one design, so give "
            "that to all or none."
        )
    return all(has.values())


def _for_each(given: Any, names: list[str], what: str) -> list[Any]:
    """Give an item for each data set, from a dict by their names or a list in their order."""
    if given is None:
        return [None] * len(names)
    if isinstance(given, Mapping):
        if {str(name) for name in given} != set(names):
            raise StudyError(
                f"There are {what} for {listing(given)}, and the data sets are {listing(names)}."
            )
        by_name = {str(name): item for name, item in given.items()}
        return [by_name[name] for name in names]
    if len(given) != len(names):
        raise StudyError(
            f"There are {counted(len(names), 'data set')} and {len(given)} {what}. Give one for "
            "each, in the same order."
        )
    return list(given)


def _is_for_each_dataset(cv: object) -> bool:
    """Whether ``cv`` holds files or lists of (train, test), and is not itself one such list."""
    if not isinstance(cv, list | tuple) or not cv:
        return isinstance(cv, Mapping | os.PathLike)
    if sources.is_path(first := cv[0]):
        return True
    if not isinstance(first, Sequence):
        return hasattr(first, "__next__")
    # This is a pair in a list of splits, and otherwise a split's training rows.
    inner = first[0] if first else None
    return isinstance(inner, Sequence) and bool(inner) and np.ndim(inner[0]) > 0
