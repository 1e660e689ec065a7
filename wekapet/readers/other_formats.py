"""Recognises kinds of file that wekapet does not read, so that it can say what they are."""

import io
import re
import zipfile
from pathlib import Path

from wekapet.errors import DataError

_UNPACK = "Unpack it first; only gzip is read directly."
_CONVERT = "Save the table as CSV, ARFF or Parquet."
_RESAVE = "Save it as .xlsx or CSV."
_SIGNATURES = {
    rb"\xd0\xcf\x11\xe0": ("an old (.xls) or protected Excel file", _RESAVE),
    rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis": ("an OpenDocument file", _RESAVE),
    rb"BZh[1-9]1AY&SY": ("compressed with bzip2 (.bz2)", _UNPACK),
    rb"\xfd7zXZ\0": ("compressed with xz", _UNPACK),
    rb"\x28\xb5\x2f\xfd": ("compressed with Zstandard", _UNPACK),
    rb"7z\xbc\xaf\x27\x1c": ("a 7-Zip archive", _UNPACK),
    rb".{257}ustar *\0": ("a tar archive", _UNPACK),
    rb"%PDF-\d": ("a PDF document", _CONVERT),
    rb"SQLite format 3\0": ("an SQLite database", _CONVERT),
    rb"\$FL[23]@\(#\)": ("an SPSS file", _CONVERT),
    rb"(RDX\d\n)?X\n\0\0\0": ("R's own kind of data file", "Save the table with write.csv."),
    rb"\xac\xed\0\x05": ("a serialised Java object, such as a Weka model", "Name a data file."),
}
_MARKUP = {
    rb"""\s*(\[\s*[\[{]|\{\s*"[^"]*"\s*:)""": ("JSON of another shape than Weka's", _CONVERT),
    rb"(?i)\s*<(\?xml|!doctype|html)\b": ("HTML, or XML other than XRFF", _CONVERT),
}


def refuse_other_formats(content: bytes, path: Path) -> None:
    _refuse(_SIGNATURES, content, path)
    if content.startswith(b"PK") and _is_zip_without_workbook(content):
        raise DataError(f"{path}: this is a zip archive, not an xlsx workbook. {_UNPACK}")


def refuse_markup(text: bytes, path: Path) -> None:
    _refuse(_MARKUP, text, path)


def _refuse(signatures: dict[bytes, tuple[str, str]], content: bytes, path: Path) -> None:
    for signature, (what, remedy) in signatures.items():
        if re.match(signature, content, re.DOTALL):
            raise DataError(f"{path}: this is {what}, which wekapet does not read. {remedy}")


def _is_zip_without_workbook(content: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return not any(name.startswith("xl/") for name in archive.namelist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return False
