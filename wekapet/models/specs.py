"""Turns what a caller gave as models (names, command lines, objects) into checked estimators."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from wekapet.data.inputs import TargetKind
from wekapet.errors import ModelError, suggestion
from wekapet.jvm import schemes
from wekapet.jvm.packages.advice import installation_advice
from wekapet.jvm.schemes import Scheme
from wekapet.jvm.versions.jars import WekaJar
from wekapet.metrics.catalog import Task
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
from wekapet.models.core.regressor import Regressor
from wekapet.models.in_studies.fingerprint import repr_without_address
from wekapet.models.in_weka.learners import IBk
from wekapet.models.in_weka.native import NativeClassifier, WekaClassifier, WekaRegressor
from wekapet.models.named import BASELINES, NAMED
from wekapet.models.wrappers.tuned import Tuned, TunedRegressor
from wekapet.option_names import option

_NAMES_BY_LOWER_CASE = {name.casefold(): name for name in NAMED}
_KNN = re.compile(r"knn-0*(\d{1,9})(-l)?", re.IGNORECASE)
# In a command line, an equals sign comes only after an option.
_GIVEN_NAME = re.compile(r"((?:(?!\s-\w)[^=])+)=(.*)", re.DOTALL)


class CommandOnJar(str):
    """A command line for another Weka. Like any other, it may predict classes or numbers."""

    jar: WekaJar

    def __new__(cls, command: str, jar: WekaJar) -> "CommandOnJar":
        text = super().__new__(cls, command)
        text.jar = jar
        return text

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.jar)


def is_command_line(text: str) -> bool:
    """Whether a text is neither a model's name nor a reference to the user's code."""
    _, model = name_and_model(text)
    return not (model in NAMED or _KNN.fullmatch(model) or is_reference(model))


def name_and_model(text: str) -> tuple[str, str]:
    """Split "NAME=MODEL". Without "NAME=", the name is the model, in its usual letter case."""
    given = _GIVEN_NAME.fullmatch(text.strip())
    model = (given[2] if given else text).strip()
    if knn := _KNN.fullmatch(model):
        model = f"KNN-{knn[1]}{'-L' if knn[2] else ''}"
    model = _NAMES_BY_LOWER_CASE.get(model.casefold(), model)
    return given[1].strip() if given else model, model


def make_model(model: str) -> Any:
    """An unfitted classifier from its name.

    Parameters
    ----------
    model : str
        A name from ``wekapet models``, in any letter case; a Weka command line; or your own
        estimator, as "FILE.py:NAME" or "MODULE:NAME".

    Returns
    -------
    classifier
        A new estimator.

    Examples
    --------
    >>> make_model("c4.4")
    J48(collapse=False, laplace=True, unpruned=True)
    """
    if not isinstance(model, str):
        raise ModelError(f"A model's name must be a string; got {model!r}.")
    estimator = _from_text(model)
    if isinstance(estimator, WekaClassifier):
        estimator._check()
    return estimator


def as_classifier(model: Any) -> Classifier:
    """Make a checked, unfitted classifier from a name or from any library's estimator."""
    estimator = _from_text(model) if isinstance(model, str) else model
    classifier = adapted_classifier(estimator)
    classifier = unfitted_copy(classifier) if classifier is estimator else classifier
    classifier._check()
    return classifier


def as_regressor(model: Any) -> Regressor:
    estimator = _from_text(model) if isinstance(model, str) else model
    is_native = isinstance(estimator, NativeClassifier) and estimator._runs_in_weka()
    if isinstance(model, str) and is_native:
        # The same command line predicts a number where the target is one.
        scheme = Scheme.parse(estimator._command())
        estimator = WekaRegressor(scheme.class_name, scheme.options, weka=estimator._jar())
    if isinstance(estimator, Tuned):
        estimator = TunedRegressor(**estimator.get_params(deep=False))
    regressor = adapted_regressor(estimator)
    if isinstance(getattr(regressor, "estimator", None), Classifier) or model in list(BASELINES):
        raise ModelError(f"{model!r} predicts classes, and the target is numeric. Choose another.")
    regressor._check()
    return regressor


def as_learner(model: Any, task: Task) -> Learner:
    return as_classifier(model) if task == "classes" else as_regressor(model)


def target_for(models: Iterable[Any]) -> TargetKind:
    """Say whether these models need classes or numbers. With "either", the data decides."""
    targets = [_target_of(model) for model in models]
    if all(one == "either" for one in targets):
        return "either"
    return "classes" if "classes" in targets else "numbers"


def _target_of(model: Any) -> TargetKind:
    estimator = _from_text(model) if isinstance(model, str) else model
    if isinstance(estimator, Tuned):
        return _target_of(estimator._first_variant())
    if isinstance(model, str) and isinstance(estimator, NativeClassifier):
        traits = estimator._scheme().traits if estimator._runs_in_weka() else set()
        if "numeric_class" in traits:
            return "either" if traits & {"nominal_class", "binary_class"} else "numbers"
    inner = estimator.estimator if isinstance(estimator, WithDataFrame) else estimator
    return "numbers" if hasattr(inner, "predict") and not is_any_classifier(inner) else "classes"


def by_name(models: Any) -> dict[str, Any]:
    """Put one model, a list or a dict into a dict by name, leaving each model as it was given."""
    if isinstance(models, str) or hasattr(models, "fit"):
        models = [models]
    if isinstance(models, Mapping):
        named = {str(name): model for name, model in models.items()}
    else:
        named = {}
        for given in models:
            name, model = name_and_model(given) if isinstance(given, str) else (_name(given), given)
            if name in named and not (isinstance(model, str) and named[name] == model):
                raise ModelError(
                    f"Two models would both be {name!r}. Name each, as in NAME=MODEL or a dict."
                )
            named[name] = model
    return named


def _name(estimator: Any) -> str:
    if repr(estimator) == object.__repr__(estimator):
        return type(estimator).__name__
    return " ".join(repr_without_address(estimator).split())


def _from_text(text: str) -> Any:
    """Make the estimator that a name, a reference to a user's code or a command line stands for."""
    if isinstance(text, CommandOnJar):
        scheme = Scheme.parse(text)
        return WekaClassifier(scheme.class_name, scheme.options, weka=text.jar)
    _, model = name_and_model(text)
    if model in NAMED:
        return NAMED[model].make()
    if knn := _KNN.fullmatch(model):
        return IBk(int(knn[1]), laplace=bool(knn[2]))
    if is_reference(model):
        return estimator_from(model)
    scheme = Scheme.parse(model)
    classname = scheme.class_name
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
