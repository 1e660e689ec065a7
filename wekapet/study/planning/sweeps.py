"""One model for each combination of some parameters' or Weka options' values."""

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any

from wekapet.errors import ModelError
from wekapet.models.settings import as_word, with_settings

_MOST_VARIANTS = 1000


def variants(
    name: str, model: str, fixed: Mapping[str, Any], sweep: Mapping[str, Any]
) -> Iterator[tuple[str, Any, dict[str, Any], dict[str, Any]]]:
    """Give each model's name, the model, its settings, and its swept values by short names.

    A key is a Weka option such as "-C", a {placeholder} in the command line, or a parameter.
    """
    for key, values in sweep.items():
        if not isinstance(values, list) or not values:
            raise ModelError(f"the sweep of {key!r} must be a list of values; got {values!r}.")
        if key in fixed:
            raise ModelError(f"{key!r} is both swept and among the parameters. Drop one.")
    if (count := math.prod(map(len, sweep.values()))) > _MOST_VARIANTS:
        raise ModelError(f"the sweep makes {count:,} models, and the most is {_MOST_VARIANTS:,}.")
    for values in itertools.product(*sweep.values()):
        chosen = dict(zip(sweep, values, strict=True))
        # The last part of a nested parameter's name is enough, unless two share it.
        short = [key.lstrip("-").rpartition("__")[2] for key in chosen]
        keys = short if len(set(short)) == len(short) else list(chosen)
        words = (f"{key}={as_word(value)}" for key, value in zip(keys, values, strict=True))
        plain = (x if isinstance(x, int | float) else as_word(x) for x in values)
        swept = dict(zip(keys, plain, strict=True))
        settings = {**fixed, **chosen}
        yield " ".join([name, *words]), with_settings(model, settings), settings, swept
