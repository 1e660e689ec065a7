"""Classifiers that were fitted outside wekapet: in Weka's .model files, or in this JVM."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekapet.data.dataset import Column, Dataset, Schema
from wekapet.errors import ModelError, ModelFileError
from wekapet.jvm import bridges, instances, runtime
from wekapet.jvm.failures import HeaderMismatchError
from wekapet.jvm.fitted import JavaModel
from wekapet.jvm.schemes import Scheme
from wekapet.jvm.versions.jars import WekaJar
from wekapet.jvm.versions.models import ModelInJar
from wekapet.jvm.wire import Handle
from wekapet.option_names import for_caller


@dataclass(frozen=True)
class Revealed:
    """The columns that a fitted classifier is known to take, by their positions.

    ``is_whole`` says that there are no others. ``class_index`` is -1 if the class is unknown.
    """

    columns: dict[int, Column]
    class_index: int
    is_whole: bool

    @property
    def class_name(self) -> str | None:
        return self.columns[self.class_index].name if self.class_index in self.columns else None

    def schema(self) -> Schema | None:
        if not self.is_whole or self.class_name is None:
            return None
        return schema_with_class_at(list(self.columns.values()), self.class_index)


def schema_with_class_at(columns: list[Column], position: int) -> Schema:
    return Schema((*columns[:position], *columns[position + 1 :]), columns[position], position)


@dataclass(frozen=True)
class FittedElsewhere:
    """A fitted Java classifier, with the header of its training data if that came with it."""

    classifier: Handle
    header: Handle | None
    jar: WekaJar | None = None  # The Weka that holds the classifier, unless the bundled one does.

    @classmethod
    def from_bytes(
        cls, serialised: bytes, trusted: Sequence[str], where: str, jar: WekaJar | None = None
    ) -> "FittedElsewhere":
        weka = jar and jar.in_java()
        kind, classifier, header = runtime.call("WekaFiles.open", serialised, list(trusted), weka)
        if not classifier:
            raise ModelFileError(
                f"{where} holds a {kind}, which is no classifier. Name a file from the Explorer's "
                "Classify tab, or from Weka's -d option."
            )
        return cls(classifier, header or None, jar)

    @classmethod
    def from_wrapper(cls, wrapped: Any) -> "FittedElsewhere":
        """Copy a classifier of python-weka-wrapper3, so that training it again changes nothing."""
        hold = runtime.bridge().hold
        copy = runtime.call("WekaFiles.copy", Handle(hold(wrapped.jobject)))
        return cls(copy, None if wrapped.header is None else Handle(hold(wrapped.header.jobject)))

    def schema(self) -> Schema | None:
        return None if self.header is None else instances.download(self.header).schema

    def command_line(self) -> str:
        command: str = runtime.call("WekaFiles.commandLine", self.classifier)
        return command

    def revealed(self) -> Revealed:
        described, positions, *rest = runtime.call("RevealedColumns.of", self.classifier)
        columns = map(instances.column_from_java, described)
        return Revealed(dict(zip(positions, columns, strict=True)), *rest)

    def inner_headers(self) -> list[list[Column]]:
        """Return the columns of the first tables that the classifier keeps, filtered or not."""
        weka = self.jar and self.jar.in_java()
        described = runtime.call("WekaFiles.innerHeaders", self.classifier, weka)
        return [list(map(instances.column_from_java, one[0])) for one in described]

    def model(self, schema: Schema | None) -> JavaModel:
        """Make a model that predicts, with these columns or else those of its own header."""
        header = self.header
        if schema is not None:
            no_rows = np.zeros((0, len(schema.columns))), np.zeros(0), np.zeros(0)
            header = instances.upload(Dataset(schema, *no_rows))
        handle = runtime.call("WekaFiles.model", self.classifier, header)
        if self.jar is not None:
            return ModelInJar(handle, instances.ALL_KINDS, self.jar)
        return JavaModel(handle, instances.ALL_KINDS)


def is_wrapped_classifier(thing: Any) -> bool:
    """Whether ``thing`` is a Classifier of python-weka-wrapper3."""
    if not hasattr(thing, "jobject"):
        return False
    return isinstance(thing, bridges.wrapper_module("weka.classifiers").Classifier)


def require_matching_models(scheme: Scheme, data: Dataset) -> None:
    """Refuse a scheme that loads a model file whose header is not that of ``data``."""
    if not _loads_models(scheme.command):
        return
    try:
        runtime.call("WekaFiles.checkCommand", scheme.command, instances.upload(data, scheme.kinds))
    except HeaderMismatchError as error:
        opener = for_caller(python="wekapet.load", command_line="'wekapet predict'")
        raise ModelError(
            f"{' '.join(str(error).split())}, and Weka would match values by position. Open that "
            f"file with {opener}, which matches them by name."
        ) from None


@functools.lru_cache(maxsize=1024)
def _loads_models(command: str) -> bool:
    return bool(runtime.call("WekaFiles.loadsModels", command))
