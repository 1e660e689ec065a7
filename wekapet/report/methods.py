"""The table of a study's methods, for a paper: what each model is, and what it ran on."""

from collections.abc import Mapping
from typing import Any

from wekapet.report.document import Table, cells
from wekapet.study.analysing.labels import short_labels
from wekapet.study.analysing.results import Results

_UNDER_EVERY_MODEL = ("numpy", "python")


def method_table(results: Results, shortened: bool = True) -> Table:
    """With ``shortened``, each model has the label that the other tables give it."""
    manifest, labels = results.table.manifest, short_labels(results.models)
    rows = [
        cells(labels[name] if shortened else name, _method(entry, manifest["versions"]))
        for name, entry in manifest["models"].items()
    ]
    return Table("Methods", ["Model", "Method"], rows, prose=True, name="methods")


def _method(entry: Mapping[str, Any], versions: Mapping[str, str]) -> str:
    # A model that was imported, or stored by an earlier release, has only its definition.
    method, command = entry.get("method", entry["definition"]), entry["weka_command"]
    sentences = [method if not command or command in method else f"{method}, on {command}"]
    sentences += [entry["search"]] if "search" in entry else []
    wekas = [f"Weka {jar['version']}" for jar in entry.get("weka_jars", ())]
    libraries = entry.get("libraries", {}).items()
    software = [
        *(f"{name} {version}" for name, version in libraries if name not in _UNDER_EVERY_MODEL),
        *(wekas or [f"Weka {versions['weka']}"] * bool(command or entry.get("runs_weka"))),
        *(f"{name} {own['version']}" for name, own in entry.get("packages", {}).items()),
    ]
    if not entry.get("imported"):
        sentences.append(", ".join(software) or f"wekapet {versions['wekapet']}")
    return ". ".join(sentences) + "."
