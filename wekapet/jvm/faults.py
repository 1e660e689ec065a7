"""Refuses the schemes with which Weka would go wrong and carry on."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from wekapet.data.dataset import Dataset
from wekapet.errors import DataError, ModelError, listing
from wekapet.jvm import runtime
from wekapet.jvm.packages.advice import package_advice
from wekapet.jvm.schemes import Scheme
from wekapet.jvm.versions.schemes import SchemeInJar
from wekapet.jvm.wire import Handle
from wekapet.option_names import for_caller, option


@dataclass(frozen=True)
class _Parts:
    """What Java found in a scheme, at any depth."""

    has_idle_stemmer: bool
    stop_word_files: Sequence[str]
    drawing_folds: Sequence[str]
    is_blind_to_dates: bool


@functools.lru_cache(maxsize=1024)
def _parts_of(scheme: Scheme) -> _Parts:
    weka = scheme.jar.in_java() if isinstance(scheme, SchemeInJar) else None
    return _Parts(*runtime.call("Faults.of", scheme.command, weka))


def require_working_parts(scheme: Scheme, *, has_groups: bool = False) -> None:
    """Refuse a stemmer or stop words that would do nothing, and folds that would split a group."""
    parts = _parts_of(scheme)
    if parts.has_idle_stemmer:
        jar = scheme.jar if isinstance(scheme, SchemeInJar) else None
        raise ModelError(
            "SnowballStemmer would stem nothing, as it needs a language after -S and the Weka "
            f"package {package_advice('snowball-stemmers', jar)} Or use "
            "weka.core.stemmers.LovinsStemmer."
        )
    for file in parts.stop_word_files:
        if not Path(file).is_file():
            raise ModelError(
                f"{file} is no file of stop words, so Weka would keep every word. Name the file "
                "after -stopwords."
            )
    if has_groups and parts.drawing_folds:
        remedy = for_caller(
            python="wekapet.Tuned, wekapet.Calibrated or scikit-learn's StackingClassifier",
            command_line="wekapet.Tuned or wekapet.Calibrated, as in -m FILE.py:NAME",
        )
        raise ModelError(
            f"The inner folds of {' and '.join(parts.drawing_folds)} cannot follow the groups, so "
            f"they would leak. Leave that out, or use {remedy}, whose folds do."
        )


def may_skip_dates(scheme: Scheme) -> bool:
    """Whether a part of the scheme measures distances, in which Weka gives a date no weight."""
    return _parts_of(scheme).is_blind_to_dates


def needs_check_of_dates(scheme: Scheme, data: Dataset) -> bool:
    return any(column.kind == "date" for column in data.schema.columns) and may_skip_dates(scheme)


def require_dates_counted(scheme: Scheme, data: Dataset, fitted: Handle) -> None:
    """Only the fitted scheme can tell, as a filter in it may have dropped or converted a date."""
    if not needs_check_of_dates(scheme, data):
        return
    if names := runtime.call("Faults.skippedDates", fitted):
        as_number = for_caller(
            python=f"X[{names[0]!r}].map(pandas.Timestamp.timestamp, na_action='ignore')",
            command_line="the days since a fixed date, in the file",
        )
        if "classifier" in scheme.traits and not isinstance(scheme, SchemeInJar):
            converting = Scheme("FilteredClassifier", "-F DateToNumeric").around(scheme).command
            as_number += f", or with the model '{converting}'"
        raise DataError(
            f"Weka's distance in {scheme.class_name} skips the dates in {listing(names)}. Leave "
            f"the column out with {option('ignore', names, of='read_data')}, or make it a number: "
            f"as {as_number}."
        )
