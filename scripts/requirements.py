"""Print what wekapet declares that it needs, for pip's -r or -c. Needs nothing installed."""

import argparse
import re
import tomllib
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent / "pyproject.toml"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--least", action="store_true", help="pin each to its least version")
    parser.add_argument("--without", nargs="*", default=[], metavar="NAME")
    asked = parser.parse_args()
    for requirement in tomllib.loads(PROJECT.read_text())["project"]["dependencies"]:
        if re.split(r"[^\w.-]", requirement)[0] not in asked.without:
            print(requirement.replace(">=", "==", 1) if asked.least else requirement)


if __name__ == "__main__":
    main()
