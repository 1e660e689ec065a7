"""A pack: one zip with a study's results and all that it takes to run them again."""

import ast
import contextlib
import hashlib
import importlib.metadata
import json
import re
import shlex
import sys
import tomllib
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from wekapet.errors import StudyError
from wekapet.files import staged, writing_to
from wekapet.readers.options import ReadOptions
from wekapet.readers.safe_text import csv_text
from wekapet.remarks import note
from wekapet.report import remembering
from wekapet.report.folder import REPORTS
from wekapet.reproducing.recipe import Recipe, as_toml, found
from wekapet.reproducing.verifying import NOT_ALLOWED, Verifier, runs_code
from wekapet.sharing import without_folders
from wekapet.study.analysing.results import Results
from wekapet.study.planning.asked import Entry, code_file, with_paths
from wekapet.study.planning.study_file import FORMAT_VERSION as STUDY_FILE_VERSION
from wekapet.study.storing import manifest
from wekapet.study.storing.own_files import OwnFiles
from wekapet.study.storing.store import Store, read_record

INDEX = "pack.json"
FORMAT, FORMAT_VERSION = "wekapet-pack", 1

_MOST_FILES = 100_000
_README = """\
# A study made with wekapet

With Python {python} and wekapet {wekapet}, run these in this folder:

```sh
{commands}
```

The last recomputes every fold, and says whether it equals the one in `results/`.
Add `--sample 1` for one fold of each model and data set.
`wekapet run study.toml` runs the study afresh, into `rerun/`.
{code}
The study ran on {versions}.
"""


