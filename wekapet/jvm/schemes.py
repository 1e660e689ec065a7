"""Weka command lines: what they name and what that can handle."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from wekapet.errors import HeapError, ModelError, WekaError, suggestion
from wekapet.jvm import runtime
from wekapet.jvm.failures import (
    BadNumberError,
    BrokenPruningError,
    MissingClassError,
    UnknownNameError,
)
from wekapet.jvm.weka_packages import installation_advice

J48_CLASS = "weka.classifiers.trees.J48"
# Weka completes a nested name by its ending, which wekapet.LaplaceIBk shares.
_NESTED_IBK = re.compile(r'(-[A-Z] +[\\"]*)IBk\b')


@dataclass(frozen=True)
class Scheme:
    """``command`` spells out every option; ``traits`` are mostly Weka's capabilities."""

    command: str
    traits: frozenset[str]

    @functools.cached_property
    def kinds(self) -> frozenset[str]:
        special = {"date": "date_attributes", "text": "string_attributes"}
        return frozenset(kind for kind, trait in special.items() if trait in self.traits)

    @property
    def class_name(self) -> str:
        return self.command.partition(" ")[0]

    @property
    def is_j48(self) -> bool:
        return "j48" in self.traits

    def without_laplace(self) -> "Scheme":
        """J48's -A changes how leaves answer, not the tree."""
        if not self.is_j48:
            return self
        return describe(" ".join(word for word in self.command.split() if word != "-A"))


@functools.lru_cache(maxsize=1024)
def describe(command: str, package: str = "weka.classifiers.") -> Scheme:
    name, *options = _NESTED_IBK.sub(r"\1.IBk", command).split(maxsplit=1) or [""]
    if "." not in name.lstrip("."):
        name = _full_name(name.lstrip("."), package) or name
    try:
        full, traits = runtime.call("Schemes.describe", " ".join([name, *options]))
    except HeapError:
        raise
    except WekaError as error:
        if isinstance(error, MissingClassError) or not name:
            # It may be a scheme that an option names.
            name = str(error) if str(error) in "".join(options) else name
            advice = installation_advice(name) or (
                f"{_nearest(name, package)} If it is in a Weka package, install that with Weka's "
                "package manager."
            )
            raise ModelError(f"Weka has no scheme {name!r}. {advice.strip()}") from None
        if isinstance(error, UnknownNameError) and (advice := _advice_for_nested(str(error))):
            raise ModelError(f"Weka refused {command!r}: {advice}") from None
        reason = " ".join(str(error).split())[:300].rstrip(".")
        if isinstance(error, BadNumberError):
            reason = f"a number is expected ({reason})"
        if isinstance(error, BrokenPruningError):
            reason = (
                "the reduced-error pruning (-R) of J48 and PART is broken in this release of Weka"
            )
        raise ModelError(f"Weka refused {command!r}: {reason}. Correct the options.") from None
    return Scheme(full, frozenset(traits))


def _advice_for_nested(message: str) -> str:
    """Weka's message ends with the name that it could not find."""
    return installation_advice(message.split()[-1]) or ""


def is_known(name: str) -> bool:
    return _full_name(name.lstrip("."), "weka.classifiers.") is not None


def join(words: Sequence[str]) -> str:
    joined: str = runtime.call("Schemes.join", list(words))
    return joined


def _full_name(simple: str, package: str) -> str | None:
    matches = [name for name in _names(package) if name.rpartition(".")[2] == simple]
    if package == "weka.classifiers.":
        # Search algorithms and kernels live below the classifiers' own packages.
        matches = [name for name in matches if name.count(".") == 3]
    if len(matches) > 1:
        raise ModelError(f"{simple!r} could be {' or '.join(matches)}. Give the full name.")
    return matches[0] if matches else None


def _names(package: str) -> list[str]:
    names: list[str] = runtime.call("Schemes.names", package)
    return names


def _nearest(name: str, package: str) -> str:
    by_simple = {full.rpartition(".")[2]: full for full in _names(package) if full != name}
    text = suggestion(name.rpartition(".")[2], by_simple)
    for simple, full in by_simple.items():
        text = text.replace(repr(simple), repr(full))
    return text
