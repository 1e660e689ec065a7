"""Checks an object's parameters. Each error names the parameter, the rule and the value."""

import math
import numbers
from typing import Any

from wekapet.errors import ModelError


def require(owner: object, name: str, holds: bool, rule: str) -> None:
    if not holds:
        value = getattr(owner, name)
        raise ModelError(f"{type(owner).__name__}: {name} must be {rule}; got {value!r}.")


def int_at_least(owner: object, name: str, least: int) -> int:
    value: Any = getattr(owner, name)
    holds = isinstance(value, numbers.Integral) and least <= int(value) < 2**31
    require(owner, name, holds, f"a whole number, {least} or more")
    return int(value)


def positive_float(owner: object, name: str, below: float = math.inf) -> float:
    value: Any = getattr(owner, name)
    rule = "above 0" if below == math.inf else f"above 0 and below {below}"
    require(owner, name, isinstance(value, numbers.Real) and 0 < float(value) < below, rule)
    return float(value)


def float_within(owner: object, name: str, least: float = 0, most: float = math.inf) -> float:
    value: Any = getattr(owner, name)
    holds = isinstance(value, numbers.Real) and least <= float(value) <= min(most, 1e300)
    rule = f"{least} or more" if most == math.inf else f"from {least} to {most}"
    require(owner, name, holds, rule)
    return float(value)
