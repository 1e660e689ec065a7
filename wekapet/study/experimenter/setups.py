"""Reads a set-up that Weka's Experimenter saved (.exp or .xml) as a request."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

import numpy as np
import pandas as pd
from defusedxml import DefusedXmlException, ElementTree

from wekapet.data.dataset import Column, Dataset, Floats
from wekapet.data.inputs import TargetKind
from wekapet.errors import DataError, HeapError, ModelError, StudyError, WekaError, listing, warn
from wekapet.jvm import experiments
from wekapet.jvm.experiments import Setup
from wekapet.jvm.failures import MissingClassError, RefusedClassError
from wekapet.jvm.schemes import Scheme
from wekapet.jvm.unreadable import why_unreadable
from wekapet.jvm.versions.jars import chosen_jar
from wekapet.option_names import option
from wekapet.readers import content, sources
from wekapet.readers.options import ReadOptions
from wekapet.readers.reading import read_cells
from wekapet.readers.sources import Source
from wekapet.remarks import collected
from wekapet.study.analysing.labels import names_of_schemes
from wekapet.study.planning.request import Request

_TARGETS: dict[str, TargetKind] = {
    "weka.experiment.ClassifierSplitEvaluator": "classes",
    "weka.experiment.RegressionSplitEvaluator": "numbers",
}
_JAVA_STREAM = b"\xac\xed"
_FOLDS = "weka.experiment.CrossValidationResultProducer"
_SPLIT = "weka.experiment.RandomSplitResultProducer"


def read_setup(
    path: Path, data_folder: Path | None, trust: Sequence[str], given: Mapping[str, Any]
) -> Request:
    jar = chosen_jar(given.get("weka"))
    raw = content.read_bytes(path, ReadOptions())
    try:
        is_xml = not raw.startswith(_JAVA_STREAM)
        setup = _read_xml(raw) if is_xml else experiments.deserialised_setup(raw, trust, jar)
        # The producer wraps an evaluator, which wraps a classifier.
        producer = Scheme.of_words(setup.producer, setup.options)
        evaluator = producer.inner() or Scheme("")
        _require_supported(setup, evaluator.class_name, path)
        commands = setup.commands or [(evaluator.inner() or Scheme("")).command]
        for command in commands:
            experiments.check_command(command, trust, jar)
        with collected() as remarks:
            design = _design(setup, producer, path)
        rated_class = int(evaluator.value("-C", "1"))
    except HeapError:
        raise
    except (RefusedClassError, MissingClassError) as error:
        raise ModelError(why_unreadable(error, path, jar)) from None
    except WekaError as error:
        raise StudyError(why_unreadable(error, path, jar)) from None
    except (ParseError, DefusedXmlException, LookupError, ValueError) as error:
        raise StudyError(
            f"{path} is not a set-up that Weka's Experimenter saved ({error}). Name a file from "
            "Save, on its Setup tab."
        ) from None
    target = _TARGETS[evaluator.class_name]
    places = [_find_data_file(written, path, data_folder) for written in setup.files]
    data = {
        name: _load(place, setup.class_first, target)
        for name, place in _files_by_name(places, path).items()
    }
    models = {name: command for command, name in names_of_schemes(commands).items()}
    settings = {"ir_class": rated_class} if target == "classes" and rated_class != 1 else {}
    usual = {"metrics": ["accuracy", "cll", "auc"]} if target == "classes" else {}
    options = {"out": path.with_suffix(""), **usual, **design, **given}
    return Request.of(data, models, options, settings=settings, remarks=remarks)


def _read_xml(raw: bytes) -> Setup:
    """Read the XML as text. Weka's own reader would make an object of any class that it names."""

    def parts(element: Element) -> dict[str, Element]:
        return {child.attrib["name"]: child for child in element}

    def texts(array: Element | None) -> list[str]:
        return [] if array is None else [child.text or "" for child in array]

    def command(scheme: Element) -> str:
        return Scheme.of_words(scheme.attrib["class"], texts(parts(scheme).get("options"))).command

    top = parts(ElementTree.fromstring(raw))
    producer, varied, commands = top["resultProducer"], "", []
    is_true = {name: (one.text or "").strip() in ("true", "yes") for name, one in top.items()}
    if is_true["usePropertyIterator"]:
        varied = parts(top["propertyPath"][-1])["property"].text or ""
        commands = [command(scheme) for scheme in top["propertyArray"]]
    return Setup(
        producer.attrib["class"],
        texts(parts(producer).get("options")),
        varied,
        commands,
        texts(top["datasets"]),
        int(top["runLower"].text or ""),
        int(top["runUpper"].text or ""),
        is_true.get("classFirst", False),
    )


