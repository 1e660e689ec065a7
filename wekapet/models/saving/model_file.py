"""Saves and loads wekapet's model files (a zip of model.json and its parts), and loads Weka's."""

import gzip
import io
import json
import os
import platform
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from sklearn.utils.validation import check_is_fitted

from wekapet._version import __version__
from wekapet.errors import HeapError, ModelFileError, WekaError, warn
from wekapet.files import StrPath, refuse_existing, write_atomically
from wekapet.jvm import runtime
from wekapet.jvm.failures import (
    ChangedClassError,
    DamagedStreamError,
    HeaderMismatchError,
    MissingClassError,
    RefusedClassError,
)
from wekapet.jvm.fitted_elsewhere import FittedElsewhere, is_wrapped_classifier
from wekapet.jvm.versions.jars import WekaJar, named_jar
from wekapet.jvm.weka_packages import installation_advice
from wekapet.models.saving.codec import Decoder, Encoder, UnregisteredClassError
from wekapet.models.saving.weka_models import as_estimator
from wekapet.option_names import for_caller, option

FORMAT = "wekapet-model"
FORMAT_VERSION = 2

_INDEX = "model.json"
_MOST_BYTES = 8 << 30
_MOST_JAVA_BYTES = 2**31 - 1024
_JAVA_STREAM, _GZIP = b"\xac\xed", b"\x1f\x8b"
_FIT_AGAIN = "Copy it again, or fit the model again."
_NAME_A_MODEL = "Name a file from 'wekapet fit' or wekapet.save, or a .model file from Weka."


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
    if encoder.jar is not None:
        versions |= {"weka": encoder.jar.version, "weka_sha256": encoder.jar.sha256}
    index = {"format": FORMAT, "version": FORMAT_VERSION, "made_by": versions, "model": encoded}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, part in {_INDEX: json.dumps(index).encode(), **encoder.parts}.items():
            archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
    # Better to learn now that the file would be refused than on the day that it is needed.
    _read(content.getvalue(), path, [trust] if isinstance(trust, str) else trust, encoder.jar)
    write_atomically(path, content.getvalue(), overwrite=overwrite)


def require_storable(model: Any) -> None:
    """Raise ModelFileError before a long fit if a file could not hold the model's parameters."""
    Encoder().encode(model)


def load(
    path: Any,
    *,
    trust: Sequence[str] = (),
    train: Any = None,
    target: str | None = None,
    weka: StrPath | None = None,
) -> Any:
    """Open a saved model as a fitted estimator: wekapet's own file, or Weka's ``.model``.

    No pickle is used, and only an allow-list of Java classes is deserialised. The estimator matches
    columns and labels by name, whatever their order.

    Parameters
    ----------
    path : str, path-like or weka.classifiers.Classifier
        A file from ``save``; one that Weka saved, gzipped or not; or a fitted classifier of
        python-weka-wrapper3, which is copied.
    trust : list of str, default ()
        The beginnings of further Java class names to allow, such as "libsvm.".
    train : str, path-like or weka.core.dataset.Instances, optional
        For Weka's model: its training data. One that was saved without a header needs it, as ARFF.
        It also gives ``evaluate`` the baseline of the relative errors.
    target : str, optional
        The class column of ``train``, for a model without a header. The default is the one that
        the model remembers, or else the last.
    weka : str or path-like, optional
        The weka.jar of the version that made the model, which then runs on it. A file never names
        a jar itself, so a model that was fitted with ``weka`` needs it here too.

    Returns
    -------
    estimator
        For Weka's model, a fitted ``WekaClassifier`` or ``WekaRegressor``.

    Examples
    --------
    >>> import wekapet
    >>> X, y, _ = wekapet.make_data("tree", rows=100)
    >>> wekapet.J48().fit(X, y).export_weka("j48.model")
    >>> wekapet.load("j48.model").classes_.tolist()
    ['a', 'b', 'c']
    """
    jar = None if weka is None else named_jar(weka)
    if is_wrapped_classifier(path):
        if jar is not None:
            raise ModelFileError(
                "This classifier already runs on the bundled Weka. Leave out weka."
            )
        return as_estimator(FittedElsewhere.from_wrapper(path), path.classname, train, target)
    if not isinstance(path, str | os.PathLike):
        raise ModelFileError(f"path must name a model file; got {type(path).__name__}.")
    try:
        with Path(path).open("rb") as file:
            is_gzipped = file.peek(2).startswith(_GZIP)
            content = _unpacked(file, path) if is_gzipped else file.read()
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise ModelFileError(f"{path} is cut short or damaged ({error}). Copy it again.") from None
    except OSError as error:
        raise ModelFileError(f"{path}: {error.strerror}. Name a saved model.") from None
    trusted = [trust] if isinstance(trust, str) else trust
    if content.startswith(_JAVA_STREAM):
        return _read_wekas(content, str(path), trusted, train, target, jar)
    if train is not None:
        raise ModelFileError(f"{path} is not a file from Weka, so leave out {option('train')}.")
    return _read(content, path, trusted, jar)


