"""Compare exported Python and SQLite with eight models, each fitted on each whole raw UCI set.

Run it as `python -m scripts.check_exports UCI_FOLDER [SET...]`. The rows are the set's own (2,000
of them at most), and 200 more in which a fifth of the cells are missing.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

import wekapet
from tests.exporting.running import by_python, by_sql, largest_difference
from tests.support import UCI_FILES, quietly

MODELS = ["J48", "C4.4-M", "PET-Small", "REPTree", "RandomForest -I 5", "JRip", "PART", "Logistic"]
ALLOWED = 1e-12


def main() -> None:
    worst, random = {}, np.random.default_rng(1)
    for name in sys.argv[2:] or UCI_FILES:
        X, y = quietly(Path(sys.argv[1]) / f"{name}.arff")
        gaps = X.sample(200, replace=True, random_state=1).reset_index(drop=True)
        own = X.sample(min(len(X), 2000), random_state=0)
        rows = pd.concat([own, gaps.mask(random.random(gaps.shape) < 0.2)])
        for spec in MODELS:
            model = wekapet.make_model(spec).fit(X, y)
            for target, run in (("Python", by_python), ("SQLite", by_sql)):
                start = time.process_time()
                gap = worst[name, spec, target] = largest_difference(model, rows, run(model, rows))
                seconds = time.process_time() - start
                print(f"{name:14} {spec:18} {target} {gap:8.1e} {seconds:6.1f} s", flush=True)
    if differing := [key for key, gap in worst.items() if not gap <= ALLOWED]:
        sys.exit(f"These differ by more than {ALLOWED:g}: {differing}")
    print(f"All {len(worst)} exports agree; the largest difference is {max(worst.values()):.1e}.")


if __name__ == "__main__":
    main()
