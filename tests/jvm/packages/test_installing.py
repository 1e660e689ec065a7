"""wekapet packages, on zips and on a stand-in repository."""

from pathlib import Path

import jpype
import pytest

from tests.jvm.packages.conftest import description, zipped
from tests.support import cli
from wekapet.jvm import runtime
from wekapet.jvm.packages import installing
from wekapet.jvm.packages.installed import installed


@pytest.fixture(autouse=True)
def folder(weka, repository, tmp_path, monkeypatch):
    """This process's Weka gets an empty folder of packages, and the stand-in as its repository."""
    monkeypatch.setattr(runtime, "package_folder", tmp_path / "home" / "packages")
    monkeypatch.chdir(tmp_path)
    address = jpype.JClass("weka.core.WekaPackageManager").class_.getDeclaredField("REP_URL")
    address.setAccessible(True)
    usual = address.get(None)
    address.set(None, jpype.JClass("java.net.URL")(repository.address))
    yield runtime.package_folder
    address.set(None, usual)


def versions():
    return {name: package.version for name, package in installed().items()}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.parent.rglob("*")}


def test_the_newest_version_that_suits_comes_with_what_it_needs(repository, jars):
    for version in ("1.0.0", "1.1.0", "2.0.0"):
        repository.publish("base", version)
    repository.publish("top", "1.0.0", "weka (>=3.7.1|<3.9.5)")
    repository.publish("top", "1.1.0", "weka (>=3.9.5), base (<2.0.0)")
    repository.publish("top", "1.2.0", "weka (>=4.0.0)")
    done = cli("packages", "install", "top")
    assert "Downloading base 1.1.0" in done.stderr and versions() == {
        "base": "1.1.0",
        "top": "1.1.0",
    }
    assert "cannot run with base 2.0.0" in cli("packages", "install", "base==2.0.0").stderr
    assert cli("packages", "install", "base==1.0.0").exit_code == 0
    assert "base is needed by" in cli("packages", "remove", "base").stderr
    assert versions() == {"base": "1.0.0", "top": "1.1.0"}

    repository.requests.clear()
    assert "installed already" in cli("packages", "install", "top").stderr
    assert cli("packages", "remove", "base", "top").exit_code == 0
    assert "no packages" in cli("packages", "list").stdout and not repository.requests

    assert cli("packages", "install", "top", "--weka", jars["3.9.3"]).exit_code == 0
    assert "needs weka (>=3.7.1|<3.9.5), and this is Weka 3.9" in cli("packages", "list").stdout


def test_zips_that_need_each_other_need_no_repository(repository):
    for name, depends in (("top", "weka (>=3.7.1),base"), ("base", "weka (>=3.7.1), top (=1.0.0)")):
        stated = description(name, depends=depends)
        Path(f"{name}.zip").write_bytes(zipped({"Description.props": stated}))
    done = cli("packages", "install", "top.zip", "base.zip")
    assert (done.exit_code, done.stderr, repository.requests) == (0, "", [])
    assert list(versions()) == ["base", "top"]


NEWER = {"Description.props": description("kept", "2.0.0")}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (zipped(NEWER)[:-30], "damaged"),
        (zipped(NEWER | {"notes": "intact"}).replace(b"intact", b"broken"), "damaged"),
        (zipped(NEWER | {"kept.jar": "no jar"}), "kept.jar is damaged"),
        (zipped(NEWER | {"../../out": ""}), "outside"),
        (zipped(NEWER | {"lib\\..\\..\\out": ""}), "outside"),
        (zipped(NEWER | {"notes": "x" * 2000}), "unpacks to over"),
        (zipped({"Description.props": description("../out")}), "plain PackageName"),
        (zipped({"kept/Description.props": description("kept")}), "at the top"),
        (zipped({"Description.props": description("kept", "2", "absent")}), "no package 'absent'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refused_zip_changes_nothing(repository, folder, monkeypatch, content, words):
    monkeypatch.setattr(installing, "_MOST_BYTES", 1000)
    repository.publish("kept", "1.0.0")
    repository.publish("fine", "1.0.0")
    repository.publish("kept", "2.0.0", content=content)
    cli("packages", "install", "kept==1.0.0")
    Path("bad.zip").write_bytes(content)
    before = contents(folder)
    for request in ("bad.zip", "kept==2.0.0"):
        done = cli("packages", "install", "fine", request)
        assert done.exit_code == 2 and words in done.stderr and contents(folder) == before


def test_what_the_repository_cannot_give_is_explained(repository, folder):
    repository.publish("old", "1.0.0", "weka (<3.9.0)")
    repository.publish("lost", "1.0.0")
    (repository.folder / "lost" / "lost1.0.0.zip").unlink()
    for request, words in {
        "smote": "Did you mean 'SMOTE'?",
        "old": "1.0.0 needs weka (<3.9.0)",
        "old==3": "no version '3'",
        "lost": "could not be fetched",
        "absent.zip": "No such file",
    }.items():
        assert words in cli("packages", "install", request).stderr
    assert not list(folder.iterdir())


def test_a_failure_to_replace_puts_back_what_was_there(repository, folder, monkeypatch):
    for name, version in (("a1", "1.0.0"), ("a1", "2.0.0"), ("b1", "1.0.0")):
        repository.publish(name, version)
    cli("packages", "install", "a1==1.0.0")
    before, rename = contents(folder), Path.rename

    def failing(source, target):
        if target.name == "b1":
            raise PermissionError(13, "in use")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", failing)
    assert cli("packages", "install", "a1==2.0.0", "b1").exit_code == 1
    assert contents(folder) == before
