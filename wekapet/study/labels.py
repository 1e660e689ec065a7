"""Short names for models, for table headings and legends."""

import re
from collections.abc import Sequence

from wekapet.trees.text import printable

_LONGEST = 22


def short_labels(models: Sequence[str]) -> dict[str, str]:
    brief = [printable(re.sub(r"\b(?:[a-z]+\.){2,}(?=[A-Z])", "", model)) for model in models]
    return {
        model: label
        if len(label) <= _LONGEST and brief.count(label) == 1
        else f"{re.split('[ (]', label)[0][: _LONGEST - 4]} #{at}"
        for at, (model, label) in enumerate(zip(models, brief, strict=True), 1)
    }
