"""Names an option in a message as its caller writes it: a parameter, a flag or a key."""

import contextlib
import json
from collections.abc import Iterator
from typing import Literal

Caller = Literal["python", "command line", "study file"]

_NO_VALUE = object()
# One for the whole process, so that a study's threads speak as its main thread does.
_callers: list[Caller] = ["python"]


@contextlib.contextmanager
def called_from(caller: Caller) -> Iterator[None]:
    """Within this block, messages name options as that kind of caller writes them."""
    _callers.append(caller)
    try:
        yield
    finally:
        _callers.pop()


def is_called_from_python() -> bool:
    return _callers[-1] == "python"


def for_caller(*, python: str, command_line: str) -> str:
    """Choose between two whole wordings, where the remedies differ by more than a name."""
    return python if is_called_from_python() else command_line


def option(name: str, value: object = _NO_VALUE, *, flag: str = "", of: str = "") -> str:
    """Spell an option, with a value for it if one is given.

    ``option("header_row", 0)`` is ``header_row=0`` in Python, ``--header-row 0`` on the command
    line and ``header_row = 0`` in a study file. ``flag`` is the name outside Python, if that is
    another. ``of`` is the Python function that takes the parameter, if the caller may have called
    some other: ``option("sheet", of="read_data")`` is ``read_data(sheet=...)``.
    """
    has_value = value is not _NO_VALUE
    if is_called_from_python():
        written = f"{name}={repr(value) if has_value else '...' if of else ''}"
        return f"{of}({written})" if of else written
    key = flag or name
    if _callers[-1] == "study file":
        return f"{key} = {json.dumps(value, ensure_ascii=False)}" if has_value else repr(key)
    dashed = "--" + key.replace("_", "-")
    if not has_value or value is True:
        return dashed
    values = value if isinstance(value, list) else [value]
    return " ".join(f"{dashed} {one!r}" for one in values)
