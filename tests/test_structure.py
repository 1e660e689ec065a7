"""The rules of docs/development.md that import-linter cannot see."""

import ast
from collections import namedtuple

from tests.support import ROOT

SOURCES = {
    path.relative_to(ROOT / "wekapet"): ast.parse(path.read_text())
    for path in (ROOT / "wekapet").rglob("*.py")
}


def private_names_by_package():
    """Those that each package defines, and those that it takes from something other than self."""
    defined, used = {}, {}
    for path, tree in SOURCES.items():
        own, taken = defined.setdefault(path.parts[0], set()), used.setdefault(path.parts[0], set())
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                own.add(node.name)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                own.add(node.id)
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                own.add(node.attr)
            elif isinstance(node, ast.Attribute) and ast.unparse(node.value) not in (
                "self",
                "super()",
            ):
                taken.add(node.attr)
            elif isinstance(node, ast.ImportFrom) and node.module.startswith("wekapet"):
                taken.update(alias.name for alias in node.names)
    return defined, used


def test_no_package_reaches_into_anothers_private_members():
    defined, used = private_names_by_package()
    ours = {name for names in defined.values() for name in names}
    private = {name for name in ours if name.startswith("_") and not name.startswith("__")}
    private -= set(dir(namedtuple("Any", [])))
    reaches = {package: (names & private) - defined[package] for package, names in used.items()}
    assert {package: names for package, names in reaches.items() if names} == {}


def test_only_the_jvm_package_names_a_java_method():
    callers = {
        path.parts[0]
        for path, tree in SOURCES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and ast.unparse(node) == "runtime.call"
    }
    assert callers == {"jvm"}
