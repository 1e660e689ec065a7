"""Java's packages depend on each other one way only."""

import graphlib
import re
from collections import defaultdict
from pathlib import Path

SOURCES = Path(__file__).parents[2] / "java"
COMMENT_OR_LITERAL = re.compile(
    r"""/\*.*?\*/|//[^\n]*|'(\\.|[^'\\])'|"(\\.|[^"\\])*\"""", re.DOTALL
)
# An import, like a qualified name in the code, has the package just before a class's name.
PACKAGE_OF_A_CLASS = re.compile(r"\b(wekapet(?:\.[a-z]\w*)*)\.[A-Z*]")


def test_javas_packages_have_no_cycle():
    uses = defaultdict(set)
    for source in SOURCES.rglob("*.java"):
        package = ".".join(source.parent.relative_to(SOURCES).parts)
        code = COMMENT_OR_LITERAL.sub("", source.read_text(encoding="utf-8"))
        uses[package] |= set(PACKAGE_OF_A_CLASS.findall(code)) - {package}
    assert "wekapet.fast" in uses["wekapet.models"]
    # This raises an error that lists the packages of a cycle.
    graphlib.TopologicalSorter(uses).prepare()
