"""A jar of another Weka that the user has named: its version, its checksum and its classes."""

import contextlib
import functools
import hashlib
import io
import os
import re
import threading
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from wekapet.errors import HeapError, ModelError, WekaError
from wekapet.files import write_atomically
from wekapet.jvm import runtime, settings
from wekapet.jvm.packages.installed import Package, classes_in, suited_to
from wekapet.jvm.wire import Handle
from wekapet.option_names import option

BUNDLED = "bundled"

_CLASSES_OF_EVERY_WEKA = {"weka/core/Instances.class", "weka/classifiers/Classifier.class"}
_VERSION_FILE = "weka/core/version.txt"

_loaded: dict[str, Handle] = {}
_loading = threading.Lock()


@dataclass(frozen=True, repr=False)
class WekaJar:
    """Two jars are the same Weka if their checksums agree, wherever they are kept."""

    path: Path = field(compare=False)
    version: str
    sha256: str

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return repr(str(self.path))

    @property
    def title(self) -> str:
        return f"Weka {self.version} ({self.path.name})"

    @property
    def takes_packages(self) -> bool:
        return "weka.core.WekaPackageManager" in _own_classes(self)

    def record(self) -> dict[str, str]:
        """What manifests and model files keep. It has no path, so they cannot name code to run."""
        return {"version": self.version, "sha256": self.sha256}

    def located(self) -> Path:
        """Find the file: where the user named it or, on a cluster's worker, the copy sent there."""
        for place in (self.path, _place_of_copy(self.sha256)):
            with contextlib.suppress(ModelError):
                if named_jar(place) == self:
                    return place
        raise ModelError(
            f"This model runs on the jar {self.path}, which is gone or has changed. Put it back."
        )

    def in_java(self) -> Handle:
        """Load the jar, once in each process."""
        # In a forked child this raises, where the lock might never be released.
        runtime.bridge()
        with _loading:
            if self.sha256 not in _loaded:
                _loaded[self.sha256] = self._load()
            return _loaded[self.sha256]

    def _load(self) -> Handle:
        home = settings.cache_folder() / "wekafiles-of-other-versions"
        try:
            home.mkdir(parents=True, exist_ok=True)
            of_packages = (jar for package in _packages_of(self) for jar in package.jars())
            places = list(map(str, [self.located(), *of_packages])), str(home)
            handle: Handle = runtime.call("OtherWeka.open", *places, has_m5_fault(self.version))
        except HeapError:
            raise
        except (WekaError, OSError) as error:
            raise ModelError(f"{self.title} cannot be started: {error}.") from None
        return handle


def has_m5_fault(version: str) -> bool:
    """Whether M5 needs the mend in M5.java. The fault came with both Weka 3.8.3 and 3.9.3."""
    number = tuple(map(int, re.findall(r"\d+", version)[:3]))
    return (3, 8, 3) <= number < (3, 9) or number >= (3, 9, 3)


def is_bundled(weka: object) -> bool:
    """Whether the user's ``weka=`` says in so many words that the bundled Weka is meant."""
    return isinstance(weka, str | os.PathLike) and os.fspath(weka) == BUNDLED


def chosen_jar(weka: object) -> WekaJar | None:
    """Give the jar that the user's ``weka=`` names, or None for the bundled Weka."""
    return None if weka is None or is_bundled(weka) else named_jar(weka)


def named_jar(weka: object) -> WekaJar:
    """Check that the user's ``weka=`` is a jar of Weka. None of its code runs yet."""
    if isinstance(weka, WekaJar):
        return weka
    if not isinstance(weka, str | os.PathLike):
        raise ModelError(f"{option('weka')} must be the path of a weka.jar; got {weka!r}.")
    try:
        path = Path(weka).expanduser().resolve()
        status = path.stat()
        return _read_jar(path, status.st_mtime_ns, status.st_size)
    except OSError as error:
        problem = f"cannot be read ({error.strerror})"
    except (zipfile.BadZipFile, zlib.error, ValueError):
        problem = "is not a jar of Weka"
    raise ModelError(f"{weka} {problem}. Give {option('weka')} the weka.jar of a Weka release.")


@functools.lru_cache(maxsize=64)
def _read_jar(path: Path, modified: int, size: int) -> WekaJar:
    """The time and the size are arguments so that a file that has changed is read again."""
    with path.open("rb") as file, zipfile.ZipFile(file) as archive:
        entries = set(archive.namelist())
        if not entries >= _CLASSES_OF_EVERY_WEKA:
            raise ValueError
        with archive.open(_VERSION_FILE) if _VERSION_FILE in entries else io.BytesIO() as text:
            number = re.search(rb"\d[\w.-]*", text.read(100))
        file.seek(0)
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
    version = number[0].decode().replace("-", ".", 2) if number else "of unknown version"
    return WekaJar(path, version, checksum)


@functools.lru_cache(maxsize=16)
def class_names(jar: WekaJar) -> frozenset[str]:
    """The classes of the jar, and of the installed packages that suit it."""
    return frozenset(_own_classes(jar).union(*map(Package.class_names, _packages_of(jar))))


@functools.lru_cache(maxsize=16)
def _own_classes(jar: WekaJar) -> set[str]:
    return classes_in(jar.located())


@functools.cache
def _packages_of(jar: WekaJar) -> list[Package]:
    return suited_to(jar.version) if jar.takes_packages else []


def keep_copy(content: bytes) -> None:
    """Store a jar that a cluster's worker was sent, where ``WekaJar.located`` will look for it."""
    path = _place_of_copy(hashlib.sha256(content).hexdigest())
    if not path.is_file():
        write_atomically(path, content)


def _place_of_copy(sha256: str) -> Path:
    return settings.cache_folder() / "jars" / sha256 / "weka.jar"
