import numpy as np
import pandas as pd

from tests.support import mixed


def numeric_problem(rows=90, seed=0):
    X, y = mixed(rows=rows, seed=seed)
    noise = np.random.default_rng(seed).normal(size=rows)
    return X, pd.Series(np.round(y.cat.codes + X["n0"].fillna(0) + noise / 2, 3), name="amount")
