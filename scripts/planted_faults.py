"""Plant faults in other implementations, and count the causes that 'wekapet check' names.

    python scripts/planted_faults.py UCI_FOLDER [WORD...]

With words, it runs only the faults whose line has one of them, and prints each diagnosis. It exits
with 1 if any stated cause is false, whether it was confirmed or only called consistent.
"""

import sys
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from tests.crosscheck.planted_faults import FAULTS


def main(folder: Path, words: list[str]) -> int:
    counts: Counter[tuple[str, str, str]] = Counter()
    for one in FAULTS:
        if words and not any(word in str(one) for word in words):
            continue
        start = time.process_time()
        verdict, outcome = one.judged(folder)
        stated = [found for found in verdict.findings if found.causes]
        certainty = stated[0].certainty if stated else "no cause"
        counts["listed" if one.causes else "unlisted", outcome, certainty] += 1
        causes = " ".join(cause for found in stated for cause in found.causes)
        seconds = f"{time.process_time() - start:.0f} s"
        print(f"{one!s:<60} {outcome:<9} {certainty:<10} {seconds:>5}  {causes}", flush=True)
        if words or outcome == "FALSE":
            print("   ", verdict.failure or " ".join(found.text for found in verdict.findings))
    for kind, count in sorted(counts.items()):
        print(count, *kind, sep=", ")
    return int(any(outcome == "FALSE" for _, outcome, _ in counts))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
