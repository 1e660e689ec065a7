"""Calls Weka's Experimenter for its split, its set-ups and what it records of a fitted model."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wekapet.data.dataset import Dataset, Floats, Ints
from wekapet.errors import WekaError
from wekapet.jvm import instances, runtime
from wekapet.jvm.fitted import JavaModel, Speed
from wekapet.jvm.schemes import Scheme
from wekapet.jvm.versions.jars import WekaJar
from wekapet.jvm.versions.schemes import classes_named_in

Measured = tuple[dict[str, float], dict[str, str]]


def percentage_split(labels: Ints, classes: int, percent: float, seed: int) -> tuple[Ints, Ints]:
    """Return the training and test rows. ``classes`` counts the classes and marks a missing one."""
    share = np.array([percent], dtype=np.float64)
    train, test = runtime.call("PercentageSplit.shuffled", labels, classes, share, seed)
    return train, test


def measure_names(command: str, jar: WekaJar | None = None) -> list[str]:
    return list(runtime.call("Measures.names", command, jar and jar.in_java()))


def measures_and_choices(model: JavaModel, wanted: Sequence[str] = ()) -> Measured:
    """Return a model's measures (by default all) and the options CVParameterSelection chose."""
    return _measured(*runtime.call("Measures.of", model._handle, list(wanted)))


def _measured(names: list[str], values: Floats, options: list[str], chosen: list[str]) -> Measured:
    return dict(zip(names, values.tolist(), strict=True)), dict(zip(options, chosen, strict=True))


@dataclass(frozen=True, eq=False)
class WholeFold:
    """The results of a fold that was fitted and tested in one call, which keeps no model."""

    distribution: Floats
    fit_seconds: float
    predict_seconds: float
    fast_path: str
    measured: Measured


def run_whole_folds(
    scheme: Scheme,
    data: Dataset,
    folds: Sequence[tuple[Ints, Ints]],
    speed: Speed,
    measures: Sequence[str],
) -> list[WholeFold]:
    """Fit and test a classifier on each fold. If ``measures`` is empty, all are taken."""
    table, width = instances.upload(data, scheme.kinds), len(data.schema.classes)
    answers = runtime.call("WholeFolds.run", scheme.command, table, folds, speed, list(measures))
    return [
        WholeFold(flat.reshape(-1, width), float(fit), float(predict), path, _measured(*measured))
        for flat, (fit, predict), path, measured in answers
    ]


@dataclass(frozen=True)
class Setup:
    """What a saved experiment asks for.

    ``producer`` is the class that splits the data, and ``options`` are its own. ``varied`` names
    the property that takes each of the ``commands`` in turn, and is "" if there is none.
    """

    producer: str
    options: list[str]
    varied: str
    commands: list[str]
    files: list[str]
    first_run: int
    last_run: int
    class_first: bool


def deserialised_setup(content: bytes, trusted: Sequence[str], jar: WekaJar | None) -> Setup:
    """Read an .exp file. If the jar's Weka saved it, the options are those that it would write."""
    try:
        return Setup(*runtime.call("Setups.read", content, list(trusted), jar and jar.in_java()))
    except WekaError:
        if jar is not None:
            with contextlib.suppress(WekaError):
                return deserialised_setup(content, trusted, None)
        raise


def check_command(command: str, trusted: Sequence[str], jar: WekaJar | None = None) -> None:
    """Raise RefusedClassError if the command names a class that a model file may not hold."""
    classes_in_jar = [] if jar is None else classes_named_in(command, jar)
    runtime.call("Setups.check", command, classes_in_jar, list(trusted))


def scheme_key(command: str) -> list[str]:
    """Return the class, options and version by which the Analyse tab tells schemes apart."""
    key: list[str] = runtime.call("Replay.key", command)
    return key


def replayed_results(
    predictions: Floats,
    labels: Floats,
    weights: Floats,
    prior: Floats,
    is_numeric: bool,
    rated_class: int,
) -> dict[str, float]:
    """Score one fold as the Experimenter does. Rates such as IR_recall are of ``rated_class``."""
    arrays = (np.asarray(one, np.float64) for one in (predictions, labels, weights, prior))
    names, values = runtime.call("Replay.results", *arrays, is_numeric, rated_class)
    return dict(zip(names, values.tolist(), strict=True))
