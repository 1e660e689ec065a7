"""Reads, decompresses and decodes a file's bytes. Java would decode them wrongly in a C locale."""

import codecs
import contextlib
import gzip
import json
import sys
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from wekapet.errors import DataError, suggestion
from wekapet.readers.options import SEPARATORS, ReadOptions, read_option

STDIN = Path("-")

_CHUNK = 1 << 20
_READ_UNSURVEYED = 1 << 23


def shown(path: Path) -> Path:
    """The name by which messages call this file."""
    return Path("stdin") if path == STDIN else path


def without_gz(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def suffix_of(path: Path) -> str:
    """The ending that tells a file's format: in lower case, and before any .gz."""
    return without_gz(path).suffix.lower()


def copy_for_arrow(content: bytes) -> pa.Buffer:
    """Arrow's threads may free their input late. Freeing Python's bytes at exit then aborts."""
    copy = pa.allocate_buffer(len(content))
    pa.FixedSizeBufferWriter(copy).write(content)
    return copy


def read_utf8(path: Path, options: ReadOptions) -> bytes:
    return to_utf8(read_bytes(path, options), shown(path), options)


def read_bytes(path: Path, options: ReadOptions) -> bytes:
    name = shown(path)
    try:
        with _rewindable(path, options) as file:
            is_gzip = file.read(2) == b"\x1f\x8b"
            file.seek(0)
            stream = gzip.GzipFile(fileobj=file, mode="rb") if is_gzip else file
            content = _within_limits(stream, "decompressed" if is_gzip else "size", name, options)
    except FileNotFoundError:
        neighbours = (other.name for other in path.parent.glob("*"))
        near = suggestion(path.name, neighbours) or " Check the path."
        raise DataError(f"{name}: there is no such file.{near}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise DataError(f"{name}: the gzip data is damaged ({error}). Copy it again.") from None
    except OSError as error:
        raise DataError(f"{name}: {error.strerror}. Name a file that you can read.") from None
    if not content or content.isspace():
        raise DataError(f"{name}: the file is empty. Check that it was saved whole.")
    return content


@contextlib.contextmanager
def _rewindable(path: Path, options: ReadOptions) -> Iterator[Any]:
    with contextlib.nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as file:
        if path != STDIN and path.is_file():
            options.enforce("size", path.stat().st_size, path)
            yield file
            return
        with tempfile.SpooledTemporaryFile(_READ_UNSURVEYED) as copy:
            while chunk := file.read(_CHUNK):
                options.enforce("size", copy.tell() + len(chunk), shown(path))
                copy.write(chunk)
            copy.seek(0)
            yield copy


def _within_limits(stream: Any, limit: str, path: Path, options: ReadOptions) -> bytes:
    content: bytes = stream.read(_READ_UNSURVEYED)
    options.enforce(limit, len(content), path)
    if len(content) == _READ_UNSURVEYED:
        stream.seek(0)
        size = _survey(stream, limit, path, options, is_text=b"\0" not in content)
        stream.seek(0)
        content = stream.read(size)
    return content


def _survey(stream: Any, limit: str, path: Path, options: ReadOptions, is_text: bool) -> int:
    """Go through a large file without keeping it, and refuse what is clearly over a limit.

    The counts are rough, as nothing is parsed. The readers make the exact checks.
    """
    marks = ("\n\r" + (options.separator or SEPARATORS)).encode()
    totals, size, unbroken = np.zeros(len(marks), np.int64), 0, 0
    while chunk := stream.read(_CHUNK):
        size += len(chunk)
        options.enforce(limit, size, path)
        if is_text:
            text = np.frombuffer(chunk, np.uint8)
            counts = [np.count_nonzero(text == mark) if mark in chunk else 0 for mark in marks]
            totals += np.array(counts)
            unbroken = 0 if any(counts) else unbroken + len(chunk)
            options.enforce("field", unbroken // 4, path)  # UTF-8 takes up to 4 bytes a character.
            options.enforce("cells", totals[:2].max() + totals[2:].max(), path)
    options.enforce("columns", totals[2:].max() // (totals[:2].max() + 1), path)
    return size


def to_utf8(content: bytes, path: Path, options: ReadOptions) -> bytes:
    if options.encoding is None and content.isascii() and b"\0" not in content:
        return content.removesuffix(b"\x1a")
    # This tells UTF-8, UTF-16 and UTF-32 apart. No bytes show which code page was meant.
    encoding = options.encoding or json.detect_encoding(content)
    try:
        text = content.decode(encoding).encode()
    except LookupError:
        raise DataError(f"There is no encoding {encoding!r}. Try utf-8 or cp1252.") from None
    except UnicodeError as error:
        raise DataError(
            f"{path}, line {_line_at(content, getattr(error, 'start', 0))}: this is not valid "
            f"{encoding}. Save the file as UTF-8, or name its encoding. Excel's plain CSV on a "
            f"Western Windows needs {read_option('encoding', 'cp1252')}."
        ) from None
    if (at := text.find(b"\0")) >= 0:
        raise DataError(
            f"{path}, line {_line_at(text, at)}: this is not text, or it is damaged. wekapet reads "
            "ARFF, CSV, TSV, xlsx, Parquet and Feather; for text in an unusual encoding, give "
            f"{read_option('encoding')}."
        )
    return text.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")


def _line_at(content: bytes, offset: int) -> int:
    return 1 + max(content.count(b"\n", 0, offset), content.count(b"\r", 0, offset))
