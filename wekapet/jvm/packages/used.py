"""The packages that schemes use, as studies and model files record them and require them."""

import functools
import hashlib
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypedDict

from wekapet.errors import JvmError
from wekapet.jvm import runtime, settings
from wekapet.jvm.packages.installed import Package, folder, install_command, installed
from wekapet.jvm.schemes import Scheme
from wekapet.jvm.versions.jars import WekaJar
from wekapet.jvm.versions.schemes import SchemeInJar, classes_named_in

# This class of Weka's own finds the stemmers in their package.
_SNOWBALL = "weka.core.stemmers.SnowballStemmer"
_SNOWBALL_CODE = "org.tartarus.snowball.SnowballProgram"
# Java writes "r", the length of the class's name in two bytes, and the name.
_CLASS_IN_STREAM = re.compile(rb"r\0(.)(?=([\w$]+\.[\w.$]+))", re.DOTALL)


class Build(TypedDict):
    version: str
    sha256: str


def used_by_schemes(schemes: Iterable[Scheme]) -> dict[str, Build]:
    """The packages whose classes the schemes name, and those that these depend on."""
    runtime.bridge()
    builds: dict[str, Build] = {}
    for scheme in set(schemes) if runtime.packages_at_start else ():
        jar = scheme.jar if isinstance(scheme, SchemeInJar) else None
        in_full = re.findall(r"(?:[A-Za-z_]\w*\.)+[\w$]+", scheme.command)
        builds |= _providing(
            {*in_full, *(classes_named_in(scheme.command, jar) if jar else ())}, jar
        )
    return dict(sorted(builds.items()))


def used_by_objects(serialised: Iterable[bytes], jar: WekaJar | None) -> dict[str, Build]:
    """The same, for objects in Java's serialised form, which names each of their classes."""
    names = {
        match[2][: match[1][0]].decode()
        for stream in (serialised if runtime.packages_at_start else ())
        for match in _CLASS_IN_STREAM.finditer(stream)
    }
    return dict(sorted(_providing(names, jar).items())) if names else {}


def _providing(classes: set[str], jar: WekaJar | None) -> dict[str, Build]:
    named = [*classes, *([_SNOWBALL_CODE] if _SNOWBALL in classes else [])]
    files = map(Path, runtime.call("Packages.jarsOf", named, jar and jar.in_java()))
    waiting = [file.relative_to(folder()).parts[0] for file in files if folder() in file.parents]
    builds: dict[str, Build] = {}
    for name in waiting:
        if name not in builds:
            builds[name], needs = _loaded(name)
            waiting += needs
    return builds


@functools.cache
def _loaded(name: str) -> tuple[Build, list[str]]:
    """The build that Java runs, which stays the same if the files change later, and its needs."""
    package = installed().get(name)
    if package is None or package.has_changed_since_java_started():
        raise JvmError(f"The Weka package {name} changed after Java started. Start Python again.")
    return {"version": package.version, "sha256": _checksum(package)}, package.needs


def _checksum(package: Package) -> str:
    digest = hashlib.sha256()
    for path in sorted(settings.package_files(package.folder), key=Path.as_posix):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def lacking(wanted: Mapping[str, Build]) -> str | None:
    """Say which of these builds this process does not run, and how to install them."""
    present = installed() if wanted else {}
    found = {name: _loaded(name)[0] for name in wanted if name in present}
    return difference(wanted, found)


def difference(wanted: Mapping[str, Build], found: Mapping[str, Build]) -> str | None:
    """Give words that follow "it ran on", if some of the wanted builds are not those found."""
    wrong = {name: build for name, build in wanted.items() if build != found.get(name)}
    parts = [
        f"the Weka package {name} {_title(build)}, "
        + (f"not {_title(found[name])}" if name in found else "which is missing")
        for name, build in wrong.items()
    ]
    command = install_command(*(f"{name}=={build['version']}" for name, build in wrong.items()))
    return f"{', and '.join(parts)} (install its zip, or run {command})" if wrong else None


def _title(build: Build) -> str:
    return f"{build['version']} [{build['sha256'][:12]}]"
