"""A scheme, Weka's word for a classifier or filter with its options, and how to look one up."""

import contextlib
import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

from wekapet.errors import HeapError, ModelError, WekaError, suggestion
from wekapet.jvm import runtime
from wekapet.jvm.failures import (
    AmbiguousNameError,
    BadNumberError,
    BrokenPruningError,
    MissingClassError,
    UnknownNameError,
)
from wekapet.jvm.packages.advice import SCHEME_PACKAGES, installation_advice
from wekapet.option_names import option

J48_CLASS = "weka.classifiers.trees.J48"
_WEKAS_ID3 = re.compile(r"(?<![\w.])(weka\.classifiers\.trees\.|\.?trees\.|\.)?Id3\b")
# -W names the classifier that a scheme wraps, and -Q the search of a BayesNet.
_OPTIONS_AFTER_DASHES = ("-W", "-Q")
_FLAG = re.compile(r"-[A-Za-z][\w-]*")
# For each kind of scheme, which is one of its traits: what messages call it, and what runs it.
_KINDS = {
    "classifier": ("a classifier", "WekaClassifier or WekaRegressor"),
    "filter": ("a filter", "WekaFilter"),
    "clusterer": ("a clusterer", "WekaClusterer"),
    "evaluator": ("an attribute evaluator", "the evaluator of WekaSelector or 'wekapet select'"),
    "search": ("a search for attributes", "the search of WekaSelector or 'wekapet select'"),
    "associator": (
        "a learner of association rules",
        "python-weka-wrapper3's weka.associations.Associator, as wekapet has no association rules",
    ),
}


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

    @property
    def definition(self) -> str:
        """The text that tells this scheme from every other, on any version of Weka."""
        return self.command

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
        is_net_estimator = ".net.estimate." in inner.class_name
        if inner.options or not (flag in _OPTIONS_AFTER_DASHES or is_net_estimator):
            return inner
        return Scheme.of_words(inner.class_name, self.words[len(self.own_words) + 1 :])

    def with_option(self, flag: str, *value: object) -> "Scheme":
        """The same scheme with this option, in place of any that it had with the same flag."""
        return self.overridden_by(Scheme.of_words(self.class_name, [flag, *value]).options)

    def without_options(self, *flags: str) -> "Scheme":
        """The same scheme without some of its own options, and without their values."""
        kept, is_dropped = [], False
        for word in self.own_words:
            is_dropped = word in flags if _FLAG.fullmatch(word) else is_dropped
            if not is_dropped:
                kept.append(word)
        return Scheme.of_words(self.class_name, [*kept, *self.words[len(self.own_words) :]])

    def without_leading_dashes(self) -> Self:
        """OpenML writes a "--" between the class and its own options."""
        return replace(self, options=re.sub(r"^--(\s+|$)", "", self.options))

    def overridden_by(self, options: str) -> "Scheme":
        """The same scheme with more options, which replace those that have the same flags."""
        later = Scheme(self.class_name, options)
        kept = self._as_meant().without_options(*later.own_words)
        has_new_inner = "--" in later.words or any(map(later.has, _OPTIONS_AFTER_DASHES))
        inner = later if has_new_inner else kept
        words = [*later.own_words, *kept.own_words, *inner.words[len(inner.own_words) :]]
        return Scheme.of_words(self.class_name, words)

    def _as_meant(self) -> Self:
        """Without OpenML's "--", unless Weka takes it as the start of an inner scheme's options."""
        if (plain := self.without_leading_dashes()) != self:
            name = _full_name(self.class_name, "weka.classifiers.") or self.class_name
            for reading in (self, plain):
                with contextlib.suppress(WekaError):
                    runtime.call("Schemes.describe", Scheme(name, reading.options).command)
                    return reading
        return self

    def around(self, inner: "Scheme") -> "Scheme":
        """The same scheme with ``inner`` as the classifier that it wraps (its ``-W``)."""
        inner_options = f" -- {inner.options}" if inner.options else ""
        return Scheme(self.class_name, f"{self.options} -W {inner.class_name}{inner_options}")

    @functools.cached_property
    def kinds(self) -> frozenset[str]:
        """The special kinds of column, "date" and "text", that the scheme takes as they are."""
        special = {"date": "date_attributes", "text": "string_attributes"}
        return frozenset(kind for kind, trait in special.items() if trait in self.traits)

    def require_kind(self, kind: str) -> None:
        """Raise ModelError unless it is a "classifier", a "filter" or whichever kind is named."""
        if kind not in self.traits:
            noun, runner = next(words for own, words in _KINDS.items() if own in self.traits)
            raise ModelError(
                f"{self.class_name} is not {_KINDS[kind][0]}, but {noun}. In Python, use {runner}."
            )

    @property
    def is_j48(self) -> bool:
        return "j48" in self.traits

    @functools.cached_property
    def without_laplace(self) -> "Scheme":
        """The scheme that grows the same tree: J48's -A changes only how the leaves answer."""
        if not (self.is_j48 and self.has("-A")):
            return self
        return describe(self.without_options("-A").command)


