"""Measure the time and memory in which `wekapet export` writes or refuses growing forests.

Run it as `python -m scripts.export_memory [TREES...]`, on Linux. Each forest is fitted on 2,000
rows with 100 classes; 100 trees are Weka's default.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import wekapet


def measured(*arguments: str | Path) -> str:
    # A child's peak starts at its parent's size, so a small process stands between the two.
    report = "import resource as r, subprocess as s, sys; code = s.call(sys.argv[1:]); "
    report += (
        "u = r.getrusage(r.RUSAGE_CHILDREN); print(code, u.ru_maxrss, u.ru_utime + u.ru_stime)"
    )
    command = [sys.executable, "-c", report, sys.executable, "-m", "wekapet", *map(str, arguments)]
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    code, kilobytes, busy = map(float, done.stdout.split())
    outcome = f"refused: {done.stderr.strip()}" if code else "written"
    seconds = time.perf_counter() - start
    return f"{seconds:5.1f} s ({busy:4.1f} s of CPU) {kilobytes / 1000:6.0f} MB  {outcome}"


def main() -> None:
    random = np.random.default_rng(0)
    X, y = random.normal(size=(2000, 10)), random.integers(100, size=2000)
    with tempfile.TemporaryDirectory() as folder:
        for trees in sys.argv[1:] or ["3", "6", "12", "100"]:
            file = Path(folder, f"{trees}.wekapet")
            wekapet.save(forest := wekapet.make_model(f"RandomForest -I {trees}").fit(X, y), file)
            for to in ("python", "sql"):
                result = measured("export", file, "--to", to, "--out", file.with_suffix(f".{to}"))
                print(f"{trees:>4} trees, {to:6} {result}", flush=True)
        forest.export_weka(file := file.with_suffix(".model"))
        result = measured("export", file, "--to", "sql", "--out", Path(folder, "wekas.sql"))
        print(f"The last as .model {result}")


if __name__ == "__main__":
    main()
