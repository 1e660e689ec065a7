"""Findings for programs."""

import json
import math
from typing import Any


def strict_json(fields: dict[str, Any]) -> str:
    """Infinities are the strings "inf" and "-inf", and NaN is null."""
    return json.dumps(_finite(fields), indent=1, ensure_ascii=False, allow_nan=False)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value
