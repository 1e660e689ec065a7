"""A file's bytes, decompressed and decoded here, because Java gets it wrong in a C locale."""

import codecs
import gzip
import io
import re
import zlib
from pathlib import Path

from wekapet.errors import DataError, suggestion, warn
from wekapet.readers.options import ReadOptions

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_UTF8_SEQUENCE = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")
_CHUNK = 1 << 22


def read_bytes(path: Path, options: ReadOptions) -> bytes:
    try:
        options.enforce("size", path.stat().st_size, path)
        with path.open("rb") as file:
            content = file.read() if path.is_file() else _read_stream(file, "size", path, options)
    except FileNotFoundError:
        neighbours = (other.name for other in path.parent.glob("*"))
        near = suggestion(path.name, neighbours) or " Check the path."
        raise DataError(f"{path}: there is no such file.{near}") from None
    except OSError as error:
        raise DataError(f"{path}: {error.strerror}. Name a file that you can read.") from None
    if content.startswith(b"\x1f\x8b"):
        try:
            with gzip.open(io.BytesIO(content)) as stream:
                content = _read_stream(stream, "decompressed", path, options)
        except (OSError, EOFError, zlib.error) as error:
            raise DataError(f"{path}: the gzip data is damaged ({error}). Copy it again.") from None
    if not content or content.isspace():
        raise DataError(f"{path}: the file is empty.")
    return content


def _read_stream(stream: io.BufferedIOBase, limit: str, path: Path, options: ReadOptions) -> bytes:
    content = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        options.enforce(limit, content.tell() + len(chunk), path)
        content.write(chunk)
    return content.getvalue()


def to_utf8(content: bytes, path: Path, options: ReadOptions) -> bytes:
    encoding = options.encoding or _evident_encoding(content)
    if encoding is not None or not content.isascii():
        content = _recode(content, encoding, path).removeprefix(codecs.BOM_UTF8)
    if (at := content.find(b"\0")) >= 0:
        raise DataError(
            f"{path}, line {line_at(content, at)}: this is not text, or it is damaged. wekapet "
            "reads ARFF, CSV, TSV and xlsx; for text in an unusual encoding, give --encoding."
        )
    return content.removesuffix(b"\x1a")


def line_at(content: bytes, offset: int) -> int:
    return 1 + max(content.count(b"\n", 0, offset), content.count(b"\r", 0, offset))


def _evident_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    start = content[:400]
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 8 and min(even, odd) < max(even, odd) / 8:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _recode(content: bytes, encoding: str | None, path: Path) -> bytes:
    try:
        return content.decode(encoding or "utf-8").encode()
    except LookupError:
        raise DataError(f"There is no encoding {encoding!r}. Try utf-8 or cp1252.") from None
    except UnicodeError as error:
        at = getattr(error, "start", 0)
        cut_short = getattr(error, "reason", "") == "unexpected end of data"
        # Real UTF-8 with a bad byte is damaged; it is not another encoding.
        if encoding is None and not cut_short and not _UTF8_SEQUENCE.search(content):
            recoded = _recode(content, "cp1252", path)
            if b"\0" not in recoded:
                warn(f"{path} is not UTF-8, so it was read as Windows-1252. See --encoding.")
            return recoded
        raise DataError(
            f"{path}, line {line_at(content, at)}: this is not valid {encoding or 'UTF-8'}. "
            "The file is damaged or is not text; if it has another encoding, give --encoding."
        ) from None
