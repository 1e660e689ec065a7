"""Checks a command line on the Weka in a jar."""

import contextlib
import functools
import re
from dataclasses import dataclass, field

from wekapet.errors import HeapError, ModelError, WekaError, suggestion
from wekapet.jvm import runtime, schemes
from wekapet.jvm.failures import (
    AmbiguousNameError,
    BadNumberError,
    MissingClassError,
    UnknownNameError,
)
from wekapet.jvm.packages.advice import installation_advice
from wekapet.jvm.schemes import Scheme
from wekapet.jvm.versions.jars import WekaJar, class_names
from wekapet.option_names import option

_SCHEME_PACKAGES = ("weka.classifiers.", "weka.filters.")
_EITHER_TARGET = frozenset({"nominal_class", "numeric_class"})
# These load a .model file and match its columns by position, which only the bundled Weka checks.
_LOADS_A_MODEL = re.compile(r"SerializedClassifier\b|InputMappedClassifier\b.* -L |-serialized\b")


@dataclass(frozen=True)
class SchemeInJar(Scheme):
    """A classifier of another Weka.

    Its options stay as they were written, because an old Weka cannot always read back the options
    that it spells out. With the jar's checksum they define the model just as well.
    """

    jar: WekaJar = field(kw_only=True)

    @property
    def definition(self) -> str:
        return f"{self.command} on Weka {self.jar.version} (jar {self.jar.sha256[:16]})"


@functools.lru_cache(maxsize=1024)
def describe_in_jar(command: str, jar: WekaJar) -> SchemeInJar:
    """Have the jar's Weka check a command line, and complete the names of its classes."""
    if _LOADS_A_MODEL.search(command):
        raise ModelError(
            f"{command!r} loads another model's file, which cannot be checked on {jar.title}. "
            f"Open that file itself, with {option('weka')}."
        )
    written = Scheme.parse(command)
    scheme = Scheme(_full_name(written.class_name, jar, _SCHEME_PACKAGES[:1]), written.options)
    try:
        capabilities = runtime.call("OtherWeka.capabilities", jar.in_java(), scheme.command)
    except HeapError:
        raise
    except WekaError as error:
        reason = " ".join(str(error).split())[:300].rstrip(".")
        if isinstance(error, UnknownNameError | MissingClassError | AmbiguousNameError):
            # Weka 3.6 needs an inner scheme's full name, and later ones match its last letters.
            short = str(error).splitlines()[0].split()[-1].strip("':")
            full = _full_name(short, jar, (*_SCHEME_PACKAGES, "weka.attributeSelection."))
            completed = re.sub(rf"(?<![\w.]){re.escape(short)}\b", full, scheme.command)
            if completed != scheme.command:
                return describe_in_jar(completed, jar)
        if (plain := scheme.without_leading_dashes()) != scheme:
            return describe_in_jar(plain.command, jar)
        if isinstance(error, BadNumberError):
            reason = f"a number is expected ({reason})"
        raise ModelError(
            f"{jar.title} refused {command!r}: {reason}. Give the options as that version has them."
        ) from None
    traits = frozenset(capabilities or _usual_capabilities(scheme)) | {"classifier"}
    return SchemeInJar(scheme.class_name, scheme.options, traits, jar=jar)


def _usual_capabilities(scheme: Scheme) -> frozenset[str]:
    """Before 3.5 a scheme could not say what it handles, so ask its namesake of today."""
    with contextlib.suppress(ModelError):
        return schemes.describe(scheme.command).traits - {"j48"}
    with contextlib.suppress(ModelError):
        return schemes.describe(scheme.class_name).traits - {"j48"}
    return _EITHER_TARGET


def _full_name(written: str, jar: WekaJar, packages: tuple[str, ...]) -> str:
    if written in class_names(jar):
        return written
    names = [name for name in class_names(jar) if name.startswith(packages) and "$" not in name]
    ending = "." + written.lstrip(".")
    matches = sorted(name for name in names if name.endswith(ending))
    # Helper classes lie deeper than the schemes whose names they share.
    depth = min((name.count(".") for name in matches), default=0)
    matches = [name for name in matches if name.count(".") == depth]
    if len(matches) > 1:
        raise ModelError(f"{written!r} could be {' or '.join(matches)}. Give the full name.")
    if not matches:
        simple_names = {name.rpartition(".")[2] for name in names}
        hint = suggestion(written.rpartition(".")[2], sorted(simple_names))
        advice = installation_advice(written, jar) or hint.strip()
        raise ModelError(f"{jar.title} has no scheme {written!r}. {advice}".strip())
    return matches[0]


def classes_named_in(command: str, jar: WekaJar) -> list[str]:
    """List the jar's classes that a command line names, in full or by a scheme's short name."""
    words = set(re.findall(r"[\w.$]+", command))
    endings = tuple(f".{word.lstrip('.')}" for word in words)
    schemes_of_jar = (name for name in class_names(jar) if name.startswith(_SCHEME_PACKAGES))
    return sorted(words & class_names(jar) | {n for n in schemes_of_jar if n.endswith(endings)})


def has_laplace_leaves(scheme: Scheme) -> bool:
    """Whether the scheme answers with the leaves of J48 -A as they are, and no vote among them."""
    name = scheme.class_name.rpartition(".")[2]
    if name in ("FilteredClassifier", "AttributeSelectedClassifier", "CVParameterSelection"):
        return (inner := scheme.inner()) is not None and has_laplace_leaves(inner)
    return name == "J48" and scheme.has("-A")
