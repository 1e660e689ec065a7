"""Moves an estimator to the Weka of a jar, as --weka does."""

from typing import Any

from sklearn.base import clone

from wekapet.errors import ModelError, warn
from wekapet.jvm.schemes import J48_CLASS, Scheme
from wekapet.jvm.versions.jars import WekaJar
from wekapet.jvm.versions.schemes import describe_in_jar
from wekapet.models.adapters.abilities import parts_of
from wekapet.models.core.base import Estimator
from wekapet.models.in_studies.definition import jars_of
from wekapet.models.in_weka.learners import J48
from wekapet.models.in_weka.native import AnyScheme, NativeClassifier, WekaClassifier
from wekapet.models.wrappers.bagging import Bagging
from wekapet.option_names import option


def moved_to_jar(estimator: Any, model: object, jar: WekaJar) -> Any:
    """Return the same model on another Weka. One with no Weka, or a jar of its own, stays.

    ``model`` is the estimator as the caller wrote it, which may be by its name.
    """
    if isinstance(estimator, AnyScheme):
        return estimator if estimator.weka else clone(estimator).set_params(weka=jar)
    if isinstance(estimator, NativeClassifier) and estimator._runs_in_weka():
        if estimator._jar() is not None:
            return estimator
        scheme = Scheme.parse(_older_command(model, jar) or estimator._command())
        text_columns = estimator._text_columns() or None
        return WekaClassifier(scheme.class_name, scheme.options, text_columns, weka=jar)
    if any(map(_needs_bundled_weka, parts_of(estimator))):
        raise ModelError(
            f"{model!r} runs partly in Python, so {option('weka')} cannot move it to {jar.title}. "
            "Smoothed trees need the bundled Weka. In a wrapper such as Calibrated, name "
            "the jar inside, as in WekaClassifier('J48', weka=JAR)."
        )
    return estimator


def _older_command(name: object, jar: WekaJar) -> str | None:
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
        return bool(getattr(part, "_first_candidate", lambda: part)().command_line())
    except (ModelError, NotImplementedError):
        return False
