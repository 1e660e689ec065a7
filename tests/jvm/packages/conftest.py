"""Small packages of our own making, and a stand-in for Weka's repository."""

import functools
import http.server
import io
import os
import subprocess
import threading
import zipfile

import pytest

from tests.support import program
from wekapet.jvm import settings

COUNTING = """extends AbstractClusterer {
  int rows, asked;
  public void buildClusterer(weka.core.Instances data) { rows = data.numInstances(); }
  public int numberOfClusters() { return 2; }
  public int clusterInstance(weka.core.Instance ignored) throws Exception {
    int row = asked++ % rows;
    if (row == 3) throw new Exception();
    return row % 2;
  }}"""
CLASSES = {
    "org.example.Helper": "implements java.io.Serializable {}",
    "weka.classifiers.rules.Base": "extends OneR {}",
    "weka.classifiers.rules.deep.Top": "extends weka.classifiers.rules.Base {}",
    "weka.classifiers.rules.Stable": "extends OneR {}",
    "weka.classifiers.rules.Helped": "extends OneR { Object kept = new org.example.Helper(); }",
    "weka.filters.supervised.instance.More": "extends Resample {}",
    "weka.clusterers.Counting": COUNTING,
}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, part in files.items():
            archive.writestr(zipfile.ZipInfo(name), part)
    return content.getvalue()


def description(name, version="1.0.0", depends="weka (>=3.7.1)"):
    return f"PackageName={name}\nVersion={version}\nDepends={depends}\n"


@pytest.fixture(scope="package")
def jar_of(tmp_path_factory):
    """Gives the bytes of a jar, for some simple names among CLASSES."""
    folder = tmp_path_factory.mktemp("classes")
    for name, body in CLASSES.items():
        place, _, simple = name.rpartition(".")
        (folder / f"{simple}.java").write_text(f"package {place}; public class {simple} {body}")
    javac = [program("javac"), "--release", "11", "-cp", os.pathsep.join(settings.class_path())]
    subprocess.run([*javac, "-d", folder, *folder.glob("*.java")], check=True)
    files = {path.stem: path for path in folder.rglob("*.class")}
    return lambda *names: zipped(
        {files[name].relative_to(folder).as_posix(): files[name].read_bytes() for name in names}
    )


class Repository:
    """It has the files that Weka's DefaultPackageManager asks for, and notes each request."""

    def __init__(self, folder, port, requests):
        self.folder, self.address, self.requests = folder, f"http://127.0.0.1:{port}", requests

    def publish(self, name, version, depends="weka (>=3.7.1)", content=None):
        """Versions must come oldest first."""
        (own := self.folder / name).mkdir(exist_ok=True)
        stated, versions = description(name, version, depends), own / "versions.txt"
        versions.write_text(f"{version}\n{versions.read_text() if versions.exists() else ''}")
        address = f"{self.address}/{name}/{name}{version}.zip?download"
        (own / f"{version}.props").write_text(f"{stated}PackageURL={address}\n")
        content = content or zipped({"Description.props": stated})
        (own / f"{name}{version}.zip").write_bytes(content)


@pytest.fixture
def repository(tmp_path):
    (folder := tmp_path / "repository").mkdir()
    requests = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

    handler = functools.partial(Handler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield Repository(folder, server.server_port, requests)
        server.shutdown()
