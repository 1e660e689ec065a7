"""The message format shared with java/wekapet/bridge/Wire.java."""

import collections
import struct
from typing import Any, NoReturn

import numpy as np

_HEAD = struct.Struct("<ci")
_ARRAY_TYPES: dict[bytes, np.dtype[Any]] = {b"I": np.dtype("<i4"), b"D": np.dtype("<f8")}
_LISTS, _INTEGERS = (list, tuple), (int, np.integer)

# Finalisers run at any moment and in any process, so they only queue; the next call releases.
released: collections.deque[int] = collections.deque()


class Handle:
    """Refers to a Java object by number, and keeps that object alive for as long as it lives."""

    __slots__ = ("_queue", "id")

    def __init__(self, number: int) -> None:
        self.id = number
        self._queue = released

    def __del__(self) -> None:
        self._queue.append(self.id)

    def __reduce__(self) -> NoReturn:
        raise TypeError("A handle on a Java object cannot be copied.")


def encode(item: object) -> bytes:
    parts: list[Any] = []
    _write(item, parts)
    return b"".join(parts)


def decode(message: bytes) -> Any:
    return _read(message, 0)[0]


def _write(item: object, parts: list[Any]) -> None:
    # Strings are tested for first, because a table's header has thousands of them.
    if isinstance(item, str):
        text = item.encode("utf-8", "replace")
        parts += _HEAD.pack(b"s", len(text)), text
    elif isinstance(item, _LISTS):
        parts.append(_HEAD.pack(b"L", len(item)))
        for element in item:
            _write(element, parts)
    elif isinstance(item, np.ndarray):
        tag = b"D" if item.dtype.kind == "f" else b"I"
        parts += _HEAD.pack(tag, item.size), np.ascontiguousarray(item, _ARRAY_TYPES[tag]).ravel()
    elif isinstance(item, Handle):
        parts.append(_HEAD.pack(b"h", item.id))
    elif isinstance(item, _INTEGERS):
        parts.append(_HEAD.pack(b"z" if isinstance(item, bool) else b"i", item))
    elif isinstance(item, bytes):
        parts += _HEAD.pack(b"b", len(item)), item
    elif item is None:
        parts.append(_HEAD.pack(b"h", 0))  # No object has this number, so Java gets null.
    else:
        raise TypeError(f"{type(item).__name__} cannot be sent to Java")


def _read(message: bytes, at: int) -> tuple[Any, int]:
    tag, number = _HEAD.unpack_from(message, at)
    at += _HEAD.size
    if tag == b"L":
        items = []
        for _ in range(number):
            item, at = _read(message, at)
            items.append(item)
        return items, at
    if tag in _ARRAY_TYPES:
        array = np.frombuffer(message, _ARRAY_TYPES[tag], number, at).copy()
        return array, at + array.nbytes
    if tag in (b"s", b"b"):
        body = message[at : at + number]
        return body.decode() if tag == b"s" else body, at + number
    if tag == b"h":
        return Handle(number), at
    return bool(number) if tag == b"z" else number, at
