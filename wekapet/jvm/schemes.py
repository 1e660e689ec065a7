"""A scheme, Weka's word for a classifier or filter with its options, and how to look one up."""

import functools
import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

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
# -W names the classifier that a scheme wraps, and -Q the search of a BayesNet.
_OPTIONS_AFTER_DASHES = ("-W", "-Q")


@dataclass(frozen=True)
class Scheme:
    """A Weka class with its options. No other code takes a command line apart.

    ``options`` is the text after the class name. ``traits`` say what the scheme is and what it can
    handle (mostly Weka's capabilities), and are empty unless the scheme came from ``describe``.
    Java is needed only to read or change single options, because Weka's own code unquotes them.
    """

    class_name: str
    options: str = ""
    traits: frozenset[str] = frozenset()

    @classmethod
    def parse(cls, command: str) -> "Scheme":
        """Take a command line as it is written, without asking Weka whether it is right."""
        class_name, *options = command.strip().split(maxsplit=1) or [""]
        return cls(class_name, "".join(options))

    @classmethod
    def of_words(cls, class_name: str, words: Iterable[object]) -> "Scheme":
        """Make a scheme from its options as separate words, which are quoted as Weka would."""
        return cls(class_name, runtime.call("Schemes.join", [str(word) for word in words]))

    @property
    def command(self) -> str:
        return f"{self.class_name} {self.options}".strip()

    @functools.cached_property
    def words(self) -> tuple[str, ...]:
        """The options as separate words, without their quotes."""
        return tuple(runtime.call("Schemes.split", self.options))

    @property
    def own_words(self) -> tuple[str, ...]:
        """The words before the first "--", after which the options belong to an inner scheme."""
        return self.words[: self.words.index("--")] if "--" in self.words else self.words

    def has(self, flag: str) -> bool:
        """Whether the scheme itself, and not one inside it, has an option such as "-A"."""
        return flag in self.own_words

    def value(self, flag: str, default: str = "") -> str:
        """The word that follows one of the scheme's own options, such as "0.25" after "-C"."""
        pairs = itertools.pairwise(self.own_words)
        return next((value for word, value in pairs if word == flag), default)

    def inner(self, flag: str = "-W") -> "Scheme | None":
        """The scheme that an option names, or None if the option is not there.

        Weka writes an inner scheme's options in quotes with its class, as in ``-K "Kernel -E 2"``,
        or after a "--", as in ``-W J48 -- -C 0.1``.
        """
        if not (written := self.value(flag)):
            return None
        inner = Scheme.parse(written)
        if inner.options or flag not in _OPTIONS_AFTER_DASHES:
            return inner
        return Scheme.of_words(inner.class_name, self.words[len(self.own_words) + 1 :])

    def with_option(self, flag: str, *value: object) -> "Scheme":
        """The same scheme with one more option, which goes before the others."""
        added = Scheme.of_words(self.class_name, [flag, *value])
        return Scheme(self.class_name, f"{added.options} {self.options}".strip())

    def around(self, inner: "Scheme") -> "Scheme":
        """The same scheme with ``inner`` as the classifier that it wraps (its ``-W``)."""
        inner_options = f" -- {inner.options}" if inner.options else ""
        return Scheme(self.class_name, f"{self.options} -W {inner.class_name}{inner_options}")

    @functools.cached_property
    def kinds(self) -> frozenset[str]:
        """The special kinds of column, "date" and "text", that the scheme takes as they are."""
        special = {"date": "date_attributes", "text": "string_attributes"}
        return frozenset(kind for kind, trait in special.items() if trait in self.traits)

    @property
    def is_j48(self) -> bool:
        return "j48" in self.traits

    @functools.cached_property
    def without_laplace(self) -> "Scheme":
        """The scheme that grows the same tree: J48's -A changes only how the leaves answer."""
        if not (self.is_j48 and self.has("-A")):
            return self
        words = (word for word in self.words if word != "-A")
        return describe(Scheme.of_words(self.class_name, words).command)


@functools.lru_cache(maxsize=1024)
def describe(command: str, package: str = "weka.classifiers.") -> Scheme:
    """Have Weka check a command line, and return it with every option spelled out.

    A class name without a package is looked for below ``package``.
    """
    written = Scheme.parse(_NESTED_IBK.sub(r"\1.IBk", command))
    name = written.class_name
    if "." not in name.lstrip("."):
        name = _full_name(name.lstrip("."), package) or name
    try:
        full, traits = runtime.call("Schemes.describe", Scheme(name, written.options).command)
    except HeapError:
        raise
    except WekaError as error:
        if isinstance(error, MissingClassError) or not name:
            # It may be a scheme that an option names.
            name = str(error) if str(error) in written.options else name
            advice = installation_advice(name) or (
                f"{_suggest_scheme(name, package)} If it is in a Weka package, install that with "
                "Weka's package manager."
            )
            raise ModelError(f"Weka has no scheme {name!r}. {advice.strip()}") from None
        said = str(error).split()
        # Weka's message ends with the name that it could not find.
        if isinstance(error, UnknownNameError) and (advice := installation_advice(said[-1])):
            raise ModelError(f"Weka refused {command!r}: {advice}") from None
        reason = " ".join(said)[:300].rstrip(".")
        if isinstance(error, BadNumberError):
            reason = f"a number is expected ({reason})"
        if isinstance(error, BrokenPruningError):
            reason = (
                "the reduced-error pruning (-R) of J48 and PART is broken in this release of Weka"
            )
        raise ModelError(f"Weka refused {command!r}: {reason}. Correct the options.") from None
    return replace(Scheme.parse(full), traits=frozenset(traits))


def is_known(name: str) -> bool:
    return _full_name(name.lstrip("."), "weka.classifiers.") is not None


def _full_name(simple: str, package: str) -> str | None:
    matches = [name for name in _class_names(package) if name.rpartition(".")[2] == simple]
    if package == "weka.classifiers.":
        # Search algorithms and kernels live below the classifiers' own packages.
        matches = [name for name in matches if name.count(".") == 3]
    if len(matches) > 1:
        raise ModelError(f"{simple!r} could be {' or '.join(matches)}. Give the full name.")
    return matches[0] if matches else None


def _class_names(package: str) -> list[str]:
    names: list[str] = runtime.call("Schemes.names", package)
    return names


def _suggest_scheme(name: str, package: str) -> str:
    by_simple = {full.rpartition(".")[2]: full for full in _class_names(package) if full != name}
    text = suggestion(name.rpartition(".")[2], by_simple)
    for simple, full in by_simple.items():
        text = text.replace(repr(simple), repr(full))
    return text
