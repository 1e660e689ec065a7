"""Today's usual baselines from scikit-learn, each made ready for any table, and their grids."""

from typing import Any

import pandas as pd

from wekapet.data.asking import is_pipeline
from wekapet.models.adapters.foreign import WithDataFrame

ON_NUMBERS = "on one-hot and standardised columns"

_MOST_COLUMNS_FOR_A_NOMINAL = 32


def gradient_boosting() -> WithDataFrame:
    from sklearn.ensemble import HistGradientBoostingClassifier

    return on_numbers(HistGradientBoostingClassifier(random_state=1))


def random_forest() -> WithDataFrame:
    from sklearn.ensemble import RandomForestClassifier

    return on_numbers(RandomForestClassifier(random_state=1))


def boosting_for_numbers() -> WithDataFrame:
    from sklearn.ensemble import HistGradientBoostingRegressor

    return on_numbers(HistGradientBoostingRegressor(random_state=1))


def forest_for_numbers() -> WithDataFrame:
    from sklearn.ensemble import RandomForestRegressor

    return on_numbers(RandomForestRegressor(random_state=1))


def logistic_regression() -> WithDataFrame:
    from sklearn.linear_model import LogisticRegression

    return on_numbers(LogisticRegression(max_iter=1000, random_state=1))


def boosting_grid() -> object:
    # The defaults suit large tables and are overconfident on small ones, hence the second grid.
    cautious = {"max_leaf_nodes": [4, 16], "l2_regularization": [5, 30], "min_samples_leaf": [5]}
    usual = {"max_leaf_nodes": [31], "l2_regularization": [0], "min_samples_leaf": [20]}
    return [usual, cautious]


def forest_grid() -> object:
    return {"max_features": ["sqrt", 0.5], "min_samples_leaf": [1, 5]}


def logistic_grid() -> object:
    # scikit-learn 1.10 replaces C by its inverse, alpha.
    if "alpha" in logistic_regression().estimator[-1].get_params():
        return {"alpha": [100, 10, 1, 0.1, 0.01]}
    return {"C": [0.01, 0.1, 1, 10, 100]}


def on_numbers(model: Any) -> WithDataFrame:
    """Put one-hot encoding and standardisation before a model. Gaps get their own columns."""
    from sklearn.compose import make_column_selector, make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

    one_hot = OneHotEncoder(
        handle_unknown="ignore", max_categories=_MOST_COLUMNS_FOR_A_NOMINAL, sparse_output=False
    )
    standardised = make_pipeline(
        SimpleImputer(add_indicator=True, keep_empty_features=True), StandardScaler()
    )
    columns = make_column_transformer(
        (one_hot, make_column_selector(dtype_exclude="number")),
        (standardised, make_column_selector(dtype_include="number")),
    )
    return WithDataFrame(make_pipeline(FunctionTransformer(_dates_as_days), columns, model))


def is_on_numbers(estimator: Any) -> bool:
    """Whether it is a pipeline that ``on_numbers`` made."""
    return is_pipeline(estimator) and getattr(estimator[0], "func", None) is _dates_as_days


def _dates_as_days(frame: pd.DataFrame) -> pd.DataFrame:
    dates = frame.select_dtypes("datetime").items()
    return frame.assign(
        **{name: (one - pd.Timestamp(0)) / pd.Timedelta("1D") for name, one in dates}
    )
