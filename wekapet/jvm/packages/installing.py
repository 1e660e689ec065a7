"""Installs and removes packages. Weka fetches and unpacks them, and the folder changes last."""

import contextlib
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath

from wekapet.errors import StorageError, WekaError, WekapetError, listing, suggestion
from wekapet.jvm import runtime
from wekapet.jvm.packages.advice import known_packages
from wekapet.jvm.packages.installed import DESCRIPTION, Package, folder, installed
from wekapet.remarks import note

_NAME = re.compile(r"\w[\w.+-]*", re.ASCII)
_MOST_BYTES, _MOST_FILES, _LONGEST_DESCRIPTION = 2 << 30, 100_000, 1 << 20


class PackageError(WekapetError):
    """A package cannot be installed or removed as it was asked for."""


def install(requests: Sequence[str], weka_version: str) -> list[Package]:
    """Install each "NAME", "NAME==VERSION" or zip with all that it needs, or else nothing."""
    with _staging() as staging:
        before, new = installed(), dict[str, Package]()
        waiting = [_asked_for(request, before, weka_version, staging) for request in requests]
        new |= {package.name: package for package in waiting if package.folder.parent == staging}
        seen = {package.name for package in waiting}
        for package in waiting:
            for name in (name for name in package.needs if name not in seen):
                after = before | new
                needed = after.get(name)
                if not (needed and _fits(needed, weka_version, [package])):
                    dependents = [own for own in after.values() if name in own.needs]
                    needed = new[name] = _fetched(name, None, weka_version, dependents, staging)
                seen.add(name)
                waiting.append(needed)
        after = before | new
        for package in after.values():
            for name in set(package.needs) & (after if package in waiting else new).keys():
                if not package.admits(name, after[name].version):
                    raise PackageError(
                        f"{package} needs {package.depends}, and so cannot run with {after[name]}. "
                        "Name versions that agree, or remove one of the two."
                    )
        _exchange(list(new), staging)
    return [Package.in_folder(folder() / name) for name in new]


def remove(names: Sequence[str]) -> None:
    with _staging() as staging:
        packages = installed()
        for name in names:
            if name not in packages:
                hint = (
                    suggestion(name, packages) or " 'wekapet packages list' shows those that are."
                )
                raise PackageError(f"The package {name} is not installed.{hint}")
            if users := {own.name for own in packages.values() if name in own.needs} - {*names}:
                raise PackageError(f"{name} is needed by {listing(sorted(users))}. Name all to go.")
        _exchange(list(dict.fromkeys(names)), staging)


@contextlib.contextmanager
def _staging() -> Iterator[Path]:
    """A folder on the same disk as the packages, which Weka takes for none of them."""
    try:
        folder().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".staging-", dir=folder()) as staging:
            yield Path(staging)
    except OSError as error:
        raise StorageError(f"{folder()} cannot be changed: {error}. Nothing was changed.") from None


def _exchange(names: list[str], staging: Path) -> None:
    """Move these packages out of Weka's folder, and any staged ones of the same names into it."""
    # Weka would go on trusting this list of the installed packages.
    (folder() / "installedPackageCache.ser").unlink(missing_ok=True)
    with contextlib.ExitStack() as undoing:
        for name in names:
            place = folder() / name
            for source, target in ((place, staging / f".old-{name}"), (staging / name, place)):
                if source.exists():
                    undoing.callback(source.rename(target).rename, source)
        undoing.pop_all()


def _asked_for(request: str, present: dict[str, Package], weka: str, staging: Path) -> Package:
    if request.lower().endswith(".zip"):
        return _unpacked(Path(request).expanduser(), request, staging)
    name, is_pinned, version = (part.strip() for part in request.partition("=="))
    if is_pinned or name not in present or not _fits(present[name], weka, []):
        return _fetched(name, version if is_pinned else None, weka, [], staging)
    note(f"{present[name]} is installed already.")
    return present[name]


def _fits(package: Package, weka_version: str, dependents: Sequence[Package]) -> bool:
    is_admitted = all(own.admits(package.name, package.version) for own in dependents)
    return is_admitted and package.admits("weka", weka_version)


