"""Keeps a .model file from answering otherwise than the Weka that saved it did.

A file does not name its version. scripts/older_wekas.py finds the schemes whose answers changed.
"""

from wekapet.errors import ModelFileError
from wekapet.jvm import runtime
from wekapet.jvm.versions.jars import BUNDLED
from wekapet.jvm.wire import Handle
from wekapet.option_names import option

# What KnownChanges.java reports: the part of a model, and the release in which it changed.
_CHANGES = {
    "constant": "ReplaceMissingWithUserConstant with a declared label, which changed in Weka 3.8.2",
    "densities": "ClassConditionalProbabilities on numbers, which changed in Weka 3.8.5",
    "kernels": "a kernel estimator (NaiveBayes -K), which changed in Weka 3.8.5",
    "lengths": "NaiveBayesMultinomialText -normalize, which changed in Weka 3.8.2",
    "projection": "RandomProjection, which changed in Weka 3.8.2",
    "ranges": "distances between sparse rows, which changed in Weka 3.8.3",
}
# A file lists the fields of each of its classes. These classes had these fields by Weka 3.8.2.
_FIELDS_OF_NEWER_WEKAS = {
    "weka.classifiers.AbstractClassifier": "m_BatchSize",
    "weka.classifiers.meta.FilteredClassifier": "m_ReorderOriginal",
    "weka.filters.supervised.attribute.ClassConditionalProbabilities": "m_SpreadAttributeWeight",
    "weka.filters.supervised.attribute.Discretize": "m_SpreadAttributeWeight",
    "weka.filters.unsupervised.attribute.Discretize": "m_SpreadAttributeWeight",
}
# No saved model is known to answer differently in these.
_ALIKE = {"3.9.6", "3.9.7"}
# It has been an interface since 3.7, and a file never lists an interface.
_BASE_CLASS_OF_OLD_WEKAS = "weka.classifiers.Classifier"


def guard_against_drift(classifier: Handle, content: bytes, path: str, means_bundled: bool) -> None:
    """Mend the classifier if it can be. Else refuse it if it predates a change, or ask if it may.

    ``content`` is the file, from which the bundled Weka has read the classifier.
    """
    changes = runtime.call("KnownChanges.mendAndList", classifier)
    if not changes:
        return
    uses = f"{path} uses {', and '.join(_CHANGES[name] for name in changes)}."
    today, weka = runtime.platform().weka, option("weka")
    if "projection" in changes or _is_older_than_every_change(content):
        raise ModelFileError(
            f"{uses} The file is older than that, so Weka {today} would not give its answers. "
            f"Name the weka.jar of the version that saved it with {weka}."
        )
    if not means_bundled:
        raise ModelFileError(
            f"{uses} The file does not say which version saved it. Name that version's weka.jar "
            f"with {weka}, or give {option('weka', BUNDLED)} for the answers of Weka {today}."
        )


def answers_as_bundled(version: str) -> bool:
    """Whether the bundled Weka gives the answers of this version, for any model that it saved."""
    today = runtime.platform().weka
    return version == today or {version, today} <= _ALIKE


def _is_older_than_every_change(content: bytes) -> bool:
    return _lists_class(content, _BASE_CLASS_OF_OLD_WEKAS) or any(
        _lists_class(content, name) and field.encode() not in content
        for name, field in _FIELDS_OF_NEWER_WEKAS.items()
    )


def _lists_class(content: bytes, name: str) -> bool:
    """Java begins the description of a class with an "r" and the length of its name."""
    return b"r" + len(name).to_bytes(2) + name.encode() in content
