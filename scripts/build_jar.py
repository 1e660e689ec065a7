"""Build wekapet/jvm/wekapet.jar from java/, or with --check see that it matches. Needs a JDK.

The same sources give the same bytes: entries are sorted, stored and dated alike. Compilers of
different Java releases can differ, so the committed jar is the one that JDK 17 builds.
"""

import argparse
import importlib.util
import io
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
JAR = ROOT / "wekapet" / "jvm" / "wekapet.jar"


def weka_jar() -> Path:
    spec = importlib.util.find_spec("weka")
    if spec is None or spec.origin is None:
        sys.exit("Install python-weka-wrapper3 first: its weka.jar is needed to compile.")
    return Path(spec.origin).parent / "lib" / "weka.jar"


def build() -> bytes:
    sources = sorted(str(path) for path in (ROOT / "java").rglob("*.java"))
    javac = os.environ.get("JAVAC", "javac")
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--release", "8", "-encoding", "UTF-8", "-Xlint:all,-options,-path", "-Werror"]
        command = [javac, *flags, "-cp", str(weka_jar()), "-d", folder, *sources]
        if subprocess.run(command, check=False).returncode:
            sys.exit("The Java sources did not compile.")
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as jar:
            names = (path.relative_to(folder).as_posix() for path in Path(folder).rglob("*.class"))
            for name in sorted(names):
                entry = zipfile.ZipInfo(name, date_time=(2006, 11, 13, 0, 0, 0))
                entry.create_system = 3
                jar.writestr(entry, (Path(folder) / name).read_bytes())
    return archive.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare, and write nothing")
    checking = parser.parse_args().check
    built = build()
    if not checking:
        # A running JVM has the old jar open, so replace the file and do not write into it.
        fresh = JAR.with_suffix(".new")
        fresh.write_bytes(built)
        fresh.replace(JAR)
    elif built != JAR.read_bytes():
        sys.exit(f"{JAR.name} does not match java/. Run scripts/build_jar.py with JDK 17.")
    print(f"{JAR.name} matches java/")


if __name__ == "__main__":
    main()
