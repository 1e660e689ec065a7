"""Tells the files that wekapet wrote in a study folder from the user's, and touches only those."""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from wekapet.errors import StudyError, listing
from wekapet.files import write_atomically, writing_to
from wekapet.migrations.unlisted_files import seems_wekapets, stored_manifests

DATABASE = "study.sqlite"
LEDGER = ".wekapet-files"
SET_ASIDE = "before-0.4"


class OwnFiles:
    """The files that are made from a study, by their paths from its folder.

    The ledger has a line for each content that a file was given: "written" or, if an earlier
    release seems to have written it, "earlier"; then its SHA-256 and its name. Lines are only
    added, and before the file changes, so neither a kill nor a second command disowns a file.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._origins: dict[tuple[str, str], str] = {}
        with writing_to(folder):
            if not (folder / LEDGER).exists():
                self._origins = self._from_earlier_releases()
                return
            text = (folder / LEDGER).read_text("utf-8", "replace")
        for origin, digest, name in re.findall(r"(?m)^(written|earlier) (\w{64}) (.+)$", text):
            self._origins[name, digest] = origin

    def present(self) -> list[str]:
        """List the scores, reports, tables and figures that are there, whoever wrote them."""
        patterns = ("*.csv", "report.*", "tables/*", "figures/*")
        paths = (path for pattern in patterns for path in sorted(self.folder.glob(pattern)))
        return [path.relative_to(self.folder).as_posix() for path in paths]

    def owns(self, name: str) -> bool:
        return self._origin(name) is not None

    def was_written(self, name: str) -> bool:
        """Whether it is surely wekapet's, and does not only look like an earlier release's."""
        return self._origin(name) == "written"

    def refuse_clashes(self, names: Iterable[str]) -> None:
        """Raise an error if writing these would replace anything of the user's."""
        clashes = [
            name for name in names if os.path.lexists(self.folder / name) and not self.owns(name)
        ]
        if clashes:
            raise StudyError(
                f"{self.folder} has {listing(clashes, 20)}, which wekapet did not write or which "
                "changed since, and which would be replaced. Move or rename what you want to keep "
                "and delete the rest, or choose another folder."
            )

    def write(self, files: Mapping[str, bytes]) -> None:
        """Write all of these or, if one would replace a file of the user's, none."""
        changed = {name: new for name, new in files.items() if self._content(name) != new}
        self.refuse_clashes(changed)
        to_set_aside = [name for name in changed if self._origin(name) == "earlier"]
        self.record(files)
        for name, content in changed.items():
            if name in to_set_aside:
                self._copy_aside(name)
            write_atomically(self.folder / name, content)

    def remove(self, name: str) -> None:
        if self._origin(name) == "earlier":
            self._copy_aside(name)
        if self.owns(name):
            with writing_to(self.folder / name):
                (self.folder / name).unlink()

    def record(self, files: Mapping[str, bytes]) -> None:
        """Add these contents to the ledger, which is begun if there is none."""
        ledger, keys = self.folder / LEDGER, [(name, _digest(files[name])) for name in files]
        added = {key: "written" for key in keys if self._origins.get(key) != "written"}
        if not ledger.exists():
            write_atomically(ledger, _lines(self._origins))
        if added:
            with writing_to(ledger), ledger.open("ab") as file:
                file.write(_lines(added))
                file.flush()
                os.fsync(file.fileno())
        self._origins |= added

    def _content(self, name: str) -> bytes | None:
        with writing_to(path := self.folder / name):
            return path.read_bytes() if path.is_file() else None

    def _origin(self, name: str) -> str | None:
        if not any(name == known for known, _ in self._origins):
            return None
        content = self._content(name)
        return None if content is None else self._origins.get((name, _digest(content)))

    def _copy_aside(self, name: str) -> None:
        content, copy = self._content(name) or b"", self.folder / SET_ASIDE / name
        while copy.is_file() and copy.read_bytes() != content:
            copy = copy.with_stem(f"{copy.stem}_")
        write_atomically(copy, content)

    def _from_earlier_releases(self) -> dict[tuple[str, str], str]:
        if not (self.folder / DATABASE).is_file():
            return {}
        origins = {
            (name, _digest(self._content(name) or b"")): "earlier"
            for name in self.present()
            if seems_wekapets(self.folder, name)
        }
        for content in stored_manifests(self.folder / DATABASE):
            origins["manifest.json", _digest(content)] = "written"
        return origins


def _digest(content: bytes) -> str:
    # Git changes line ends on Windows, which is no edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _lines(origins: Mapping[tuple[str, str], str]) -> bytes:
    # Each line starts with its break, so one that a full disk cut short does not spoil the next.
    lines = (f"\n{origin} {digest} {name}" for (name, digest), origin in origins.items())
    return "".join(lines).encode()