@functools.lru_cache(maxsize=1024)
def describe(command: str, package: str = "weka.classifiers.") -> Scheme:
    """Have Weka check a command line, and return it with every option spelled out.

    The start of the class's name may be left off. It is then looked for below ``package`` first.
    """
    written = Scheme.parse(command)
    name = _full_name(written.class_name, package) or written.class_name
    if not name:
        raise _no_such_scheme(name, package)
    with refusals_explained(command, package):
        full, traits = _as_weka_reads(Scheme(name, written.options))
    return replace(Scheme.parse(full), traits=frozenset(traits))


def _as_weka_reads(scheme: Scheme) -> tuple[str, list[str]]:
    """Weka's own reading comes first, as in "Bagging -- -M 5" the option is the inner tree's."""
    try:
        full, traits = runtime.call("Schemes.describe", scheme.command)
    except WekaError as error:
        if isinstance(error, MissingClassError) and _WEKAS_ID3.search(str(error)):
            other = Scheme.parse(_WEKAS_ID3.sub("wekapet.ID3", scheme.command))
        else:
            other = scheme.without_leading_dashes()
        if other == scheme:
            raise
        return _as_weka_reads(other)
    return full, traits


@contextlib.contextmanager
def refusals_explained(given: str, package: str) -> Iterator[None]:
    """Turn Weka's exception over a command line or a property into a ModelError with a remedy."""
    try:
        yield
    except HeapError:
        raise
    except MissingClassError as error:
        # Weka's class loader may put words of its own before the name.
        raise _no_such_scheme(re.findall(r"[\w.$/-]+|^$", str(error))[-1], package) from None
    except WekaError as error:
        said = str(error).split()
        if isinstance(error, AmbiguousNameError):
            first, *matches = str(error).splitlines()
            raise _ambiguity(first.split("'")[1], map(str.strip, matches)) from None
        # Weka's message ends with the name that it could not find.
        if isinstance(error, UnknownNameError) and (advice := installation_advice(said[-1])):
            raise ModelError(f"Weka refused {given!r}: {advice}") from None
        reason = " ".join(said)[:300].rstrip(".")
        if isinstance(error, BadNumberError):
            reason = f"a number is expected ({reason})"
        remedy = f"Correct the options or, if they are another version's, {_name_its_jar()}"
        if isinstance(error, BrokenPruningError):
            reason = (
                "the reduced-error pruning (-R) of J48 and PART is broken in this release of Weka"
            )
            remedy = f"Weka 3.6.14 and 3.9.3 can run it, so get one and {_name_its_jar()}"
        raise ModelError(f"Weka refused {given!r}: {reason}. {remedy}.") from None


def _name_its_jar() -> str:
    return f"name its weka.jar with {option('weka')}"


def is_known(name: str) -> bool:
    """Whether Weka has a scheme, of any kind, whose class's name ends so."""
    return _full_name(name, "weka.classifiers.") is not None


def _full_name(written: str, package: str) -> str | None:
    """The one scheme whose name ends as written, where a full name was not written."""
    if written.startswith(("weka.", "wekapet.")):
        return None
    for place in dict.fromkeys([package, *SCHEME_PACKAGES]):
        matches = _ending_with(written, _class_names(place))
        matches = [name for name in matches if runtime.call("Schemes.isScheme", name)]
        if len(matches) > 1:
            raise _ambiguity(written, matches)
        if matches:
            return matches[0]
    return None


def _ambiguity(written: str, matches: Iterable[str]) -> ModelError:
    return ModelError(f"{written!r} could be {' or '.join(matches)}. Give the full name.")


def _no_such_scheme(name: str, package: str) -> ModelError:
    if found := _ending_with(name, _class_names("weka.")):
        return ModelError(
            f"{found[0]} is one of Weka's classes, but it cannot be used here. "
            "'wekapet models SCHEME' shows the parts that a scheme takes, such as its kernel."
        )
    by_simple_name = defaultdict(list)
    for full in _class_names(package):
        by_simple_name[full.rpartition(".")[2]].append(repr(full))
    hint = suggestion(name.rpartition(".")[2], by_simple_name)
    for simple, full_names in by_simple_name.items():
        hint = hint.replace(repr(simple), " or ".join(full_names))
    advice = installation_advice(name) or (
        f"{hint} If it is in a Weka package, install that with 'wekapet packages install'."
    )
    older = f"If an older Weka has it, {_name_its_jar()}."
    return ModelError(f"Weka has no scheme {name!r}. {advice.strip()} {older}")


def _ending_with(written: str, class_names: list[str]) -> list[str]:
    return [name for name in class_names if f".{name}".endswith(f".{written.lstrip('.')}")]


def _class_names(package: str) -> list[str]:
    names: list[str] = runtime.call("Schemes.names", package)
    return names
