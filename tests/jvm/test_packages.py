"""A scheme in a Weka package that the user has installed."""

import subprocess

from tests.support import program, succeeds
from wekapet.jvm import settings

SOURCE = "package org.example; public class Majority extends weka.classifiers.rules.ZeroR {}"
DESCRIPTION = "PackageName=majority\nVersion=1.0.0\nPackageURL=file:none\nDepends=weka (>=3.7.1)\n"


def test_a_packaged_scheme_fits_and_needs_trust_to_load(tmp_path):
    package = tmp_path / "packages" / "majority"
    package.mkdir(parents=True)
    (package / "Description.props").write_text(DESCRIPTION)
    (tmp_path / "Majority.java").write_text(SOURCE)
    class_path = ":".join(settings.class_path())
    for command in (
        [program("javac"), "--release", "11", "-cp", class_path, "-d", ".", "Majority.java"],
        [program("jar"), "cf", package / "majority.jar", "org"],
    ):
        subprocess.run(command, cwd=tmp_path, check=True)
    done = succeeds(
        """
        import pytest, wekapet
        model = wekapet.make_model("org.example.Majority").fit([[1], [2], [3]], list("abb"))
        with pytest.raises(wekapet.ModelFileError, match="org.example.Majority is not on the"):
            wekapet.save(model, "m")
        wekapet.save(model, "m", trust=["org.example."])
        print(wekapet.load("m", trust=["org.example."]).predict([[1]])[0])
        """,
        cwd=tmp_path,
        WEKA_HOME=tmp_path,
    )
    assert done.stdout == "b\n"
