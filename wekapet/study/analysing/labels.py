"""Short names for models, for table headings and legends."""

import re
from collections.abc import Sequence

from wekapet.errors import printable
from wekapet.jvm.schemes import Scheme

_LONGEST = 22


def without_packages(command: str) -> str:
    return re.sub(r"\b(?:[a-z]+\.){2,}(?=[A-Z])", "", command)


def names_of_schemes(commands: Sequence[str]) -> dict[str, str]:
    """Name each command line by its class, with its options where another has the same class."""
    short = {command: without_packages(command) for command in commands}
    classes = {command: Scheme.parse(name).class_name for command, name in short.items()}

    def shortest(command: str) -> str:
        unique = (by for by in (classes, short) if list(by.values()).count(by[command]) == 1)
        return next((by[command] for by in unique), command)

    return {command: shortest(command) for command in short}


def short_labels(models: Sequence[str]) -> dict[str, str]:
    brief = [printable(without_packages(model)) for model in models]
    return {
        model: label
        if len(label) <= _LONGEST and brief.count(label) == 1
        else f"{re.split('[ (]', label)[0][: _LONGEST - 4]} #{at}"
        for at, (model, label) in enumerate(zip(models, brief, strict=True), 1)
    }
