"""Check scikit-learn's SVC and LogisticRegression over a grid of scalers and values of C.

    python scripts/solver_grid.py UCI_FOLDER [WORD...]

With words, it runs only the cases whose line has them all, and prints each diagnosis. It exits with
1 if a verdict states a cause or a number that is false, or prints a command that does not agree.
"""

import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from tests.crosscheck.solver_grid import GRID


def main(folder: Path, words: list[str]) -> int:
    counts: Counter[str] = Counter()
    for case in GRID:
        if not set(words) <= set(str(case).split()):
            continue
        verdict, false = case.judged(folder)
        stated = [found for found in verdict.findings if found.causes]
        outcome = "FALSE" if false else stated[0].certainty if stated else "no cause"
        outcome = "agrees" if verdict.agrees else outcome
        counts[outcome] += 1
        causes = " ".join(cause for found in stated for cause in found.causes)
        print(f"{case!s:<55} {outcome:<10} {causes}", flush=True)
        if false or words:
            print(f"    {false or ''}", *(found.text for found in verdict.findings))
    print(f"{counts.total()} cases: {dict(counts)}")
    return int(counts["FALSE"] > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
