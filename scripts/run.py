"""Set up .venv if need be, then run a module in it: 'wekapet compare', 'pytest' or 'sphinx'."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = {"wekapet": "", "pytest": "[test]", "sphinx": "[docs]"}


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if not PYTHON.exists():
        venv.create(HOME, with_pip=True)
    extras = EXTRAS.get(sys.argv[1], "[test,lint]")
    stamp, wanted = HOME / f"installed{extras}", (ROOT / "pyproject.toml").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != wanted:
        print(f"Installing wekapet{extras} in {HOME}", file=sys.stderr)
        install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]
        if subprocess.run(install, cwd=ROOT, stdout=sys.stderr, check=False).returncode:
            sys.exit("The installation failed; see pip's message above.")
        stamp.write_bytes(wanted)
    command = [str(PYTHON), "-m", *sys.argv[1:]]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main()
