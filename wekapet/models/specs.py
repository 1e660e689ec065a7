"""A model as it was asked for: a name, a command line, a reference to code, or an estimator."""

import contextlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sklearn.base import clone

from wekapet.data.inputs import TargetKind
from wekapet.errors import ModelError, suggestion
from wekapet.jvm import schemes
from wekapet.jvm.packages.advice import installation_advice
from wekapet.jvm.schemes import Scheme
from wekapet.jvm.versions.jars import WekaJar
from wekapet.metrics.catalog import Task
from wekapet.models import settings as varying
from wekapet.models.adapters.abilities import is_any_classifier
from wekapet.models.adapters.foreign import (
    WithDataFrame,
    adapted_classifier,
    adapted_regressor,
    unfitted_copy,
)
from wekapet.models.adapters.users_code import estimator_from, is_reference
from wekapet.models.core.base import Learner
from wekapet.models.core.classifier import Classifier
from wekapet.models.in_studies.definition import jars_of
from wekapet.models.in_studies.fingerprint import repr_without_address
from wekapet.models.in_weka.native import NativeClassifier, WekaClassifier, WekaRegressor
from wekapet.models.named import NAMED, is_name, named_estimator, usual_spelling
from wekapet.models.on_jars import moved_to_jar
from wekapet.option_names import option

# In a command line, an equals sign comes only after an option.
_GIVEN_NAME = re.compile(r"((?:(?!\s-\w)[^=])+)=(.*)", re.DOTALL)


