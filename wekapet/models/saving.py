"""The model file: a zip of model.json and its binary parts."""

import io
import json
import platform
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sklearn.utils.validation import check_is_fitted

from wekapet._version import __version__
from wekapet.errors import HeapError, ModelFileError, WekaError, warn
from wekapet.files import StrPath, refuse_existing, write_atomically
from wekapet.jvm import runtime
from wekapet.jvm.failures import MissingClassError, RefusedClassError
from wekapet.models.codec import Decoder, Encoder, UnregisteredClassError

FORMAT = "wekapet-model"
FORMAT_VERSION = 2

_INDEX = "model.json"
_MOST_BYTES = 8 << 30
_JAVA_STREAM = b"\xac\xed"


def save(model: Any, path: StrPath, *, overwrite: bool = False, trust: Sequence[str] = ()) -> None:
    """Write a fitted model to one file, without pickle.

    Parameters
    ----------
    model : estimator
        A fitted wekapet estimator, or a Pipeline of them.
    path : str or path-like
        The file to write.
    overwrite : bool, default False
        Replace a file that is there.
    trust : list of str, default ()
        The beginnings of further Java class names to allow, such as "libsvm.".
    """
    refuse_existing(path, overwrite)
    encoder = Encoder()
    encoded = encoder.encode(model)
    check_is_fitted(model)
    versions = {"wekapet": __version__, "python": platform.python_version()}
    if runtime.is_started():
        versions |= {"weka": runtime.platform().weka, "java": runtime.platform().java}
    index = {"format": FORMAT, "version": FORMAT_VERSION, "made_by": versions, "model": encoded}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, part in {_INDEX: json.dumps(index).encode(), **encoder.parts}.items():
            archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
    # Better to learn now that the file would be refused than on the day that it is needed.
    _read(content.getvalue(), path, trust)
    write_atomically(path, content.getvalue(), overwrite=overwrite)


def require_storable(model: Any) -> None:
    """Before a long fit: raise ModelFileError if a file could not hold even its parameters."""
    Encoder().encode(model)


def load(path: StrPath, *, trust: Sequence[str] = ()) -> Any:
    """Read a saved model, without pickle, and deserialising only an allow-list of Java classes.

    Parameters
    ----------
    path : str or path-like
        A file from ``save`` or ``wekapet fit``.
    trust : list of str, default ()
        The beginnings of further Java class names to allow, such as "libsvm.".
    """
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise ModelFileError(f"{path}: {error.strerror}. Name a saved model.") from None
    return _read(content, path, trust)


def _read(content: bytes, path: StrPath, trust: Sequence[str]) -> Any:
    if not content.startswith(b"PK"):
        what = (
            "Weka's own kind of model file" if content.startswith(_JAVA_STREAM) else "not a model"
        )
        raise ModelFileError(f"{path} is {what}. Name a file from 'wekapet fit' or wekapet.save.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            index = _index(archive, path)
            trusted = [trust] if isinstance(trust, str) else trust
            model = Decoder(archive.read, trusted).decode(index["model"])
            made_by = index["made_by"].get("weka")
            # A J48 loads without Java, if that is not yet running.
            has_java_parts = any(name.endswith(".ser") for name in archive.namelist())
            uses_java = has_java_parts and runtime.is_started()
    except UnregisteredClassError as error:
        raise ModelFileError(
            f"{path} holds a {str(error)[:100]!r}, a class of its author's. First import the code "
            "that marks it with @wekapet.register (--import FILE.py on the command line)."
        ) from None
    except (ModelFileError, HeapError):
        raise
    except WekaError as error:
        raise ModelFileError(_java_problem(error, path)) from None
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RecursionError),
        *(LookupError, ValueError, TypeError, AttributeError),
    ) as error:
        raise ModelFileError(
            f"{path} is cut short or damaged ({error}). Copy it again, or fit the model again."
        ) from None
    if uses_java and made_by and made_by != (running := runtime.platform().weka):
        warn(f"{path} was made with Weka {made_by}, and is now running on {running}.")
    return model


def _index(archive: zipfile.ZipFile, path: StrPath) -> dict[str, Any]:
    entries = archive.infolist()
    if sum(entry.file_size for entry in entries) > _MOST_BYTES:
        raise ModelFileError(f"{path} unpacks to over {_MOST_BYTES >> 30} GB, which no model does.")
    if any(entry.flag_bits & 1 or entry.compress_type not in (0, 8) for entry in entries):
        raise zipfile.BadZipFile("an entry is packed in an unknown way")
    index = json.loads(archive.read(_INDEX)) if _INDEX in archive.namelist() else {}
    if index.get("format") != FORMAT:
        raise ModelFileError(
            f"{path} is not a model. Name a file from 'wekapet fit' or wekapet.save."
        )
    if index["version"] > FORMAT_VERSION:
        raise ModelFileError(
            f"{path} is in format {index['version']}, from a newer wekapet. Upgrade it."
        )
    return dict(index)


def _java_problem(error: WekaError, path: StrPath) -> str:
    if isinstance(error, RefusedClassError):
        return (
            f"{path}: the Java class {error} is not on the allow-list. If you trust the model's "
            "source, allow it with --trust NAME (trust=[NAME] in Python)."
        )
    if isinstance(error, MissingClassError):
        return f"{path} needs the Java class {error}. Install the Weka package that has it."
    return f"{path}: Weka cannot read the model ({error}). Copy it again, or fit the model again."
