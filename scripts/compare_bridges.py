"""Check that another Python, with the javabridge extra, gives this one's probabilities."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = """
import json, wekapet
from tests.support import mixed
from wekapet.jvm import runtime
from wekapet.models.named import BASELINES, NAMED
names = [name for name in NAMED if name not in BASELINES]
data = {"mixed": mixed(rows=300), "nominal": mixed(rows=300, numeric=0, missing=0)}
names_for = {"nominal": names, "mixed": [name for name in names if name != "ID3"]}
results = {name: wekapet.compare({name: data[name]}, names_for[name], cv=3) for name in data}
found = {
    f"{model} on {name}": own.predictions(name, model).iloc[:, 4:].to_numpy().ravel().tolist()
    for name, own in results.items() for model in own.models
}
print(json.dumps([runtime.platform().bridge, found]))
"""


def answers(python: str) -> tuple[str, dict[str, list[float]]]:
    bridge, found = json.loads(subprocess.check_output([python, "-c", PROGRAM], cwd=ROOT))
    return bridge, found


def main() -> None:
    (ours, here), (theirs, there) = answers(sys.executable), answers(sys.argv[1])
    if (ours, theirs) != ("JPype", "javabridge"):
        sys.exit(f"Expected JPype and javabridge; found {ours} and {theirs}.")
    gaps = {
        key: max(abs(a - b) for a, b in zip(here[key], there[key], strict=True)) for key in here
    }
    if differing := {key: gap for key, gap in gaps.items() if not gap <= 1e-12}:
        sys.exit(f"The bridges differ: {differing}")
    print(
        f"The bridges agree on {len(gaps)} runs; the largest difference is {max(gaps.values()):g}."
    )


if __name__ == "__main__":
    main()