class AroundModel(Learner):
    """A learner that tunes its ``model``, or decides by it. That is asked for like any other."""

    model: Any
    _passes_on_settings = False

    def _spec(self) -> "ModelSpec":
        return self._without_code(ModelSpec.of(self.model))

    def _without_code(self, spec: "ModelSpec") -> "ModelSpec":
        """This may come from a model file, and what such a file says must never import code."""
        if spec.is_code:
            name = type(self).__name__.removesuffix("Regressor")
            raise ModelError(
                f"{name} takes the estimator itself, so import {spec.model} and give that."
            )
        return spec

    def _target(self) -> TargetKind:
        return "classes"

    def _for_numbers(self) -> Learner:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class ModelSpec:
    """``model`` is a text without its NAME=, or an estimator, which may be a tuned one.

    ``jar`` is another Weka for it to run on. ``sweep`` has the "name" of the sweep that made it,
    if one did, and its own "values". ``entry`` is how a study file would ask for it, if that is
    known. ``for_numbers`` takes its place for a numeric target, where that needs another estimator.
    """

    name: str
    model: Any
    jar: WekaJar | None = None
    sweep: Mapping[str, object] | None = None
    entry: Mapping[str, Any] | None = None
    for_numbers: "ModelSpec | None" = None

    @classmethod
    def of(cls, given: Any, jar: WekaJar | None = None) -> "ModelSpec":
        """Without "NAME=", a text is its own name. An estimator is named by how it prints."""
        if not isinstance(given, str):
            is_plain = repr(given) == object.__repr__(given)
            name = type(given).__name__ if is_plain else repr_without_address(given)
            return cls(" ".join(name.split()), given, jar)
        named = _GIVEN_NAME.fullmatch(given.strip())
        model = usual_spelling((named[2] if named else given).strip())
        make = NAMED[model].make_regressor if model in NAMED else None
        twin = make and cls(model, make())
        return cls(named[1].strip() if named else model, model, jar, None, {"model": model}, twin)

    def within(self, wrap: Callable[[Any], Any]) -> "ModelSpec":
        """Put the model in a wrapper. Code is run first, as a wrapper takes no reference to it."""
        model = replace(self, jar=None).estimator if self.is_code else self.model
        twin = self.for_numbers and self.for_numbers.within(wrap)
        return replace(self, model=wrap(model), for_numbers=twin)

    @property
    def is_code(self) -> bool:
        return isinstance(self.model, str) and is_reference(self.model)

    @property
    def is_command_line(self) -> bool:
        return isinstance(self.model, str) and not (self.is_code or is_name(self.model))

    @cached_property
    def estimator(self) -> Any:
        """The estimator that it stands for. One made from a command line is a classifier."""
        estimator = self.model
        if self.is_command_line:
            return _of_command_line(self.model, self.jar)
        if isinstance(self.model, str):
            estimator = estimator_from(self.model) if self.is_code else named_estimator(self.model)
        if self.jar is None:
            return estimator
        if not isinstance(estimator, AroundModel):
            return moved_to_jar(estimator, self.name if self.is_code else self.model, self.jar)
        inner = replace(estimator._spec(), jar=self.jar).estimator
        return clone(estimator).set_params(model=inner) if jars_of(inner) else estimator

    @property
    def target(self) -> TargetKind:
        """Whether it needs classes or numbers. With "either", the data decides."""
        if self.for_numbers is not None:
            return "either"
        if isinstance(estimator := self.estimator, AroundModel):
            return estimator._target()
        if self._is_scheme and "numeric_class" in (traits := estimator._scheme().traits):
            return "either" if traits & {"nominal_class", "binary_class"} else "numbers"
        inner = estimator.estimator if isinstance(estimator, WithDataFrame) else estimator
        return (
            "numbers" if hasattr(inner, "predict") and not is_any_classifier(inner) else "classes"
        )

    def classifier(self) -> Classifier:
        """Make a checked, unfitted classifier, from any library's estimator."""
        classifier = adapted_classifier(self.estimator)
        classifier = unfitted_copy(classifier) if classifier is self.estimator else classifier
        classifier._check()
        return classifier

    def learner(self, task: Task) -> Learner:
        estimator = self.estimator
        learner: Learner
        if task == "classes":
            return self.classifier()
        if self.for_numbers is not None:
            return self.for_numbers.learner(task)
        if self._is_scheme:
            # The same command line predicts a number where the target is one.
            scheme = Scheme.parse(estimator._command())
            learner = WekaRegressor(scheme.class_name, scheme.options, weka=estimator._jar())
        elif self.target == "classes":
            raise ModelError(
                f"{self.model!r} predicts classes, and the target is numeric. Choose another."
            )
        else:
            is_around = isinstance(estimator, AroundModel)
            learner = estimator._for_numbers() if is_around else adapted_regressor(estimator)
        learner._check()
        return learner

    def with_settings(self, settings: Mapping[str, Any]) -> "ModelSpec":
        """A key is an option such as "-C", a {placeholder} in a command line, or a parameter."""
        twin = None
        # A parameter that only the classifier has leaves it a classifier.
        with contextlib.suppress(ModelError):
            twin = self.for_numbers and self.for_numbers.with_settings(settings)
        return replace(self, model=self._with(settings), for_numbers=twin)

    def _with(self, settings: Mapping[str, Any]) -> Any:
        model = self.model
        parameters: dict[str, Any] = {}
        if isinstance(model, AroundModel) and model._passes_on_settings:
            own = {key: settings[key] for key in settings if key in model.get_params()}
            others = {key: settings[key] for key in settings if key not in own}
            inner = replace(model._spec(), jar=self.jar)._with(others) if others else model.model
            return varying.with_parameters(model, {"model": inner, **own}, model)
        # Each option goes before those that are there, so the last goes in first.
        for key, value in reversed(list(settings.items())):
            if isinstance(model, str) and f"{{{key}}}" in model:
                model = ModelSpec.of(model.replace(f"{{{key}}}", varying.as_word(value))).model
            elif key.startswith("-"):
                model = varying.with_option(model, key, value)
            else:
                parameters = {key: value, **parameters}
        if not parameters:
            return model
        changed = replace(self, model=model)
        # A command line's options are those of its own Weka. A named model's are Python's.
        source = changed if changed.is_command_line else replace(changed, jar=None)
        estimator = varying.with_parameters(source.estimator, parameters, model)
        is_plain = isinstance(model, str) and type(estimator) is WekaClassifier
        if is_plain and not estimator.text_columns and estimator.weka is None:
            # As a command line it can still predict classes or numbers, whichever the data has.
            return estimator.command_line()
        return estimator

    @property
    def _is_scheme(self) -> bool:
        is_native = isinstance(self.model, str) and isinstance(self.estimator, NativeClassifier)
        return is_native and self.estimator._runs_in_weka()


def _of_command_line(model: str, jar: WekaJar | None) -> WekaClassifier:
    scheme = Scheme.parse(model)
    classname = scheme.class_name
    if jar is not None:
        return WekaClassifier(classname, scheme.options, weka=jar)
    if classname.endswith(".py"):
        raise ModelError(f"Name the estimator in {classname} too, as in {classname}:NAME.")
    is_qualified = re.fullmatch(r"([a-z_]\w*\.)+[A-Za-z_]\w*", classname) is not None
    if is_qualified or (classname.lstrip(".").isidentifier() and schemes.is_known(classname)):
        return WekaClassifier(classname, scheme.options)
    older = f"If an older Weka has it, name that weka.jar with {option('weka')}."
    if advice := installation_advice(classname):
        raise ModelError(f"There is no model {model!r} here. {advice} {older}")
    raise ModelError(
        f"There is no model {model!r}.{suggestion(model, NAMED)} Run 'wekapet models' for the "
        f"names, or give a Weka command line such as 'weka.classifiers.trees.J48 -C 0.1'. {older}"
    )
