"""Weka's archive of UCI data sets, fetched once into the user's cache."""

import http.client
import io
import os
import urllib.request
import zipfile
import zlib
from pathlib import Path

from wekapet.errors import DataError
from wekapet.files import write_atomically
from wekapet.jvm.settings import cache_folder
from wekapet.remarks import note

ADDRESS = "https://prdownloads.sourceforge.net/weka/datasets-UCI.jar"

_MOST_BYTES = 100_000_000
_TIMEOUT_SECONDS = 60


def cached_archive() -> Path:
    path = cache_folder() / "datasets-UCI.jar"
    if path.is_file():
        return path
    address = os.environ.get("WEKAPET_UCI_URL") or ADDRESS
    note(f"Downloading {address} to {path}")
    try:
        with urllib.request.urlopen(address, timeout=_TIMEOUT_SECONDS) as response:
            content = response.read(_MOST_BYTES)
        # A mirror's error page, or half a download, must not stay in the cache.
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _MOST_BYTES:
                raise zipfile.BadZipFile("it is too large")
            if archive.testzip() or not any(name.endswith(".arff") for name in archive.namelist()):
                raise zipfile.BadZipFile("it holds no whole ARFF files")
    except (
        OSError,
        ValueError,
        http.client.HTTPException,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise DataError(
            f"{address} did not give Weka's archive ({error}). Download datasets-UCI.jar yourself "
            "and name it with --data."
        ) from None
    write_atomically(path, content)
    return path
