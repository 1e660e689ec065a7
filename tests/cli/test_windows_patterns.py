"""On Windows, patterns of files are expanded, and nothing else is."""

import sys

import click
import pytest

from wekapet.cli.main import main


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("compare *.arff --missing ? --holm b*", "compare a.arff b.arff --missing ? --holm b.arff"),
        ("describe --missing * --ignore [sx] a*", "describe --missing * --ignore [sx] a.arff"),
        (
            "evaluate -m NB a.arff --test b* --target $HOME",
            "evaluate -m NB a.arff --test b.arff --target $HOME",
        ),
        ("study rename s NB ?", "study rename s NB ?"),
        ("study merge all ? none*", "study merge all s none*"),
    ],
)
def test_only_files_are_patterns(tmp_path, monkeypatch, typed, meant):
    for name in ("a.arff", "b.arff", "s"):
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(click.Command, "main", lambda self, args=None: args)
    monkeypatch.setattr(sys, "argv", ["wekapet", *typed.split()])
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        given = main.main()
    assert given == meant.split()
