"""Reads a model file's bytes, unpacking them within a limit if they are gzipped."""

import gzip
import io
import zlib
from pathlib import Path

from wekapet.errors import ModelFileError
from wekapet.files import StrPath

MOST_JAVA_BYTES = 2**31 - 1024

_GZIP = b"\x1f\x8b"
# Java holds several copies of what it is given, so a small file may not unpack to a large one.
_ALWAYS_UNPACKED, _MOST_GROWTH = 100 << 20, 30


def unpacked_bytes(path: StrPath) -> bytes:
    try:
        content = Path(path).read_bytes()
        if not content.startswith(_GZIP):
            return content
        _require_modest_size(content, path)
        return gzip.decompress(content)
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise ModelFileError(f"{path} is cut short or damaged ({error}). Copy it again.") from None
    except OSError as error:
        raise ModelFileError(f"{path}: {error.strerror}. Name a saved model.") from None


def _require_modest_size(packed: bytes, path: StrPath) -> None:
    limit = min(max(_ALWAYS_UNPACKED, _MOST_GROWTH * len(packed)), MOST_JAVA_BYTES)
    with gzip.open(io.BytesIO(packed)) as stream:
        # Seeking unpacks a little at a time, and keeps nothing.
        if stream.seek(limit + 1) <= limit:
            return
    if limit == MOST_JAVA_BYTES:
        raise ModelFileError(f"{path} unpacks to over 2 GB, which Java cannot be given.")
    raise ModelFileError(
        f"{path} unpacks to over {_ALWAYS_UNPACKED >> 20} MB and over {_MOST_GROWTH} times its "
        "size, which is the limit. If you trust it, unpack it with gunzip and name the result."
    )