def _require_supported(setup: Setup, evaluator: str, path: Path) -> None:
    unsupported = [setup.producer] if setup.producer not in (_FOLDS, _SPLIT) else []
    unsupported += [evaluator] if evaluator not in _TARGETS else []
    if setup.varied not in ("", "classifier"):
        unsupported.append(f"a list of {setup.varied} values")
    if unsupported:
        raise StudyError(
            f"{path} uses {unsupported[0]}. wekapet runs cross-validation and percentage splits of "
            "a list of classifiers or regressors. Run it in Weka, or write a study file."
        )
    if not setup.files or (setup.varied and not setup.commands):
        raise StudyError(f"{path} has no data sets or no algorithms. Add them in the Experimenter.")


def _design(setup: Setup, producer: Scheme, path: Path) -> dict[str, object]:
    runs = setup.last_run - setup.first_run + 1
    if setup.producer == _FOLDS:
        return {"folds": int(producer.value("-X")), "repeats": runs, "seed": setup.first_run}
    percent = float(producer.value("-P"))
    # Weka's -R turns the shuffling off.
    if not producer.has("-R"):
        return {"split": percent, "repeats": runs, "seed": setup.first_run}
    if runs > 1:
        warn(f"{path} keeps the order of the rows, so its {runs} runs are the same. One is run.")
    return {"split": percent, "keep_order": True}


def _find_data_file(written: str, setup: Path, folder: Path | None) -> Path:
    """Find a file of the written name, preferring the one whose folders are most like its own."""
    parts = [part for part in re.split(r"[\\/]", written) if part not in ("", ".")]
    if folder is None:
        beside = setup.parent / written.replace("\\", "/")
        found = [one for one in (beside, Path(written), setup.parent / parts[-1]) if one.is_file()]
    else:
        name = parts[-1].casefold()
        found = [one for one in folder.rglob("*") if one.name.casefold() == name and one.is_file()]
        likeness = {one: _shared_ending_length(one.parts, parts) for one in found}
        found = [one for one in found if likeness[one] == max(likeness.values())]
        if len(found) > 1:
            choices = listing(sorted(map(str, found)))
            remedy = f"Give {option('data')} a narrower folder."
            raise DataError(f"{setup}: {written} could be {choices}. {remedy}")
    if not found:
        where = "on this machine" if folder is None else f"in {folder}"
        remedy = f"Name its folder with {option('data')} FOLDER."
        raise DataError(f"{setup}: {written} is not {where}. {remedy}")
    return found[0]


def _shared_ending_length(a: Sequence[str], b: Sequence[str]) -> int:
    pairs = list(zip(reversed(a), reversed(b), strict=False))
    return next((at for at, (x, y) in enumerate(pairs) if x != y), len(pairs))


def _files_by_name(places: list[Path], setup: Path) -> dict[str, Path]:
    names = [sources.name_of(place) for place in places]
    named = {
        name if names.count(name) == 1 else f"{place.parent.name}/{name}": place
        for name, place in zip(names, places, strict=True)
    }
    if len(named) < len(places):
        raise DataError(f"{setup}: two of its data sets are one file here. See {option('data')}.")
    return named


def _load(place: Path, class_first: bool, target: TargetKind) -> Source:
    column = read_cells(place, ReadOptions()).names[0] if class_first else None
    source = sources.read(str(place), place, ReadOptions(target=column), target)
    if ".csv" not in map(str.lower, place.suffixes):
        return source
    return replace(source, data=_as_wekas_csv_loader_orders(source.data))


def _as_wekas_csv_loader_orders(data: Dataset) -> Dataset:
    """Order labels by first appearance. The Experimenter's folds and ties depend on that."""
    cells, labels = data.values.copy(), data.labels.copy()

    def reorder(column: Column, codes: Floats) -> Column:
        if not column.is_nominal:
            return column
        known = ~np.isnan(codes)
        codes[known], order = pd.factorize(codes[known])
        return replace(column, values=tuple(column.values[int(old)] for old in order))

    columns = tuple(map(reorder, data.schema.columns, cells.T))
    target = data.schema.target and reorder(data.schema.target, labels)
    schema = replace(data.schema, columns=columns, target=target)
    return replace(data, schema=schema, cells=cells, labels=labels)
