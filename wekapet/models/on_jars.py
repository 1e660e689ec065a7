"""Moves the models that a caller gave to the Weka of a jar, as --weka does."""

from typing import Any

from sklearn.base import clone

from wekapet.errors import ModelError, warn
from wekapet.files import StrPath
from wekapet.jvm.schemes import J48_CLASS, Scheme
from wekapet.jvm.versions.jars import WekaJar, chosen_jar
from wekapet.jvm.versions.schemes import describe_in_jar
from wekapet.models.adapters.abilities import parts_of
from wekapet.models.core.base import Estimator
from wekapet.models.decided import Decided
from wekapet.models.in_studies.definition import jars_of
from wekapet.models.in_weka.learners import J48
from wekapet.models.in_weka.native import AnyScheme, NativeClassifier, WekaClassifier
from wekapet.models.specs import CommandOnJar, by_name, is_command_line, make_model, name_and_model
from wekapet.models.wrappers.bagging import Bagging
from wekapet.models.wrappers.tuned import Tuned
from wekapet.option_names import option


def models_on_jar(models: Any, weka: StrPath | None) -> dict[str, Any]:
    """Do as ``on_jar`` for one model, a list or a dict. Each model keeps its name."""
    return {name: on_jar(model, weka) for name, model in by_name(models).items()}


def on_jar(model: Any, weka: StrPath | None) -> Any:
    """Return the same model on another Weka. One with no Weka, or a jar of its own, stays."""
    if (jar := chosen_jar(weka)) is None or isinstance(model, CommandOnJar):
        return model
    estimator, text = model, ""
    if isinstance(model, str):
        _, text = name_and_model(model)
        if is_command_line(text):
            return CommandOnJar(text, jar)
        estimator = make_model(text)
    if isinstance(estimator, Tuned | Decided):
        inner = on_jar(estimator.model, jar)
        inner = make_model(inner) if isinstance(inner, CommandOnJar) else inner
        return model if inner is estimator.model else clone(estimator).set_params(model=inner)
    if isinstance(estimator, AnyScheme):
        return estimator if estimator.weka else clone(estimator).set_params(weka=jar)
    if isinstance(estimator, NativeClassifier) and estimator._runs_in_weka():
        if estimator._jar() is not None:
            return estimator
        scheme = Scheme.parse(_older_command(text, jar) or estimator._command())
        text_columns = estimator._text_columns() or None
        return WekaClassifier(scheme.class_name, scheme.options, text_columns, weka=jar)
    if any(map(_needs_bundled_weka, parts_of(estimator))):
        raise ModelError(
            f"{model!r} runs partly in Python, so {option('weka')} cannot move it to {jar.title}. "
            "Smoothed trees need the bundled Weka. In a wrapper such as Calibrated, name "
            "the jar inside, as in WekaClassifier('J48', weka=JAR)."
        )
    return model


def _older_command(name: str, jar: WekaJar) -> str | None:
    """The command line of a named model, where an older Weka lacks an option of today's."""
    if name == "SVM":
        # Today's command spells out the linear kernel, which was no option before Weka 3.5.
        return "weka.classifiers.functions.SMO -M"
    if name in ("C4.4", "C4.4-B") and not _has_uncollapsed_trees(jar):
        warn(f"{jar.title} collapses every tree, so C4.4 there is 'J48 -U -A', without -O.")
        tree = J48(unpruned=True, laplace=True)
        return (tree if name == "C4.4" else Bagging(tree))._command()
    return None


def _has_uncollapsed_trees(jar: WekaJar) -> bool:
    describe_in_jar(J48_CLASS, jar)
    try:
        describe_in_jar(f"{J48_CLASS} -O", jar)
    except ModelError:
        return False
    return True


def _needs_bundled_weka(part: Any) -> bool:
    if not isinstance(part, Estimator) or jars_of(part):
        return False
    try:
        return bool((part._first_candidate() if isinstance(part, Tuned) else part).command_line())
    except (ModelError, NotImplementedError):
        return False
