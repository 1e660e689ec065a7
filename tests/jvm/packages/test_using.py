"""Installed packages in models, studies and files. Java finds them as it starts."""

import json
import re
import zipfile

import pytest

import wekapet
from tests.jvm.packages.conftest import description
from tests.support import cli, saved, succeeds
from wekapet.jvm.packages.used import Build

PRELUDE = """
import json, pathlib, pytest, wekapet
from tests.support import cli
X, y = wekapet.read_data("data.arff")
STUDY = ["compare", "data.arff", "--folds", 2, "--repeats", 1, "--out", "study"]
"""


@pytest.fixture
def run(tmp_path, jar_of, repository):
    packages = {
        "base": ("weka (>=3.7.1)", {"own.jar": jar_of("Base", "More", "Counting")}),
        "top": ("weka (>=3.7.1), base (>=0.9.0)", {"own.jar": jar_of("Top")}),
        "stable": ("weka (<3.9.5)", {"own.jar": jar_of("Stable")}),
        "helped": ("weka (>=3.7.1)", {"own.jar": jar_of("Helped"), "lib/a.jar": jar_of("Helper")}),
    }
    home = tmp_path / "home"
    for name, (depends, files) in packages.items():
        for path, content in {
            "Description.props": description(name, "1.0.0", depends).encode(),
            **files,
        }.items():
            (file := home / "packages" / name / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
    saved(tmp_path, rows=40)
    address = f"-Dweka.core.wekaPackageRepositoryURL={repository.address}"
    yield lambda code: succeeds(
        PRELUDE + re.sub(r"(?m)^ {8}", "", code),
        cwd=tmp_path,
        WEKA_HOME=home,
        WEKAPET_JAVA_OPTIONS=address,
    )
    assert not repository.requests


def test_a_packages_schemes_behave_as_the_cores_do(run, jars):
    done = run(
        f"""
        def answers(model):
            return model.fit(X, y).predict_proba(X).tolist()

        usual = answers(wekapet.WekaClassifier("OneR -B 3"))
        assert answers(wekapet.WekaClassifier("Top", minBucketSize=3)) == usual
        assert answers(wekapet.Tuned("Top", {{"minBucketSize": [3]}})) == usual
        assert len(wekapet.WekaFilter("More -Z 200").fit_resample(X, y)[1]) == 80

        helped = wekapet.make_model("Helped -B 3").fit(X, y)
        with pytest.raises(wekapet.ModelFileError, match="org.example.Helper, which is not on"):
            wekapet.save(helped, "m")
        wekapet.save(helped, "m", trust=["org.example."])
        assert wekapet.load("m", trust=["org.example."]).predict_proba(X).tolist() == usual

        clusterer = wekapet.WekaClusterer("Counting").fit(X[:5])
        assert clusterer.labels_.tolist() == [0, 1, 0, -1, 0]
        for method in (clusterer.predict, clusterer.predict_distribution):
            with pytest.raises(wekapet.ModelError, match="cannot predict. Use labels_"):
                method(X[:2])

        with pytest.raises(wekapet.ModelError, match=r"installed, but it needs weka \\(<3.9.5\\)"):
            wekapet.make_model("Bagging -W Stable")
        jar = {str(jars["3.9.3"])!r}
        command = "FilteredClassifier -F AllFilter -W Stable -- -B 3"
        other = wekapet.WekaClassifier(command, weka=jar)
        assert answers(other) == usual
        wekapet.save(other, "other")
        assert wekapet.load("other", weka=jar).predict_proba(X).tolist() == usual
        results = wekapet.compare("data.arff", "Bagging -W Top", folds=2, repeats=1, weka=jar)
        assert list(results.manifest["models"]["Bagging -W Top"]["packages"]) == ["base", "top"]
        """
    )
    assert "Skipping" not in done.stderr


def test_studies_and_models_hold_to_the_packages_that_they_used(run, tmp_path, jar_of):
    run(
        """
        assert cli(*STUDY, "-m", "top=Bagging -W Top", "-m", "NB").exit_code == 0
        assert cli("study", "pack", "study", "--out", "pack.zip").exit_code == 0
        tuned = wekapet.Tuned("Bagging", {"-W": ["J48", "Base"]})
        results = wekapet.compare("data.arff", {"tuned": tuned}, folds=2, repeats=1)
        assert list(results.manifest["models"]["tuned"]["packages"]) == ["base"]
        wekapet.save(wekapet.make_model("Top").fit(X, y), "top.model")
        wekapet.save(wekapet.make_model("OneR").fit(X, y), "core.model")
        """
    )
    models = json.loads((tmp_path / "study" / "manifest.json").read_text())["models"]
    assert list(models["top"]["packages"]) == ["base", "top"] and "packages" not in models["NB"]
    with zipfile.ZipFile(tmp_path / "pack.zip") as archive:
        assert b"packages install base==1.0.0 top==1.0.0\n" in archive.read("README.md")
    with zipfile.ZipFile(tmp_path / "top.model") as archive:
        assert json.loads(archive.read("model.json"))["packages"] == models["top"]["packages"]
    with pytest.raises(wekapet.ModelFileError, match=r"packages install base==1.0.0 top==1.0.0'"):
        wekapet.load(tmp_path / "top.model")

    (tmp_path / "home/packages/base/own.jar").write_bytes(jar_of("Base"))
    run(
        """
        assert "base was 1.0.0 (" in cli("study", "verify", "pack.zip", "--run-code").stdout
        resumed = cli(*STUDY, "-m", "top=Bagging -W Top")
        assert resumed.exit_code == 2 and "ran on the Weka package base 1.0.0" in resumed.stderr
        assert cli(*STUDY, "-m", "NB").exit_code == 0
        assert cli(*STUDY, "-m", "top=Bagging -W Top", "--recompute", "top").exit_code == 0
        with pytest.raises(wekapet.ModelFileError, match="made with the Weka package base"):
            wekapet.load("top.model")
        wekapet.load("top.model", weka="bundled"), wekapet.load("core.model")

        pathlib.Path("home/packages/helped/lib/a.jar").touch()
        with pytest.raises(wekapet.JvmError, match="helped changed after Java started"):
            wekapet.compare("data.arff", "Helped", folds=2, repeats=1)
        """
    )


def test_a_study_that_recorded_no_packages_resumes_and_records_them(tmp_path, monkeypatch):
    study = ["compare", saved(tmp_path), "-m", "NB", "--folds", 2, "--out", tmp_path / "study"]
    cli(*study)
    for checksum, status in (("a" * 64, 0), ("b" * 64, 2)):
        used = {"base": Build(version="1.0.0", sha256=checksum)}
        monkeypatch.setattr("wekapet.study.planning.plan.packages_of", lambda _, used=used: used)
        assert cli(*study).exit_code == status


def test_a_dask_worker_without_the_package_refuses(tmp_path, monkeypatch):
    from distributed import Client

    used = {"base": Build(version="1.0.0", sha256="a" * 64)}
    monkeypatch.setattr("wekapet.study.running.cluster.packages_of", lambda _: used)
    with (
        Client(processes=False, n_workers=1, dashboard_address=None) as client,
        pytest.raises(wekapet.StudyError, match=r"install base==1.0.0.*the worker at"),
    ):
        wekapet.compare(saved(tmp_path), "NB", folds=2, repeats=1, scheduler=client)


def test_a_study_file_names_the_command_for_what_it_lacks(tmp_path):
    (file := tmp_path / "study.toml").write_text('packages = ["one", "two == 1.2"]\ndata = ["a"]')
    assert "Run 'wekapet packages install one two==1.2'." in cli("run", file).stderr
