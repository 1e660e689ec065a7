"""The figures printed in the paper: Table 1, Tables 2 and 4, and Tables 3, 5, 6 and 7.

H. Liang, H. Zhang and Y. Yan (2006). Decision Trees for Probability Estimation: An Empirical Study.
18th IEEE International Conference on Tools with Artificial Intelligence. NRC 48783.
"""

from pathlib import Path

import pandas as pd

TREE_MODELS = ("C4.4", "C4.5-L", "C4.5-M", "C4.5-LY", "C4.5-L&B", "C4.4-M", "C4.4-LY", "C4.4-B")
OTHER_MODELS = ("NBTree", "NB", "TAN", "KNN-5", "SVM")
MODELS = TREE_MODELS + OTHER_MODELS
WEKAS_OWN = ("C4.4", "C4.5-L", "C4.5-L&B", "C4.4-B", *OTHER_MODELS)
NOT_RECOVERED = ("C4.5-LY", "C4.4-LY")


def path_of(name: str) -> Path:
    return Path(__file__).with_name(f"published_{name}.csv")


def _table(name: str) -> pd.DataFrame:
    return pd.read_csv(path_of(name))


def datasets() -> pd.DataFrame:
    return _table("datasets").set_index("dataset")


def cll() -> pd.DataFrame:
    """The printed CLL by (dataset, model). C4.4 is from Table 2, as Table 4 has a misprint."""
    return _table("cll").drop_duplicates(["dataset", "model"]).set_index(["dataset", "model"])


def win_tie_loss() -> pd.DataFrame:
    return _table("win_tie_loss")
