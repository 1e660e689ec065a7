"""Declares an option with its type, default and help. Its flag and its TOML key come from that."""

import math
import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Self

from wekapet.errors import StudyError, WekapetError
from wekapet.option_names import option


@dataclass(frozen=True)
class Option:
    """One option. ``kind`` is its type in a flag or a study file; Python may also give objects.

    With ``several``, its value is a list, and its flag is repeatable unless ``parse`` reads the
    whole list from one text. A ``per_dataset`` flag is given once for each data set. A number lies
    ``within`` two bounds, which ``is_open`` excludes.
    """

    kind: type
    help: str = ""
    metavar: str | None = None
    flag: str = ""
    several: bool = False
    per_dataset: bool = False
    negatable: bool = False
    parse: Callable[[Any], Any] | None = None
    choices: tuple[str | int, ...] = ()
    within: tuple[float, float] = (0, math.inf)
    is_open: bool = False

    def broken_rule(self, value: object) -> str | None:
        """Say what one value must be, unless it is that."""
        if self.choices:
            return None if value in self.choices else f"one of {', '.join(map(repr, self.choices))}"
        if self.kind not in (int, float):
            return None
        least, most = self.within
        if isinstance(value, numbers.Integral if self.kind is int else numbers.Real):
            number = float(value)
            is_inside = least < number < most if self.is_open else least <= number <= most
            if is_inside and number < (2**31 if self.kind is int else math.inf):
                return None
        noun = "a whole number" if self.kind is int else "a number"
        if self.is_open:
            return f"{noun} above {least:g}" + (f" and below {most:g}" if most < math.inf else "")
        return (
            f"{noun} from {least:g} to {most:g}" if most < math.inf else f"{noun}, {least} or more"
        )


def declare(kind: type, help: str, default: object = None, **details: Any) -> Any:
    """Make a field of a group of options. ``details`` are the other fields of an Option."""
    return field(default=default, metadata={"option": Option(kind, help, **details)})


@dataclass(frozen=True, kw_only=True)
class Options:
    """A group of options, which checks their values. A field not declared is for Python alone."""

    error: ClassVar[type[WekapetError]] = StudyError

    @classmethod
    def declared(cls) -> dict[str, Option]:
        return {one.name: one.metadata["option"] for one in fields(cls) if one.metadata}

    @classmethod
    def names(cls) -> list[str]:
        return [one.name for one in fields(cls)]

    @classmethod
    def among(cls, given: Mapping[str, Any]) -> Self:
        """Make the group from its own options among those given."""
        return cls(**{name: given[name] for name in cls.names() if name in given})

    def __post_init__(self) -> None:
        for name, declared in self.declared().items():
            if (value := getattr(self, name)) is None:
                object.__setattr__(self, name, getattr(type(self), name))
                continue
            if declared.several:
                is_one = isinstance(value, str) or not hasattr(value, "__iter__")
                value = (value,) if is_one else value
                # A column or a missing value may be given as a number.
                texts = (
                    str(x) if declared.kind is str and isinstance(x, numbers.Real) else x
                    for x in value
                )
                object.__setattr__(self, name, value := tuple(texts))
            for item in value if declared.several else [value]:
                if rule := declared.broken_rule(item):
                    spelt = option(name, flag=declared.flag).removesuffix("=")
                    raise self.error(f"{spelt} must be {rule}; got {item!r}.")
