"""Classifiers that were fitted outside wekapet: in Weka's .model files, or in this JVM."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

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
class FittedElsewhere:
    """A fitted Java classifier, with the header of its training data if that came with it."""

    classifier: Handle
    header: Handle | None
    jar: WekaJar | None = None  # The Weka that holds the classifier, unless the bundled one does.

    @classmethod
    def from_bytes(
        cls, serialised: bytes, trusted: Sequence[str], where: str, jar: WekaJar | None = None
    ) -> "FittedElsewhere":
        if jar is None:
            parts = runtime.call("WekaFiles.open", serialised, list(trusted))
        else:
            parts = runtime.call("OtherWekaModels.open", jar.in_java(), serialised, list(trusted))
        kind, classifier, header = parts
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

    @property
    def _java_class(self) -> str:
        return "WekaFiles" if self.jar is None else "OtherWekaModels"

    def schema(self) -> Schema | None:
        return None if self.header is None else instances.download(self.header).schema

    def command_line(self) -> str:
        command: str = runtime.call(f"{self._java_class}.commandLine", self.classifier)
        return command

    def inner_headers(self) -> list[tuple[list[Column], int]]:
        """Return the columns and class index of the first tables that the classifier keeps."""
        described = runtime.call(f"{self._java_class}.innerHeaders", self.classifier)
        return [(list(map(instances.column_from_java, one[0])), one[1]) for one in described]

    def model(self, train: Dataset | None) -> JavaModel:
        """Make a model that predicts, with the header of ``train`` or else its own."""
        header = self.header if train is None else instances.upload(train)
        handle = runtime.call(f"{self._java_class}.model", self.classifier, header)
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
