"""Saves and loads wekapet's model files (a zip of model.json and its parts), and loads Weka's."""

import io
import json
import os
import platform
import zipfile
import zlib
from collections.abc import Sequence
from typing import Any

from sklearn.utils.validation import check_is_fitted

from wekapet._version import __version__
from wekapet.errors import HeapError, ModelFileError, WekaError
from wekapet.files import StrPath, refuse_existing, write_atomically
from wekapet.jvm import runtime
from wekapet.jvm.fitted_elsewhere import FittedElsewhere, is_wrapped_classifier
from wekapet.jvm.packages.used import lacking, used_by_objects
from wekapet.jvm.unreadable import why_unreadable
from wekapet.jvm.versions.jars import BUNDLED, chosen_jar, is_bundled
from wekapet.jvm.versions.known_changes import answers_as_bundled
from wekapet.migrations import model_files
from wekapet.models.core.stored_form import FORMAT_VERSION, require_known_version
from wekapet.models.saving.codec import Decoder, Encoder, UnregisteredClassError
from wekapet.models.saving.packed_files import unpacked_bytes
from wekapet.models.saving.weka_models import as_estimator, read_wekas_file
from wekapet.option_names import for_caller, option

FORMAT = "wekapet-model"

_INDEX = "model.json"
_MOST_BYTES = 8 << 30
_JAVA_STREAM = b"\xac\xed"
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
    objects = (part for name, part in encoder.parts.items() if name.endswith(".ser"))
    index |= {"packages": used} if (used := used_by_objects(objects, encoder.jar)) else {}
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
        For Weka's model: its training data, or only the header of that. A model needs it if it was
        saved without a header and keeps none inside; it is then checked against all that the model
        reveals. Its rows give ``evaluate`` the baseline of the relative errors.
    target : str, optional
        The class column of ``train``, for a model without a header. The default is the one that
        the model remembers, or else the last.
    weka : str or path-like, optional
        The weka.jar of the version that made the model, which then runs on it. A file never names
        a jar itself, so a model that was fitted with ``weka`` needs it here too. "bundled" accepts
        the bundled Weka's answers for a model that another version of Weka, or of a package, may
        answer differently.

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
    if is_wrapped_classifier(path):
        if chosen_jar(weka) is not None:
            raise ModelFileError(
                "This classifier already runs on the bundled Weka. Leave out weka."
            )
        return as_estimator(FittedElsewhere.from_wrapper(path), path.classname, train, target)
    if not isinstance(path, str | os.PathLike):
        raise ModelFileError(f"path must name a model file; got {type(path).__name__}.")
    content = unpacked_bytes(path)
    trusted = [trust] if isinstance(trust, str) else trust
    if content.startswith(_JAVA_STREAM):
        return read_wekas_file(content, str(path), trusted, train, target, weka)
    if train is not None:
        raise ModelFileError(f"{path} is not a file from Weka, so leave out {option('train')}.")
    return _read(content, path, trusted, weka)


def _read(content: bytes, path: StrPath, trust: Sequence[str], weka: StrPath | None) -> Any:
    jar = chosen_jar(weka)
    if not content.startswith(b"PK"):
        is_xml = content.lstrip().startswith(b"<")
        what = "XML, which holds Weka's options or PMML" if is_xml else "not a model"
        raise ModelFileError(f"{path} is {what}. {_NAME_A_MODEL}")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            index = _index(archive, path)
            if not is_bundled(weka) and (difference := lacking(index.get("packages", {}))):
                accepting = f" {option('weka', BUNDLED)} accepts another build's answers."
                raise ModelFileError(
                    f"{path} was made with {difference}.{'' if jar else accepting}"
                )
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
        raise ModelFileError(why_unreadable(error, path, jar)) from None
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RecursionError),
        *(LookupError, ValueError, TypeError, AttributeError),
    ) as error:
        raise ModelFileError(f"{path} is cut short or damaged ({error}). {_FIT_AGAIN}") from None
    if jar is not None and not decoder.has_used_jar:
        raise ModelFileError(f"{path} was not fitted on a jar, so leave out {option('weka')}.")
    if (
        jar is None
        and uses_java
        and made_by
        and not (is_bundled(weka) or answers_as_bundled(made_by))
    ):
        raise ModelFileError(
            f"{path} was made with Weka {made_by}, and the bundled Weka {runtime.platform().weka} "
            "may answer differently. Install the python-weka-wrapper3 that made it, fit it again, "
            f"or give {option('weka', BUNDLED)} for the bundled Weka's answers."
        )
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
    require_known_version(index["version"], path)
    return dict(index) if index["version"] == FORMAT_VERSION else model_files.upgraded(index)
