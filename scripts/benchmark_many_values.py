"""PET-Auto's prediction beside C4.4-M's, on 20,000 rows with a nominal column of 500 values."""

import tracemalloc

import numpy as np
import pandas as pd
from measuring import seconds

import wekapet

ROWS, VALUES = 20_000, 500


def table(seed: int, missing: float) -> tuple[pd.DataFrame, np.ndarray]:
    effects = np.random.default_rng(0).normal(0, 2, VALUES)
    random = np.random.default_rng(seed)
    codes, X = random.integers(VALUES, size=ROWS), pd.DataFrame(random.normal(size=(ROWS, 4)))
    score = effects[codes] + X[0] + X[1] / 2 + random.logistic(0, 0.5, ROWS)
    codes[random.random(ROWS) < missing] = -1
    X[4] = pd.Categorical.from_codes(codes, [f"place {at}" for at in range(VALUES)])
    return X, np.where(score > 0, "yes", "no")


def main() -> None:
    for missing in (0, 0.05):
        plain, soft = (
            wekapet.make_model(m).fit(*table(1, missing)) for m in ("C4.4-M", "PET-Auto")
        )
        new, _ = table(2, missing)
        base, own = (seconds(lambda m=m, X=new: m.predict_proba(X), 7) for m in (plain, soft))
        tracemalloc.start()
        soft.predict_proba(new)
        peak = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        print(
            f"{missing:.0%} missing: C4.4-M {base:.3f} s, PET-Auto {own:.3f} s "
            f"({own / base:.1f} times), in {peak:.0f} MB"
        )


if __name__ == "__main__":
    main()