def _fetched(
    name: str, pinned: str | None, weka_version: str, dependents: Sequence[Package], staging: Path
) -> Package:
    """Stage the version that is pinned, or else the newest that fits."""
    if not _NAME.fullmatch(name):
        raise PackageError(f"{name!r} is no package's name. Give NAME, NAME==VERSION or FILE.zip.")
    with _asking_repository(name):
        versions = list(filter(None, runtime.call("Installer.versions", name)))
        if pinned is not None and pinned not in versions:
            raise PackageError(f"{name} has no version {pinned!r}, only {listing(versions, 20)}.")
        reasons = []
        for version in [pinned] if pinned else versions:
            stated = dict(runtime.call("Installer.description", name, version))
            offered = Package(name, version, stated.get("Depends", ""))
            if stated.get("Disabled", stated.get("Disable", "")).lower() == "true":
                reasons.append(f"{version} is withdrawn")
            elif not _fits(offered, weka_version, dependents):
                reasons.append(f"{version} needs {offered.depends}")
            else:
                note(f"Downloading {offered}.")
                file = runtime.call("Installer.download", stated.get("PackageURL"), str(staging))
                return _unpacked(Path(file), f"The download of {offered}", staging, name)
    wishes = "".join(f", and {own}, which needs {own.depends}" for own in dependents)
    raise PackageError(
        f"No version of {name} that you asked for suits Weka {weka_version}{wishes}: "
        f"{'; '.join(reasons[:3])}. If it is for another Weka, name that weka.jar with --weka."
    )


@contextlib.contextmanager
def _asking_repository(name: str) -> Iterator[None]:
    try:
        yield
    except WekaError as error:
        is_absent = error.java_class == "java.io.FileNotFoundException"
        if is_absent and str(error).endswith("/versions.txt"):
            hint = suggestion(name, known_packages()) or " If you have its zip, install that."
            raise PackageError(f"Weka's repository has no package {name!r}.{hint}") from None
        raise WekaError(
            f"{name} could not be fetched ({error.java_class}: {error}), so nothing was installed. "
            "Try again, or download its zip and install that."
        ) from None


def _unpacked(path: Path, title: str, staging: Path, expected: str | None = None) -> Package:
    try:
        with zipfile.ZipFile(path) as archive:
            name = _checked_name(archive)
        if expected not in (None, name):
            raise ValueError(f"it holds the package {name}")
        runtime.call("Installer.unpack", str(path), str(staging))
        package = Package.in_folder(staging / name)
        if damaged := [jar.name for jar in package.jars() if not zipfile.is_zipfile(jar)]:
            raise ValueError(f"its {damaged[0]} is damaged")
        return package
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        problem = f"it is damaged, or no zip ({error})"
    except (OSError, ValueError, RuntimeError) as error:
        problem = getattr(error, "strerror", None) or str(error)
    raise PackageError(f"{title} is refused: {problem}. Nothing was installed.")


def _checked_name(archive: zipfile.ZipFile) -> str:
    """Give the package's name. Weka would unpack any size, damaged or not, to any path."""
    entries, names = archive.infolist(), archive.namelist()
    if len(entries) > _MOST_FILES or sum(entry.file_size for entry in entries) > _MOST_BYTES:
        raise ValueError(f"it unpacks to over {_MOST_BYTES >> 30} GB or {_MOST_FILES:,} files")
    for path in map(PureWindowsPath, names):  # Such a path has either kind of slash.
        if path.anchor or ".." in path.parts:
            raise ValueError(f"its file {path.as_posix()!r} lies outside the package's folder")
    # Weka takes the name of the folder from the first such file, at whatever depth.
    first = next((entry for entry in entries if entry.filename.endswith(DESCRIPTION)), None)
    is_single = names.count(DESCRIPTION) == 1
    if not (first and first.filename == DESCRIPTION and is_single):
        raise ValueError(f"a Weka package has one {DESCRIPTION}, at the top of its zip")
    if first.file_size > _LONGEST_DESCRIPTION or archive.testzip():
        raise ValueError("it is damaged")
    stated = dict(runtime.call("Packages.description", archive.read(first)))
    name: str = stated.get("PackageName", "")
    if not (_NAME.fullmatch(name) and stated.get("Version") and stated.get("Depends")):
        raise ValueError(f"its {DESCRIPTION} needs a plain PackageName, a Version and Depends")
    return name
