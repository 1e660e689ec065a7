"""The public surface is what docs/api.md says, and help() describes all of it."""

import doctest
import inspect
import re
from types import ModuleType

import pytest
from numpydoc.docscrape import NumpyDocString

import wekapet
from tests.support import ROOT

MODULES = (wekapet, wekapet.metrics, wekapet.stats, wekapet.plots, wekapet.testing)
NAMES = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in MODULES
    for name in module.__all__
    if callable(getattr(module, name))
}


def own_members(kind):
    """The methods and properties that wekapet defines, inherited ones too."""
    for name in dir(kind):
        owner = next(base for base in kind.__mro__ if name in vars(base))
        member = getattr(kind, name, None)
        is_member = inspect.isfunction(member) or isinstance(member, property)
        is_scikit_learns = (
            re.fullmatch(r"set_\w+_request", name) or "wekapet" not in owner.__module__
        )
        if is_member and not is_scikit_learns and not name.startswith("_"):
            yield name, member


DESCRIBED = NAMES | {
    f"{name}.{member_name}": member
    for name, kind in NAMES.items()
    if isinstance(kind, type)
    for member_name, member in own_members(kind)
}


def undescribed_parameters(thing, text):
    try:
        parameters = set(inspect.signature(thing).parameters) - {"self"}
    except (TypeError, ValueError):
        return set()
    described = {
        name.strip(" *")
        for entry in NumpyDocString(text)["Parameters"]
        for name in entry.name.split(",")
        if entry.desc
    }
    return parameters ^ described


def test_every_docstring_covers_exactly_its_parameters():
    faults = {}
    for name, thing in DESCRIBED.items():
        text = thing.__doc__ if isinstance(thing, type) else inspect.getdoc(thing)
        if not text or (odd := undescribed_parameters(thing, inspect.cleandoc(text))):
            faults[name] = odd if text else "no docstring"
    assert faults == {}


def test_that_check_notices_a_missing_parameter():
    assert undescribed_parameters(
        lambda a, b: 0, "Adds.\n\nParameters\n----------\na : int\n    One."
    ) == {"b"}


@pytest.mark.parametrize("name", [name for name in NAMES if ">>>" in NAMES[name].__doc__])
def test_the_examples_in_docstrings_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"wekapet": wekapet, **{full.rpartition(".")[2]: one for full, one in NAMES.items()}}
    test = doctest.DocTestParser().get_doctest(NAMES[name].__doc__, names, name, None, 0)
    assert doctest.DocTestRunner().run(test).failed == 0


def test_the_reference_lists_exactly_the_public_names():
    _, lists = (ROOT / "docs" / "api.md").read_text().split("\n## ", 1)
    assert sorted(f"wekapet.{name}" for name in re.findall(r"`(.*?)`", lists)) == sorted(NAMES)


@pytest.mark.parametrize("module", MODULES[:-1], ids=lambda module: module.__name__)
def test_nothing_else_is_exported(module):
    def is_own_submodule(value):
        return isinstance(value, ModuleType) and value.__name__.startswith("wekapet.")

    visible = {name for name, value in vars(module).items() if not is_own_submodule(value)}
    assert {name for name in visible if not name.startswith("_")} <= set(module.__all__)


def test_every_released_name_is_still_there():
    released = (ROOT / "tests" / "samples" / "released-names.txt").read_text().split()
    assert len(released) > 70 and [name for name in released if name not in DESCRIBED] == []