def _unpacked(file: IO[bytes], path: StrPath) -> bytes:
    content = io.BytesIO()
    with gzip.open(file) as stream:
        while chunk := stream.read(1 << 22):
            if content.tell() + len(chunk) > _MOST_JAVA_BYTES:
                raise ModelFileError(f"{path} unpacks to over 2 GB, which Java cannot be given.")
            content.write(chunk)
    return content.getvalue()


def _read_wekas(
    content: bytes,
    path: str,
    trusted: Sequence[str],
    train: Any,
    target: str | None,
    jar: WekaJar | None,
) -> Any:
    if len(content) > _MOST_JAVA_BYTES:
        raise ModelFileError(f"{path} is over 2 GB, which Java cannot be given.")
    try:
        fitted = FittedElsewhere.from_bytes(content, trusted, path, jar)
        return as_estimator(fitted, path, train, target)
    except HeapError:
        raise
    except WekaError as error:
        raise ModelFileError(_java_problem(error, path, jar)) from None


def _read(content: bytes, path: StrPath, trust: Sequence[str], jar: WekaJar | None) -> Any:
    if not content.startswith(b"PK"):
        is_xml = content.lstrip().startswith(b"<")
        what = "XML, which holds Weka's options or PMML" if is_xml else "not a model"
        raise ModelFileError(f"{path} is {what}. {_NAME_A_MODEL}")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            index = _index(archive, path)
            decoder = Decoder(archive.read, trust, jar, path)
            model = decoder.decode(index["model"])
            made_by = index["made_by"].get("weka")
            # A J48 loads without Java, if that is not yet running.
            has_java_parts = any(name.endswith(".ser") for name in archive.namelist())
            uses_java = has_java_parts and runtime.is_started()
    except UnregisteredClassError as error:
        how = for_caller(python="", command_line=", with --import FILE.py")
        raise ModelFileError(
            f"{path} holds a {str(error)[:100]!r}, a class of its author's. First import the code "
            f"that marks it with @wekapet.register{how}."
        ) from None
    except (ModelFileError, HeapError):
        raise
    except WekaError as error:
        raise ModelFileError(_java_problem(error, path, jar)) from None
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RecursionError),
        *(LookupError, ValueError, TypeError, AttributeError),
    ) as error:
        raise ModelFileError(f"{path} is cut short or damaged ({error}). {_FIT_AGAIN}") from None
    if jar is not None and not decoder.has_used_jar:
        raise ModelFileError(f"{path} was not fitted on a jar, so leave out {option('weka')}.")
    if jar is None and uses_java and made_by and made_by != (running := runtime.platform().weka):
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
        raise ModelFileError(f"{path} is not a model. {_NAME_A_MODEL}")
    if index["version"] > FORMAT_VERSION:
        raise ModelFileError(
            f"{path} is in format {index['version']}, from a newer wekapet. Upgrade it."
        )
    return dict(index)


def _java_problem(error: WekaError, path: StrPath, jar: WekaJar | None) -> str:
    reader = f"Weka {runtime.platform().weka}" if jar is None else jar.title
    name_its_jar = f"name the weka.jar of the version that saved it with {option('weka')}"
    if isinstance(error, RefusedClassError):
        return (
            f"{path}: the Java class {error} is not on the allow-list. If you trust the model's "
            f"source, allow it with {option('trust', [str(error)])}."
        )
    if isinstance(error, MissingClassError):
        advice = installation_advice(str(error)) or "Install the Weka package that has it."
        if jar is not None:
            advice = f"{reader} lacks it, and Weka's packages are not loaded there."
        return f"{path} needs the Java class {error}. {advice} If it is Weka's own, {name_its_jar}."
    if isinstance(error, ChangedClassError):
        return (
            f"{path} is from another version of Weka, and {str(error).partition(';')[0]} has "
            f"changed, so {reader} cannot read it. Fit the model again, or {name_its_jar}."
        )
    if isinstance(error, HeaderMismatchError):
        return f"{path} loads another model, and {error}. Open that file instead."
    if isinstance(error, DamagedStreamError):
        return f"{path} is cut short or damaged. {_FIT_AGAIN}"
    return f"{path}: Weka cannot read the model ({error}). Copy it again, or {name_its_jar}."
