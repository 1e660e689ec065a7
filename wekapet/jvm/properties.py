"""A scheme's properties, which are the settings that Weka's dialogs show, as Python values."""

import functools
import math
import numbers
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from wekapet.errors import ModelError, listing, suggestion, warn
from wekapet.jvm import runtime
from wekapet.jvm.schemes import Scheme, refusals_explained

Kind = Literal["boolean", "integer", "number", "choice", "text", "scheme", "list"]
# A value as Java takes it: text, or several texts for a list.
_Written = str | tuple[str, ...]
_Settings = tuple[tuple[str, _Written], ...]

_RULES: dict[Kind, str] = {
    "boolean": "True or False",
    "integer": "a whole number",
    "number": "a number",
    "text": "a string",
    "scheme": "a Weka command line",
    "list": "a list of strings",
}


@dataclass(frozen=True)
class Property:
    """One property. That of an inner scheme has a name such as ``classifier__seed``."""

    name: str
    kind: Kind
    written: _Written
    help: str
    choices: tuple[str, ...]

    @property
    def value(self) -> Any:
        if isinstance(self.written, tuple):
            return list(self.written)
        if self.kind == "boolean":
            return self.written == "true"
        return {"integer": int, "number": float}.get(self.kind, str)(self.written)

    def write(self, value: Any) -> _Written | None:
        """The value as Java takes it, or None if this property cannot have it."""
        if isinstance(value, bool | np.bool_):
            return str(value).lower() if self.kind == "boolean" else None
        if self.kind == "list":
            is_list = isinstance(value, list | tuple) and all(isinstance(one, str) for one in value)
            return tuple(value) if is_list else None
        if isinstance(value, numbers.Real):
            return self._write_number(value)
        if self.kind == "choice":
            named = (one for one in self.choices if one.casefold() == str(value).casefold())
            return next(named, None)
        is_text = isinstance(value, str | os.PathLike) and self.kind in ("text", "scheme")
        return str(value) if is_text else None

    def _write_number(self, value: Any) -> str | None:
        if self.kind == "number":
            number = float(value)
            return repr(number).replace("inf", "Infinity").replace("nan", "NaN")
        if self.kind == "integer":
            return str(int(value)) if math.isfinite(value) and value == int(value) else None
        # Weka keeps some numbers as text, such as batchSize and the index of a column.
        return str(value) if self.kind == "text" else None


def summary(scheme: Scheme) -> str:
    """Weka's own description of a scheme."""
    text: str = runtime.call("Properties.summary", scheme.command)
    return text


def properties_of(scheme: Scheme, values: Mapping[str, Any]) -> dict[str, Property]:
    """Every property of a described scheme and of those inside it, once ``values`` are set."""
    return _listed(scheme.command, _settings(scheme, values))


def command_with(scheme: Scheme, values: Mapping[str, Any]) -> str:
    """The command line that Weka writes for a described scheme once ``values`` are set."""
    return _changed(scheme.command, _settings(scheme, values))


def require_property(scheme: Scheme, name: str, known: Mapping[str, Any]) -> None:
    if name not in known:
        simple_name = scheme.class_name.rpartition(".")[2]
        raise ModelError(
            f"{simple_name} has no parameter {name!r}.{suggestion(name, known)} "
            f"'wekapet models {simple_name}' lists its parameters."
        )


def _settings(scheme: Scheme, values: Mapping[str, Any]) -> _Settings:
    """Check the values, from the outside in, since an inner scheme's class decides what it has."""
    settings: _Settings = ()
    inner_schemes: _Settings = ()
    for name in sorted(values, key=lambda name: name.count("__")):
        known = _listed(scheme.command, inner_schemes)
        require_property(scheme, name, known)
        one = known[name]
        if (written := one.write(values[name])) is None:
            rule = _RULES.get(one.kind) or f"one of {listing(one.choices, len(one.choices))}"
            raise ModelError(f"{scheme.class_name}: {name} must be {rule}; got {values[name]!r}.")
        settings += ((name, written),)
        if one.kind in ("scheme", "list"):
            inner_schemes += ((name, written),)
    return settings


@functools.lru_cache(maxsize=256)
def _listed(command: str, settings: _Settings) -> dict[str, Property]:
    with refusals_explained(_quoted(settings), "weka."):
        rows = runtime.call("Properties.list", command, settings)
    return {
        name: Property(name, kind, tuple(value) if kind == "list" else value, text, tuple(choices))
        for name, kind, value, text, choices in rows
    }


@functools.lru_cache(maxsize=1024)
def _changed(command: str, settings: _Settings) -> str:
    with refusals_explained(_quoted(settings), "weka."):
        changed, lost = runtime.call("Properties.set", command, settings)
    for name in lost:
        used = _listed(changed, ()).get(name)
        given = dict(settings)[name]
        if used and _is_truncated(changed, used, given):
            raise ModelError(
                f"{name}={given} cannot be run, as Weka's command line cuts it to {used.written}. "
                "Give a whole number."
            )
        warn(
            f"Weka does not keep {name}={given} with these settings"
            f"{f', and uses {used.written}' if used else ''}. Its command line is: {changed}"
        )
    return str(changed)


def _is_truncated(command: str, used: Property, given: _Written) -> bool:
    """A property that has no option keeps its default, which may be the same whole number."""
    if used.kind != "number" or used.value != float(str(given)) // 1:
        return False
    with refusals_explained(command, "weka."):
        _, lost = runtime.call("Properties.set", command, [(used.name, str(used.value + 1))])
    return not lost


def _quoted(settings: _Settings) -> str:
    return ", ".join(f"{name}={written}" for name, written in settings)