class Packer:
    """Gathers a pack's ``files`` by their names in it. ``left_out`` says what it lacks, and why."""

    def __init__(self, recipe: Recipe, folder: Path, with_data: bool) -> None:
        self.files: dict[str, Path] = {}
        self.left_out: list[str] = []
        self._recipe, self._manifest = recipe, recipe.record.manifest
        self._folders: dict[tuple[str, Path], str] = {}
        self._imports: set[str] = set()
        verifier = Verifier(recipe, {}, run_code=False)
        data = {table: self._add_data(table, verifier) for table in recipe.data}
        self._withheld = {} if with_data else self.files
        self.files = self.files if with_data else {}
        models = self._add_models(verifier)
        packages = {
            f"{name}=={build['version']}"
            for model in models
            for name, build in self._manifest["models"][model].get("packages", {}).items()
        }
        study = {"version": STUDY_FILE_VERSION} | (
            {"packages": sorted(packages)} if packages else {}
        )
        sections: Entry = {"data": data, "models": models or [], "design": recipe.design}
        sections |= {"report": self._add_results(folder, models), "run": {"out": "rerun"}}
        self._add_text("study.toml", as_toml(study | sections))
        self._add_text("requirements.txt", self._requirements())
        self.left_out = without_folders(self.left_out)
        self._add_text("README.md", self._readme(any(map(runs_code, models.values())), packages))
        index = {"format": FORMAT, "version": FORMAT_VERSION, "left_out": self.left_out}
        for key, files in (("files", self.files), ("withheld", self._withheld)):
            index[key] = {name: _checksum(path) for name, path in sorted(files.items())}
        self._add_text(INDEX, json.dumps(index, indent=1, ensure_ascii=False) + "\n")

    def write(self, path: Path) -> None:
        how: dict[str, Any] = {"compression": zipfile.ZIP_DEFLATED, "strict_timestamps": False}
        with staged(path) as partial, zipfile.ZipFile(partial, "w", **how) as archive:
            for name, file in sorted(self.files.items()):
                archive.write(file, name)

    def _add_text(self, name: str, text: str) -> None:
        self.files[name] = Path(self._recipe.write(name, text))

    def _name_for(self, kind: str, file: Path) -> str:
        """Files that were in one folder stay in one, and those of two cannot clash."""
        count = sum(kind == other for other, _ in self._folders)
        folder = self._folders.setdefault(
            (kind, file.parent), f"{kind}-{count + 1}" if count else kind
        )
        return f"{folder}/{file.name.replace(':', '_')}"

    def _add_file(self, kind: str, place: str, is_wanted: bool = True) -> str:
        if not (path := Path(place)).is_absolute():
            return f"{kind}/{place}"
        name = self._name_for(kind, path)
        parts = [*path.rglob("*")] if path.is_dir() else [path]
        if path.suffix in (".names", ".data", ".test"):
            # C4.5 keeps a table's columns and its rows in two files.
            parts += [path.with_suffix(".data" if path.suffix == ".names" else ".names")]
        for part in filter(Path.is_file, parts if is_wanted else ()):
            inner = part.relative_to(path.parent).as_posix().replace(":", "_")
            self.files[f"{name.rpartition('/')[0]}/{inner}"] = part
        return name

    def _add_data(self, table: str, verifier: Verifier) -> Entry:
        """A file that only has the name of the study's data may be private, so it stays out."""
        plan, findings = verifier.planned(table)
        self.left_out += dict.fromkeys(f"{table}: {own.cause}." for own in findings.values())
        planned = {} if plan is None else plan.record.manifest["datasets"]
        is_right = bool(planned) and all(
            entry["fingerprint"] == self._manifest["datasets"][name]["fingerprint"]
            for name, entry in planned.items()
        )
        entry = self._recipe.data[table]
        return with_paths(entry, lambda place: self._add_file("data", place, is_right))

    def _add_models(self, verifier: Verifier) -> dict[str, Entry]:
        models = {}
        self.left_out += [f"{name}: {why}." for name, why in self._recipe.lacking.items()]
        for name, entry in self._recipe.models.items():
            finding, described = verifier.models.get(name), self._manifest["models"][name]
            if "definition_sha256" in described:
                self.left_out.append(f"{name}: it names a file by its absolute path.")
                continue
            if finding == NOT_ALLOWED:
                note(f"{name} is packed as it is now. 'wekapet study verify' checks its code.")
            elif finding:
                self.left_out.append(f"{name}: {finding.cause}.")
                continue
            models[name] = with_paths(entry, lambda place: self._add_file("code", place))
            if file := code_file(entry):
                roots = [Path(file).parent, *self._recipe.import_paths[name]]
                self._add_imports(Path(file), roots, self._name_for("code", Path(file)))
        return models

    def _add_imports(self, file: Path, roots: list[Path], name: str) -> None:
        """Add the user's modules that a file imports, at any depth, and note the libraries."""
        folder, *inner = PurePosixPath(name).parts
        for parts in _imports_of(file, inner[:-1]):
            stems = ["/".join(parts[:end]) for end in range(1, len(parts) + 1)]
            own = {
                f"{folder}/{stem}{ending}": root / f"{stem}{ending}"
                for root in reversed(roots)
                for stem in stems
                for ending in (".py", "/__init__.py")
                if (root / f"{stem}{ending}").is_file()
            }
            for other in own.keys() - self.files.keys():
                self.files[other] = own[other]
                self._add_imports(own[other], roots, other)
            if not any((root / parts[0]).is_dir() for root in roots) and not own:
                self._imports.add(parts[0])

    def _add_results(self, folder: Path, models: dict[str, Entry]) -> Entry:
        """Give the section [report]. An earlier release's reports may hold absolute paths."""
        own, stored = OwnFiles(folder), remembering.stored_options(folder)
        if self._manifest["format"] == manifest.FORMAT_VERSION:
            files = {x: (folder / x).read_bytes() for x in own.present() if own.was_written(x)}
        else:
            files = {"scores.csv": csv_text(Results(folder).scores).encode()}
        with contextlib.closing(Store(copy := self._recipe.scratch / "results")) as store:
            store.replace(self._recipe.record)
            store.write_manifest(self._recipe.record)
        OwnFiles(copy).write(files)
        self.files |= {
            f"results/{path.relative_to(copy).as_posix()}": path
            for path in copy.rglob("*")
            if path.is_file() and path.name != ".lock"
        }
        self.files |= {f"results/{remembering.FILE}": folder / remembering.FILE} if stored else {}
        for metric in stored.get("users_metrics", ()):
            self.left_out.append(f"{metric}: a folder does not keep the code of your own metric.")
        report = dict(stored.get("options", {}))
        if "costs" in report:
            costs = pd.DataFrame.from_dict(report["costs"], "index").rename_axis("actual")
            self._add_text("costs.csv", csv_text(costs.reset_index()))
            report["costs"] = "costs.csv"
        if report.get("baseline", "").casefold() not in map(str.casefold, models):
            report.pop("baseline", None)
        return report | {"formats": [form for form in REPORTS if REPORTS[form] in files]}

    def _requirements(self) -> str:
        """The versions that the study recorded or, of other libraries, those installed now."""
        distributions = importlib.metadata.packages_distributions()
        imports = sorted(self._imports - sys.stdlib_module_names - {"wekapet"})
        self.left_out += [
            f"{name}: the code imports it, and it is neither installed nor beside the code."
            for name in imports
            if name not in distributions
        ]
        names, pins = [own for name in imports for own in distributions.get(name, ())], {}
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            needs = importlib.metadata.requires("wekapet") or ()
            names += [re.split(r"[^\w.-]", need)[0] for need in needs if "extra" not in need]
        for name in names:
            with contextlib.suppress(importlib.metadata.PackageNotFoundError):
                pins[name.lower()] = importlib.metadata.version(name)
        packed = {
            PurePosixPath(name).parts[1].removesuffix(".py") for name in self.files if "/" in name
        }
        pins |= {name: own for name, own in self._manifest["versions"].items() if name in pins}
        for described in self._manifest["models"].values():
            libraries = described.get("libraries", {}).items()
            pins |= {
                name.lower(): own for name, own in libraries if name not in {"python", *packed}
            }
        return "".join(f"{name}=={version}\n" for name, version in sorted(pins.items()))

    def _readme(self, has_code: bool, packages: set[str]) -> str:
        commands = ["pip install -r requirements.txt"]
        commands += [f"wekapet packages install {shlex.join(sorted(packages))}"] if packages else []
        commands += ["wekapet study verify ." + " --run-code" * has_code]
        versions = self._manifest["versions"]
        text = _README.format(
            python=versions.get("python", "3").rpartition(".")[0] or "3",
            wekapet=manifest.versions()["wekapet"],
            commands="\n".join(commands),
            code="`--run-code` runs the code that `study.toml` names, so read it first.\n"
            * has_code,
            versions=", ".join(f"{name} {version}" for name, version in versions.items()),
        )
        lacking = [
            f"{name}: put your copy there, or give --data FOLDER." for name in self._withheld
        ]
        items = "".join(f"- {item}\n" for item in [*lacking, *self.left_out])
        return f"{text}\n## Not in this pack\n\n{items}" if items else text


