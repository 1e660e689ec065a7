"""PET-Auto's prediction beside C4.4-M's, on 20,000 rows with a nominal column of 500 values."""

import tracemalloc

import numpy as np
import pandas as pd
from measuring import seconds

import wekapet

ROWS, VALUES = 20_000, 500
# The share that is missing, the spread of the values' effects, and whether they are ordered.
KINDS = {
    "Complete": (0, 2, False),
    "5% missing": (0.05, 2, False),
    "Ordered values": (0, 2, True),
    "Weak effects": (0, 0.5, False),
}


def table(
    seed: int, missing: float, effect: float, ordered: bool
) -> tuple[pd.DataFrame, np.ndarray]:
    effects = np.random.default_rng(0).normal(0, effect, VALUES)
    effects = np.sort(effects) if ordered else effects
    random = np.random.default_rng(seed)
    codes, X = random.integers(VALUES, size=ROWS), pd.DataFrame(random.normal(size=(ROWS, 4)))
    score = effects[codes] + X[0] + X[1] / 2 + random.logistic(0, 0.5, ROWS)
    codes[random.random(ROWS) < missing] = -1
    names = [str(at) if ordered else f"place {at}" for at in range(VALUES)]
    X[4] = pd.Categorical.from_codes(codes, names)
    return X, np.where(score > 0, "yes", "no")


def main() -> None:
    for name, kind in KINDS.items():
        plain, soft = (wekapet.make_model(m).fit(*table(1, *kind)) for m in ("C4.4-M", "PET-Auto"))
        new, _ = table(2, *kind)
        turns = [
            [seconds(lambda m=m, X=new: m.predict_proba(X)) for m in (plain, soft)]
            for _ in range(25)
        ]
        base, own = np.min(turns, axis=0)
        tracemalloc.start()
        soft.predict_proba(new)
        peak = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        print(
            f"{name}: C4.4-M {base:.4f} s, PET-Auto {own:.4f} s "
            f"({own / base:.1f} times), in {peak:.0f} MB"
        )


if __name__ == "__main__":
    main()
