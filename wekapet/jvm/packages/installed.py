"""The packages in Weka's folder, and which of them a version of Weka can load."""

import contextlib
import re
import shlex
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from wekapet.errors import WekaError
from wekapet.jvm import runtime, settings

DESCRIPTION = "Description.props"


@dataclass(frozen=True)
class Package:
    """One version of a package. ``depends`` reads as "weka (>=3.8.0), other (>=1.0.1)"."""

    name: str
    version: str
    depends: str
    folder: Path = Path()

    @classmethod
    def in_folder(cls, folder: Path) -> "Package":
        stated = dict(runtime.call("Packages.description", (folder / DESCRIPTION).read_bytes()))
        return cls(folder.name, stated.get("Version", "0"), stated.get("Depends", ""), folder)

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    @property
    def needs(self) -> list[str]:
        """The names of the other packages that it depends on."""
        names = re.findall(r"(?:^|,)\s*([^\s(,]+)", self.depends)
        return [name for name in names if name.lower() != "weka"]

    def admits(self, name: str, version: str) -> bool:
        """Whether it runs with this version of another package, or of "weka"."""
        with contextlib.suppress(WekaError):  # Weka loads no package whose bounds it cannot read.
            return bool(runtime.call("Packages.admits", self.depends, name, version))
        return False

    def jars(self) -> list[Path]:
        return sorted(path for path in settings.package_files(self.folder) if path.suffix == ".jar")

    def class_names(self) -> set[str]:
        """Its own classes, without those of its libraries."""
        names: set[str] = set()
        for jar in self.folder.glob("*.jar"):
            with contextlib.suppress(OSError, zipfile.BadZipFile):
                names |= classes_in(jar)
        return names

    def has_changed_since_java_started(self) -> bool:
        return settings.package_files(self.folder) != runtime.packages_at_start.get(self.name)

    def obstacle(self, weka_version: str, others: Mapping[str, "Package"]) -> str | None:
        """Say why that Weka cannot load it beside the others, as in "needs weka (<3.9.0)..."."""
        if not self.admits("weka", weka_version):
            return f"needs {self.depends}, and this is Weka {weka_version}"
        if not runtime.call("Packages.mayRunHere", (self.folder / DESCRIPTION).read_bytes()):
            return "is for another system or Java, or is switched off in Weka's package manager"
        for name in self.needs:
            if name not in others:
                return f"needs the package {name}, which is not installed"
            if not self.admits(name, (needed := others[name]).version):
                return f"needs {self.depends}, and {needed} is installed"
            # Packages may depend on each other in a circle.
            further = {**others, self.name: Package(self.name, self.version, "", self.folder)}
            if obstacle := needed.obstacle(weka_version, further):
                return f"needs {needed}, which {obstacle}"
        return None

    def why_not_loaded(self) -> str | None:
        """Say why the bundled Weka has not loaded it, if it has not."""
        is_loaded, complaints = runtime.call("Packages.loading", self.name)
        if is_loaded:
            return None
        if obstacle := self.obstacle(runtime.platform().weka, installed()):
            return obstacle
        if self.has_changed_since_java_started():
            return "was installed after Java started, so Python must be started again"
        said = " ".join(line.strip() for line in complaints.splitlines() if self.name in line)
        return f"was not loaded by Weka ({said or 'it gave no reason'})"


def folder() -> Path:
    runtime.bridge()
    return runtime.package_folder


def installed() -> dict[str, Package]:
    packages = {}
    for description in sorted(folder().glob(f"*/{DESCRIPTION}")):
        with contextlib.suppress(OSError, WekaError):  # Weka passes over these too.
            packages[description.parent.name] = Package.in_folder(description.parent)
    return packages


def suited_to(weka_version: str) -> list[Package]:
    """What another Weka loads. Like the bundled one, it keeps to what Java found as it started."""
    found = {
        name: own for name, own in installed().items() if not own.has_changed_since_java_started()
    }
    return [package for package in found.values() if not package.obstacle(weka_version, found)]


def unmet(requirements: Sequence[str]) -> list[str]:
    """Those among some texts, each "NAME" or "NAME==VERSION", that no installed package meets."""
    packages = installed().values() if requirements else []
    met = {text for own in packages for text in (own.name, f"{own.name}=={own.version}")}
    return [text for given in requirements if (text := given.replace(" ", "")) not in met]


def classes_in(jar: Path) -> set[str]:
    with zipfile.ZipFile(jar) as archive:
        files = [name for name in archive.namelist() if name.endswith(".class")]
    return {name.removesuffix(".class").replace("/", ".") for name in files}


def install_command(*requirements: str) -> str:
    return f"'wekapet packages install {shlex.join(requirements)}'"
