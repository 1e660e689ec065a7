"""Weka's own ARFF parser."""

from dataclasses import dataclass

import numpy as np

from wekapet.data.dataset import Column, Dataset
from wekapet.jvm import instances, runtime


@dataclass
class ArffSyntaxError(Exception):
    """Weka's message, and the line, token and column (if known) at which it stopped."""

    message: str
    line: int
    token: str
    column: Column | None


def parse_arff(utf8: bytes, most_cells: int) -> tuple[Dataset, int]:
    """The table, and the first line that has a value too many, or 0. Stops past ``most_cells``."""
    reply = runtime.call("Arff.parse", utf8, np.array([float(most_cells)]))
    if len(reply) != 2:
        message, line, token, fields = reply
        column = None if fields == -1 else instances.column_from_java(fields)
        raise ArffSyntaxError(message, line, token, column)
    return instances.download(reply[0]), reply[1]