def unpack(path: Path, folder: Path, limits: ReadOptions) -> None:
    """Check every path and the whole size first. zipfile reads no more than an entry declares."""
    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
            limits.enforce("decompressed", sum(entry.file_size for entry in entries), path)
            names = [entry.filename for entry in entries]
            for name in names:
                if re.search(r"^/|[\\:]|(^|/)\.\.(/|$)", name):
                    raise StudyError(f"{path} is refused: {name!r} could lead out of its folder.")
            if len(names) > _MOST_FILES or len(set(map(str.casefold, names))) < len(names):
                raise StudyError(f"{path} is refused: it has too many files, or one name twice.")
            with writing_to(folder):
                archive.extractall(folder)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise StudyError(f"{path} cannot be read as a zip ({error}). Copy it again.") from None


def recipe_of_pack(
    root: Path, shown: Path, places: Sequence[Path], scratch: Path
) -> tuple[Recipe, list[str]]:
    """Give the recipe of an unpacked pack, and the names of the files that have changed.

    Of its study file only the data, models and design count, so it cannot name a cluster.
    """

    def inside(name: str) -> Path:
        if not (path := (root / name).resolve()).is_relative_to(root.resolve()):
            raise StudyError(f"{shown} is refused: {name!r} is not inside it.")
        return path

    def located(name: str) -> str:
        return str(inside(name)) if inside(name).exists() else found(Path(name).name, places)

    try:
        index = json.loads((root / INDEX).read_bytes())
        if (index["format"], index["version"]) != (FORMAT, FORMAT_VERSION):
            raise StudyError(f"{shown} is a pack of version {index['version']}. Upgrade wekapet.")
        changed = [
            name
            for name, checksum in index["files"].items()
            if not inside(name).is_file() or _checksum(inside(name)) != checksum
        ]
        study = tomllib.loads(inside("study.toml").read_bytes().decode())
        recipe = Recipe(read_record(inside("results")), scratch, dict(study.get("design", {})))
        recipe.data = {
            name: with_paths(own, located) for name, own in study.get("data", {}).items()
        }
        for name in recipe.record.manifest["models"]:
            if name in study.get("models", {}):
                entry = study["models"][name]
                recipe.models[name] = with_paths(entry | {"model": entry["model"].strip()}, located)
            else:
                reasons = (text for text in index["left_out"] if text.startswith(f"{name}: "))
                why = next(reasons, "").removeprefix(f"{name}: ").rstrip(".")
                recipe.lacking[name] = f"it is not in the pack{': ' * bool(why)}{why}"
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise StudyError(
            f"{shown} is not a whole pack ({type(error).__name__}: {error}). Name a study folder, "
            "or what 'wekapet study pack' wrote."
        ) from None
    return recipe, changed


def _imports_of(file: Path, package: Sequence[str]) -> Iterator[list[str]]:
    """Give the parts of each name that the file imports, which may end in what is no module."""
    with contextlib.suppress(SyntaxError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = list(package[: len(package) + 1 - node.level]) if node.level else []
                base += node.module.split(".") if node.module else []
                yield from ([*base, alias.name] for alias in node.names)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
