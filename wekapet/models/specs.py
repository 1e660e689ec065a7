"""From what a caller gave as a model, or as several, to checked estimators."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from sklearn.base import ClassifierMixin, clone

from wekapet.data.inputs import TargetKind
from wekapet.errors import ModelError, suggestion
from wekapet.jvm import schemes
from wekapet.jvm.schemes import Scheme
from wekapet.jvm.weka_packages import installation_advice
from wekapet.metrics.catalog import Task
from wekapet.models.adapters.foreign import WithDataFrame, adapted_classifier, adapted_regressor
from wekapet.models.adapters.users_code import estimator_from, is_reference
from wekapet.models.core.base import Learner
from wekapet.models.core.classifier import Classifier
from wekapet.models.core.regressor import Regressor
from wekapet.models.in_weka.learners import IBk
from wekapet.models.in_weka.native import NativeClassifier, WekaClassifier, WekaRegressor
from wekapet.models.named import NAMED

_BY_FOLDED = {name.casefold(): name for name in NAMED}
_KNN = re.compile(r"knn-0*(\d{1,9})(-l)?", re.IGNORECASE)
# In a command line, an equals sign comes only after an option.
_GIVEN_NAME = re.compile(r"((?:(?!\s-\w)[^=])+)=(.*)", re.DOTALL)


def name_and_model(text: str) -> tuple[str, str]:
    """Of "NAME=MODEL". A model without a name of the user's is its own, in its usual case."""
    given = _GIVEN_NAME.fullmatch(text.strip())
    model = (given[2] if given else text).strip()
    if knn := _KNN.fullmatch(model):
        model = f"KNN-{knn[1]}{'-L' if knn[2] else ''}"
    model = _BY_FOLDED.get(model.casefold(), model)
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
    estimator = _from_text(model)
    if isinstance(estimator, WekaClassifier):
        estimator._check()
    return estimator


def as_classifier(model: Any) -> Classifier:
    """Checked and unfitted, from a name, a wekapet estimator or anyone else's."""
    estimator = _from_text(model) if isinstance(model, str) else model
    classifier = adapted_classifier(estimator)
    classifier = clone(classifier) if classifier is estimator else classifier
    classifier._check()
    return classifier


def as_regressor(model: Any) -> Regressor:
    estimator = _from_text(model) if isinstance(model, str) else model
    is_native = isinstance(estimator, NativeClassifier) and estimator._runs_in_weka()
    if isinstance(model, str) and is_native:
        # The same command line predicts a number where the target is one.
        scheme = Scheme.parse(estimator._command())
        estimator = WekaRegressor(scheme.class_name, scheme.options)
    regressor = adapted_regressor(estimator)
    if isinstance(getattr(regressor, "estimator", None), Classifier):
        raise ModelError(f"{model!r} predicts classes, and the target is numeric. Choose another.")
    regressor._check()
    return regressor


def as_learner(model: Any, task: Task) -> Learner:
    return as_classifier(model) if task == "classes" else as_regressor(model)


def target_for(models: Iterable[Any]) -> TargetKind:
    """What the target must be read as. Where the models can predict either, the data decides."""
    can = [_predicts(model) for model in models]
    if all(one == "either" for one in can):
        return "either"
    return "classes" if "classes" in can else "numbers"


def _predicts(model: Any) -> TargetKind:
    estimator = _from_text(model) if isinstance(model, str) else model
    if isinstance(model, str) and isinstance(estimator, NativeClassifier):
        traits = estimator._scheme().traits if estimator._runs_in_weka() else set()
        if "numeric_class" in traits:
            return "either" if traits & {"nominal_class", "binary_class"} else "numbers"
    inner = estimator.estimator if isinstance(estimator, WithDataFrame) else estimator
    is_regressor = hasattr(inner, "predict") and not hasattr(inner, "predict_proba")
    return "numbers" if is_regressor and not isinstance(inner, ClassifierMixin) else "classes"


def by_name(models: Any) -> dict[str, Any]:
    """One model, a list or a dict, as a dict of them as they were given."""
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
    if not named:
        raise ModelError("There is no model to compare. Give at least one.")
    return named


def named_models(models: Any) -> dict[str, Classifier]:
    return {name: as_classifier(model) for name, model in by_name(models).items()}


def _name(estimator: Any) -> str:
    if repr(estimator) == object.__repr__(estimator):
        return type(estimator).__name__
    return re.sub(r" at 0x[0-9A-Fa-f]+", "", " ".join(repr(estimator).split()))


def _from_text(text: str) -> Any:
    if not isinstance(text, str):
        raise ModelError(f"A model's name must be a string; got {text!r}.")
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
    if advice := installation_advice(classname):
        raise ModelError(f"There is no model {model!r} here. {advice}")
    raise ModelError(
        f"There is no model {model!r}.{suggestion(model, NAMED)} Run 'wekapet models' for the "
        "names, or give a Weka command line such as 'weka.classifiers.trees.J48 -C 0.1'."
    )
